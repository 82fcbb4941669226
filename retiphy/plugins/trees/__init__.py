"""Trees from distances."""

from dataclasses import dataclass
from typing import Literal

from retiphy import DistanceMatrix, Method, Tree, hookimpl, option
from retiphy.toolkit import joining_memory


@dataclass(frozen=True)
class JoiningOptions:
    negative: Literal["keep", "zero", "shift"] = option(
        "keep",
        "What becomes of a negative branch length: it stays, it is set to zero, "
        "or it is set to zero and taken off its sister branch.",
    )
    midpoint: bool = option(False, "Root the tree at its midpoint, unless --outgroup is given.")


@hookimpl
def retiphy_methods() -> list[Method]:
    return [
        Method(
            "nj",
            "Neighbour joining.",
            takes=DistanceMatrix,
            gives=Tree,
            run="retiphy.plugins.trees.agglomeration:nj",
            options=JoiningOptions,
            citation="Saitou N, Nei M (1987). The neighbor-joining method: a new method for "
            "reconstructing phylogenetic trees. Molecular Biology and Evolution 4: 406-425.",
            default_for=lambda _: True,
            memory=joining_memory,
            sorts_taxa=True,
            description="A tree was built by neighbour joining.",
        ),
        Method(
            "bionj",
            "Neighbour joining that gives less weight to long, uncertain distances.",
            takes=DistanceMatrix,
            gives=Tree,
            run="retiphy.plugins.trees.agglomeration:bionj",
            options=JoiningOptions,
            citation="Gascuel O (1997). BIONJ: an improved version of the NJ algorithm based on "
            "a simple model of sequence data. Molecular Biology and Evolution 14: 685-695.",
            memory=joining_memory,
            compare_up_to=0,
            sorts_taxa=True,
            description="A tree was built by BIONJ.",
        ),
        Method(
            "upgma",
            "Average-linkage clustering: a rooted tree that assumes one rate of change.",
            takes=DistanceMatrix,
            gives=Tree,
            run="retiphy.plugins.trees.agglomeration:upgma",
            citation="Sokal RR, Michener CD (1958). A statistical method for evaluating "
            "systematic relationships. University of Kansas Science Bulletin 38: 1409-1438.",
            memory=joining_memory,
            compare_up_to=0,
            sorts_taxa=True,
            description="A rooted tree was built by UPGMA, which assumes one rate of change.",
        ),
    ]
