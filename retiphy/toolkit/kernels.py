"""The one place that sets Numba's flags. Import it only from modules that hold kernels.

Attributes:
    step: `kernel` for a small loop that allocates nothing, which then counts no references.
"""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any, TypeVar, cast, overload

import numba
from numba.core import event

from retiphy.core.running.compiled import KernelCache
from retiphy.toolkit import progress

__all__ = ["kernel", "step"]

Function = TypeVar("Function", bound=Callable[..., Any])


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**flags: object) -> Callable[[Function], Function]: ...
def kernel(function: Function | None = None, /, **flags: object) -> object:
    """Compile a hot loop with Numba, and keep it for later runs: `@kernel`.

    Args:
        function: The loop. It runs without the interpreter's lock.
        **flags: Further flags of `numba.njit`, as in `@kernel(inline="always")`.

    >>> @kernel
    ... def double(number):
    ...     return 2 * number
    >>> double(21)
    42
    """
    if function is None:
        return partial(kernel, **flags)
    compiled = numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **flags)
    if compiled is not function:  # NUMBA_DISABLE_JIT leaves it as it is.
        compiled._cache = KernelCache(compiled)
    return cast(Function, compiled)


step = kernel(_nrt=False)


class _ShowCompilation(event.Listener):  # type: ignore[misc]
    """Compilations nest, under Numba's global lock; only the outermost is shown."""

    def __init__(self) -> None:
        self.depth = 0
        self.shown = ExitStack()

    def on_start(self, _: object) -> None:
        self.depth += 1
        if self.depth == 1:
            self.shown.enter_context(progress("compiling (first run only)"))

    def on_end(self, _: object) -> None:
        self.depth -= 1
        if self.depth == 0:
            self.shown.close()


event.register("numba:compile", _ShowCompilation())
