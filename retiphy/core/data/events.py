"""Reticulations in the terms that people use: who took from whom, and how much."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, NamedTuple

from retiphy.core.basics.errors import InvalidData
from retiphy.core.basics.listings import Stack
from retiphy.core.data.clades import Clades, lineage

# The least Jaccard index at which two events have one recipient, and two parents are alike.
SAME_RECIPIENT, LIKE_PARENT = 1 / 2, 1 / 3
# From best to worst.
Verdict = Literal["supported", "untested", "unsupported"]
TYPED_FACTS = ("interval", "directed", "strength", "verdict")


class Parent(NamedTuple):
    """One of the lineages that an event's recipient comes from.

    Args:
        taxa: The leaves below it, other than the recipient's.
        share: How much of the recipient it gave, from 0 to 1.

    >>> Parent(("French",), 0.25).is_like(Parent(("French", "Walloon")))
    True
    """

    taxa: tuple[str, ...]
    share: float | None = None

    def is_like(self, other: "Parent") -> bool:
        """Whether they share at least a third of their taxa."""
        return jaccard(self.taxa, other.taxa) >= LIKE_PARENT


@dataclass(frozen=True)
class Event:
    """A lineage with several parents.

    Args:
        recipient: The leaves below it.
        parents: Different lineages. Its own line of descent, or the larger share, comes first.
        length: Of the recipient's edge.
        support: From 0 to 1.
        words: The concepts that it took.
        details: Whatever else a method reports, in values that JSON can hold.
        node: Its reticulation in the network; None if that would make a lineage its own ancestor.
        interval: The range in which the donor's share lies.
        directed: False where donor and recipient may be the other way round; None if not tested.
        strength: The method's own word for the evidence.
        verdict: What `compare` concludes.

    >>> Event(("English",), (Parent(("Dutch",), 0.75), Parent(("French",), 0.25))).donor
    Parent(taxa=('French',), share=0.25)
    """

    recipient: tuple[str, ...]
    parents: tuple[Parent, ...]
    length: float | None = None
    support: float | None = None
    words: tuple[str, ...] = ()
    details: Mapping[str, Any] = field(default_factory=dict)
    node: int | None = None
    _: KW_ONLY
    interval: tuple[float, float] | None = None
    directed: bool | None = None
    strength: str | None = None
    verdict: Verdict | None = None

    def __post_init__(self) -> None:
        parents = tuple(
            Parent(tuple(sorted(taxa)), None if share is None else float(share))
            for taxa, share in self.parents
        )
        self.__dict__.update(
            recipient=tuple(sorted(self.recipient)), parents=parents, words=tuple(self.words)
        )
        if not self.recipient or not parents:
            raise InvalidData("an event needs a recipient and parents")
        if any(share is not None and not 0 <= share <= 1 for _, share in parents):
            raise InvalidData("a parent's share must lie between 0 and 1")
        # A file may draw two edges from one lineage, and is read as it stands.
        if self.node is None and self.has_identical_parents:
            raise InvalidData("an event's parents must be different lineages")

    @property
    def has_identical_parents(self) -> bool:
        """Whether all are one lineage, with no words to tell a sister's loan from descent."""
        lineages = {parent.taxa for parent in self.parents}
        return len(lineages) == 1 < len(self.parents) and any(lineages) and not self.words

    @property
    def facts(self) -> dict[str, Any]:
        """All that is reported beside its lineages, length, support and words, by name."""
        typed = {name: getattr(self, name) for name in TYPED_FACTS}
        return {name: fact for name, fact in typed.items() if fact is not None} | dict(self.details)

    @property
    def stability(self) -> float | None:
        """The share of bootstrap replicates that have it. That is no test of it."""
        return self.details.get("stability")

    @property
    def probability(self) -> float | None:
        """Its support, unless that is only its stability."""
        return self.support if self.stability is None or self.strength else None

    @property
    def doubts(self) -> tuple[str, ...]:
        """What puts its root or its recipient in doubt, in a few words each."""
        return tuple(self.details.get("doubts", ()))

    def parent_lines(self, clades: Clades | None = None) -> Stack:
        """A line for each parent, with the donor last."""
        lines = [
            ("- " if share is None else f"{share:.0%} ") + lineage(taxa, clades)
            for taxa, share in told_apart(self.parents)
        ]
        return Stack(lines + ["(direction unknown)"] * (self.directed is False))

    def to_dict(self) -> dict[str, Any]:
        """As in a JSON result, which leaves out what is absent."""
        parents = [{"taxa": t} if s is None else {"taxa": t, "share": s} for t, s in self.parents]
        rest = {"length": self.length, "support": self.support, "words": self.words or None}
        given = {key: value for key, value in rest.items() if value is not None}
        return {"recipient": self.recipient, "parents": parents, **given, **self.facts}

    @property
    def donor(self) -> Parent | None:
        """The last parent, unless the method gives no sign of treating its parents differently."""
        return self.parents[-1] if self.words or self.parents[-1].share is not None else None

    def has_recipient_of(self, other: "Event") -> bool:
        """Whether the two recipients share at least half of their taxa."""
        return jaccard(self.recipient, other.recipient) >= SAME_RECIPIENT

    def matches(self, other: "Event") -> bool:
        """Whether both tell of one contact, give or take a neighbour on each side.

        The recipients must be alike, and so must the donors, or else two of the parents.
        """
        if not self.has_recipient_of(other):
            return False
        pairs = [(a, b) for a in self.parents for b in other.parents if a.is_like(b)]
        if self.donor or other.donor:
            for mine, theirs in pairs:
                if self.donor in (mine, None) and other.donor in (theirs, None):
                    return True
        return self.parents == other.parents or any(
            a is not c and b is not d for a, b in pairs for c, d in pairs
        )


def jaccard(first: tuple[str, ...], second: tuple[str, ...]) -> float:
    """The taxa that two lineages share, over those that either has.

    Args:
        first: The taxa of one.
        second: The taxa of the other.

    >>> jaccard(("A", "B"), ("B",))
    0.5
    """
    shared = len(set(first).intersection(second))
    return shared / max(1, len(first) + len(second) - shared)


def told_apart(parents: Sequence[Parent]) -> list[Parent]:
    """With the taxa that no other parent has first, so that nested clades get different names.

    Args:
        parents: Those of one event.

    >>> told_apart([Parent(("A", "B")), Parent(("A",))])[0].taxa
    ('B', 'A')
    """
    holders = Counter(name for parent in parents for name in parent.taxa)
    return [Parent(tuple(sorted(taxa, key=holders.__getitem__)), share) for taxa, share in parents]
