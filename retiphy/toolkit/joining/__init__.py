"""Neighbour joining, BIONJ and UPGMA on plain arrays."""

from retiphy.toolkit.joining.agglomeration import build_tree
from retiphy.toolkit.joining.steps import BIONJ, NJ, UPGMA

__all__ = ["BIONJ", "NJ", "UPGMA", "build_tree"]
