"""What a running method may do."""

from pathlib import Path
from typing import Any

from retiphy.core.data import Data
from retiphy.core.files import refuse_to_overwrite, save
from retiphy.core.running.environment import Environment
from retiphy.core.running.pipeline import AUTOMATIC_COGNATES, Pipeline
from retiphy.core.running.result import Result


class Context(Environment):
    """The third argument of every method: the user's settings, and a way to speak and to act.

    Args:
        seed: Draw every random number from it.
        threads: Use at most this many cores.
        scheduler: The address of the user's Dask scheduler, which `replicate` uses.
        groups: The group of each taxon that has one.
        clades: The names that the groups and the input give to clades, for `toolkit.lineage`.
        outgroup: The taxa to root at.
        left_out: The input's taxa that the user's selection has left out.
        backbone: The user's own tree, as read: its taxa need not be the input's.
        set: The user's options for any step, by method.
        via: The steps that the user chose.
        registry: What is installed.
        files: Every file that the analysis has read, with its value if it is a further input.

    >>> context = Context(seed=1)
    >>> context.note("Two words had no form.")
    >>> context.notes
    ['Two words had no form.']
    """

    def run(self, method: str, data: Data, **options: object) -> Any:
        """The value of another method on `data`, with the steps in between filled in."""
        stage = Pipeline(data, self).run(self.registry.methods[method], options)
        self.steps.extend(stage.steps)
        for sentence in stage.notes:
            self.note(sentence)
        if AUTOMATIC_COGNATES in stage.findings:
            self.finding(AUTOMATIC_COGNATES)
        return stage.value

    def save(self, path: Path, content: bytes | Data) -> None:
        """Write a further output whole, and never over an input. Data follow the extension."""
        refuse_to_overwrite(path, self.files)
        if isinstance(content, Data):
            Result(content).write(path)
        else:
            save(path, content)
