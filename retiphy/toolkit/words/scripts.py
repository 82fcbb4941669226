"""Languages that are written otherwise than the rest of their list."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from retiphy import Context, Wordlist
from retiphy.toolkit import Ints, listing

__all__ = ["is_phonetic", "note_odd_transcriptions", "odd_transcriptions"]

# Greek letters such as θ and χ are also IPA.
_IPA_GREEK = frozenset("βθχγδεφ")
_TONE_DIGITS = frozenset("0123456789⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉˥˦˧˨˩")
_PHONETIC = re.compile("[\u0250-\u02ba\u02bd-\u02e4ŋθχβ]")
_FEWEST_WORDS = 20
# A habit is odd where a language has it in this share of its words and most in almost none.
_OFTEN, _RARELY = 0.2, 0.02


def odd_transcriptions(words: Wordlist) -> list[str]:
    """A sentence for each way in which some languages' script or transcription stands out.

    Args:
        words: A wordlist. Segments count where a word has them, and else its form.

    >>> from retiphy import Word
    >>> rows = [("A", "ruka"), ("B", "roka"), ("C", "рука")]
    >>> odd_transcriptions(Wordlist([Word(taxon, "hand", form) for taxon, form in rows]))[0][:58]
    'Most languages are in Latin script, but C is in Cyrillic. '
    """
    writing = _Writing(words)
    script = writing.main_scripts()
    scripts = Counter(filter(None, script.values()))
    usual = max(sorted(scripts), key=lambda name: (scripts[name], name == "Latin"), default="")
    found = [
        (
            f"are in {usual} script",
            [taxon for taxon in script if script[taxon] == name],
            f"in {name}",
        )
        for name in sorted(scripts.keys() - {usual})
    ]
    judged = [t for t in script if script[t] == usual and writing.sizes[t] >= _FEWEST_WORDS]
    if usual == "Latin" and len(judged) > 2:
        found += _odd_habits(writing, judged)
    return [
        f"Most languages {most}, but {listing(taxa)} {'is' if len(taxa) == 1 else 'are'} {odd}. "
        "Comparing forms will set them apart for that alone; --profile turns spelling into sounds."
        for most, taxa, odd in found
        if taxa
    ]


def note_odd_transcriptions(words: Wordlist, context: Context) -> None:
    """Put `odd_transcriptions` among a result's notes.

    Args:
        words: The wordlist whose forms are compared.
        context: The running method's.

    >>> from retiphy import Word
    >>> note_odd_transcriptions(Wordlist([Word("A", "hand", "ruka")]), Context())
    """
    for sentence in odd_transcriptions(words):
        context.note(sentence)


def is_phonetic(forms: Sequence[str]) -> bool:
    """Whether a language's forms have enough of IPA's own letters to be in IPA.

    Args:
        forms: Its words.

    >>> is_phonetic(["ʃɪp", "bot"]), is_phonetic(["ship", "boat"])
    (True, False)
    """
    return sum(bool(_PHONETIC.search(form)) for form in forms) > _RARELY * len(forms)


class _Writing:
    """The signs of all words in one array, since every comparison of forms asks for this check."""

    def __init__(self, words: Wordlist) -> None:
        texts = ["".join(word.segments) or word.form for word in words.words]
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        points = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), "<u4")
        used = np.bincount(points) > 0
        self._signs = [chr(point) for point in np.flatnonzero(used).tolist()]
        self._sign_at = (np.cumsum(used) - 1).take(points)
        self._taxa, self._taxon_of = words.taxa, words.taxon_of[lengths > 0]
        self._lengths = lengths[lengths > 0]
        self.sizes = self._by_taxon(self._taxon_of)

    def main_scripts(self) -> dict[str, str]:
        """By taxon, in order of name; empty for one that has no letter."""
        of_sign = list(map(_script, self._signs))
        names = list(dict.fromkeys(["", *of_sign]))
        cells = np.array(list(map(names.index, of_sign)), np.int64).take(self._sign_at)
        cells += np.repeat(self._taxon_of * len(names), self._lengths)
        counts = np.bincount(cells, minlength=len(self._taxa) * len(names)).reshape(-1, len(names))
        counts[:, 0] = 0
        return dict(sorted(zip(self._taxa, (names[n] for n in counts.argmax(1)), strict=True)))

    def words_with(self, is_mark: Callable[[str], object]) -> dict[str, int]:
        marked = np.array([bool(is_mark(sign)) for sign in self._signs]).take(self._sign_at)
        starts = np.cumsum(self._lengths) - self._lengths
        return self._by_taxon(self._taxon_of[np.logical_or.reduceat(marked, starts)])

    def _by_taxon(self, taxon_of: Ints) -> dict[str, int]:
        counts = np.bincount(taxon_of, minlength=len(self._taxa))
        return dict(zip(self._taxa, counts.tolist(), strict=True))


def _odd_habits(writing: _Writing, taxa: list[str]) -> list[tuple[str, list[str], str]]:
    # Some languages need hardly any IPA sign, so only a stark contrast counts there.
    habits = (
        ("IPA signs", _PHONETIC.match, 0.5),
        ("capitals", str.isupper, _OFTEN),
        ("tones", _TONE_DIGITS.__contains__, _OFTEN),
    )
    found = []
    for name, is_mark, often in habits:
        marked = writing.words_with(is_mark)
        share = {taxon: marked[taxon] / writing.sizes[taxon] for taxon in taxa}
        usual = sorted(share.values())[len(share) // 2]
        if usual < _RARELY:
            odd = [taxon for taxon in share if share[taxon] > often]
            found.append((f"are written without {name}", odd, "written with them"))
        elif usual > often:
            odd = [taxon for taxon in share if share[taxon] < _RARELY]
            found.append((f"are written with {name}", odd, "written without"))
    return found


@cache
def _script(sign: str) -> str:
    if unicodedata.category(sign) not in ("Ll", "Lu", "Lo"):
        return ""
    name = unicodedata.name(sign, "").partition(" ")[0].title()
    return "Latin" if sign in _IPA_GREEK else name.replace("Cjk", "Chinese characters")
