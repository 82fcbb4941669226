"""Data frames, in and out. Any that Narwhals knows go in; pandas' come out."""

import csv
import io
from typing import Any

from retiphy.core.basics.errors import optional_library


def is_frame(value: object) -> bool:
    return hasattr(value, "columns") and hasattr(value, "shape")


def new_frame(*cells: Any, **labels: Any) -> Any:
    return optional_library("pandas").DataFrame(*cells, **labels)


def labelled_cells(frame: Any) -> tuple[list[str], list[str], Any]:
    """The names of the rows and of the columns, and the array of the other cells.

    Rows are named by the index or by a first column of text, and else have no names.
    """
    table = _with_index(frame)
    header = list(map(str, table.columns))
    if table.shape[1] < 2 or (table[:, 0].dtype.is_numeric() and table.shape == frame.shape):
        return [], header, table.to_numpy()
    return list(map(str, table[:, 0])), header[1:], table[:, 1:].to_numpy()


def records(frame: Any) -> list[dict[str, Any]]:
    """The rows, with None in each gap."""
    rows = _with_index(frame).iter_rows(named=True)
    return [{name: None if _is_gap(cell) else cell for name, cell in row.items()} for row in rows]


def as_text(frame: Any) -> str:
    """As a tab-separated file, so that it is read by the rules of any other table."""
    table, text = _with_index(frame), io.StringIO()
    rows = (map(_cell, row) for row in table.iter_rows())
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows([table.columns, *rows])
    return text.getvalue()


def _with_index(frame: Any) -> Any:
    """An index that holds labels, and not just row numbers, becomes the first columns."""
    import narwhals

    index = getattr(frame, "index", None)
    if index is not None and (
        any(index.names) or index.dtype.kind not in "iu" or index.equals(frame.columns)
    ):
        frame = frame.reset_index(names=[name or "taxon" for name in index.names])
    return narwhals.from_native(frame, eager_only=True)


def _cell(value: object) -> object:
    if isinstance(value, list | tuple):
        return " ".join(map(str, value))
    if isinstance(value, float) and value.is_integer():  # A gap turns whole numbers into floats.
        return int(value)
    return "" if _is_gap(value) else value


def _is_gap(value: object) -> bool:
    return not isinstance(value, str) and str(value) in ("nan", "<NA>", "None")
