"""The words that each site could have copied."""

from typing import NamedTuple

import numpy as np

from retiphy.plugins.contact.origins.descent import Sites
from retiphy.plugins.contact.origins.forms import FAINTEST, Forms, Lookalikes
from retiphy.plugins.contact.origins.parameters import PARAMETERS
from retiphy.plugins.contact.origins.phonotactics import Phonotactics
from retiphy.plugins.contact.origins.vocabulary import Vocabulary
from retiphy.plugins.contact.origins.wear import Wear
from retiphy.toolkit import Bools, Floats, Ints

# So few differing words say little about a coding.
_FEW_WORDS = 50


class Links(NamedTuple):
    """Each has a site, a word beyond its branch, and the evidence of their forms for a copy."""

    site: Ints
    word: Ints
    ratio: Floats

    def where(self, chosen: Bools | Ints) -> "Links":
        return Links(self.site[chosen], self.word[chosen], self.ratio[chosen])

    def times(self, factor: Floats | float) -> "Links":
        return self._replace(ratio=(self.ratio * factor).astype(np.float32))

    def plain(self) -> "Links":
        """Without the evidence of the forms."""
        return self._replace(ratio=np.ones_like(self.ratio))


def find_links(
    vocabulary: Vocabulary, sites: Sites, forms: Forms, lookalikes: Lookalikes, sounds: Phonotactics
) -> tuple[Links, Links]:
    """Those to words of the site's own set, and those to other sets. Both are in order of node."""
    branches = sites.branches
    wear, within, between = Wear(vocabulary, forms, branches), [], []
    starts = np.searchsorted(sites.meaning, np.arange(len(vocabulary.meanings) + 1))
    for words, alike, start, stop in zip(
        vocabulary.by_meaning, lookalikes, starts, starts[1:], strict=False
    ):
        nodes, speakers = sites.node[start:stop], sites.words[start:stop, words]
        beyond = ~branches.below[nodes][:, vocabulary.language[words]] & branches.real[nodes, None]
        own = sites.set[start:stop, None] == vocabulary.set[words]
        site, word = np.nonzero(beyond & own)
        ratio = wear.ratios(words, speakers, nodes, site, word) if len(site) else np.zeros(0)
        within.append(_links(site + start, word + words.start, ratio))
        ratio = speakers @ (sounds.direction(words) * alike)
        site, word = np.nonzero(beyond & ~own & (ratio > FAINTEST))
        between.append(_links(site + start, word + words.start, ratio[site, word]))
    return _by_node(within, sites), _by_node(between, sites)


def split_share(between: Links, vocabulary: Vocabulary, sites: Sites) -> float:
    """How often words are alike, where a language and its closest relative share no set."""
    branches, size = sites.branches, sites.branches.languages
    share = branches.share * branches.related[:size, :size] * (1 - np.eye(size))
    closest, close = share.argmax(axis=1), share.max(axis=1) > PARAMETERS.close
    links = between.where((sites.node[between.site] < size) & (between.ratio > PARAMETERS.striking))
    node, language = sites.node[links.site], vocabulary.language[links.word]
    alike = (sites.meaning[links.site] * size + node)[close[node] & (closest[node] == language)]
    differing = vocabulary.recorded.sum(axis=0) * (1 - share.max(axis=1))
    return float(len(np.unique(alike)) / (differing @ close + _FEW_WORDS))


def _links(site: Ints, word: Ints, ratio: Floats) -> Links:
    return Links(site.astype(np.int32), word.astype(np.int32), ratio.astype(np.float32))


def _by_node(parts: list[Links], sites: Sites) -> Links:
    links = Links(*map(np.concatenate, zip(*parts, strict=True)))
    return links.where(np.argsort(sites.node.astype(np.uint16)[links.site], kind="stable"))
