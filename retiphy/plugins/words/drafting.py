"""A first orthography profile, for the user to correct."""

import re
from collections import Counter, defaultdict
from unicodedata import name, normalize

from anyascii import anyascii

from retiphy import Context, Table, Wordlist
from retiphy.plugins.words.profiles import (
    BREAK_MARKS,
    EDITORS_MARKS,
    GRAPHEME,
    IPA,
    LANGUAGE,
    SILENT,
)
from retiphy.toolkit import NoOptions
from retiphy.toolkit.words.scripts import is_phonetic

# What these usually stand for in practical orthographies and romanisations.
SPELT = {"ch": "tʃ", "sh": "ʃ", "zh": "ʒ", "kh": "x", "gh": "ɣ", "ng": "ŋ", "ny": "ɲ", "ñ": "ɲ"}
SPELT |= {"th": "tʰ", "ph": "pʰ", "š": "ʃ", "ž": "ʒ", "č": "tʃ", "y": "j", "'": "ʔ", "’": "ʔ"}
_CYRILLIC = {"ы": "ɨ", "ь": SILENT, "ъ": SILENT, "і": "i", "й": "j", "ё": "j o"}
_MARKS = "[\u02b0-\u02c7\u02cd-\u02e4\u0300-\u036f:]*"
_PHONETIC = rf"[⁰¹²³⁴-⁹₀-₉0-9˥-˩]+|(?:.[\u035c\u0361].|t[sʃɕʂ]|d[zʒʑʐ]|(\w)\1|\S){_MARKS}"
_SIGNS = {
    True: re.compile(_PHONETIC),
    False: re.compile("|".join([*(s + _MARKS for s in SPELT), _PHONETIC])),
}
_EXAMPLES = 3


def draft_profile(words: Wordlist, options: NoOptions, context: Context) -> Table:
    """Where languages in IPA and in spelling would read a grapheme otherwise, each gets a row."""
    forms: dict[str, list[str]] = defaultdict(list)
    for word in words.words:
        forms[word.taxon].append(normalize("NFC", word.form.lower()))
    phonetic = {taxon: is_phonetic(own) for taxon, own in forms.items()}
    counts: Counter[tuple[str, str, str]] = Counter()
    examples: dict[tuple[str, str, str], dict[str, None]] = defaultdict(dict)
    mixed = len(set(phonetic.values())) > 1
    for taxon, own in forms.items():
        for form in own:
            for sign in (match[0] for match in _SIGNS[phonetic[taxon]].finditer(form)):
                if sign not in BREAK_MARKS + EDITORS_MARKS:
                    spelt = not phonetic[taxon] and (sign[:2] in SPELT or sign[0] in SPELT)
                    key = sign, _guess(sign, spelt), taxon if spelt and mixed else ""
                    counts[key] += 1
                    if len(examples[key]) < _EXAMPLES:
                        examples[key][form] = None
    context.note("The sounds are guesses. Correct the column IPA, then give the file to --profile.")
    return Table(
        tuple(
            {GRAPHEME: key[0], IPA: key[1], LANGUAGE: key[2], "Frequency": counts[key]}
            | {"Examples": " ".join(examples[key])}
            for key in sorted(counts)
        )
    )


def _guess(sign: str, spelt: bool) -> str:
    if spelt:
        start = sign[:2] if sign[:2] in SPELT else sign[0]
        return SPELT[start] + sign[len(start) :]
    if sign[0].isalpha() and sign[1:2] == sign[0]:
        return _guess(sign[0], spelt=False) + "ː" + sign[2:]
    if (
        not sign[0].isalpha()
        or name(sign[0], "").startswith(("LATIN", "MODIFIER"))
        or sign[0] in "βθχ"
    ):
        return sign.replace(":", "ː")
    roman = (match[0] for match in _SIGNS[False].finditer(anyascii(sign).lower()))
    return _CYRILLIC.get(sign) or " ".join(SPELT.get(part, part) for part in roman) or SILENT
