"""Sizes past which input is refused at once."""

from retiphy.core.basics.errors import InputError

MAX_FILE_BYTES = 4 * 2**30
# A gzipped file may unpack to this many bytes, or to this many times its size if that is more.
MAX_UNPACKED_BYTES = 32 * 2**20
MAX_GZIP_RATIO = 200
MAX_TAXA = 200_000
# In one tree or network, which also bounds how deeply brackets nest.
MAX_NODES = 500_000
# A network's taxa times its other nodes, and times its reticulations, whose events list taxa.
MAX_NETWORK_SIZE = 10**9
MAX_EVENT_NAMES = 2 * 10**7
MAX_MATRIX_TAXA = 50_000
# Letters or segments. Aligning two words takes the product of their lengths.
MAX_WORD_LENGTH = 1000
# Taxa times characters, or taxa times splits.
MAX_CELLS = 2 * 10**9


def check_taxa(count: int, limit: int = MAX_TAXA) -> None:
    """Raise `InputError` for too many taxa, before any memory is spent on them.

    Args:
        count: How many the input has.
        limit: How many it may have.

    >>> check_taxa(300, MAX_MATRIX_TAXA)
    """
    if count > limit:
        raise InputError(f"{count:,} taxa are more than the limit of {limit:,}")


def check_cells(taxa: int, columns: int, what: str) -> None:
    """Raise `InputError` for too large a matrix, before any memory is spent on it.

    Args:
        taxa, columns: Its size.
        what: What the columns are, in the plural.

    >>> check_cells(300, 10_000, "characters")
    """
    check_taxa(taxa)
    if max(taxa, 1) * columns > MAX_CELLS:
        size = f"{taxa:,} taxa by {columns:,} {what}"
        raise InputError(f"{size} are more than the limit of {MAX_CELLS:,} cells")
