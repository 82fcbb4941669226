"""The published data that scenarios rest on."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import retiphy
from retiphy import InputError, Wordlist
from retiphy.toolkit import locate


class Source(NamedTuple):
    # The file or CLDF folder, within the data set's own folder.
    input: str
    # Where to get it, if `retiphy fetch` cannot.
    origin: str = ""
    columns: tuple[str, ...] = ()


SOURCES = {
    "andean": Source(
        "cldf", "cldf/ of lexibank/crossandean at 94ff25ef00", ("donor=Borrowing", "loan=")
    ),
    "bantu": Source("cldf", "cldf/ of lexibank/grollemundbantu at 0e19723b2d"),
    "canby": Source("", "the data under example/ of marccanby/LingPhyloSimulator at b61121e"),
    "contactrees": Source("data-mittellatein-2021-09-30.csv"),
    "dyen": Source("cldf"),
    "iecor": Source("cldf"),
    "ielex": Source(
        "ielex-130421-ag-cc.txt", "that file of evotext/ielex-data-and-tree at 2b55c37db9"
    ),
    "japonic": Source("cldf", "cldf/ of lexibank/leejaponic at 16c5e7a6f7"),
    "kessler": Source("KSL.qlc", "tests/test_data/KSL.qlc of lingpy/lingpy at 26d8e6de90"),
    "sabor": Source("cldf"),
    "seabor": Source("cldf", "cldf/ of lexibank/seabor at db0f7b3525"),
    "turkic": Source("cldf", "cldf/ of lexibank/savelyevturkic at 4a54059058"),
    "uralic": Source("cldf", "cldf/ of lexibank/uralex at f1f48075ed"),
    "willems2016": Source("Database.csv"),
}


def path_of(name: str) -> Path:
    source = SOURCES[name]
    try:
        return locate(name) / source.input
    except InputError:
        if not source.origin:
            raise
        raise InputError(
            f"this scenario needs $RETIPHY_DATA/{Path(name, source.input)}, which cannot be "
            f"fetched; copy there {source.origin}, from GitHub"
        ) from None


def wordlist(name: str) -> Wordlist:
    return _read(path_of(name), SOURCES[name].columns)


@cache
def _read(path: Path, columns: tuple[str, ...]) -> Wordlist:
    words: Wordlist = retiphy.read(path, Wordlist, column=columns)
    return words
