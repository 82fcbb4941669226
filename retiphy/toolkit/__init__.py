"""What plugins are built from, beside `retiphy` itself.

The names here are quick to import. The modules below load Numba or Matplotlib, so import them
only from code that a declaration names as "module:function".

Attributes:
    AUTOMATIC_COGNATES: The finding of every result that rests on automatic cognate sets.
    Bools, Floats, Ints: The types of NumPy arrays, the last two of 64 bits.
    Clades: The type of what `named_clades` gives: the taxa of each name.
    ENOUGH_PROBABILITY: The support from which a tested event is supported.
    GAP, MISSING: The two unknown states of a `CharacterMatrix`.
    LIKE_PARENT, SAME_RECIPIENT: The least Jaccard index at which two parents are alike, and at
        which two events have one recipient.
    MAX_FILE_BYTES, MAX_MATRIX_TAXA: The limits on a file, and on a distance matrix.
    NO_WORD: The annotation of a `Word` which says that its language has no such word.
    ROUNDING: How far a matrix's two halves may differ, as a share of its largest distance.
    SCHEMA: The version of the JSON results.
    TYPED_FACTS: The fields of an `Event` that are reported like its `details`.
    WILLEMS: The citation of Willems et al. (2016).
"""

from retiphy.core.basics.errors import unknown
from retiphy.core.basics.limits import MAX_FILE_BYTES, MAX_MATRIX_TAXA, check_cells, check_taxa
from retiphy.core.basics.listings import Stack
from retiphy.core.basics.names import match_names, plain_name
from retiphy.core.basics.options import NoOptions, build
from retiphy.core.basics.progress import progress
from retiphy.core.basics.threads import in_threads
from retiphy.core.basics.wording import counted, keeping_full_lists, listing, percent, shortened
from retiphy.core.comparison.agreement import ENOUGH_PROBABILITY
from retiphy.core.data import GAP, MISSING, Bools, Floats, Ints
from retiphy.core.data.base import distinct_names, present
from retiphy.core.data.bundle import parts_of
from retiphy.core.data.clades import Clades, lineage, named_clades
from retiphy.core.data.distances import ROUNDING
from retiphy.core.data.events import (
    LIKE_PARENT,
    SAME_RECIPIENT,
    TYPED_FACTS,
    jaccard,
    told_apart,
)
from retiphy.core.data.masks import as_split, clade_masks, from_rows, members, overlap, to_rows
from retiphy.core.data.newick import hybrid_tags, parse_newick
from retiphy.core.data.splits import are_arcs
from retiphy.core.data.wordlist import NO_WORD
from retiphy.core.files import writer_for
from retiphy.core.files.datasets import locate
from retiphy.core.files.json import SCHEMA, decode, from_json, to_dict, to_json
from retiphy.core.registry.contracts import load
from retiphy.core.registry.installed import installed
from retiphy.core.running.pipeline import AUTOMATIC_COGNATES
from retiphy.core.running.provenance import Step
from retiphy.core.running.replicates import in_parallel, replicate
from retiphy.toolkit.declaring import WILLEMS, joining_memory, needs_cognates, needs_forms
from retiphy.toolkit.rooting import at_midpoint, at_outgroup, on_edge, rooted

__all__ = [
    "AUTOMATIC_COGNATES",
    "ENOUGH_PROBABILITY",
    "GAP",
    "LIKE_PARENT",
    "MAX_FILE_BYTES",
    "MAX_MATRIX_TAXA",
    "MISSING",
    "NO_WORD",
    "ROUNDING",
    "SAME_RECIPIENT",
    "SCHEMA",
    "TYPED_FACTS",
    "WILLEMS",
    "Bools",
    "Clades",
    "Floats",
    "Ints",
    "NoOptions",
    "Stack",
    "Step",
    "are_arcs",
    "as_split",
    "at_midpoint",
    "at_outgroup",
    "build",
    "check_cells",
    "check_taxa",
    "clade_masks",
    "counted",
    "decode",
    "distinct_names",
    "from_json",
    "from_rows",
    "hybrid_tags",
    "in_parallel",
    "in_threads",
    "installed",
    "jaccard",
    "joining_memory",
    "keeping_full_lists",
    "lineage",
    "listing",
    "load",
    "locate",
    "match_names",
    "members",
    "named_clades",
    "needs_cognates",
    "needs_forms",
    "on_edge",
    "overlap",
    "parse_newick",
    "parts_of",
    "percent",
    "plain_name",
    "present",
    "progress",
    "replicate",
    "rooted",
    "shortened",
    "to_dict",
    "to_json",
    "to_rows",
    "told_apart",
    "unknown",
    "writer_for",
]
