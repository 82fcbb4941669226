"""Languages that are written otherwise than the rest of their list."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

from retiphy import Context, Wordlist
from retiphy.toolkit import listing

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
    texts: dict[str, list[str]] = defaultdict(list)
    for word in words.words:
        if text := "".join(word.segments) or word.form:
            texts[word.taxon].append(text)
    script = {taxon: _main_script("".join(own)) for taxon, own in sorted(texts.items())}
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
    judged = {t: texts[t] for t in script if script[t] == usual and len(texts[t]) >= _FEWEST_WORDS}
    if usual == "Latin" and len(judged) > 2:
        found += _odd_habits(judged)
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


def _odd_habits(texts: dict[str, list[str]]) -> list[tuple[str, list[str], str]]:
    signs = set("".join(map("".join, texts.values())))
    phonetic = {sign for sign in signs if _PHONETIC.match(sign)}
    capitals = {sign for sign in signs if sign.isupper()}

    def shares(marks: set[str] | frozenset[str]) -> tuple[dict[str, float], float]:
        share = {t: 1 - sum(map(marks.isdisjoint, own)) / len(own) for t, own in texts.items()}
        return share, sorted(share.values())[len(share) // 2]

    found = []
    for marks, name in ((phonetic, "IPA signs"), (capitals, "capitals"), (_TONE_DIGITS, "tones")):
        share, usual = shares(marks)
        # Some languages need hardly any IPA sign, so only a stark contrast counts there.
        often = 0.5 if marks is phonetic else _OFTEN
        if usual < _RARELY:
            odd = [taxon for taxon in share if share[taxon] > often]
            found.append((f"are written without {name}", odd, "written with them"))
        elif usual > often:
            odd = [taxon for taxon in share if share[taxon] < _RARELY]
            found.append((f"are written with {name}", odd, "written without"))
    return found


def _main_script(text: str) -> str:
    counts: Counter[str] = Counter()
    for sign, number in sorted(Counter(text).items()):
        counts[_script(sign)] += number
    del counts[""]
    return max(counts, key=counts.__getitem__, default="")


@cache
def _script(sign: str) -> str:
    if unicodedata.category(sign) not in ("Ll", "Lu", "Lo"):
        return ""
    name = unicodedata.name(sign, "").partition(" ")[0].title()
    return "Latin" if sign in _IPA_GREEK else name.replace("Cjk", "Chinese characters")
