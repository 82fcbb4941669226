"""The disk cache of compiled kernels.

Numba's own watches only the kernel's file, though callees and constants from other files are
compiled in, and it trusts whatever it reads back. Here each file begins with a checksum of its
content and of all that went into it, so stale code and damage are both a plain miss.
"""

import hashlib
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import caching, compiler, serialize
from numba.misc.appdirs import user_cache_dir

from retiphy.core.basics.errors import InputError
from retiphy.core.files import save

# Their versions stand for their code.
_LIBRARIES = frozenset({*sys.stdlib_module_names, "llvmlite", "numba", "numpy"})
_CHECKSUM_BYTES = 32


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """A file for each signature. There is no index, so processes cannot undo each other's work."""

    def __init__(self, kernel: Any) -> None:
        self.kernel, self.function = kernel, kernel.py_func

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        for path in self._paths(signature, context.codegen()):
            with suppress(Exception):
                content = path.read_bytes()
                checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
                if checksum == self._checksum(signature, code):
                    return compiler.CompileResult._rebuild(context, *pickle.loads(code))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.lifted or compiled.library.has_dynamic_globals:
            return  # It holds addresses in this process.
        code = serialize.dumps(compiled._reduce())
        for path in self._paths(signature, compiled.codegen):
            with suppress(InputError):
                save(path, self._checksum(signature, code) + code)
                return

    def _checksum(self, signature: Any, code: bytes) -> bytes:
        setup = sys.version, numba.__version__, np.__version__, numba.config.BOUNDSCHECK
        return hashlib.sha256(_fingerprint((setup, self.kernel, signature)) + code).digest()

    def _paths(self, signature: Any, codegen: Any) -> list[Path]:
        """Beside the source or else in the user's cache, unless NUMBA_CACHE_DIR is set."""
        source = Path(self.function.__code__.co_filename).absolute()
        if " at 0x" in str(signature) or not source.is_file():
            return []
        variant = (
            (self.function.__module__, self.function.__qualname__, _flags(self.kernel)),
            (str(signature), _captured(self.function)),
            (sys.implementation.cache_tag, codegen.magic_tuple()),
        )
        name = f"{source.stem}.{_fingerprint(variant).hex()[:20]}.kernel"
        apart = Path("retiphy", _fingerprint(str(source.parent)).hex()[:20], name)
        if numba.config.CACHE_DIR:
            return [numba.config.CACHE_DIR / apart]
        return [source.parent / "__pycache__" / name, user_cache_dir("numba", False) / apart]


def _fingerprint(value: object) -> bytes:
    digest = hashlib.sha256()
    pending, seen = [value], dict[int, tuple[int, object]]()
    while pending:
        item = pending.pop()
        if isinstance(item, bytes):
            digest.update(b"%d:%b" % (len(item), item))
        elif callable(item) and id(item) in seen:
            pending.append(seen[id(item)][0])
        else:
            if callable(item):
                seen[id(item)] = len(seen), item
            pending.extend(_ingredients(item))
    return digest.digest()


def _ingredients(value: Any) -> Iterator[object]:
    """What the compiler takes from a value: bytes, and further values."""
    if isinstance(value, np.ndarray):
        yield from (str(value.dtype), value.shape, value.tobytes())
    elif isinstance(value, tuple | list):
        yield from (type(value), len(value), *value)
    elif isinstance(value, frozenset | set):
        yield sorted(map(repr, value))
    elif isinstance(value, CodeType):
        yield from (value.co_code, value.co_exceptiontable, value.co_consts)
        yield repr((value.co_names, value.co_varnames, value.co_argcount)).encode()
    elif isinstance(value, numba.types.Type):
        yield from (str(value), type(value))
        yield [getattr(value, part, None) for part in ("instance_class", "types", "dtype")]
    elif isinstance(value, numba.core.dispatcher.Dispatcher):
        yield from (_flags(value), *_body(value.py_func))
    elif isinstance(value, type | FunctionType):
        yield f"{value.__module__}.{value.__qualname__}".encode()
        if not _in_library(value.__module__):
            yield from _definition(value)
    elif hasattr(value, "__wrapped__"):  # An intrinsic or a ufunc.
        yield value.__wrapped__
    else:
        text = "" if isinstance(value, ModuleType) else repr(value)
        yield (text if isinstance(value, str) else text.partition(" at 0x")[0]).encode()
        if isinstance(value, Enum):
            yield type(value)


def _definition(value: Any) -> Iterator[object]:
    if isinstance(value, type) and issubclass(value, tuple):
        yield repr((getattr(value, "_fields", ()), getattr(value, "_field_defaults", ())))
        return
    if isinstance(value, FunctionType):
        yield from _body(value)
    # Numba is taught a function or a type by other code in its module.
    module = sys.modules.get(value.__module__)
    if module and module.__file__:
        with suppress(OSError):
            yield Path(module.__file__).read_bytes()
        for member in vars(module).values():
            function = getattr(member, "__wrapped__", member)
            if isinstance(function, FunctionType) and function.__module__ == value.__module__:
                yield member


def _body(function: FunctionType) -> Iterator[object]:
    """Its code, and the values that its names stand for, also through modules."""
    yield from (function.__code__, function.__defaults__, _captured(function))
    names = list(dict.fromkeys(_names(function.__code__)))
    scopes = [function.__globals__]
    for scope in scopes:
        for value in (scope[name] for name in names if name in scope):
            if not isinstance(value, ModuleType):
                yield value
            elif _in_library(value.__name__):
                yield value.__name__
            elif not any(vars(value) is known for known in scopes):
                scopes.append(vars(value))


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _captured(function: FunctionType) -> list[object]:
    return [cell.cell_contents for cell in function.__closure__ or ()]


def _flags(kernel: Any) -> list[object]:
    return [sorted(kernel.targetoptions.items()), sorted(kernel.locals.items())]


def _in_library(module: str | None) -> bool:
    return (module or "builtins").partition(".")[0] in _LIBRARIES
