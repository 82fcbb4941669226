"""The errors that a user sees, each as one sentence."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from os import PathLike
from types import ModuleType

from retiphy.core.basics.wording import listing


class RetiphyError(Exception):
    """Anything that retiphy can explain. The command line exits with `status`.

    >>> RetiphyError("the disk is full").status
    1
    """

    status = 1


class MethodFailed(RetiphyError):
    """A method broke down, or gave something invalid.

    >>> isinstance(MethodFailed("nj gave no tree"), RetiphyError)
    True
    """


class InputError(RetiphyError, ValueError):
    """Bad input or usage, with its place where that is known.

    Args:
        message: What is wrong, as a clause with no full stop.
        path: The file. A reader may leave it out.
        line: The line, counted from 1.

    >>> print(InputError("'x' is no count", "celtic.census", 3))
    celtic.census, line 3: 'x' is no count
    """

    status = 2

    def __init__(
        self, message: str, path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(message)
        self.message, self.path, self.line = message, path, line

    def __str__(self) -> str:
        place = [str(self.path)] if self.path else []
        if self.line:
            place.append(f"line {self.line}")
        return f"{', '.join(place)}: {self.message}" if place else self.message


class InvalidData(InputError):
    """A value that breaks the rules of its type.

    >>> try:
    ...     Data(taxa=("Irish", "Irish"))
    ... except InvalidData as error:
    ...     print(error)
    the taxon 'Irish' occurs twice
    """


class NotApplicable(InputError):
    """A sound input that this method cannot work on.

    >>> isinstance(NotApplicable("it needs four taxa"), InputError)
    True
    """


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest ones that are.

    Args:
        what: The sort of thing that was named.
        name: What the user gave.
        known: The names that there are.

    >>> print(unknown("taxon", "Irsh", ["Irish", "Welsh"]))
    unknown taxon 'Irsh'; did you mean Irish?
    """
    spelled = {other.casefold(): other for other in known}
    nearest = get_close_matches(name.casefold(), spelled, n=3, cutoff=0.5)
    nearest += [other for other in spelled if name.casefold() in other and other not in nearest]
    hint = f"did you mean {listing([spelled[n] for n in nearest[:3]], 'or')}?" if nearest else ""
    if not hint:
        hint = f"known: {listing(sorted(spelled.values()))}" if spelled else "there are none"
    return InputError(f"unknown {what} {name!r}; {hint}")


def optional_library(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ImportError:
        raise RetiphyError(f"this needs {name}: pip install 'retiphy[{name}]'") from None
