"""The outcome of a leaderboard run, and the ways to read it."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Literal

from ..._inputs.backends import FrameLibrary, frame_backend
from ..._inputs.options import as_share, check_choice, one_or_several
from ..._metrics.metric import Metric
from ...results import Significance
from . import combining, files, frames, tables
from .records import Pair, Records
from .significance import significance
from .summary import summarise

Chosen = str | Metric | Iterable[str | Metric]
Average = Literal["pooled", "series"]


class Leaderboard:
    """What `leaderboard` returns: a row for each detector, run and series.

    Detectors are compared on the same series. Those whose labels leave a metric undefined are
    left out for all. Where only the detector gave no value, it gets the worst one and ranks last.
    A detector's value on a series is the mean of its runs.

    Attributes
    ----------
    rows
        A dict per pair, with ``detector``, ``series``, the metrics, and ``run`` and ``dataset`` if
        the board has those.
    errors
        A dict per failed pair, with its names and ``error``.
    left_out
        For each metric, the series that are in neither its mean nor its ranks and tests.
    unfinished
        The series that some pair is missing from, as in a checkpoint. They are left out too.
    detectors, baselines, series, datasets, metrics
        The names, in order. Baselines are among the detectors; counts are not among the metrics.

    Examples
    --------
    >>> from tsadscore import leaderboard
    >>> board = leaderboard({"a": [0, 1, 0]}, {"mine": {"a": [1, 9, 2]}}, metrics="roc_auc")
    >>> board.detectors
    ['mine', 'uniform random', 'constant', 'time ramp']
    """

    def __init__(self, records: Records) -> None:
        if not isinstance(records, Records):
            raise TypeError("make a Leaderboard with leaderboard(), .load() or .from_frame()")
        self._records, finished = records, set(records.finished_series())
        self.detectors, self.series = list(records.runs), list(records.series)
        self.baselines = [name for name in records.baselines if name in records.runs]
        self.metrics = records.ranked_metrics()
        datasets = (info.dataset for info in records.series.values())
        self.datasets = [name for name in dict.fromkeys(datasets) if name is not None]
        self.unfinished = [name for name in self.series if name not in finished]
        self.left_out = {
            key: [name for name, info in records.series.items() if key in info.undefined]
            for key in self.metrics
        }
        self.rows: list[dict[str, Any]] = []
        self.errors: list[dict[str, Any]] = []
        has_runs = records.has_runs()
        for pair in records.pairs():
            cell, names = records.cells[pair], self._names(pair, has_runs)
            self.rows.append(
                names | {key: cell.values.get(key, math.nan) for key in records.metrics}
            )
            if cell.error:
                self.errors.append(names | {"error": cell.error})

    @classmethod
    def from_frame(
        cls, frame: Any, *, metric: str | None = None, datasets: Mapping[Any, Any] | None = None
    ) -> Leaderboard:
        """A board of numbers that were computed elsewhere, in which higher is better.

        A long frame has the columns ``detector`` and ``series``, optionally ``run`` and
        ``dataset``, and one for each metric. With ``metric``, the frame is wide: the series are its
        index or first column, and each other column is a detector.

        NaN is a failure, but a series on which no detector has a figure is left out, and so is a
        column that is wholly empty. Infinity is refused, as are figures outside [0, 1] under the
        name of one of `METRICS` or of TSB-AD's metrics.

        >>> import pandas as pd
        >>> published = pd.DataFrame({"file": ["a", "b"], "LOF": [0.1, 0.3], "PCA": [0.5, 0.6]})
        >>> Leaderboard.from_frame(published, metric="VUS-PR").summary()[0]["detector"]
        'PCA'
        """
        return cls(frames.from_frame(frame, metric, datasets))

    @classmethod
    def load(cls, path: files.FilePath) -> Leaderboard:
        """The board that `save` wrote, or what a checkpoint holds so far.

        >>> from tempfile import TemporaryDirectory
        >>> from tsadscore import leaderboard
        >>> with TemporaryDirectory() as folder:
        ...     path = f"{folder}/run.jsonl"
        ...     board = leaderboard({"a": [0, 1]}, {"mine": {"a": [1, 9]}}, checkpoint=path)
        ...     Leaderboard.load(path).detectors
        ['mine', 'uniform random', 'constant', 'time ramp']
        """
        return cls(files.load(path))

    def save(self, path: files.FilePath) -> None:
        """Write the whole board as JSON Lines. An existing file is replaced in one step.

        >>> from tempfile import TemporaryDirectory
        >>> from tsadscore import leaderboard
        >>> board = leaderboard({"a": [0, 1, 0]}, {"mine": {"a": [1, 9, 2]}}, metrics="roc_auc")
        >>> with TemporaryDirectory() as folder:
        ...     board.save(f"{folder}/board.jsonl")
        ...     Leaderboard.load(f"{folder}/board.jsonl").rows == board.rows
        True
        """
        files.save(self._records, path)

    def merge(self, other: Leaderboard) -> Leaderboard:
        """The detectors of both boards, which must have the same series and metrics.

        If both have baselines, those of this board are kept. At a threshold, each detector is still
        tested against baselines that follow its own rule.

        >>> from tsadscore import leaderboard
        >>> first, second = (leaderboard({"a": [0, 1]}, {name: {"a": [1, 9]}}) for name in "xy")
        >>> first.merge(second).detectors[:2]
        ['x', 'y']
        """
        if not isinstance(other, Leaderboard):
            raise TypeError(f"other must be a Leaderboard, not {type(other).__name__}")
        return Leaderboard(combining.merge(self._records, other._records))

    def select(
        self,
        *,
        detectors: Iterable[Any] | None = None,
        series: Iterable[Any] | None = None,
        metrics: Chosen | None = None,
    ) -> Leaderboard:
        """A board of only these. Baselines that are left out still count in `significance`.

        >>> from tsadscore import leaderboard
        >>> board = leaderboard({"a": [0, 1, 0]}, {"mine": {"a": [1, 9, 2]}})
        >>> board.select(detectors=["mine"], metrics=["roc_auc"]).rows
        [{'detector': 'mine', 'series': 'a', 'roc_auc': 1.0}]
        """
        records = self._records
        keys = list(records.metrics) if metrics is None else self._keys(metrics, records.metrics)
        names = (
            _listed(detectors, records.runs, "detectors"),
            _listed(series, records.series, "series"),
        )
        return Leaderboard(combining.select(records, *names, keys))

    def summary(
        self, *, by: Literal["dataset"] | None = None, average: Average = "pooled"
    ) -> list[dict[str, Any]]:
        """A dict per detector, best first. With ``by="dataset"``, per data set and detector.

        Each metric has its figure, a 95% interval over series (``<metric>_low``, ``_high``),
        ``_rank``, ``_n_series``, and with runs ``_sd``, the standard deviation of their figures.
        ``mean_rank`` is the mean of the ranks, ``n_failed`` counts failed pairs, and
        ``unscored_share`` is the share of scores that were NaN.

        A figure is the mean over series. At a threshold it is pooled over all series, so that
        false alarms on healthy ones count, and the order follows it; ``average="series"`` gives
        the mean there too.

        >>> from tsadscore import leaderboard
        >>> board = leaderboard({"a": [0, 1, 0]}, {"mine": {"a": [1, 9, 2]}}, metrics="roc_auc")
        >>> board.summary()[0]["roc_auc_rank"]
        1...
        """
        check_choice(average, "average", ("pooled", "series"))
        if by is None:
            return summarise(self._records, average == "pooled")
        if not isinstance(by, str) or by != "dataset":
            raise ValueError(f"by must be 'dataset' or None, not {by!r}")
        if not self.datasets:
            raise ValueError("the board has no data sets: pass datasets= when you make it")
        rows = []
        for dataset in self.datasets:
            own = [name for name, info in self._records.series.items() if info.dataset == dataset]
            part = self.select(series=own).summary(average=average)
            rows += [{"dataset": dataset} | row for row in part]
        return rows

    def significance(self, metric: str | Metric, *, alpha: float = 0.05) -> Significance:
        """Who has really seen the data, and which detectors differ.

        ``beats_baselines`` lists, best first, the detectors that are significantly better than the
        three baselines and than both of their own controls. ``untested`` lists those without
        controls. ``p_values`` has Wilcoxon's test for each two detectors, after Holm's correction.

        >>> from tsadscore import leaderboard
        >>> board = leaderboard({"a": [0, 1, 0]}, {"mine": {"a": [1, 9, 2]}}, metrics="roc_auc")
        >>> board.significance("roc_auc")["beats_baselines"]
        []
        """
        (key,) = self._keys([metric], self.metrics)
        return significance(self._records, key, as_share(alpha, "alpha"))

    def to_frame(self, backend: FrameLibrary | None = None) -> Any:
        """`rows` as a frame of pandas (the default), polars or pyarrow.

        A metric is NaN on the series that are `left_out` of it, so that they stay out of means.

        >>> from tsadscore import leaderboard
        >>> board = leaderboard({"a": [0, 1, 0]}, {"mine": {"a": [1, 9, 2]}}, metrics="roc_auc")
        >>> board.to_frame().shape
        (4, 3)
        """
        return frames.to_frame(self.rows, self.left_out, frame_backend(backend))

    def to_markdown(
        self,
        metrics: Chosen | None = None,
        *,
        digits: int = 3,
        by: Literal["dataset"] | None = None,
        spread: Literal["sd", "ci"] | None = None,
        average: Average = "pooled",
        names: Mapping[Any, str] | None = None,
    ) -> str:
        """The figures of `summary` as a Markdown table: the best in bold, baselines in italics.

        Parameters
        ----------
        digits
            Decimal places.
        by
            ``"dataset"`` gives each data set a column.
        spread
            ``"sd"`` adds the standard deviation over runs, and ``"ci"`` the 95% interval.
        average
            As in `summary`.
        names
            What to show for any detectors, metrics and data sets, as a dict.

        Examples
        --------
        >>> from tsadscore import leaderboard
        >>> board = leaderboard({"a": [0, 1, 0]}, {"mine": {"a": [1, 9, 2]}}, metrics="roc_auc")
        >>> board.to_markdown().splitlines()[2]
        '| mine | **1.000** | ... |'
        """
        options = tables.Options(self._shown(metrics), digits, by, spread, average, names)
        return tables.markdown(self, options)

    def to_latex(
        self,
        metrics: Chosen | None = None,
        *,
        digits: int = 3,
        by: Literal["dataset"] | None = None,
        spread: Literal["sd", "ci"] | None = None,
        average: Average = "pooled",
        names: Mapping[Any, str] | None = None,
    ) -> str:
        """The table of `to_markdown` for LaTeX, laid out to fit a page. It needs ``booktabs``.

        >>> from tsadscore import leaderboard
        >>> board = leaderboard({"a": [0, 1, 0]}, {"mine": {"a": [1, 9, 2]}}, metrics="roc_auc")
        >>> "toprule" in board.to_latex()
        True
        """
        options = tables.Options(self._shown(metrics), digits, by, spread, average, names)
        return tables.latex(self, options)

    def __repr__(self) -> str:
        return tables.text(self)

    def _repr_html_(self) -> str:
        return tables.html(self)

    def _shown(self, metrics: Chosen | None) -> list[str] | None:
        return None if metrics is None else self._keys(metrics, self.metrics)

    def _names(self, pair: Pair, has_runs: bool) -> dict[str, Any]:
        names = {"detector": pair.detector, "run": pair.run, "series": pair.series}
        if not has_runs:
            del names["run"]
        if self.datasets:
            names["dataset"] = self._records.series[pair.series].dataset
        return names

    def _keys(self, metrics: Any, among: Iterable[str]) -> list[str]:
        """The key of each metric, which may be given as its key or as its value."""
        known = {info.metric: key for key, info in self._records.metrics.items() if info.metric}
        keys = []
        for one in one_or_several(metrics, "metrics"):
            if not isinstance(one, str | Metric):
                raise TypeError(f"metrics must be a name or a list of names, not {one!r}")
            keys.append(known.get(one, str(one)) if isinstance(one, Metric) else one)
            if keys[-1] not in among:
                raise ValueError(f"metric must be one of {', '.join(among)}, not {keys[-1]!r}")
        if not keys:
            raise ValueError("metrics is empty: name at least one, or leave it out")
        return list(dict.fromkeys(keys))


def _listed(names: Any, known: Iterable[Hashable], role: str) -> list[Any]:
    """One name, several, or for None all. A tuple is one, if the board has such a name."""
    if names is None:
        return list(known)
    if type(names) is tuple and names in list(known):
        return [names]
    return one_or_several(names, role)
