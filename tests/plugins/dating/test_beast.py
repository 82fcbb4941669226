"""BEAST starts at our last sample, so the first line of its log must give our likelihood."""

import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import retiphy

BEAST = shutil.which("beast2-mcmc")
CALIBRATIONS = (
    "Ash+Birch,500 + lognormal(6; 0.5),,",
    "Cedar,normal(2500; 200),stem,",
    "Fir+Ash,..9000,,no",
)


@pytest.mark.skipif(not BEAST, reason="BEAST 2 is not installed")
@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ({"unseen": "unique"}, [*CALIBRATIONS, "Old Elm,600,,", "Gum,100..300,,"]),
        ({"model": "binary", "clock": "strict", "rates": "equal"}, CALIBRATIONS),
        ({"model": "binary", "clock": "relaxed", "unseen": "none"}, []),
    ],
)
def test_beast_finds_the_same_likelihood(family, table, tmp_path, options, rows):
    xml, trace = tmp_path / "run.xml", tmp_path / "ours.log"
    characters = family.characters
    if not rows:
        characters = replace(characters, taxa=("a b", "a_b", "<N'ko>", "Võro", "prior", "7"))
    files = {"beast_xml": xml, "trace": trace, "calibrations": table(*rows) if rows else None}
    retiphy.run("dated-tree", characters, max_sweeps=50, **options, **files)
    text = xml.read_text(encoding="utf-8")
    xml.write_text(re.sub(r'chainLength="\d+"', 'chainLength="500"', text), encoding="utf-8")
    done = subprocess.run(
        [BEAST, "-seed", "1", "-java", xml.name], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    lines = [line for line in (tmp_path / "run.log").read_text().splitlines() if line[0] != "#"]
    first = dict(zip(lines[0].split(), map(float, lines[1].split()), strict=True))
    stated = float(re.search(r"Log likelihood there: (\S+)", text)[1])
    assert first["likelihood"] == pytest.approx(stated, abs=1e-6)
    assert np.isfinite(first["prior"])
    assert np.genfromtxt(trace, names=True)["likelihood"][-1] == pytest.approx(stated, rel=1e-6)
