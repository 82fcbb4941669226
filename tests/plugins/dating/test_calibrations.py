from math import inf, log

import numpy as np
import pytest

import retiphy
from retiphy import InputError
from retiphy.plugins.dating.ages import parse_age
from retiphy.toolkit.sampling import Density


@pytest.mark.parametrize(
    ("spellings", "age"),
    [
        (["1250", "1,250", "1 250", "1250.0", "1.25e3", "1250 BP"], Density(low=1250, high=1250)),
        (
            [
                "800..1200",
                "800 .. 1,200",
                "800-1200",
                "800–1200 years",
                "800…1200",
                "uniform(800,1200)",
            ],
            Density(low=800, high=1200),
        ),
        (["2250..", "> 2250", "≥2250"], Density(low=2250, high=inf)),
        (["..10000", "<10,000"], Density(low=0, high=10000)),
        (["0.5..1.5"], Density(low=0.5, high=1.5)),
        (
            ["normal(1000, 50)", "Normal (1000;50)", "normal(sd=50, mean=1000)"],
            Density.normal(1000, 50),
        ),
        (
            [
                "900 + lognormal(6, 0.5)",
                "lognormal(6, 0.5) + 900",
                "log-normal(6, 0.5, 900)",
                "lognormal(6, 0.5, offset=900)",
            ],
            Density.lognormal(6, 0.5, 900),
        ),
        (["lognormal(median=400, sd=1)"], Density.lognormal(log(400), 1)),
        (["lognormal(mean=400, sd=1)"], Density.lognormal(log(400) - 0.5, 1)),
    ],
)
def test_ages_as_people_write_them(spellings, age):
    assert [parse_age(text) for text in spellings] == [age] * len(spellings)


@pytest.mark.parametrize(
    "text",
    [
        "-500",
        "500 BC",
        "..",
        "1200..800",
        "1,5",
        "normal(9)",
        "normal(9, 0)",
        "lognormal(900, 1)",
        "1e999",
        "gamma(1, 2)",
    ],
)
def test_what_is_no_age_is_refused(text):
    with pytest.raises(InputError):
        parse_age(text)


def prior(family, calibrations, **settings):
    options = {"prior_only": True, "max_sweeps": 50}
    return retiphy.run(
        "dated-tree", family.characters, calibrations=calibrations, **options | settings
    )


def age_of(result, *taxa):
    return result.value.annotations["age"][result.value.common_ancestor(taxa)]


def test_a_table_of_two_columns_dates_tips_groups_and_the_root(family, table):
    path = table("old_elm,1250", "West,2000", "root,5000", header="Taxa,Age")
    result = prior(family, path, groups=dict.fromkeys(["Ash", "Birch", "Cedar"], "West"))
    assert age_of(result, "Old Elm") == 1250
    assert age_of(result, "Ash", "Birch", "Cedar") == 2000
    assert age_of(result, *family.tree.taxa) == 5000


def test_a_thousands_mark_is_never_taken_for_a_decimal_one(family, table):
    assert age_of(prior(family, table('Old Elm,"1,250",,')), "Old Elm") == 1250
    with pytest.raises(InputError, match=r"row 2: 1\.250 could be 1250 or 1\.25"):
        prior(family, table("Old Elm;1.250", header="taxa;age"))


def test_the_prior_gives_a_single_calibration_back(family, table, tmp_path):
    trace = tmp_path / "prior.log"
    prior(family, table("root,2000..6000,,"), trace=trace, max_sweeps=None, min_ess=2000)
    ages = np.genfromtxt(trace, names=True)["root_age"]
    assert np.percentile(ages, [25, 50, 75]) == pytest.approx([3000, 4000, 5000], abs=200)


def test_a_stem_dates_the_node_above(family, table):
    tree = prior(family, table("Ash+Birch,,,", "Ash+Birch+Cedar,,,", "Ash+Birch,700,stem,")).value
    assert tree.annotations["age"][tree.common_ancestor(["Ash", "Cedar"])] == 700


def test_an_ancestor_s_age_never_passes_to_the_one_descendant_left(family, table):
    result = prior(family, table("Ash+Birch,900,,", "root,3000,,"), exclude=["Birch"])
    assert age_of(result, "Ash") == 0
    assert any("row 2" in note and "not used" in note for note in result.notes)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["root,9000,,", "Ash+Brich,100,,"], "calibrations.csv: row 3: .*did you mean Birch"),
        (["Ash,100,top,"], "row 2: node must be crown or stem"),
        (["Ash,old,,"], "row 2: 'old' is not an age"),
        (
            ["root,..900,,", "Fir+Gum,,,", "Ash,1000,,"],
            r"calibrations.csv: .* row 2 \(root\) and row 4 \(Ash\) conflict",
        ),
        (["root,900,stem,"], "the root has no stem"),
    ],
)
def test_a_bad_table_is_refused_by_its_rows(family, table, lines, message):
    with pytest.raises(InputError, match=message):
        prior(family, table(*lines))


def test_the_outgroup_and_the_backbone_are_clades(family, table):
    tree = prior(family, None, outgroup=["Ash"]).value
    assert tree.parent[tree.position["Ash"]] == tree.root
    with pytest.raises(InputError, match=r"row 2 \(Ash \+ Fir\) and the backbone's clade"):
        prior(family, table("Ash+Fir,,,"), backbone=family.tree)
