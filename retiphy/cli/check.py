"""retiphy check"""

from pathlib import Path
from typing import Annotated

import typer

from retiphy.cli.display import say
from retiphy.cli.parameters import with_options
from retiphy.core.basics.errors import InputError
from retiphy.core.checking.case import Case
from retiphy.core.checking.suite import read_suite
from retiphy.core.files import is_input

_DIFFERENCES_SHOWN = 10


@with_options()
def command(
    suite: Annotated[Path, typer.Argument(metavar="SUITE", help="A TOML file of cases.")],
    only: Annotated[
        str, typer.Option(metavar="TEXT", help="Only the cases whose names contain this.")
    ] = "",
    record: Annotated[
        bool, typer.Option("--record", help="Save today's results as the expected files.")
    ] = False,
) -> int:
    every = read_suite(suite)
    cases = [case for case in every if only in case.name]
    if not cases:
        raise InputError(f"no case's name contains {only!r}", suite)
    if record:
        _record(cases, suite, [suite, *(path for case in every for path in case.inputs())])
    failures = sum(not _passes(case) for case in cases)
    say(f"{len(cases) - failures} passed, {failures} failed", "bold")
    return 1 if failures else 0


def _record(cases: list[Case], suite: Path, inputs: list[Path]) -> None:
    """Only files in the suite's own folder are replaced, never published data elsewhere."""
    for case in cases:
        target = case.expected.resolve() if case.expected and not case.reader else None
        if (
            target
            and target.is_relative_to(suite.parent.resolve())
            and not is_input(target, inputs)
        ):
            case.record()
            say(f"recorded {case.expected}")
        else:
            say(f"not recorded: {case.name} has no expected file of its own beside the suite")


def _passes(case: Case) -> bool:
    differences, seconds = case.check()
    say(
        f"{'FAIL' if differences else 'ok':4} {seconds:6.2f} s  {case.name}",
        "red" * bool(differences),
    )
    for sentence in differences[:_DIFFERENCES_SHOWN]:
        say(f"       {sentence}")
    if more := differences[_DIFFERENCES_SHOWN:]:
        say(f"       ... and {len(more)} more")
    return not differences
