"""Turning the pairs that are yet to be scored into tasks."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..._inputs.columns import as_labels, as_scores
from ..._inputs.series import Column, read_column
from .arguments import BySeries, Loader, Run
from .records import Cell, Pair
from .tasks import Donor, Scoring, Source, Task, failure, left_to_the_donor, own_copy

# Samples per task: enough to drown the cost of handing it over, few enough to share out evenly.
_TASK_SAMPLES = 100_000


@dataclass
class Schedule:
    labels: Mapping[Any, Any]
    runs: dict[Hashable, dict[Hashable, Run]]
    scorings: dict[Hashable, Scoring]
    donors: dict[Hashable, Hashable]
    is_remote: bool
    records_errors: bool

    def tasks(
        self, pairs: dict[Hashable, list[Pair]], record: Callable[[dict[Pair, Cell]], None]
    ) -> Iterator[Task]:
        """``pairs`` are by series. Those that fail before they get to a task go to ``record``."""
        for series, own in pairs.items():
            try:
                labels = load_labels(self.labels, series)
            except Exception as error:  # a lazy mapping may raise anything
                record({pair: failure(error, pair, self.records_errors) for pair in own})
                continue
            donor, sources = self._donor(series), {}
            for pair in own:
                try:
                    sources[pair] = self._source(pair, donor)
                except Exception as error:
                    record({pair: failure(error, pair, self.records_errors)})
                is_full = len(sources) * len(labels.values) >= _TASK_SAMPLES
                if sources and (is_full or pair is own[-1]):
                    yield Task(
                        series, labels, donor, sources, self.scorings[series], self.records_errors
                    )
                    sources = {}

    def setting(self, pair: Pair) -> str | None:
        """The threshold of a pair, as a checkpoint keeps it."""
        if pair.detector not in self.runs:
            rule = self.scorings[pair.series].baseline_rule
            return None if rule is None else repr(rule)
        _, calibration, threshold = self.runs[pair.detector][pair.run]
        if isinstance(threshold, dict):
            threshold = threshold.get(pair.series)
        fitted_on = "" if calibration is None else " on calibration"
        return None if threshold is None else f"{threshold!r}{fitted_on}"

    def donor_of(self, pair: Pair) -> Hashable:
        """The series that a pair should borrow its control from. Baselines have no controls."""
        return self.donors.get(pair.series) if pair.detector in self.runs else None

    def _donor(self, series: Hashable) -> Donor | None:
        if series in self.donors:
            with left_to_the_donor():
                return Donor(self.donors[series], load_labels(self.labels, self.donors[series]))
        return None

    def _source(self, pair: Pair, donor: Donor | None) -> Source | None:
        if pair.detector not in self.runs:
            return None  # a baseline
        scores, calibration, threshold = self.runs[pair.detector][pair.run]
        if isinstance(threshold, dict):
            if pair.series not in threshold:
                raise ValueError("threshold has no entry for this series")
            threshold = threshold[pair.series]
        own = self._fetch(scores, pair.series, "scores")
        trained = (
            None if calibration is None else self._fetch(calibration, pair.series, "calibration")
        )
        borrowed = None
        with left_to_the_donor():
            borrowed = self._fetch(scores, donor.series, "scores") if donor else None
        return Source(own, threshold, trained, borrowed)

    def _fetch(self, source: BySeries, series: Hashable, name: str) -> Column | Loader:
        """Loaders run here unless there is an executor, because few are safe on several threads."""
        if isinstance(source, Loader):
            return source if self.is_remote else own_copy(source.load(series), name)
        if type(source) is not dict:
            return own_copy(source[series], name)
        column = read_column(source[series], name)
        return Column(as_scores(column.values, name), name, column.keys, None)


def load_labels(labels: Mapping[Any, Any], series: Hashable) -> Column:
    column = read_column(labels[series], "labels")
    keys = column.keys if type(labels) is dict else column.keys.copy()
    return Column(as_labels(column.values, "labels").to_array(), "labels", keys, None)
