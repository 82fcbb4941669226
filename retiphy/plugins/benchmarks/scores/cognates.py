"""Cognate sets against the true ones, by B-cubed (Bagga and Baldwin 1998).

Two words are together if they have the same sets. Words with no true set are left out.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from retiphy import Data, Trial, Wordlist
from retiphy.plugins.benchmarks.answers import find, hidden, identity, part


def measure(coded: Wordlist, trial: Trial) -> Iterator[tuple[int, float, float]]:
    """For each concept: its words, and the sums of their precisions and of their recalls."""
    given = {identity(word): frozenset(word.cognates) for word in coded.words}
    for _, words in sorted(part(trial.truth, Wordlist).by_concept.items()):
        # A word that the method put in no set stands alone.
        pairs = Counter(
            (frozenset(word.cognates), given.get(identity(word)) or place)
            for place, word in enumerate(sorted(words))
            if word.cognates
        )
        true, found = (Counter(pair[side] for pair in pairs.elements()) for side in (0, 1))
        if pairs:
            yield (
                pairs.total(),
                sum(both**2 / found[pair[1]] for pair, both in pairs.items()),
                sum(both**2 / true[pair[0]] for pair, both in pairs.items()),
            )


def summarise(concepts: Sequence[tuple[int, float, float]]) -> dict[str, float]:
    words, precision, recall = map(sum, zip(*concepts, strict=True))
    return {
        "precision": precision / words,
        "recall": recall / words,
        "F": 2 * precision * recall / (precision + recall) / words,
    }


def no_sets(trial: Trial) -> Wordlist:
    return hidden(part(trial.truth, Wordlist), coded=False)


def own_trial(data: Data) -> Trial | None:
    words = find(data, Wordlist)
    if words and words.is_coded and words.has_forms and not words.automatic_cognates:
        return Trial(hidden(words, coded=False), words)
    return None
