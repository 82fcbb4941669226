"""Finding a name that was spelled a little differently."""

from collections.abc import Callable, Iterable
from unicodedata import normalize


def plain_name(name: str) -> str:
    """A name without what writers vary: case, spaces, underscores, dots and Unicode forms.

    Args:
        name: The name of a taxon, a concept or a column.

    >>> plain_name("Penn. Dutch") == plain_name("PENN_DUTCH")
    True
    """
    return normalize("NFKC", name).casefold().translate(_IGNORED)


_IGNORED = str.maketrans("", "", " \t\n_.:,-()")


def match_names(
    names: Iterable[str], known: Iterable[str], plain: Callable[[str], str] = plain_name
) -> dict[str, str]:
    """The known name that each name means. One that could mean several, or none, is left out.

    Args:
        names: Names as a user or another file gives them.
        known: Names as the data spell them.
        plain: Gives the form in which two names that are not equal must agree.

    >>> match_names(["Old_Norse", "Irish", "Erse"], ["Irish", "Old Norse"])
    {'Old_Norse': 'Old Norse', 'Irish': 'Irish'}
    """
    exact, names = set(known), list(names)
    alike: dict[str, list[str]] = {}
    for name in () if exact.issuperset(names) else exact:
        alike.setdefault(plain(name), []).append(name)
    meant = {name: [name] if name in exact else alike.get(plain(name), []) for name in names}
    return {name: found[0] for name, found in meant.items() if len(found) == 1}
