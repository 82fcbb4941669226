"""What the declarations of several methods share."""

from retiphy import Data, DistanceMatrix, Wordlist

WILLEMS = (
    "Willems M, Lord E, Laforest L, Labelle G, Lapointe F-J, Di Sciullo AM, Makarenkov V (2016). "
    "Using hybridization networks to retrace the evolution of Indo-European languages. "
    "BMC Evolutionary Biology 16: 180."
)


def needs_cognates(words: Data) -> str | None:
    """For `Method.requires`."""
    return "it needs cognate sets" if isinstance(words, Wordlist) and not words.is_coded else None


def needs_forms(words: Data) -> str | None:
    """For `Method.requires`."""
    return "it needs word forms" if isinstance(words, Wordlist) and not words.has_forms else None


def joining_memory(distances: DistanceMatrix, _: object) -> float:
    """One triangle of the matrix, with a quarter more rows for the new clusters."""
    return 6.3 * len(distances.taxa) ** 2
