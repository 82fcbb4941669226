"""Finding the command, and turning any error into one line and an exit status."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from retiphy.cli.status import showing_progress, tell
from retiphy.core.basics.errors import RetiphyError, unknown
from retiphy.core.basics.version import __version__

COMMANDS = {
    "compare": "Run several methods on one input and say where they agree.",
    "run": "Run one method, filling in the steps before it.",
    "methods": "List what is installed, or describe one method.",
    "inspect": "Say what was read from a file, and what is doubtful in it.",
    "convert": "Write a file in another format.",
    "draw": "Draw a result, or a tree, splits or network file.",
    "simulate": "Make a wordlist with a known history.",
    "check": "Check methods against reference outputs.",
    "benchmark": "Score methods on data whose history is known.",
    "fetch": "Download a published data set.",
}

Command = Callable[..., object]
PluginFiles = Annotated[
    list[Path] | None,
    typer.Option("--plugin", metavar="FILE.py", help="Load a plugin from a Python file."),
]


class _InSections(TyperCommand):
    """Typer keeps groups of options apart only in its boxed help, which is slow to load."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                plain = f"{parameter.param_type_name.capitalize()}s"
                title = getattr(parameter, "rich_help_panel", None) or plain
                sections.setdefault(title, []).append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)


def execute(args: Sequence[str]) -> int:
    try:
        with showing_progress():
            app, args = _prepare(list(args))
            status = app(args, prog_name="retiphy", standalone_mode=False)
        sys.stdout.flush()
    except RetiphyError as error:
        if os.environ.get("RETIPHY_DEBUG"):
            raise
        tell(f"error: {error}")
        return error.status
    except typer.TyperException as error:
        tell(f"error: {getattr(error, 'format_message', error.__str__)()}")
        return 2
    except MemoryError:
        tell("error: out of memory; choose fewer taxa with --taxa")
        return 1
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status if isinstance(status, int) else 0


def menu(
    summaries: Mapping[str, str], chosen: str, command: Callable[[], Command | typer.Typer]
) -> typer.Typer:
    """A group of commands of which only the chosen one is built, which keeps startup short."""
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name, summary in summaries.items():
        built = command() if name == chosen else lambda: None
        if isinstance(built, typer.Typer):
            app.add_typer(built, name=name, help=summary)
        else:
            app.command(name, cls=_InSections, help=built.__doc__ or summary, short_help=summary)(
                built
            )
    return app


def _prepare(args: list[str]) -> tuple[typer.Typer, list[str]]:
    files = _take_plugin_files(args)
    args = [*args, "--help"] if args in ([], ["run"]) else args
    chosen = args[0]
    if not chosen.startswith("-") and chosen not in COMMANDS:
        raise unknown("command", chosen, COMMANDS)
    extensions = _load_plugins(files, always=chosen in COMMANDS)

    def command() -> Command | typer.Typer:
        module = import_module(f"retiphy.cli.{chosen}")
        return module.choose(args[1]) if chosen == "run" else module.command  # type: ignore[no-any-return]

    app = menu(COMMANDS, chosen, command)
    epilog = f"Methods from plugins: {', '.join(extensions)}." if extensions else None
    app.callback(epilog=epilog)(_retiphy)
    return app, args


def _take_plugin_files(args: list[str]) -> list[Path]:
    """Plugins add commands and options, so they are loaded before the rest is parsed."""
    files, place = [], 0
    while place < len(args):
        flag, equals, value = args[place].partition("=")
        if flag == "--plugin" and (equals or place + 1 < len(args)):
            del args[place]
            files.append(Path(value if equals else args.pop(place)))
        else:
            place += 1
    return files


def _load_plugins(files: list[Path], *, always: bool) -> list[str]:
    """The names of third parties' methods. With none about, `--help` need load nothing."""
    modules = () if always else (point.module for point in entry_points(group="retiphy"))
    if not (always or files or any(not name.startswith("retiphy.") for name in modules)):
        return []
    from retiphy.core.registry.installed import installed

    registry = installed()
    for file in files:
        registry.add_file(file)
    for problem in registry.problems:
        tell(f"warning: {problem}")
    return [name for name, package in registry.methods.packages.items() if package != "retiphy"]


def _show_version(asked: bool) -> None:
    if asked:
        print(f"retiphy {__version__}")
        raise typer.Exit


def _retiphy(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
    plugin: PluginFiles = None,
) -> None:
    """Trees, networks and borrowing from a wordlist, characters, distances or trees.

    Try `retiphy compare`, which runs on a built-in example.
    """
