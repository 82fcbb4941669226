"""Results that earlier releases saved, from simulated data. Add files here, but never edit one."""

import json
from pathlib import Path

import pytest

import retiphy
from retiphy.core.files.json import SCHEMA

FOLDER = Path(__file__).parent
KINDS = "wordlist characters distances tree trees splits network table bundle"


def assert_holds(new, old):
    """Later releases may add keys, but may lose or change nothing."""
    if isinstance(old, dict):
        for key in old:
            assert_holds(new[key], old[key])
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == old


@pytest.mark.parametrize("schema", range(1, SCHEMA + 1))
@pytest.mark.parametrize("kind", KINDS.split())
def test_a_saved_result_opens_whole(tmp_path, schema, kind):
    path = FOLDER / f"schema-{schema}" / f"{kind}.json"
    value = retiphy.read(path)
    assert value.kind == kind
    retiphy.write(value, tmp_path / "again.json")
    again, saved = (json.loads(file.read_bytes()) for file in (tmp_path / "again.json", path))
    assert_holds(again, saved | {"schema": SCHEMA})
