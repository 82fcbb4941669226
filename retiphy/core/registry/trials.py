"""What a plugin declares for `retiphy benchmark`: questions with known answers, and their marks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from retiphy.core.data import Data


@dataclass(frozen=True)
class Trial:
    """One data set with a known answer.

    Args:
        data: All that a method sees, so it must not hold the answer.
        truth: The answer, or a `Bundle` of several for different scores.
        facts: Whatever else the scores and their baselines need to know.
        seed: Added to the methods' seed, for a scenario that repeats one input.

    >>> import retiphy
    >>> both = retiphy.run("simulate").value
    >>> Trial(both[retiphy.Wordlist].characters(), both[retiphy.Network]).truth.kind
    'network'
    """

    data: Data
    truth: Data
    facts: Mapping[str, Any] = field(default_factory=dict)
    seed: int = 0


@dataclass(frozen=True)
class Scenario:
    """A series of data sets with known answers.

    Args:
        name: What the user types.
        summary: One sentence.
        make: `make(number, seed)` gives a `Trial`, which depends on these two alone. Data sets are
            numbered from 0, and `seed` is the user's.
        scores: The names of the scores that suit it. Unless the user names methods, only the
            first is taken.
        methods: Those to run unless the user names some; by default, the first score's.
        sets: How many data sets to use, unless the user says.
        finite: Whether there are no more than `sets`.
        standard: Whether it is run when the user names no scenario.

    >>> Scenario("islands", "Drift on islands.", make="mine:islands", scores=("events",)).sets
    20
    """

    name: str
    summary: str
    _: KW_ONLY
    make: Callable[[int, int], Trial] | str
    scores: tuple[str, ...]
    methods: tuple[str, ...] = ()
    sets: int = 20
    finite: bool = False
    standard: bool = False


@dataclass(frozen=True)
class Score:
    """How right a method's value is.

    Args:
        name: What scenarios call it.
        summary: One sentence.
        takes: The kind of value that it scores.
        measure: `measure(value, trial)` yields one observation, or one for each independent part
            of the data set, such as a concept. Parts give a lone data set its standard error.
        summarise: `summarise(observations)` gives the figures by name, with None for one that has
            no meaning there. Without it, each observation is such a mapping, and they are averaged.
        baselines: By name, simple rivals: `baseline(trial)` gives a value, or None where it does
            not apply.
        no_answer: `no_answer(trial)` gives the value to score where a method fails. Without it,
            that data set is left out of the method's figures.
        own_trial: `own_trial(data)` gives a `Trial` from a user's file with its answers hidden, or
            None if the file has none.
        methods: Those to run unless the user names some; by default, all that give `takes`.
        plotted: The figures to plot; by default, all.

    >>> from retiphy import Network
    >>> def surplus(network, trial):
    ...     yield {"surplus": len(network.events) - len(trial.truth.events)}
    >>> Score("surplus", "Events too many.", takes=Network, measure=surplus).name
    'surplus'
    """

    name: str
    summary: str
    _: KW_ONLY
    takes: type[Data]
    measure: Callable[[Any, Trial], Iterable[Any]] | str
    summarise: Callable[[Sequence[Any]], Mapping[str, float | None]] | str | None = None
    baselines: Mapping[str, Callable[[Trial], Data | None] | str] = field(default_factory=dict)
    no_answer: Callable[[Trial], Data] | str | None = None
    own_trial: Callable[[Data], Trial | None] | str | None = None
    methods: tuple[str, ...] = ()
    plotted: tuple[str, ...] = ()
