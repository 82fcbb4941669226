"""Newick and extended Newick, without recursion."""

from retiphy.core.data.newick.reading import parse_newick
from retiphy.core.data.newick.writing import hybrid_tags, quote, to_newick

__all__ = ["hybrid_tags", "parse_newick", "quote", "to_newick"]
