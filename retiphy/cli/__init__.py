"""The command line: a module a command, and no science."""

import gc
import io
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NoReturn

from retiphy.cli.app import execute


def main() -> NoReturn:
    """Run the command in a thread, so that Ctrl-C is heard even in the middle of a kernel."""
    threading.stack_size(64 * 2**20)  # The compiler needs more than some systems give a thread.
    gc.set_threshold(200_000)  # Imports and wordlists make many objects, and little garbage.
    # After Ctrl-C, joblib's own process tidies up, and need not complain of it.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    signal.signal(signal.SIGTERM, lambda number, _: _stop_at_once(number))
    if isinstance(sys.stdout, io.TextIOWrapper):  # Redirected on Windows, it lacks most letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    work = ThreadPoolExecutor(1).submit(execute, sys.argv[1:])
    try:
        status = work.result()
    except KeyboardInterrupt:
        _stop_at_once(signal.SIGINT)
    gc.freeze()  # Spares a last search for garbage.
    sys.exit(status)


def _stop_at_once(signal_number: int) -> NoReturn:
    import psutil

    from retiphy.core.files import WRITING

    WRITING.acquire(timeout=60)
    for worker in psutil.Process().children(recursive=True):
        worker.terminate()
    with suppress(OSError):
        print("\nretiphy: interrupted", file=sys.stderr, flush=True)
    os._exit(128 + signal_number)
