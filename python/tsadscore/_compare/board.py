"""The outcome of a leaderboard run, and the ways to read it."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable
from typing import Any

from .. import _core
from .._inputs.backends import FrameLibrary, frame_backend
from .._inputs.options import as_count, as_items, as_names, as_share
from .._metrics.metric import Metric
from .._metrics.plan import Plan
from ..results import Significance
from . import tables
from .significance import significance
from .tasks import BASELINES, Cell

# The keys of rows and summaries that are not metrics.
COLUMNS = ("detector", "series", "mean_rank", "n_failed", "unscored_share")
_Chosen = str | Metric | Iterable[str | Metric]


class SeriesResult:
    def __init__(self) -> None:
        self.length = 0
        self.undefined: list[str] = []  # the metrics that its labels leave undefined
        self.cells: dict[Hashable, Cell] = {}


class Leaderboard:
    """What `leaderboard` returns.

    Detectors are compared on the same series. Those whose labels leave a metric undefined are
    left out for all. Where only the detector gave no value, it counts as 0 and ranks last.
    For ``false_alarm_rate``, where lower is better, it counts as 1. A function of your own has no
    known worst value, so a failure leaves its mean NaN.

    Attributes
    ----------
    rows
        A dict per detector and series, with ``detector``, ``series`` and the metrics.
    errors
        A dict per failed pair, with ``detector``, ``series`` and ``error``.
    left_out
        For each metric, the series that are not in its means.
    detectors, baselines, series, metrics
        The names, in order. Baselines are among the detectors; counts are not among the metrics.

    Examples
    --------
    >>> from tsadscore import leaderboard
    >>> board = leaderboard({"a": [0, 1, 0]}, {"mine": {"a": [1, 9, 2]}}, metrics="roc_auc")
    >>> board.detectors
    ['mine', 'uniform random', 'constant', 'time ramp']
    """

    def __init__(
        self,
        detectors: list[Hashable],
        results: dict[Hashable, SeriesResult],
        plan: Plan,
        has_baselines: bool,
    ) -> None:
        counts = [key for key, metric in plan.named.items() if metric.is_count()]
        metrics = [key for key in plan.chosen if key not in counts]
        self._keys = {one: key for key, one in plan.chosen.items() if isinstance(one, Metric)}
        self._lower_is_better = {key for key, one in plan.named.items() if one.lower_is_better()}
        self._may_skip_unscored = {
            key
            for key, one in plan.chosen.items()
            if not isinstance(one, Metric) or one.options.get("unscored") == "drop"
        }
        self._functions = set(plan.functions)
        self.detectors, self.series, self.metrics = detectors, list(results), metrics
        self.baselines: list[Hashable] = list(BASELINES) if has_baselines else []
        self.left_out = {
            metric: [series for series, result in results.items() if metric in result.undefined]
            for metric in metrics
        }
        self.rows: list[dict[str, Any]] = []
        self.errors: list[dict[str, Any]] = []
        self._results = results
        for detector in detectors:
            for series, result in results.items():
                cell, pair = result.cells[detector], {"detector": detector, "series": series}
                self.rows.append(pair | (cell.values or dict.fromkeys(plan.chosen, math.nan)))
                if cell.error:
                    self.errors.append(pair | {"error": cell.error})

    def summary(self) -> list[dict[str, Any]]:
        """A dict per detector, best first by ``mean_rank``, the mean over all metrics' ranks.

        For each metric it has the mean, ``<metric>_rank`` and ``<metric>_n_series``. ``n_failed``
        counts its failed pairs, and ``unscored_share`` is the share of its scores that were NaN.

        >>> from tsadscore import leaderboard
        >>> board = leaderboard({"a": [0, 1, 0]}, {"mine": {"a": [1, 9, 2]}}, metrics="roc_auc")
        >>> board.summary()[0]["roc_auc_rank"]
        1...
        """
        rows: list[dict[str, Any]] = [{"detector": detector} for detector in self.detectors]
        for metric in self.metrics:
            values = self._values(metric)
            standings = _core.standings(len(rows), values, metric in self._lower_is_better)
            for row, (mean, rank) in zip(rows, standings, strict=True):
                row |= {metric: mean, f"{metric}_rank": rank, f"{metric}_n_series": len(values)}
        for row in rows:
            for metric in self._functions:
                if self._has_failed(row["detector"], metric):
                    row[metric] = math.nan
            cells = [(result.cells[row["detector"]], result) for result in self._results.values()]
            samples = sum(result.length for cell, result in cells if not cell.error)
            row["mean_rank"] = tables.mean_rank(row, self.metrics)
            row["n_failed"] = sum(cell.error is not None for cell, _ in cells)
            unscored = sum(cell.n_unscored for cell, _ in cells)
            row["unscored_share"] = unscored / samples if samples else math.nan
        return sorted(rows, key=lambda row: row["mean_rank"])

    def significance(self, metric: str | Metric, *, alpha: float = 0.05) -> Significance:
        """Friedman's test, and Wilcoxon's for each pair of detectors with Holm's correction.

        ``beats_baselines`` lists the detectors that are significantly better than all three
        baselines, best first. It is empty for ``false_alarm_rate``, which silence wins.
        Needs scipy.

        >>> from tsadscore import leaderboard
        >>> board = leaderboard({"a": [0, 1, 0]}, {"mine": {"a": [1, 9, 2]}}, metrics="roc_auc")
        >>> board.significance("roc_auc")["beats_baselines"]
        []
        """
        (key,) = self._chosen([metric])
        is_lower, level = key in self._lower_is_better, as_share(alpha, "alpha")
        # Silence has no false alarms, so a low rate alone is no sign of having seen the data.
        rivals = [] if is_lower else self.baselines
        return significance(self._values(key), is_lower, self.detectors, rivals, level)

    def to_frame(self, backend: FrameLibrary | None = None) -> Any:
        """`rows` as a frame of pandas (the default), polars or pyarrow.

        >>> from tsadscore import leaderboard
        >>> board = leaderboard({"a": [0, 1, 0]}, {"mine": {"a": [1, 9, 2]}}, metrics="roc_auc")
        >>> board.to_frame().shape
        (4, 3)
        """
        columns = {key: [row[key] for row in self.rows] for key in self.rows[0]}
        if self.errors:
            # NaN marks a failed pair, and a column of integers cannot hold it.
            for key in list(columns)[2:]:
                columns[key] = list(map(float, columns[key]))
        return frame_backend(backend).make_frame(columns)

    def to_markdown(self, metrics: _Chosen | None = None, *, digits: int = 3) -> str:
        """The means as a Markdown table, with the best in bold and baselines in italics.

        >>> from tsadscore import leaderboard
        >>> board = leaderboard({"a": [0, 1, 0]}, {"mine": {"a": [1, 9, 2]}}, metrics="roc_auc")
        >>> board.to_markdown().splitlines()[2]
        '| mine | **1.000** | ... |'
        """
        return tables.markdown(self._table(metrics, digits))

    def to_latex(self, metrics: _Chosen | None = None, *, digits: int = 3) -> str:
        """The same table for LaTeX. It needs the package ``booktabs``.

        A page holds about four columns, so choose ``metrics``.

        >>> from tsadscore import leaderboard
        >>> board = leaderboard({"a": [0, 1, 0]}, {"mine": {"a": [1, 9, 2]}}, metrics="roc_auc")
        >>> "toprule" in board.to_latex()
        True
        """
        return tables.latex(self._table(metrics, digits))

    def __repr__(self) -> str:
        return tables.text(self._table(None, 3))

    def _repr_html_(self) -> str:
        return tables.html(self._table(None, 3))

    def _values(self, metric: str) -> list[list[float]]:
        """A row of all detectors' values for each series that counts."""
        return [
            [result.cells[detector].values.get(metric, math.nan) for detector in self.detectors]
            for result in self._results.values()
            if metric not in result.undefined
        ]

    def _has_failed(self, detector: Hashable, metric: str) -> bool:
        column = self.detectors.index(detector)
        return any(math.isnan(values[column]) for values in self._values(metric))

    def _chosen(self, metrics: _Chosen | None) -> list[str]:
        if metrics is None:
            return self.metrics
        is_several = isinstance(metrics, Iterable) and not isinstance(metrics, str)
        listed = as_items(metrics, "metrics") if is_several else [metrics]
        keys = [self._keys.get(one, str(one)) if isinstance(one, Metric) else one for one in listed]
        names = as_names(keys, "metrics")
        for name in names:
            if name not in self.metrics:
                raise ValueError(f"metric must be one of {', '.join(self.metrics)}, not {name!r}")
        return names

    def _table(self, metrics: _Chosen | None, digits: int) -> tables.Table:
        names = self._chosen(metrics)
        left_out = {metric: len(self.left_out[metric]) for metric in names}
        places = as_count(digits, "digits", 0, 17)
        return tables.lay_out(
            self.summary(),
            left_out,
            self._lower_is_better,
            self._may_skip_unscored,
            self.baselines,
            places,
        )
