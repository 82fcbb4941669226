"""Reading and writing files, in whichever formats the plugins offer."""

from retiphy.core.files.input import InputFile
from retiphy.core.files.options import DrawOptions, ReadOptions
from retiphy.core.files.reading import read, reading_options
from retiphy.core.files.saving import WRITING, refuse_to_overwrite, save
from retiphy.core.files.writing import can_write, render, write, writer_for

__all__ = [
    "WRITING",
    "DrawOptions",
    "InputFile",
    "ReadOptions",
    "can_write",
    "read",
    "reading_options",
    "refuse_to_overwrite",
    "render",
    "save",
    "write",
    "writer_for",
]
