import shutil
import subprocess
from math import log

import numpy as np
import pytest

import retiphy
from retiphy import CharacterMatrix, NotApplicable
from tests.samples import names

CASES = [
    *(
        (name, model, gamma)
        for name, model in {"jukes-cantor": "JC69", "k80": "K80", "tn93": "TN93"}.items()
        for gamma in (None, 0.4)
    ),
    ("logdet", "logdet", None),
    ("logdet", "paralin", None),
]


def sequences(missing):
    random = np.random.default_rng(0)
    states = np.tile(random.choice(4, 800, p=[0.4, 0.1, 0.2, 0.3]), (6, 1))
    states ^= random.choice(4, states.shape, p=[0.86, 0.02, 0.1, 0.02])
    states[random.random(states.shape) < missing] = -1
    return CharacterMatrix(states, "ACGT", "dna", taxa=names(6))


def test_distances_equal_apes(tmp_path):
    probe = ["Rscript", "-e", "quit(status = !nzchar(system.file(package = 'ape')))"]
    if not shutil.which("Rscript") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("R with ape is not installed")
    script, ours = [], []
    for name, model, gamma in CASES:
        data = sequences(0 if name == "logdet" else 0.1)
        retiphy.write(data, tmp_path / f"{name}.fasta")
        call = f"ape::dist.dna(ape::read.FASTA('{name}.fasta'), '{model}', gamma = {gamma or 'F'}"
        script.append(f"cat(sprintf('%.15f', {call}, pairwise.deletion = TRUE)), '')")
        options = {"paralinear": model == "paralin"} if name == "logdet" else {"gamma": gamma}
        ours += list(retiphy.run(name, data, **options).value.matrix[np.triu_indices(6, 1)])
    (tmp_path / "ape.R").write_text("\n".join(script))
    printed = subprocess.check_output(["Rscript", "ape.R"], cwd=tmp_path, text=True)
    assert ours == pytest.approx([float(number) for number in printed.split()], abs=1e-12)


def test_even_changes_give_the_jukes_cantor_distance_in_every_model():
    facing = [(a, b) for a in range(4) for b in range(4) for _ in range(17 if a == b else 1)]
    data = CharacterMatrix(np.transpose(facing), "ACGT", "dna", taxa=("a", "b"))
    for name in "jukes-cantor", "k80", "tn93", "logdet":
        assert retiphy.run(name, data).value["a", "b"] == pytest.approx(-0.75 * log(0.8))
    for name in "jukes-cantor", "k80", "tn93":
        assert retiphy.run(name, data, gamma=1).value["a", "b"] == pytest.approx(0.75 / 4)


@pytest.mark.parametrize("name", ["k80", "tn93", "logdet"])
def test_a_heterozygous_site_is_half_of_each_base(name):
    both = sequences(0).states[:3]
    transition = (both[0] ^ both[1] == 2) & (both[0] % 2 == 0)
    both = np.array([both[0], np.where(transition, both[1], both[0]), both[2]])
    mixed = [np.where(transition, -3, both[0]), both[2]]
    doubled = [both[:2].ravel(), np.tile(both[2], 2)]
    found = [
        retiphy.run(name, CharacterMatrix(rows, "ACGT", "dna", ("AG",), taxa=("a", "b"))).value
        for rows in (mixed, doubled)
    ]
    assert found[0]["a", "b"] == pytest.approx(found[1]["a", "b"])


@pytest.mark.parametrize("name", ["k80", "tn93", "logdet"])
def test_a_saturated_pair_is_named(name):
    data = CharacterMatrix([[0, 1, 2, 3] * 5, [1, 2, 3, 0] * 5], "ACGT", "dna", taxa=("a", "b"))
    with pytest.raises(NotApplicable, match="'a' and 'b' differ as much as unrelated"):
        retiphy.run(name, data)
