"""Matrices, alignments, trees and networks in files. Tables and wordlists are in `tables`."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from retiphy import (
    Bundle,
    CharacterMatrix,
    Data,
    DistanceMatrix,
    Format,
    InputFile,
    Network,
    SplitSystem,
    Tree,
    TreeSet,
    Wordlist,
    hookimpl,
    option,
)


@dataclass(frozen=True)
class BlockOptions:
    block: int = option(1, "Which to read, where a file holds several matrices or networks.", min=1)


@dataclass(frozen=True)
class TreeOptions(BlockOptions):
    burn_in: float | None = option(
        None,
        "The share of trees to leave out at the start. By default 0.1 of a whole MCMC chain.",
        min=0,
        max=0.99,
    )


@dataclass(frozen=True)
class MatrixOptions:
    similarities: bool | None = option(
        None, "The matrix holds similarities, such as percentages of shared cognates."
    )
    zero_negatives: bool = option(False, "Set small negative distances, as of Fst, to 0.")


@dataclass(frozen=True)
class PhylipOptions(MatrixOptions, BlockOptions):
    pass


@dataclass(frozen=True)
class NexusOptions(MatrixOptions, TreeOptions):
    pass


def _starts(pattern: str) -> Callable[[InputFile], bool]:
    return lambda file: bool(re.match(rf"(?i)[\s\ufeff]*+(?:{pattern})", file.head))


is_clustal = _starts(r"clustal[^\n,;]*+\n|(?:muscle|probcons|kalign|msaprobs)[^\n,;]*?alignment")
_COMMENTS = r"(?:\[(?:[^\[\]]++|\[[^\]]*+\])*+\]\s*+)*+"
# An opening bracket, a named tree, or a tree of one leaf.
_NEWICK = (
    r"\(|[^\n(,;#>{]++\([^\n;]*\)[^\n,\t();]*+;[ \t]*+(?:\n|\Z)|(?:'[^']*+'|[^\s,;'])++;\s*+\Z"
)
# A line with the dimensions. Without it, rows of a name and numbers, perhaps below the names.
_PHYLIP = (
    r"(?:#[^\n]*+\s*+)*+\d++(?:[ \t]++\d++(?:[ \t]++[ISO])*+)?[ \t]*+(?:\n|$)"
    r"|[^\s,;]++ ++(?:[\d.?-][\d.e+-]*+ ++){2,}+[\d.?e+-]*+(?:\n\s*+[^\s,;]++ ++[\d?-]|\Z)"
    r"|([^\s,;]++) [^\n,;\t]++\n\s*+\1 ++0"
)


@hookimpl
def retiphy_formats() -> list[Format]:
    return [
        Format(
            "json",
            "retiphy's own results, with their provenance",
            extensions=(".json",),
            sniff=_starts(r'\{(?![\s\S]*?"@context"\s*:)\s*"'),
            read=f"{__name__}.json:read",
            write=f"{__name__}.json:write",
            writes=(Data,),
        ),
        Format(
            "newick",
            "Trees, and networks in extended Newick",
            extensions=(".nwk", ".newick", ".tre", ".tree", ".enwk", ".enewick", ".net", ".nw"),
            sniff=_starts(rf"{_COMMENTS}(?:{_NEWICK})"),
            read=f"{__name__}.newick:read",
            options=TreeOptions,
            write=f"{__name__}.newick:write",
            writes=(Tree, TreeSet, Network),
            standard_for=(Tree, TreeSet, Network),
        ),
        Format(
            "dendroscope",
            "Extended Newick without inheritance shares",
            extensions=(".nwk",),
            write=f"{__name__}.newick:write_for_dendroscope",
            writes=(Network,),
        ),
        Format(
            "nexus",
            "Characters, distances, trees, splits and networks",
            extensions=(".nex", ".nexus", ".nxs", ".trees", ".stree6", ".trprobs"),
            sniff=_starts(rf"{_COMMENTS}(?:#nexus|begin\s+\w+\s*;)"),
            read=f"{__name__}.nexus.reading:read",
            options=NexusOptions,
            write=f"{__name__}.nexus.writing:write",
            writes=(
                Wordlist,
                CharacterMatrix,
                DistanceMatrix,
                TreeSet,
                Tree,
                SplitSystem,
                Network,
                Bundle,
            ),
            standard_for=(CharacterMatrix, SplitSystem),
        ),
        Format(
            "beast",
            "Binary NEXUS with an ascertainment column at the head of each concept",
            extensions=(".nex",),
            write=f"{__name__}.nexus.writing:write_for_beast",
            writes=(Wordlist, CharacterMatrix),
        ),
        Format(
            "phylip",
            "Distance matrices and alignments",
            extensions=(".phy", ".phylip", ".dist", ".dst"),
            sniff=_starts(_PHYLIP),
            read=f"{__name__}.phylip:read",
            options=PhylipOptions,
            write=f"{__name__}.phylip:write",
            writes=(DistanceMatrix, CharacterMatrix, Wordlist),
            standard_for=(DistanceMatrix,),
        ),
        Format(
            "phylip-relaxed",
            "PHYLIP with names of any length, for RAxML and IQ-TREE",
            extensions=(".phy",),
            write=f"{__name__}.phylip:write_relaxed",
            writes=(DistanceMatrix, CharacterMatrix, Wordlist),
        ),
        Format(
            "clustal",
            "Alignments",
            extensions=(".aln", ".clustal", ".clw"),
            sniff=is_clustal,
            read=f"{__name__}.aligners:read_clustal",
        ),
        Format(
            "mega",
            "Alignments and distances",
            extensions=(".meg", ".mega"),
            sniff=_starts(r"#mega\b"),
            read=f"{__name__}.aligners:read_mega",
            options=MatrixOptions,
        ),
        Format(
            "fasta",
            "Alignments",
            extensions=(".fasta", ".fa", ".fas", ".fna", ".faa"),
            sniff=_starts(r"(?:[;#][^\n]*+\s*+)*+>"),
            read=f"{__name__}.fasta:read",
            write=f"{__name__}.fasta:write",
            writes=(CharacterMatrix, Wordlist),
        ),
        Format(
            "graphml",
            "Trees, networks and split networks, for Cytoscape, Gephi and NetworkX",
            extensions=(".graphml",),
            write=f"{__name__}.graphml:write",
            writes=(Tree, Network, SplitSystem),
        ),
    ]
