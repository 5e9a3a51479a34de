"""Calls on a large sample: those of the benchmarks, and others for the names that they lack."""

from functools import cache

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import tsadscore as ts
from benches.surface.calls import ON_LABELS, ON_SCORES
from tsadscore import plot


@cache
def board(n, first_detector=0):
    """One series for every thousand rows, and three detectors."""
    series, detectors = range(n // 1000), range(first_detector, first_detector + 3)
    figures = {name: np.random.default_rng(name).random(len(series)) for name in detectors}
    return ts.Leaderboard.from_frame(pd.DataFrame({"series": series} | figures), metric="figure")


@cache
def stamped(x):
    """Scores on an axis with gaps, whose rows are in no order."""
    seconds = np.random.default_rng(0).choice(x.n + x.n // 10, x.n, replace=False)
    return pd.Series(x.raw_scores, pd.to_datetime(seconds, unit="s"))


def _drawn(function, *arguments):
    axes = function(*arguments, ax=Figure().subplots())
    return len(axes.get_children()), [line.get_xydata() for line in axes.lines]


def _saved_and_loaded(x):
    board(x.n).save("board.jsonl")
    return ts.Leaderboard.load("board.jsonl")


def _on_board(method, *arguments):
    return lambda x: getattr(board(x.n), method)(*arguments)


def _with_controls(x):
    labels, scores = {0: x.labels, 1: x.flags}, {"d": {0: x.scores, 1: x.weights}}
    options = {"metrics": ["roc_auc", "pointwise_f1"], "threshold": 0.9, "errors": "record"}
    return ts.leaderboard(labels, scores, **options, threads=1).rows


def _tradeoff(x):
    scores = pd.Series(x.raw_scores, pd.date_range("2024", periods=x.n, freq="s"))
    return _drawn(plot.alert_tradeoff, scores.index.to_numpy()[x.bounds[0]], scores)


# A name starts with the function, or with the class and its methods.
CALLS = {
    **ON_SCORES,
    **ON_LABELS,
    "Events from_any to_list": lambda x: ts.Events.from_any(x.bounds[1].tolist()).to_list(),
    "Events empty to_frame": lambda x: ts.Events.empty().union(x.events[1]).to_frame("pandas"),
    "Leaderboard save load": lambda x: _saved_and_loaded(x).rows,
    "Leaderboard merge": lambda x: board(x.n).merge(board(x.n, 3)).rows,
    "Leaderboard select": lambda x: board(x.n).select(detectors=[0, 1]).rows,
    "Leaderboard to_frame": _on_board("to_frame", "pandas"),
    **{f"Leaderboard {name}": _on_board(name) for name in ("summary", "to_markdown", "to_latex")},
    "Metric": lambda x: ts.Metric("vus_pr", window=10),
    "leaderboard with controls": _with_controls,
    "roc_auc of a list": lambda x: ts.roc_auc(x.labels, x.raw_scores.tolist()),
    "pointwise of many groups": lambda x: ts.pointwise(
        x.labels, x.flags, by=np.arange(x.n) * 7919 % (x.n // 20)
    ),
    "chance of a function": lambda x: ts.chance(x.labels, x.scores, ts.roc_auc, n_draws=1),
    "to_events of shuffled stamps": lambda x: ts.to_events(stamped(x) > 1),
    "ScoreAggregator of two axes": lambda x: ts.ScoreAggregator().aggregate(
        stamped(x)[1:], stamped(x)[:-1]
    ),
    "alert_tradeoff": _tradeoff,
    **{
        function.__name__: lambda x, function=function: _drawn(function, x.labels, x.scores)
        for function in (plot.roc, plot.precision_recall, plot.timeline)
    },
    **{
        function.__name__: lambda x, function=function: _drawn(function, board(x.n), "figure")
        for function in (plot.pairwise, plot.critical_difference)
    },
}
