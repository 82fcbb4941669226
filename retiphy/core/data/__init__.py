"""The kinds of data that methods take and give: frozen, and validated once, when they are made."""

from retiphy.core.data.base import Bools, Data, Floats, Ints, Source
from retiphy.core.data.bundle import Bundle
from retiphy.core.data.characters import GAP, MISSING, CharacterMatrix
from retiphy.core.data.distances import DistanceMatrix
from retiphy.core.data.events import Event, Parent
from retiphy.core.data.graph import Edge
from retiphy.core.data.network import Network
from retiphy.core.data.splits import SplitSystem
from retiphy.core.data.table import Table
from retiphy.core.data.transfers import Transfer
from retiphy.core.data.tree import Tree
from retiphy.core.data.trees import TreeSet
from retiphy.core.data.wordlist import Word, Wordlist

__all__ = [
    "GAP",
    "MISSING",
    "Bools",
    "Bundle",
    "CharacterMatrix",
    "Data",
    "DistanceMatrix",
    "Edge",
    "Event",
    "Floats",
    "Ints",
    "Network",
    "Parent",
    "Source",
    "SplitSystem",
    "Table",
    "Transfer",
    "Tree",
    "TreeSet",
    "Word",
    "Wordlist",
]
