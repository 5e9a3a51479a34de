"""Calls on tables, in each library's frame: long tables, time columns, logs and boards."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa

import tsadscore as ts
from tsadscore import esa_adb, thresholds

from ..inputs import ALARM_LEVEL, Array
from .samples import Sample

FRAMES: dict[str, Callable[[dict[str, Array]], Any]] = {
    "continuous": dict,
    "list": lambda columns: {name: column.tolist() for name, column in columns.items()},
    "pandas": pd.DataFrame,
    "polars": pl.DataFrame,
    "pyarrow": pa.table,
}
N_HOSTS = 10
ROWS_PER_SERIES = 100


class Tables(Sample):
    """The usual sample as a long table, with a row a minute for each host in turn."""

    def __init__(self, n: int, variant: str, seed: int) -> None:
        super().__init__(n, variant, seed)
        self.frame = FRAMES[variant]
        # A dict holds series, so cannot be a long table.
        self.long_frame = pd.DataFrame if variant in ("continuous", "list") else self.frame
        minutes, self.raw_hosts = np.divmod(np.arange(n), N_HOSTS)
        self.times = np.datetime64("2024-03-04", "us") + minutes.astype("m8[m]")
        self.names = np.array([f"host-{host}" for host in range(N_HOSTS)])[self.raw_hosts]

    @cached_property
    def keys(self) -> dict[str, Any]:
        columns = {"integer": self.raw_hosts, "text": self.names}
        table = self.frame(columns | {"many": np.arange(self.n) % (self.n // ROWS_PER_SERIES)})
        return {kind: table[kind] for kind in (*columns, "many")}

    @cached_property
    def fleet(self) -> Any:
        return self.long_frame({"time": self.times, "host": self.names, "score": self.raw_scores})

    @cached_property
    def small_hosts(self) -> Any:
        minutes, hosts = np.divmod(np.arange(self.n), self.n // ROWS_PER_SERIES)
        times = self.times[0] + minutes.astype("m8[m]")
        return self.long_frame({"time": times, "host": hosts, "score": self.raw_scores})

    @cached_property
    def cells(self) -> list[Any]:
        """Causes and scores, with a column for each host."""
        wide = [flat.reshape(-1, N_HOSTS).T.copy() for flat in (self.raw_labels, self.raw_scores)]
        return [self.frame(dict(zip(self.names[:N_HOSTS].tolist(), x, strict=True))) for x in wide]

    @cached_property
    def channel(self) -> Any:
        times = pd.date_range(self.times[0], periods=self.n, freq="s", tz="UTC")
        return self.long_frame({"time": times, "flag": self.raw_flags})

    @cached_property
    def logs(self) -> dict[str, tuple[Any, Any]]:
        """An incident for every 1,000 rows and an alert for every ten, by the form of the times."""
        return {
            form: (self._log(1000, write), self._log(10, write)) for form, write in _FORMS.items()
        }

    @cached_property
    def annotations(self) -> dict[str, Any]:
        rows = slice(None, None, 100)
        starts = self.times[0] + np.arange(self.n)[rows].astype("m8[s]")
        ends = starts + np.timedelta64(9, "s")
        return {
            form: self.frame(
                {"ID": self.names[rows], "StartTime": write(starts), "EndTime": write(ends)}
            )
            for form, write in _FORMS.items()
        }

    @cached_property
    def figures(self) -> Any:
        series = np.arange(max(self.n // ROWS_PER_SERIES, 2))
        figures = {name: np.random.default_rng(ord(name)).random(len(series)) for name in "abc"}
        return self.long_frame({"series": series} | figures)

    @cached_property
    def board(self) -> ts.Leaderboard:
        return ts.Leaderboard.from_frame(self.figures, metric="figure")

    def _log(self, every: int, write: Callable[[Array], Array]) -> Any:
        rows = np.random.default_rng(every).choice(self.n, max(self.n // every, 1), replace=False)
        start, end = self.times[rows], self.times[rows] + np.timedelta64(150, "s")
        return self.frame({"start": write(start), "end": write(end), "host": self.names[rows]})


_WINTER = np.datetime64("2024-03-04T00:05")
_FORMS: dict[str, Callable[[Array], Array]] = {
    "stamps": np.asarray,
    "text": lambda times: np.datetime_as_string(times, "ms", "UTC"),
    "nanosecond-text": lambda times: np.datetime_as_string(times, "ns", "UTC"),
    "two-offsets-text": lambda times: np.char.add(
        np.datetime_as_string(times, "s"), np.where(times < _WINTER, "+02:00", "+01:00")
    ),
}


def _by(function: Callable[..., Any], keys: str, **keywords: Any) -> Callable[[Tables], Any]:
    return lambda x: function(x.labels, x.scores, by=x.keys[keys], **keywords)


def _score_alerts(form: str) -> Callable[[Tables], Any]:
    return lambda x: ts.score_alerts(*x.logs[form], by="host")


def _esa_adb(form: str) -> Callable[[Tables], Any]:
    return lambda x: esa_adb.score(x.annotations[form], x.channel)


def _save_and_load(x: Tables) -> ts.Leaderboard:
    with TemporaryDirectory() as folder:
        x.board.save(path := Path(folder, "board.jsonl"))
        return ts.Leaderboard.load(path)


ON_TABLES: dict[str, Callable[[Tables], Any]] = {
    **{f"roc_auc by {keys}": _by(ts.roc_auc, keys) for keys in ("integer", "text", "many")},
    "roc_auc by two": lambda x: ts.roc_auc(
        x.labels, x.scores, by=[x.keys["text"], x.keys["integer"]]
    ),
    "evaluate by pooled": _by(ts.evaluate, "many", threshold=ALARM_LEVEL, pooled=True),
    "evaluate by rule": _by(
        ts.evaluate, "many", metrics="pointwise_f1", threshold=thresholds.Quantile(0.99)
    ),
    "to_alerts by": lambda x: ts.to_alerts(x.fleet, ALARM_LEVEL, by="host"),
    "to_alerts by many": lambda x: ts.to_alerts(x.small_hosts, ALARM_LEVEL, by="host"),
    "diagnosis columns": lambda x: ts.diagnosis(*x.cells),
    "alert_curve by": lambda x: ts.alert_curve(x.logs["stamps"][0], x.fleet, by="host"),
    **{f"score_alerts by {form}": _score_alerts(form) for form in _FORMS},
    **{f"score esa_adb {form}": _esa_adb(form) for form in _FORMS},
    "leaderboard by": lambda x: ts.leaderboard(
        x.labels, {0: x.scores}, by=x.keys["integer"], metrics="roc_auc", baseline=False, threads=1
    ),
    "Leaderboard from_frame": lambda x: ts.Leaderboard.from_frame(x.figures, metric="figure"),
    "Leaderboard to_markdown": lambda x: x.board.to_markdown(),
    "Leaderboard to_latex": lambda x: x.board.to_latex(),
    "Leaderboard save load": _save_and_load,
}
