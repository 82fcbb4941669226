"""What the declarations of several methods share."""

from retiphy import Data, DistanceMatrix, Wordlist

WILLEMS = (
    "Willems M, Lord E, Laforest L, Labelle G, Lapointe F-J, Di Sciullo AM, Makarenkov V (2016). "
    "Using hybridization networks to retrace the evolution of Indo-European languages. "
    "BMC Evolutionary Biology 16: 180."
)


def needs_cognates(words: Data) -> str | None:
    """For `Method.requires`: the objection to a wordlist without cognate sets.

    Args:
        words: The method's input. Other kinds pass.

    >>> needs_cognates(Wordlist([Word("Welsh", "hand", "llaw")]))
    'it needs cognate sets'
    """
    return "it needs cognate sets" if isinstance(words, Wordlist) and not words.is_coded else None


def needs_forms(words: Data) -> str | None:
    """For `Method.requires`: the objection to a wordlist without forms.

    Args:
        words: The method's input. Other kinds pass.

    >>> needs_forms(Wordlist([Word("Welsh", "hand", cognates=("1",))]))
    'it needs word forms'
    """
    return "it needs word forms" if isinstance(words, Wordlist) and not words.has_forms else None


def joining_memory(distances: DistanceMatrix, _: object) -> float:
    """For `Method.memory`: one triangle, with a quarter more rows for the new clusters.

    Args:
        distances: The input of a method that joins neighbours.
        _: Its options, which do not matter.

    >>> joining_memory(DistanceMatrix([[0, 1], [1, 0]], taxa=("A", "B")), None)
    25.2
    """
    return 6.3 * len(distances.taxa) ** 2
