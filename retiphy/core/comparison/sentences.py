"""An event in plain words."""

from collections import Counter
from dataclasses import dataclass, field

from retiphy.core.basics.wording import counted, listing
from retiphy.core.comparison.terms import TRAITS, Terms
from retiphy.core.data import Event
from retiphy.core.data.clades import Clades, lineage
from retiphy.core.data.events import told_apart


@dataclass(frozen=True)
class Wording:
    """The names and terms of one comparison."""

    terms: Terms = TRAITS
    clades: Clades = field(default_factory=dict)

    def name(self, taxa: tuple[str, ...]) -> str:
        return lineage(taxa, self.clades) if taxa else self.terms.outsider

    def parents(self, event: Event) -> list[str]:
        """Their names. A clade that has none goes by the taxa that most words came from."""
        sources = Counter(
            taxon for taxa in event.details.get("sources", {}).values() for taxon in taxa[:1]
        )
        return [
            self.name(tuple(sorted(parent.taxa, key=lambda taxon: -sources[taxon])))
            for parent in told_apart(event.parents)
        ]

    def sentence(self, event: Event) -> str:
        """Such as 'English took about 4% of these words from Romance'."""
        recipient, parents = self.name(event.recipient), self.parents(event)
        if event.donor is None:
            return f"{recipient} descends from {'both ' * (len(parents) == 2)}{listing(parents)}"
        donor, amount, things = parents[-1], self._amount(event), self.terms.things
        if set(event.parents[0].taxa) < set(event.donor.taxa):
            donor = f"an early relative of {donor}"
        if event.directed is False and not event.details.get("both_ways"):
            return f"{recipient} shares {amount} with {donor}, but which way they went is unknown"
        back = f", and {things} also went the other way" if event.details.get("both_ways") else ""
        return f"{recipient} took {amount} from {donor}{back}"

    def _amount(self, event: Event) -> str:
        share = event.parents[-1].share
        if share is None:
            return counted(len(event.words), "word")
        about = "at least" if event.details.get("share_is_least") else "about"
        size = "under 1%" if share < 0.005 else f"{about} {share:.0%}"
        return f"{size} of {self.terms.whole}"
