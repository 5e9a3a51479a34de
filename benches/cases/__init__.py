"""Every benchmark case, in one table per topic."""

from collections.abc import Sequence

from ..case import Case, LongRun
from . import (
    alerts,
    benchmarks,
    earlier,
    evaluate,
    events,
    field,
    groups,
    leaderboard,
    multivariate,
    protocols,
    ranking,
    startup,
    telemetry,
    thresholds,
)

CASES = [
    *ranking.CASES,
    *evaluate.CASES,
    *groups.CASES,
    *protocols.CASES,
    *telemetry.CASES,
    *events.CASES,
    *alerts.CASES,
    *multivariate.CASES,
    *field.CASES,
    *benchmarks.CASES,
    *thresholds.CASES,
    *leaderboard.CASES,
    *startup.CASES,
    *earlier.CASES,
]
LONG_RUNS = [
    *leaderboard.LONG_RUNS,
    LongRun("memory", "benches.memory"),
    LongRun("mission", "benches.mission"),
    LongRun("cache", "benches.cache"),
    LongRun("surface", "benches.surface"),
    LongRun("awkward peers", "benches.surface.peers"),
]


def select(words: Sequence[str]) -> list[Case]:
    """The cases whose names hold every word: whole if any name has it whole, else in part."""
    whole_words = {word for case in CASES for word in case.name.split()}
    return [
        case
        for case in CASES
        if all(word in (case.name.split() if word in whole_words else case.name) for word in words)
    ]


def select_long_runs(words: Sequence[str]) -> list[LongRun]:
    """The long runs whose names hold every word, whether or not they are asked for."""
    return [run for run in LONG_RUNS if set(words) <= set(run.name.split())]
