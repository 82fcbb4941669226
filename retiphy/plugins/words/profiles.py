"""From spelling to sounds, by an orthography profile."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from unicodedata import category, normalize

from segments import Profile, Tokenizer

from retiphy import Context, InputError, Table, Word, Wordlist
from retiphy.plugins.words.morphemes import joined
from retiphy.plugins.words.options import ProfileOptions
from retiphy.toolkit import counted, listing, unknown
from retiphy.toolkit.words.segments import segment, segments_of
from retiphy.toolkit.words.sounds import BREAKS, morphemes

GRAPHEME, IPA, LANGUAGE, SILENT = "Grapheme", "IPA", "Language", "NULL"
# Unless the profile says otherwise, these part morphemes, and these are no sounds.
BREAK_MARKS, EDITORS_MARKS = "-+=_", '*?!()[]{}<>,;."ˈˌ'
_SOUND_COLUMNS = ("ipa", "bipa", "clts", "mapping", "sound", "sounds", "segments", "phoneme")
_UNLISTED = "\ufffd"


def transcribe(words: Wordlist, options: ProfileOptions, context: Context) -> Wordlist:
    if options.profile is None:
        context.note("With no --profile, the forms were read as IPA; draft-profile starts one.")
        return _segmented(words, words.words)
    rules = _rules(options.profile)
    if strays := rules.keys() - {"", *words.taxa}:
        if strays == rules.keys():
            raise unknown("language of the profile", min(strays), words.taxa)
        context.note(f"The profile has rows for {listing(sorted(strays))}, which the list has not.")
    spelling = cache(lambda taxon: Spelling(rules.get("", {}) | rules.get(taxon, {})))
    unlisted: Counter[str] = Counter()
    found, kept, done = [], 0, 0
    for word in words.words:
        sounds, missing = spelling(word.taxon if word.taxon in rules else "").sounds(word.form)
        if sounds and sounds != word.segments:
            if options.resegment or not _divided_by_hand(word):
                word, done = word._replace(segments=sounds, alignment=()), done + 1
                unlisted.update(missing)
            else:
                kept += 1
        found.append(word)
    if not done and not kept and not any(word.segments for word in found):
        raise InputError("the profile has none of the list's graphemes")
    if unlisted:
        named = [f"{sign!r} ({unlisted[sign]:,})" for sign in sorted(unlisted)]
        context.note(f"The profile lacks {listing(named, most=20)}; each was read as IPA.")
    if kept:
        context.note(
            f"{counted(kept, 'word')} kept segments that differ from the profile's; "
            "--set transcribe.resegment=true replaces them."
        )
    return _segmented(words, found)


def _segmented(listed: Wordlist, words: Sequence[Word]) -> Wordlist:
    """Words with no segments are taken for IPA, so that no method falls back on their letters."""
    pairs = zip(words, segments_of(words, diphthongs=False), strict=True)
    return replace(listed, words=tuple(word._replace(segments=own) for word, own in pairs))


def _divided_by_hand(word: Word) -> bool:
    """Whether its segments say more than its form does."""
    spelt = ("".join(own).replace("_", BREAKS) for own in (word.segments, segment(word.form)))
    return bool(word.segments) and len(set(spelt)) > 1


class Spelling:
    """One language's rules. As in Lexibank, ^ and $ stand for the ends of a word."""

    def __init__(self, rules: Mapping[str, str]) -> None:
        self._listed = "".join(rules)
        self._keeps_case = self._listed != self._listed.lower()
        self._usual = dict.fromkeys(BREAK_MARKS, BREAKS) | dict.fromkeys(f"^${EDITORS_MARKS}", "")
        rows = ({GRAPHEME: sign, IPA: sound} for sign, sound in (self._usual | dict(rules)).items())
        self._tokenizer = Tokenizer(Profile(*rows), errors_replace=lambda sign: _UNLISTED + sign)

    def sounds(self, form: str) -> tuple[tuple[str, ...], list[str]]:
        """The sounds, and the graphemes that have no rule. Nothing if no rule applies."""
        text = normalize("NFC", form)
        text = "".join(s if self._keeps_case and s in self._listed else s.lower() for s in text)
        if set(text).isdisjoint(self._listed):
            return (), []
        tokens = self._tokenizer(
            " ".join(f"^{part}$" for part in text.split()), column=IPA, separator=f" {BREAKS} "
        )
        sounds: list[str] = []
        missing: list[str] = []
        for is_unlisted, run in groupby(tokens.split(), lambda token: token[0] == _UNLISTED):
            if not is_unlisted:
                sounds += run
                continue
            rest = "".join(run).replace(_UNLISTED, "")
            missing += rest
            while sounds and rest and category(rest[0]) in ("Mn", "Lm"):
                sounds[-1], rest = sounds[-1] + rest[0], rest[1:]
            sounds += segment(rest, diphthongs=False)
        return joined(morphemes(sounds, at_tones=False)), missing


def _rules(profile: Table) -> dict[str, dict[str, str]]:
    """By language, or under "" for all, the sounds of each grapheme."""
    path = profile.source.path if profile.source else None
    names = {name.casefold(): name for name in profile.columns}
    sounds = next((names[name] for name in _SOUND_COLUMNS if name in names), None)
    if "grapheme" not in names or sounds is None:
        raise InputError(f"an orthography profile needs the columns {GRAPHEME} and {IPA}", path)
    rules: dict[str, dict[str, str]] = {}
    for row in profile.rows:
        cells = (row.get(name) for name in (names["grapheme"], sounds, names.get("language", "")))
        sign, sound, language = (normalize("NFC", "" if c is None else str(c)) for c in cells)
        sound = "" if sound == SILENT else sound
        if sign and rules.setdefault(language, {}).setdefault(sign, sound) != sound:
            both = f"{rules[language][sign]!r} and {sound!r}"
            raise InputError(f"the profile gives {sign!r} two sounds, {both}", path)
    return rules
