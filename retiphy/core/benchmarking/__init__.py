"""Methods scored on data whose answers are known. Scenarios and scores come from plugins."""

from retiphy.core.benchmarking.scoreboard import Benchmark
from retiphy.core.benchmarking.scoring import SETTINGS, benchmark

__all__ = ["SETTINGS", "Benchmark", "benchmark"]
