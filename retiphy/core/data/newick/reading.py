"""From Newick text to nodes, a token at a time."""

import re
from collections.abc import Callable, Iterator
from math import isinf, nan

from retiphy.core.basics.errors import InputError
from retiphy.core.basics.limits import MAX_NODES, check_taxa
from retiphy.core.data.network import Network
from retiphy.core.data.newick.comments import COLON
from retiphy.core.data.newick.nodes import LENGTH, SHARE, SUPPORT, Node, build
from retiphy.core.data.tree import Tree

_TOKEN = re.compile(
    r"""  [(),;]
        | :[^\s()\[\]:;,]*+                      # a colon, and the number that usually follows
        | \[(?:[^\[\]]++|\[[^\[\]]*+\])*+\]      # a comment, which may hold comments
        | ''[^'\s():;,\[][^']*+''                # a name in doubled quotes
        | '(?:[^']++|'')*+' | "[^"]*+"
        | [^\s\ufeff()\[\]':;,][^\s()\[\]:;,]*+
        | [^\s\ufeff]""",
    re.VERBOSE,
)
_NOTED_SHARE = re.compile(r"[&,]\s*gamma\s*=\s*([-+.\deE]+)")
# RAxML's bare number, and the annotations of BEAST, MrBayes, NHX and ASTRAL.
_NOTED_SUPPORT = re.compile(
    r'(?:^\[|[&,] ?(?:posterior|prob|support|bootstraps?|B|pp1|localPP) ?= ?"?)'
    r'(\d++\.?\d*+(?:[eE][-+]?\d+)?)"?[\],]'
)
_NOTED_LABEL = re.compile(r'[&,]label=(?:"([^"]*+)"|([^,\]]*+))')
_ASTRAL = re.compile(r"\[(?:\w++=[^;\[\]]*+;?)++\]")
_WEIGHT = re.compile(r"(?i)\[&W\s++([^\s/\]]++)(?:\s*+/\s*+([^\s\]]++))?\s*+\]")
_PLAIN = re.compile(r"""[^;\n\['"]*+""")
_LONGEST_BARE_NAME = 10_000
_CHECK_EVERY = 20_000
_DECIMAL_COMMA = re.compile(r":-?\d+,\d+(?=[,);])")


def parse_newick(
    text: str,
    rename: Callable[[str], str] = str,
    start: int = 0,
    end: int | None = None,
    weights: list[float] | None = None,
) -> Iterator[Tree | Network]:
    """Each tree or network in Newick text. Names stay as written, underscores included.

    Args:
        text: Any number of them.
        rename: Gives the taxon for a leaf's label.
        start, end: The part of the text to read.
        weights: A list that gains each one's weight, from [&W 0.9], or NaN.

    >>> [tree.taxa for tree in parse_newick("(a,b);(a,c);", str.upper)]
    [('A', 'B'), ('A', 'C')]
    """
    weights, weight = [] if weights is None else weights, nan
    end = len(text) if end is None else end
    node = root = Node(-1)
    nodes, at, leaves, checkpoint, last = [root], 0, 1, _CHECK_EVERY, start
    rooted: bool | None = None
    try:
        for match in _TOKEN.finditer(text, start, end):
            token, previous, last = match[0], last, match.end()
            if token == ";" or (token == "(" and not at and _ends_line(root, text, previous, last)):
                if at:
                    raise InputError("a '(' is never closed")
                if root.label or not root.is_leaf:
                    _refuse_decimal_commas(text, start, last)
                    weights.append(weight)
                    yield build(nodes, rooted, rename)
                node = root = Node(-1)
                weight = nan
                nodes, leaves, checkpoint, rooted, start = [root], 1, _CHECK_EVERY, None, last
            if token == "(":
                if not at and root.is_leaf and not root.colons:
                    root.title, root.label, root.quoted = root.label.rstrip(" =:"), "", False
                if node.label or node.colons or not node.is_leaf:
                    raise InputError("unexpected '('; is a comma or a semicolon missing?")
                node.comments = ""
                node.is_leaf, node, at = False, Node(at), len(nodes)
                nodes.append(node)
            elif token == "," and at:
                leaves, node, at = leaves + 1, Node(node.parent), len(nodes)
                nodes.append(node)
            elif token == ")" and at:
                node = nodes[at := node.parent]
            elif token in ("[&R]", "[&U]", "[&r]", "[&u]"):
                rooted = token[2] in "Rr"
            elif not at and (noted := _WEIGHT.match(token)):
                weight = _number(noted[1]) / (_number(noted[2] or "1") or nan)
                if not weight >= 0:
                    raise InputError(f"{token[:40]} is no weight: it must be 0 or more")
            elif token != ";":
                _describe(node, token, text[previous : match.start()] if node.label else "")
            if len(nodes) == checkpoint:
                checkpoint += _CHECK_EVERY
                _check_size(len(nodes), leaves, _PLAIN.match(text, last, end))
        if at:
            raise InputError("the text ends inside a tree: a '(' is never closed")
        if root.label and root.is_leaf and text[end : end + 1] != ";":
            raise InputError(f"expected a tree, found {root.label[:40]!r}")
        if root.label or not root.is_leaf:
            _refuse_decimal_commas(text, start, last)
            weights.append(weight)
            yield build(nodes, rooted, rename)
    except InputError as error:
        raise InputError(error.message, line=text.count("\n", 0, last) + 1) from None


def _check_size(nodes: int, leaves: int, ahead: re.Match[str] | None) -> None:
    """With the plain text ahead counted in, so that an oversized tree is refused early."""
    commas, brackets = (ahead[0].count(","), ahead[0].count("(")) if ahead else (0, 0)
    check_taxa(leaves + commas)
    if nodes + commas + brackets > MAX_NODES:
        raise InputError(f"a tree has more than the limit of {MAX_NODES:,} nodes")


def _ends_line(root: Node, text: str, start: int, end: int) -> bool:
    """A whole tree may do without its semicolon at the end of a line."""
    return not root.is_leaf and "\n" in text[start:end]


def _describe(node: Node, token: str, gap: str) -> None:
    """Take in what follows a node's children: its label, comments and numbers."""
    first = token[0]
    if first == ":" and node.colons < 3:
        node.colons += 1
        node.awaits_number = token == ":"
        if not node.awaits_number:
            node.numbers[node.colons - 1] = _number(token[1:])
    elif token in ("[", "'"):
        raise InputError(f"a {'comment' if token == '[' else 'quotation'} is never closed")
    elif first == "[":
        _annotate(node, token)
    elif first in ":),]":
        raise InputError(f"unexpected {first!r}; do the brackets match?")
    elif node.awaits_number:
        node.numbers[LENGTH + node.colons - 1], node.awaits_number = _number(token), False
    elif first == "#" and node.quoted and not node.colons and not node.suffix:
        node.suffix = token
    elif (
        node.colons
        or node.quoted
        or (node.label and (first == "'" or "\n" in gap))
        or len(node.label) > _LONGEST_BARE_NAME
    ):
        raise InputError(f"unexpected {token[:40]!r}; is a comma missing?")
    elif first == "'" and not node.is_leaf and _ASTRAL.fullmatch(token, 1, len(token) - 1):
        _annotate(node, f"[&{token[2:-1].replace(';', ',')}", of_edge=True)
    elif first in "'\"" and token[-1] == first and len(token) > 1 and not node.label:
        doubled = token.startswith("''") and len(token) > 4 and token[2] != "'"
        node.label = token[2:-2] if doubled else token[1:-1].replace("''", "'")
        node.quoted = True
    else:
        node.label += gap + token


def _annotate(node: Node, comment: str, *, of_edge: bool = False) -> None:
    if comment.startswith("[&&NHX"):
        comment, of_edge = "[&" + comment[7:].replace(":", ","), False
    else:
        of_edge = of_edge or node.colons > 0
    if share := "gamma" in comment and _NOTED_SHARE.search(comment):
        node.numbers[SHARE] = _number(share[1])
    if not node.is_leaf:
        if support := _NOTED_SUPPORT.search(comment):
            node.numbers[SUPPORT] = _number(support[1])
        # FigTree saves the labels of inner nodes so.
        if label := "label=" in comment and not node.label and _NOTED_LABEL.search(comment):
            node.label = label[1] or label[2] or ""
    if comment[1] == "&":
        node.comments = node.comments + COLON + comment if of_edge else comment + node.comments


def _number(token: str) -> float:
    try:
        number = float(token.replace("_", " "))
    except ValueError:
        raise InputError(f"{token[:40]!r} is not a number") from None
    if isinf(number):
        raise InputError(f"{token[:40]!r} is not a finite number")
    return number


def _refuse_decimal_commas(text: str, start: int, end: int) -> None:
    """`(A:0,5,B:0,3)` would otherwise read as a tree with the taxa 5 and 3."""
    found = _DECIMAL_COMMA.findall(text, start, end)
    if len(found) > 1 and 2 * len(found) > text.count(":", start, end):
        raise InputError(f"the length {found[0][1:]!r} has a decimal comma; Newick needs points")
