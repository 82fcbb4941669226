import pytest

import retiphy


@pytest.mark.parametrize(
    ("scenario", "options", "figure", "least"),
    [
        ("contactrees", {}, "average precision", 0.20),
        ("sabor-words", {"loans.donor": "Spanish"}, "F1", 0.85),
        ("sabor-words", {}, "AUC", 0.9),
        ("seabor-words", {}, "AUC", 0.9),
    ],
)
def test_published_loan_marks_are_found(data, scenario, options, figure, least):
    assert retiphy.benchmark(scenario, "loans", set=options)["loans"][figure].value >= least
