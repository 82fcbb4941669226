"""Rows of symbols as a character matrix, and back."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase, digits
from typing import Literal, NamedTuple

import numpy as np

from retiphy import CharacterMatrix, InputError, Wordlist
from retiphy.plugins.formats.lines import check_names
from retiphy.toolkit import GAP, MISSING, check_cells, counted

Alphabet = Literal["standard", "dna", "protein"]

_AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
_BASES = ("AG", "CT", "AC", "GT", "CG", "AT", "ACT", "CGT", "ACG", "AGT", "ACGT")
IUPAC: dict[Alphabet, dict[str, str]] = {
    "standard": {},
    "dna": dict(zip("RYMKSWHBVDN", _BASES, strict=True)),
    "protein": {"B": "DN", "Z": "EQ", "J": "IL", "X": _AMINO_ACIDS},
}
_STATE_SET = re.compile(r"[({]([^(){}]*+)[)}]")
_PRIVATE_USE = 0xE000
# States are bytes, and the unknown ones take the negative half.
_MAX_STATES = 120


class Row(NamedTuple):
    name: str
    symbols: str
    line: int


@dataclass
class Coding:
    """What a file says about its symbols. What it leaves unsaid follows from the data."""

    alphabet: Alphabet | None = None
    symbols: str = ""
    missing: str = "?"
    gap: str = "-"
    match: str = "."
    respect_case: bool = False
    # Symbols that stand for one or several others.
    equate: dict[str, str] = field(default_factory=dict)
    # Small letters that EQUATE tells from their capitals, whatever `respect_case` says.
    small_letters: dict[int, str] = field(default_factory=dict)
    _stand_ins: dict[str, str] = field(default_factory=dict)

    def compact(self, text: str) -> str:
        """One sign for each character: no spaces, and a stand-in for a set such as {01}."""
        text = "".join(text.split())
        text = text.translate(self.small_letters) if self.small_letters else text
        text = text if self.respect_case else text.upper()
        return _STATE_SET.sub(self._stand_in, text) if "(" in text or "{" in text else text

    def _stand_in(self, match: re.Match[str]) -> str:
        members = "".join(sorted(set(match[1]) - set(",/&")))
        if members not in self._stand_ins:
            if len(self._stand_ins) > _MAX_STATES:
                raise InputError(f"there are more than {_MAX_STATES} different sets of states")
            self._stand_ins[members] = chr(_PRIVATE_USE + len(self._stand_ins))
            self.equate[self._stand_ins[members]] = members
        return self._stand_ins[members]


def wrong_length(row: Row, found: int, expected: int) -> InputError:
    message = f"the sequence of {row.name!r} has {counted(found, 'character')}, not {expected:,}"
    return InputError(message, line=row.line)


def aligned(rows: Sequence[Row], coding: Coding) -> CharacterMatrix:
    """From compact rows whose length the file does not state."""
    lengths = Counter(len(row.symbols) for row in rows if row.symbols)
    if not lengths:
        raise InputError("the file holds no sequence")
    ((usual, _),) = lengths.most_common(1)
    for row in rows:
        if len(row.symbols) != usual:
            error = wrong_length(row, len(row.symbols), usual)
            raise InputError(f"{error.message}; are the sequences aligned?", line=row.line)
    return character_matrix(rows, coding)


def character_matrix(rows: Sequence[Row], coding: Coding) -> CharacterMatrix:
    """From compact rows of one length."""
    check_names((row.name, row.line) for row in rows)
    check_cells(len(rows), len(rows[0].symbols), "characters")
    first_use: dict[str, Row] = {}
    known: dict[int, None] = {}
    for row in rows:
        for sign in dict.fromkeys(row.symbols.translate(known)):
            first_use[sign], known[ord(sign)] = row, None
    unknown = {"?": MISSING, "-": GAP, coding.match: GAP}
    unknown = {sign: state for sign, state in unknown.items() if sign not in coding.symbols}
    unknown |= {coding.gap: GAP, coding.missing: MISSING}
    members = {sign: coding.equate.get(sign, sign) for sign in first_use if sign not in unknown}
    used = set("".join(members.values())) - unknown.keys()
    alphabet = coding.alphabet or _guess_alphabet(used, rows)
    symbols, meanings = _symbols(alphabet, used, coding)
    if further := [s for s in coding.symbols if s in used and s not in {*symbols, *meanings}]:
        # Such as 0 and 1 for indels. A model of DNA has no place for them.
        symbols, alphabet = symbols + "".join(further), "standard"
    state_of, ambiguities = dict(unknown), list[str]()
    for sign, written in sorted(members.items()):
        possible = set("".join(meanings.get(member, member) for member in written))
        if strays := possible - set(symbols) - unknown.keys():
            row, name = first_use[sign], alphabet.replace("dna", "DNA")
            raise InputError(
                f"the sequence of {row.name!r} holds {min(strays)!r}, "
                f"which is not among the {name} symbols {symbols}",
                line=row.line,
            )
        state_of[sign] = _state(possible - unknown.keys(), symbols, ambiguities)
    if max(len(symbols), len(ambiguities)) > _MAX_STATES:
        raise InputError(f"there are more than {_MAX_STATES} states, or sets of states")
    return CharacterMatrix(
        _states(rows, state_of, coding.match if coding.match in unknown else ""),
        symbols,
        alphabet,
        tuple(ambiguities),
        taxa=tuple(row.name for row in rows),
    )


def _guess_alphabet(used: set[str], rows: Sequence[Row]) -> Alphabet:
    sample = "".join(row.symbols[:10_000] for row in rows[:100])
    letters = sum(map(sample.count, ascii_uppercase))
    if letters <= sum(map(sample.count, digits)) and not used & set(ascii_uppercase):
        return "standard"
    if used >= set(digits) or letters < sum(map(sample.count, digits)):
        return "standard"
    bases = sum(map(sample.count, "ACGTUN"))
    all_dna = used <= {*"ACGTUX", *IUPAC["dna"]}
    return "dna" if bases >= (0.5 if all_dna else 0.9) * letters else "protein"


def _symbols(alphabet: Alphabet, used: set[str], coding: Coding) -> tuple[str, dict[str, str]]:
    """The states, and the other symbols that mean one or several of them."""
    if alphabet == "dna":
        fourth = "U" if "U" in used and "T" not in used else "T"
        codes = IUPAC["dna"] | {"X": "ACGT", "T": "T", "U": "T"}
        return "ACG" + fourth, {sign: bases.replace("T", fourth) for sign, bases in codes.items()}
    if alphabet == "protein":
        return _AMINO_ACIDS + "".join(sorted(used & set("OU*"))), IUPAC["protein"]
    declared = coding.symbols
    if used <= set("01") and used <= set(declared or "01"):
        return "01", {}
    if not declared:
        # Letters follow the digits as states; a stray one among 0 and 1 is a mistake.
        letters = used >= set(digits) or not used & set(digits)
        declared = "".join(sorted(s for s in used if s in digits or (letters and s.isalpha())))
    return "".join(dict.fromkeys(declared)), {}


def _state(possible: set[str], symbols: str, ambiguities: list[str]) -> int:
    ordered = "".join(symbol for symbol in symbols if symbol in possible)
    if len(ordered) < 2:
        return symbols.index(ordered) if ordered else MISSING
    if ordered not in ambiguities:
        ambiguities.append(ordered)
    return GAP - 1 - ambiguities.index(ordered)


def _states(rows: Sequence[Row], state_of: Mapping[str, int], match: str) -> np.ndarray:
    """`match` means "as in the first row", unless that row has it too: then it is a gap."""
    lowest = min(state_of.values())
    # Shifted into ASCII, for which str.translate has a fast path.
    table = {ord(sign): state - lowest + 1 for sign, state in state_of.items() if sign}
    copies = bool(match) and match not in rows[0].symbols
    table |= {ord(match): 0} if copies else {}
    codes = np.empty((len(rows), len(rows[0].symbols)), np.uint8)
    for target, row in zip(codes, rows, strict=True):
        target[:] = np.frombuffer(row.symbols.translate(table).encode("latin-1"), np.uint8)
        if copies and match in row.symbols:
            np.copyto(target, codes[0], where=target == 0)
    codes -= np.uint8(1 - lowest)
    return codes.view(np.int8)


def characters_of(value: CharacterMatrix | Wordlist) -> CharacterMatrix:
    if isinstance(value, CharacterMatrix):
        return value
    if not value.is_coded:
        raise InputError("this format needs cognate sets; `retiphy run cognates` finds them")
    return value.characters()


def to_sequences(matrix: CharacterMatrix, *, sets: bool = False) -> list[str]:
    """An ambiguity that has no letter is written as {01} with `sets`, and else as missing."""
    letters = {"".join(sorted(members)): sign for sign, members in IUPAC[matrix.alphabet].items()}
    table = dict(enumerate(matrix.symbols)) | {MISSING % 256: "?", GAP % 256: "-"}
    for index, members in enumerate(matrix.ambiguities):
        key = "".join(sorted(members.replace("U", "T") if matrix.alphabet == "dna" else members))
        table[(GAP - 1 - index) % 256] = letters.get(key, f"{{{members}}}" if sets else "?")
    return [row.tobytes().decode("latin-1").translate(table) for row in matrix.states]
