"""What a leaderboard holds. Everything that it reports is computed from this."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..._metrics.metric import Metric

BASELINES = ("uniform random", "constant", "time ramp")
SHIFTED, BORROWED = "shifted", "borrowed"  # the controls that are made from a detector's scores
NAME_COLUMNS = ("detector", "run", "series", "dataset")
_SUMMARY_COLUMNS = ("mean_rank", "n_failed", "unscored_share")
_SUMMARY_ENDINGS = ("low", "high", "sd", "rank", "n_series")


class Pair(NamedTuple):
    detector: Hashable
    run: Hashable  # None if the detector has just one
    series: Hashable


class Cell(NamedTuple):
    """What one run of a detector got on one series. With an error it has no values."""

    values: dict[str, float]
    n_unscored: int = 0
    error: str | None = None
    totals: dict[str, list[list[float]]] | None = None  # of the metrics at a threshold
    controls: dict[str, dict[str, float]] | None = None  # by control, then by metric
    threshold: str | None = None  # as it was given, so that a rerun can tell a change
    donor: Hashable = None  # the series whose scores the borrowed control was made from


class MetricInfo(NamedTuple):
    """What a key stands for: a metric, the name of a function, or for published numbers neither."""

    metric: Metric | None = None
    function: str | None = None
    digest: str | None = None  # of the function, so that a rerun can tell a change

    @property
    def is_count(self) -> bool:
        return self.metric is not None and self.metric._value.is_count()

    @property
    def lower_is_better(self) -> bool:
        return self.metric is not None and self.metric._value.lower_is_better()

    @property
    def may_skip_unscored(self) -> bool:
        drops = self.metric is not None and self.metric.options.get("unscored") == "drop"
        return drops or self.function is not None


class SeriesInfo(NamedTuple):
    undefined: list[str]  # the metrics that its labels leave undefined
    dataset: Hashable = None
    length: int | None = None  # of the rows that are scored, if that is known
    labels: str | None = None  # a digest
    window: int | None = None
    is_unreadable: bool = False


@dataclass
class Records:
    metrics: dict[str, MetricInfo]
    series: dict[Hashable, SeriesInfo]
    runs: dict[Hashable, list[Hashable]]  # of each detector that is shown, baselines included
    # Their cells stay when they are not shown, since a verdict needs them.
    baselines: list[Hashable] = field(default_factory=list)
    seed: int | None = None
    cells: dict[Pair, Cell] = field(default_factory=dict)

    def pairs(self) -> Iterator[Pair]:
        """Those that are shown and have been scored, in the order of the rows."""
        for detector, runs in self.runs.items():
            for run in runs:
                every = (Pair(detector, run, series) for series in self.series)
                yield from (pair for pair in every if pair in self.cells)

    def cells_of(self, detector: Hashable, series: Hashable) -> list[Cell]:
        """One for each run."""
        return [self.cells[Pair(detector, run, series)] for run in self.runs.get(detector, [None])]

    def all_runs(self) -> dict[Hashable, list[Hashable]]:
        """Also of the baselines that are not shown."""
        return dict.fromkeys(self.baselines, _ONE_RUN) | self.runs

    def finished_series(self) -> list[Hashable]:
        """Those on which every run has been scored. Only they are compared."""
        runs = self.all_runs()
        return [
            series
            for series in self.series
            if all(
                (detector, run, series) in self.cells for detector in runs for run in runs[detector]
            )
        ]

    def has_runs(self) -> bool:
        return any(runs != _ONE_RUN for runs in self.runs.values())

    def ranked_metrics(self) -> list[str]:
        return [key for key, info in self.metrics.items() if not info.is_count]


_ONE_RUN: list[Hashable] = [None]


def are_runs_of_one_detector(runs: list[Hashable]) -> bool:
    """A detector has either one run without a name, or runs that each have their own."""
    return runs == _ONE_RUN or (None not in runs and len(set(runs)) == len(runs))


def check_metric_keys(keys: Iterable[str]) -> None:
    keys = list(keys)
    derived = (f"{key}_{ending}" for key in keys for ending in _SUMMARY_ENDINGS)
    if taken := {*NAME_COLUMNS, *_SUMMARY_COLUMNS, *derived}.intersection(keys):
        raise ValueError(
            f"{min(taken)!r} is a column of the leaderboard's own: give that metric another key"
        )
