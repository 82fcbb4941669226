"""Reading and writing files, in whichever formats the plugins offer."""

from retiphy.core.files.folders import ResultsFolder
from retiphy.core.files.input import InputFile
from retiphy.core.files.options import DrawOptions, ReadOptions
from retiphy.core.files.reading import read, reading_options
from retiphy.core.files.saving import WRITING, check_output, is_input, refuse_to_overwrite, save
from retiphy.core.files.writing import can_write, render, write, writer_for

__all__ = [
    "WRITING",
    "DrawOptions",
    "InputFile",
    "ReadOptions",
    "ResultsFolder",
    "can_write",
    "check_output",
    "is_input",
    "read",
    "reading_options",
    "refuse_to_overwrite",
    "render",
    "save",
    "write",
    "writer_for",
]
