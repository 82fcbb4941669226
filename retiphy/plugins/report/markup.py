"""Running text as HTML, in which each "12 more" opens and no name upsets its neighbours' order."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from markupsafe import Markup, escape

_MORE = r"\d+ more"


class Prose:
    """`full_lists` is what `keeping_full_lists` collects, and may still be growing."""

    def __init__(
        self, names: Iterable[str], full_lists: Mapping[str, set[tuple[str, ...]]]
    ) -> None:
        self._full_lists = full_lists
        # What each button opens, by its number.
        self.lists: dict[tuple[str, ...], int] = {}
        backwards = sorted(filter(_runs_right_to_left, set(names)), key=lambda n: (-len(n), n))
        self._special = re.compile("|".join([f"(?P<more>{_MORE})", *map(re.escape, backwards)]))

    def __call__(self, text: str, likely: Iterable[Sequence[str]] = ()) -> Markup:
        """Where one short text has stood for several lists, it opens the one that is `likely`."""
        parts, done = [], 0
        for found in self._special.finditer(text):
            if not found["more"]:
                element = Markup("<bdi>{}</bdi>").format(found[0])
            elif names := self._names(text[: found.end()], likely):
                element = Markup('<button class="more" data-list="{}">{}</button>').format(
                    self.lists.setdefault(names, len(self.lists)), found[0]
                )
            else:
                continue
            parts += [escape(text[done : found.start()]), element]
            done = found.end()
        return Markup().join([*parts, text[done:]])

    def _names(self, text: str, likely: Iterable[Sequence[str]]) -> tuple[str, ...]:
        """The list that the end of this text stands for."""
        short = max(filter(text.endswith, self._full_lists), key=len, default="")
        lists = {frozenset(names): names for names in sorted(self._full_lists.get(short, ()))}
        if len(lists) > 1:
            lists = {key: lists[key] for key in map(frozenset, likely) if key in lists} or lists
        first, *others = list(lists.values()) or [()]
        return (*first, *(name for other in others for name in (f"or else {other[0]}", *other[1:])))


def _runs_right_to_left(name: str) -> bool:
    return not name.isascii() and any(unicodedata.bidirectional(c) in ("R", "AL") for c in name)
