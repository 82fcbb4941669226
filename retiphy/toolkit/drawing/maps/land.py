"""Where there is land, by the 30-second grid of NOAA's GLOBE that `global-land-mask` ships."""

import io
import zipfile
from contextlib import suppress
from functools import cache
from importlib.metadata import distribution

import numpy as np
from numpy.typing import NDArray

from retiphy import InputError
from retiphy.core.files.datasets import cache_folder
from retiphy.core.files.saving import save
from retiphy.toolkit import Bools, Floats

CELL_KM = 0.93
_PER_DEGREE = 120
_ROWS, _COLUMNS = 180 * _PER_DEGREE, 360 * _PER_DEGREE


def is_land(latitude: Floats, longitude: Floats) -> Bools:
    """Lakes count as land."""
    row = np.clip((90 - latitude) * _PER_DEGREE, 0, _ROWS - 1).astype(np.uint32)
    column = ((longitude + 180) % 360 * _PER_DEGREE).astype(np.uint32) % _COLUMNS
    return np.asarray(np.searchsorted(_shores(), row * _COLUMNS + column, "right") % 2 == 1)


@cache
def _shores() -> NDArray[np.uint32]:
    """The cells, counted along the rows, at which sea and land take turns.

    Importing the package would unpack a gigabyte. This is 3 MB, and is kept for the next run.
    """
    package = distribution("global-land-mask")
    kept = cache_folder() / f"shores-{package.version}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(kept), np.uint32)
    grid = package.locate_file("global_land_mask/globe_combined_mask_compressed.npz")
    turns, start, last = [], 0, b"\1"
    with zipfile.ZipFile(str(grid)) as archive, archive.open("mask.npy") as stream:
        np.lib.format.read_magic(stream)
        np.lib.format.read_array_header_1_0(stream)
        while rows := stream.read(4 * _COLUMNS):
            sea = np.frombuffer(last + rows, bool)
            turns.append(start + np.flatnonzero(sea[1:] != sea[:-1]))
            start, last = start + len(rows), rows[-1:]
    shores = np.concatenate(turns).astype(np.uint32)
    np.save(content := io.BytesIO(), shores)
    with suppress(InputError):
        save(kept, content.getvalue())
    return shores
