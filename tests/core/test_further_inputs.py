"""Files and values that a method declares among its options."""

from dataclasses import dataclass, replace
from pathlib import Path

import pytest

import retiphy
from retiphy import DistanceMatrix, InputError, Method, Table, Tree, option
from retiphy.core.registry.installed import installed
from tests.samples import noisy_distances


@dataclass(frozen=True)
class Options:
    factors: Table | None = option(None, "A table of one factor.", shared=True)
    log: Path | None = option(None, "Where to write it.", output=True)


def scale(distances, options, context):
    factor = options.factors.rows[0]["factor"]
    if options.log:
        context.save(options.log, str(factor).encode())
    return replace(distances, matrix=distances.matrix * factor)


@pytest.fixture
def factors(tmp_path, monkeypatch):
    kinds = {"takes": DistanceMatrix, "gives": DistanceMatrix}
    method = Method("scale", "", run=scale, options=Options, prepares=True, **kinds)
    monkeypatch.setitem(installed().methods.items, "scale", method)
    monkeypatch.setitem(installed().methods.packages, "scale", "test")
    (path := tmp_path / "factors.csv").write_text("name,factor\nall,2\n")
    return path


def test_a_shared_input_prepares_the_data_of_any_method(factors):
    distances = noisy_distances(5)
    plain = retiphy.run("nj", distances).value.spans
    for given in (factors, str(factors), Table([{"factor": 2}])):
        result = retiphy.run("nj", distances, factors=given)
        assert result.value.spans == pytest.approx(2 * plain)
        assert len(result.provenance["steps"][0]["options"]["factors"]["sha256"]) == 64
    comparison = retiphy.compare(distances, ["nj"], factors=factors)
    assert comparison["nj"].value.spans == pytest.approx(2 * plain)
    assert f"--factors {factors}" in comparison.command


def test_a_preparing_step_that_is_run_by_name_runs_once(factors):
    distances = noisy_distances(5)
    scaled = retiphy.run("scale", distances, factors=factors).value
    assert scaled.matrix == pytest.approx(2 * distances.matrix)


def test_no_output_replaces_a_further_input(factors, tmp_path):
    distances = noisy_distances(5)
    with pytest.raises(InputError, match="input"):
        retiphy.run("nj", distances, factors=factors).write(factors, "newick")
    with pytest.raises(InputError, match="input"):
        retiphy.run("scale", distances, factors=factors, log=factors)
    retiphy.run("scale", distances, factors=factors, log=tmp_path / "log")
    assert (tmp_path / "log").read_text() == "2"


def test_an_input_that_no_step_uses_is_noted(factors):
    trees = retiphy.read("((A,B),(C,D));")
    assert isinstance(trees, Tree)
    assert any("--factors" in note for note in retiphy.run("nj", trees, factors=factors).notes)
