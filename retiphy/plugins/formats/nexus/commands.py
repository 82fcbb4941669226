"""A NEXUS file as blocks of commands.

commonnexus reads the words, quotations and comments. The plain stretches between them, which are
nearly all of a matrix or a tree, are sliced out whole: far quicker than a character at a time.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from commonnexus.tokenizer import iter_tokens

from retiphy import InputError

_SPACE = re.compile(r"(?:[\s\ufeff]++|(?i:#nexus))*+")
# Such as a title after #NEXUS. Other programs pass over it too.
_BEFORE_A_BLOCK = re.compile(
    r"(?i)(?:[^\[\w]++|\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\]"
    r"|(?!begin\s++\w++\s*+[;\[]|matrix\s*+\n|tree\s++\S++\s*+=|end\s*+;)\w++)*+(?=begin)"
)
_NAME = re.compile(r"[^\s;'\[]*+")
_FLAT_COMMENT = re.compile(r"\[[^\[\]]*+\]")
# Some programs put names in double quotation marks.
_FIELD = re.compile(r'"([^"\n]++)"|([^\s,]++|,)')
# Elsewhere, as in Xi'an, the mark is an apostrophe.
_BEFORE_A_QUOTATION = " \t\n(){},:;=]*/"


class Piece(NamedTuple):
    text: str
    quoted: bool
    line: int


@dataclass(frozen=True)
class Command:
    name: str
    line: int
    # What follows the name, without its comments; and where that lies in the file.
    pieces: list[Piece]
    start: int
    end: int

    def error(self, message: str) -> InputError:
        return InputError(message, line=self.line)

    def words(self) -> list[Piece]:
        """Words and punctuation marks, as the standard divides them."""
        words = []
        for piece in self.pieces:
            if piece.quoted:
                words.append(piece)
            else:
                tokens = iter_tokens(iter(piece.text.replace("'", "\0")))
                texts = [token.text.replace("\0", "'") for token in tokens]
                words += [Piece(text, False, piece.line) for text in texts if text.strip()]
        return words

    def fields(self) -> list[Piece]:
        """What lies between whitespace and commas, and the commas: names such as A-1 stay whole."""
        fields = []
        for piece in self.pieces:
            found = [(piece.text, "")] if piece.quoted else _FIELD.findall(piece.text)
            fields += [Piece(quoted or bare, not bare, piece.line) for quoted, bare in found]
        return fields

    def settings(self) -> dict[str, str]:
        """KEY=value pairs. A bare key means "yes", and one after NO means "no"."""
        words = [word.text for word in reversed(self.words())]
        settings = {}
        while words:
            key, value = words.pop().upper(), "yes"
            if key == "NO" and words:
                key, value = words.pop().upper(), "no"
            elif words[-1:] == ["="] and len(words) > 1:
                words.pop()
                value = words.pop()
                if value == '"' or words[-1:] == ["("]:
                    closer, inside = ('"', []) if value == '"' else (")", [value])
                    while words and (word := words.pop()) != closer:
                        inside.append(word)
                    value = " ".join(inside)
            elif key.startswith("NO"):
                key, value = key[2:], "no"
            settings[key] = value
        return settings


@dataclass(frozen=True)
class Block:
    name: str
    line: int
    commands: list[Command] = field(default_factory=list)

    def error(self, message: str) -> InputError:
        return InputError(message, line=self.line)

    def find(self, *names: str) -> list[Command]:
        return [command for command in self.commands if command.name in names]

    def settings(self, name: str) -> dict[str, str]:
        return {key: value for c in self.find(name) for key, value in c.settings().items()}

    def dimension(self, key: str) -> int | None:
        if (value := self.settings("DIMENSIONS").get(key)) is None:
            return None
        if not re.fullmatch(r"[0-9]{1,30}", value):
            raise self.find("DIMENSIONS")[0].error(f"{key} must be a whole number, not {value!r}")
        return int(value)

    @property
    def title(self) -> str:
        return " ".join(word.text for title in self.find("TITLE") for word in title.fields())


def is_on(settings: dict[str, str], key: str, default: bool = False) -> bool:
    return settings[key].lower() not in ("no", "false") if key in settings else default


def split_at_commas(words: list[Piece]) -> list[list[Piece]]:
    items: list[list[Piece]] = [[]]
    for word in words:
        if word.text == "," and not word.quoted:
            items.append([])
        else:
            items[-1].append(word)
    return [item for item in items if item]


def blocks(text: str, notes: list[str]) -> list[Block]:
    found: list[Block] = []
    is_open = False
    for command in _Scanner(text).commands():
        if command.name == "BEGIN":
            names = [word.text.upper() for word in command.fields()]
            found.append(Block(" ".join(names), command.line))
            is_open = True
        elif command.name in ("END", "ENDBLOCK"):
            is_open = False
        elif is_open:
            found[-1].commands.append(command)
        elif command.name in ("MATRIX", "TREE") or _hides_a_block(command):
            raise command.error(f"{command.name[:40]!r} stands outside any block")
    if is_open:
        notes.append(f"The block in line {found[-1].line} has no END: the file may be cut short.")
    return found


def _hides_a_block(command: Command) -> bool:
    """Stray text without a semicolon swallows the BEGIN that follows it."""
    return any(word.text.upper() == "BEGIN" for word in command.fields()[-2:-1])


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.line = text, 0, 1
        self._next = {"'": -1, "[": -1, ";": -1}

    def commands(self) -> Iterator[Command]:
        name = ""
        while True:
            self._match(_SPACE)
            if name in ("", "END", "ENDBLOCK"):
                self._match(_BEFORE_A_BLOCK)
            if self.at == len(self.text):
                return
            if self.text[self.at] == "[":
                self._token()
                continue
            line, name = self.line, self._match(_NAME).upper()
            start, pieces = self.at, self._payload()
            if self.at < len(self.text):
                yield Command(name, line, pieces, start, self.at)
                self.at += 1
            elif name in ("END", "ENDBLOCK"):
                yield Command(name, line, pieces, start, self.at)
            elif name[:1].isalpha():
                message = f"the file ends inside {name[:40]!r}, with no semicolon; is it cut short?"
                raise InputError(message, line=line)

    def _payload(self) -> list[Piece]:
        """Up to the semicolon. A comment vanishes, and joins what is on either side of it."""
        pieces, plain, line = [], [], self.line
        while True:
            plain.append(self._take(self._next_mark()))
            mark = self.text[self.at : self.at + 1]
            if mark == "[":
                plain.append("\n" * self._token().count("\n"))
            elif mark == "'" and self.text[self.at - 1] not in _BEFORE_A_QUOTATION:
                plain.append(self._take(self.at + 1))
            else:
                pieces.append(Piece("".join(plain), False, line))
                if mark != "'":
                    return pieces
                pieces.append(Piece(self._token(), True, self.line))
                plain, line = [], self.line

    def _next_mark(self) -> int:
        for mark, place in self._next.items():
            if place < self.at:
                found = self.text.find(mark, self.at)
                self._next[mark] = len(self.text) if found < 0 else found
        return min(self._next.values())

    def _token(self) -> str:
        """The text of the comment or quotation that starts here."""
        if comment := self._match(_FLAT_COMMENT):
            return comment
        signs = map(self.text.__getitem__, range(self.at, len(self.text)))
        if not (token := next(iter_tokens(signs), None)):
            what = "comment" if self.text[self.at] == "[" else "quotation"
            raise InputError(f"a {what} is never closed", line=self.line)
        self._take(self.at + len(str(token)))
        return str(token.text)

    def _match(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self.text, self.at)
        return self._take(match.end() if match else self.at)

    def _take(self, end: int) -> str:
        taken, self.at = self.text[self.at : end], end
        self.line += taken.count("\n")
        return taken
