"""retiphy run"""

import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from retiphy.cli.app import Command, menu
from retiphy.cli.parameters import FormatName, Given, InputPath, with_options
from retiphy.cli.status import tell
from retiphy.core import files
from retiphy.core.basics.errors import InputError
from retiphy.core.basics.options import describe, parse
from retiphy.core.files import reading_options
from retiphy.core.registry.contracts import Method
from retiphy.core.registry.installed import installed
from retiphy.core.running.analysis import Analysis, usual_settings
from retiphy.core.running.settings import Settings


def choose(name: str) -> typer.Typer:
    """A command for each method that has an input."""
    methods = installed().methods
    if not name.startswith("-"):
        methods[name]  # An unknown name is an error that offers the nearest.
    summaries = {m.name: m.summary for m in sorted(methods, key=lambda m: m.name) if m.inputs}
    return menu(summaries, name, lambda: _command(methods[name]))


def _command(method: Method) -> Command:
    own = {name: option for name, option in describe(method.options).items() if not option.shared}
    shared = installed().shared_options()
    further = {name: shared.pop(name) for name in describe(method.options) if name in shared}

    @with_options(
        options=own | further, settings=describe(Settings) | shared, reading=reading_options()
    )
    def command(
        input: InputPath,
        options: Given,
        settings: Given,
        reading: Given,
        output: Annotated[
            Path | None, typer.Option("-o", "--output", metavar="FILE", help="Save the result.")
        ] = None,
        format: FormatName = None,
    ) -> None:
        # Mistakes that can be seen beforehand are not left until after a long run.
        writer = files.writer_for(method.gives, output, format) if output or format else None
        settings |= {name: options[name] for name in further if name in options}
        parse(describe(Settings) | shared | further, settings)
        analysis = Analysis.of(files.read(input, reading), usual_settings(method) | settings)
        chosen = analysis.pipeline.options_for(method, options)
        if output and writer and writer.write_folder:
            files.ResultsFolder(output, writer.name)
        elif output:
            files.check_output(output, analysis.provenance().inputs)
        _refuse_shared_outputs(output, chosen)
        result = analysis.run(method, options)
        if output:
            result.write(output, format)
        for note in result.notes:
            tell(f"note: {note}")
        if writer:
            for finding in result.findings:
                tell(finding)
        if output:
            return
        if writer:
            sys.stdout.buffer.write(files.render(result, writer))
        else:
            from retiphy.cli.display import show_result

            show_result(result)

    return command


def _refuse_shared_outputs(output: Path | None, options: Any) -> None:
    further = [
        getattr(options, name) for name, o in describe(options.__class__).items() if o.output
    ]
    paths = [os.path.realpath(path) for path in (output, *further) if path]
    for path in paths:
        if paths.count(path) > 1 and not Path(path).is_char_device():
            raise InputError("two outputs have this name; give each its own", path)
