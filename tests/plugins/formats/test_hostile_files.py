"""Damaged and oversized files get one clear error."""

import contextlib
import gzip
import os
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import retiphy
from retiphy.core.basics.limits import MAX_FILE_BYTES, MAX_NODES, MAX_TAXA
from tests.plugins.formats.samples import AWKWARD, PAIRS, values

JUNK = [
    *"()[]{};,:'\"=#\n\t ?-.\\0\x00²é",
    "",
    "-1",
    "1e999",
    "9" * 40,
    "nan",
    "null",
    "end;",
    "#H1",
]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 1, 2, 5, 10**6]), st.sampled_from(JUNK)),
    min_size=1,
    max_size=3,
)


def mangled(text, edits):
    """Each edit replaces some words and marks with junk."""
    tokens = re.findall(r"\w+|\W", text)
    for place, count, junk in edits:
        start = int(place * len(tokens))
        tokens[start : start + count] = [junk]
    return "".join(tokens)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("kind", "format"), PAIRS)
def test_mangled_files_give_data_or_an_input_error(tmp_path, read_text, kind, format):
    retiphy.write(values(AWKWARD)[kind], tmp_path / "whole", format)
    text = (tmp_path / "whole").read_text("utf-8")

    @given(EDITS)
    def check(edits):
        with contextlib.suppress(retiphy.InputError):
            assert isinstance(read_text(mangled(text, edits)), retiphy.Data)

    check()


@pytest.mark.parametrize(
    "content", [b"", b" \n", bytes(range(256)), gzip.compress(b"(A,B);", mtime=0)[:-6]]
)
def test_files_with_nothing_to_read(refusal, content):
    assert re.search("empty|no tree|not utf-8|damaged gzip", refusal(content, "input.nwk"))


def test_a_runaway_name_is_not_quoted_whole(refusal):
    assert len(refusal(f">a\nAC\n>{'b' * 10**5}\nA\n")) < 1000


BILLION = 10**9
OVERSIZED = {
    "taxa.phy": (f"{BILLION}\nA 0\n", "limit of 50,000"),
    "short.phy": ("40000\n" + "A 0\n" * 40_000, "too short"),
    "alignment.phy": (f"{BILLION} 4\nA ACGT\n", "limit of 200,000"),
    "sites.phy": (f"3 {BILLION}\nA ACGT\n", "cells"),
    "taxa.nex": (f"#NEXUS\nbegin taxa; dimensions ntax={BILLION}; end;", "limit of 200,000"),
    "distances.nex": (f"#NEXUS\nbegin distances;dimensions ntax={BILLION};matrix A 0;", "limit"),
    "sites.nex": (f"#NEXUS\nbegin data;dimensions ntax=1 nchar={BILLION};matrix A 0;", "has 1"),
    "deep.nwk": ("(" * 20 * MAX_NODES, "limit of 500,000 nodes"),
    "wide.nwk": ("(" + "a," * 10 * MAX_TAXA + "a);", "limit of 200,000"),
    "many.fasta": (">a\nA\n" * 10 * MAX_TAXA, "limit of 200,000"),
    "deep.json": ('{"schema":1,"x":' + "[" * 10**6, "nested too deeply"),
}
UNDER_A_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
import retiphy
for path in sys.argv[1:]:
    try:
        retiphy.read(path)
    except retiphy.InputError as error:
        print(error.message)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_oversized_input_is_refused_under_a_1_gb_cap(tmp_path):
    expected = {name: fault for name, (_, fault) in OVERSIZED.items()}
    for name, (text, _) in OVERSIZED.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(b"(" * 2**24) * 640)
    for name, size in ("huge.phy", MAX_FILE_BYTES + 1), ("large.phy", 2**30):
        with (tmp_path / name).open("wb") as sparse:
            sparse.truncate(size)
    expected |= {"bomb.gz": "200 times its size", "huge.phy": "4 GB", "large.phy": "are free"}
    answers = subprocess.run(
        [sys.executable, "-c", UNDER_A_CAP, *(tmp_path / name for name in expected)],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        check=True,
    ).stdout.splitlines()
    for fault, answer in zip(expected.values(), answers, strict=True):
        assert fault in answer
