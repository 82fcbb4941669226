"""The scenarios and scores of `retiphy benchmark`."""

from retiphy import Network, Scenario, Score, Table, Tree, Wordlist, hookimpl
from retiphy.plugins.benchmarks.scenarios import simulated

_SCORES = "retiphy.plugins.benchmarks.scores"
_BASELINES = "retiphy.plugins.benchmarks.baselines"


@hookimpl
def retiphy_scenarios() -> list[Scenario]:
    return [*simulated.scenarios()]


@hookimpl
def retiphy_scores() -> list[Score]:
    no_events = f"{_SCORES}.events:no_events"
    mending = {"mending-edges": f"{_BASELINES}.mending:mending_edges"}
    return [
        Score(
            "events",
            "Reported events against the true ones.",
            takes=Network,
            measure=f"{_SCORES}.events:measure",
            summarise=f"{_SCORES}.events:summarise",
            baselines=mending,
            no_answer=no_events,
            plotted=("false events", "recall", "F1"),
        ),
        Score(
            "loans",
            "Each word's probability of being a loan, against the marks.",
            takes=Table,
            measure=f"{_SCORES}.loans:measure",
            summarise=f"{_SCORES}.loans:summarise",
            baselines={
                "edit-distance": f"{_BASELINES}.loans:edit_distance",
                "set-frequency": f"{_BASELINES}.loans:set_frequency",
                "guess": f"{_SCORES}.loans:no_loans",
            },
            no_answer=f"{_SCORES}.loans:no_loans",
            own_trial=f"{_SCORES}.loans:own_trial",
            methods=("loans",),
            plotted=("average precision", "F1", "right from 0.8"),
        ),
        Score(
            "cognates",
            "Cognate sets against the true ones, by B-cubed.",
            takes=Wordlist,
            measure=f"{_SCORES}.cognates:measure",
            summarise=f"{_SCORES}.cognates:summarise",
            baselines={"two-consonants": f"{_BASELINES}.cognates:two_consonants"},
            no_answer=f"{_SCORES}.cognates:no_sets",
            own_trial=f"{_SCORES}.cognates:own_trial",
            methods=("cognates",),
        ),
        Score(
            "tree",
            "A tree's splits against those of the true line of descent.",
            takes=Tree,
            measure=f"{_SCORES}.trees:measure",
            baselines={"upgma": f"{_BASELINES}.mending:upgma"},
            methods=("nj",),
        ),
    ]
