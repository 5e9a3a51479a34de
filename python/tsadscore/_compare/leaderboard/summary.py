"""Each detector's figures, intervals and ranks."""

from __future__ import annotations

import math
from collections.abc import Hashable
from statistics import fmean
from typing import Any

from ... import _core
from .records import Cell, Records

_NO_FIGURE = (math.nan,) * 4


class Contest:
    """The detectors and series that one metric compares."""

    def __init__(self, records: Records, key: str) -> None:
        self.records, self.key, self.info = records, key, records.metrics[key]
        finished = records.finished_series()
        self.readable = [name for name in finished if not records.series[name].is_unreadable]
        self.series = [name for name in finished if key not in records.series[name].undefined]
        # At a numeric threshold the baselines have no figures of their own.
        self.detectors = [
            name
            for name in records.runs
            if name not in records.baselines
            or any(key in cell.values for cell in self._cells(name))
        ]

    def can_be_pooled(self) -> bool:
        """Whether it is at a threshold, and no detector's figures came without their totals."""
        cells = [cell for name in self.detectors for cell in self._cells(name) if not cell.error]
        return bool(cells and self.info.metric) and all(
            self.key in (cell.totals or ()) for cell in cells
        )

    def value(self, by_run: list[float]) -> float:
        """The mean of some runs, or NaN if they failed: all of them, or for a function any."""
        failed = [math.isnan(value) for value in by_run]
        if all(failed) or (self.info.function and any(failed)):
            return math.nan
        return sum(self._with_failures(by_run) if any(failed) else by_run) / len(by_run)

    def values(self, detector: Hashable) -> list[float]:
        """For each series, the detector's mean over its runs."""
        by_series = (self.records.cells_of(detector, series) for series in self.series)
        return [
            self.value([cell.values.get(self.key, math.nan) for cell in own]) for own in by_series
        ]

    def standings(self) -> _core.Standings:
        rows = [list(row) for row in zip(*map(self.values, self.detectors), strict=True)]
        return _core.Standings(len(self.detectors), rows, self.info.lower_is_better)

    def mean(self, detector: Hashable) -> tuple[float, float, float, float]:
        runs = [
            [cell.values.get(self.key, math.nan) for cell in run]
            for run in self._runs(detector, self.series)
        ]
        # A function has no known worst value that a failure could count as.
        if not runs or (self.info.function and any(math.isnan(x) for run in runs for x in run)):
            return _NO_FIGURE
        return _core.estimate_mean(list(map(self._with_failures, runs)))

    def pooled(self, detector: Hashable) -> tuple[float, float, float, float]:
        if self.info.metric is None or self.lacks_counts(detector):
            return _NO_FIGURE
        runs = [
            [(cell.totals or {})[self.key] for cell in run]
            for run in self._runs(detector, self.readable)
        ]
        return _core.estimate_pooled(self.info.metric._value, runs)

    def lacks_counts(self, detector: Hashable) -> bool:
        """Nobody knows the false alarms of a pair that failed, or that scored nothing."""
        return any(
            cell.error or 0 < cell.n_unscored == self.records.series[series].length
            for series in self.readable
            for cell in self.records.cells_of(detector, series)
        )

    def _cells(self, detector: Hashable) -> list[Cell]:
        return [
            cell for series in self.readable for cell in self.records.cells_of(detector, series)
        ]

    def _runs(self, detector: Hashable, series: list[Hashable]) -> list[tuple[Cell, ...]]:
        return list(zip(*(self.records.cells_of(detector, name) for name in series), strict=True))

    def _with_failures(self, values: list[float]) -> list[float]:
        return _core.with_failures(values, self.info.lower_is_better)


def summarise(records: Records, pools: bool) -> list[dict[str, Any]]:
    """A row per detector, best first."""
    rows: dict[Hashable, dict[str, Any]] = {name: {"detector": name} for name in records.runs}
    places: dict[Hashable, list[float]] = {name: [] for name in rows}
    for key in records.ranked_metrics():
        contest = Contest(records, key)
        is_pooled = pools and contest.can_be_pooled()
        ranks = dict(zip(contest.detectors, contest.standings().mean_ranks(), strict=True))
        for name, row in rows.items():
            row |= _columns(contest, name, ranks.get(name, math.nan), is_pooled)
        if is_pooled:
            figures = [rows[name][key] for name in contest.detectors]
            order = _core.Standings(len(figures), [figures], contest.info.lower_is_better)
            ranks = dict(zip(contest.detectors, order.mean_ranks(), strict=True))
        for name, rank in ranks.items():
            places[name].append(rank)
    for row in rows.values():
        row["mean_rank"] = _mean_of_known([row[f"{key}_rank"] for key in records.ranked_metrics()])
    for name, health in _health(records).items():
        rows[name] |= health

    def standing(name: Hashable) -> list[float]:
        place = _mean_of_known(places[name]), rows[name]["mean_rank"]
        return [math.inf if math.isnan(rank) else rank for rank in place]

    return [rows[name] for name in sorted(rows, key=standing)]


def _columns(contest: Contest, name: Hashable, rank: float, is_pooled: bool) -> dict[str, Any]:
    key, takes_part = contest.key, name in contest.detectors
    estimate = contest.pooled if is_pooled else contest.mean
    value, low, high, deviation = estimate(name) if takes_part else _NO_FIGURE
    if contest.info.metric:  # so it lies in [0, 1]
        low, high = max(low, 0.0), min(high, 1.0)
    columns = {key: value, f"{key}_low": low, f"{key}_high": high}
    if contest.records.has_runs():
        columns[f"{key}_sd"] = deviation
    n_series = len(contest.readable if is_pooled else contest.series) if takes_part else 0
    return columns | {f"{key}_rank": rank, f"{key}_n_series": n_series}


def _health(records: Records) -> dict[Hashable, dict[str, float]]:
    failed, unscored, samples = (dict.fromkeys(records.runs, 0) for _ in range(3))
    for pair in records.pairs():
        cell = records.cells[pair]
        if cell.error:
            failed[pair.detector] += 1
        else:
            unscored[pair.detector] += cell.n_unscored
            samples[pair.detector] += records.series[pair.series].length or 0
    return {
        name: {
            "n_failed": failed[name],
            "unscored_share": unscored[name] / samples[name] if samples[name] else math.nan,
        }
        for name in records.runs
    }


def _mean_of_known(values: list[float]) -> float:
    known = [value for value in values if not math.isnan(value)]
    return fmean(known) if known else math.nan
