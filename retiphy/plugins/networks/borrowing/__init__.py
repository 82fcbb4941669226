"""Networks that sum up the histories of single words on the language tree."""

from retiphy import CharacterMatrix, Data, Method, Network, TreeSet, Wordlist, hookimpl
from retiphy.plugins.networks.borrowing.options import MlnOptions, WordBorrowingOptions
from retiphy.toolkit import needs_cognates


def _reconciliation_memory(data: Data, _: object) -> float:
    """A cost for each node of one word tree on each node of the language tree, and its matrix."""
    return 96.0 * len(data.taxa) ** 2


def _mln_memory(characters: CharacterMatrix, _: object) -> float:
    return 24.0 * characters.states.size + 48.0 * len(characters.taxa) ** 2


@hookimpl
def retiphy_methods() -> list[Method]:
    return [
        Method(
            "word-borrowing",
            "Directed transfers that reconcile each word's tree with the language tree, summed.",
            takes=(Wordlist, TreeSet),
            gives=Network,
            run=f"{__name__}.word_borrowing:word_borrowing",
            options=WordBorrowingOptions,
            citation="Boc A, Di Sciullo AM, Makarenkov V (2010). Classification of the "
            "Indo-European languages using a phylogenetic network approach. "
            "In Classification as a Tool for Research: 647-655.",
            requires=needs_cognates,
            memory=_reconciliation_memory,
            compare_up_to=0,
            description="Each word's tree was reconciled with the language tree, and the "
            "transfers that this needs were summed by donor and recipient.",
        ),
        Method(
            "mln",
            "The minimal lateral network: links between the separate origins of cognate sets.",
            takes=CharacterMatrix,
            gives=Network,
            run=f"{__name__}.mln:mln",
            options=MlnOptions,
            citation="List J-M, Nelson-Sathi S, Geisler H, Martin W (2014). Networks of lexical "
            "borrowing and lateral gene transfer in language and genome evolution. "
            "BioEssays 36: 141-150.",
            requires=lambda data: None if data.is_binary else "it needs presence and absence",
            memory=_mln_memory,
            compare_up_to=0,
            description="The gains and losses of each cognate set were mapped onto the tree by "
            "parsimony, and its separate origins were linked in a minimal lateral network.",
        ),
    ]
