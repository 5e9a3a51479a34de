"""Precision-recall and ROC curves, with the level of chance."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._compare.leaderboard.tables.names import printable, wrapped
from .._extras import require
from .._inputs.batch import Series, map_series
from .._inputs.columns import as_labels, as_scores
from .._inputs.series import read_column
from .._metrics.plan import make_plan
from ..results import Curve
from ._canvas import COLUMN, GREY, TYPE_SIZE, axes, colour_of, legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

    from .._inputs.columns import Array

_RESOLUTION = 2000
_DASHES = ("-", "--", "-.", (0, (4, 1, 1, 1, 1, 1)))  # dots are for chance
_MARKERS = ("", "o", "s", "^", "x", "D", "v", "+", "*")
_LINE_LENGTH = 42  # characters of the legend that fit below the axes


def precision_recall(y_true: ArrayLike, scores: Any, *, ax: Axes | None = None) -> Axes:
    """The precision-recall curve of one detector, or of each in a dict. NaN scores rank last.

    >>> precision_recall([0, 1, 1], {"mine": [0.2, 0.9, 0.1]}).get_xlabel()
    'recall'
    """
    return _draw(y_true, scores, ax, is_roc=False)


def roc(y_true: ArrayLike, scores: Any, *, ax: Axes | None = None) -> Axes:
    """The ROC curve of one detector, or of each in a dict. NaN scores rank last.

    >>> roc([0, 1, 1], [0.2, 0.9, 0.1]).get_xlabel()
    'false alarm rate'
    """
    return _draw(y_true, scores, ax, is_roc=True)


def _draw(y_true: Any, scores: Any, ax: Axes | None, *, is_roc: bool) -> Axes:
    traces: dict[Hashable, tuple[Array, Array, float, float]] = {}

    def add(series: Series) -> None:
        labels, values = series.inputs
        traces["detector" if series.key is None else series.key] = _trace(labels, values, is_roc)

    inputs = ("y_true", read_column(y_true, "y_true"), as_labels), ("scores", scores, as_scores)
    map_series(add, inputs, ordered=False)
    if not traces:
        raise ValueError("scores is empty, so there is nothing to draw")
    best_first = sorted(traces, key=lambda name: -traces[name][2])
    share = traces[best_first[0]][3]
    labels = [f"{printable(name)} ({traces[name][2]:.3f})" for name in best_first]
    labels.append(f"chance ({0.5 if is_roc else share:.3f})")
    lines = [wrapped(label, _LINE_LENGTH) for label in labels]
    n_columns = 2 if max(map(len, labels)) <= _LINE_LENGTH // 2 else 1
    ax = axes(ax, COLUMN, 3.1 + 0.125 * sum(map(len, lines)) / n_columns)

    styles, handles = _styles(traces), []
    for name in best_first:
        x, y, *_ = traces[name]
        handles += ax.plot(x, y, drawstyle="default" if is_roc else "steps-pre", **styles[name])
    handles += ax.plot([0, 1], [0, 1] if is_roc else [share, share], ":", color=GREY)

    ax.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.01))
    ax.set_xlabel("false alarm rate" if is_roc else "recall", fontsize=TYPE_SIZE + 1)
    ax.set_ylabel("recall" if is_roc else "precision", fontsize=TYPE_SIZE + 1)
    ax.tick_params(labelsize=TYPE_SIZE)
    # Below the axes, where it hides no curve however many there are.
    below = require("matplotlib.transforms", "plot").offset_copy(
        ax.transAxes, ax.figure, y=-26, units="points"
    )
    legend(
        ax,
        list(zip(handles, map("\n".join, lines), strict=True)),
        title="detector (AUC-ROC)" if is_roc else "detector (AP)",
        title_fontsize=TYPE_SIZE,
        fontsize=TYPE_SIZE,
        loc="upper center",
        bbox_to_anchor=(0.46, 0),
        bbox_transform=below,
        ncols=n_columns,
        handlelength=3,
        labelspacing=0.25,
        columnspacing=1,
    )
    return ax


def _trace(labels: _core.Labels, values: Array, is_roc: bool) -> tuple[Array, Array, float, float]:
    """A curve's points, the area under it, and the share of anomalous samples."""
    metric = "roc_auc" if is_roc else "average_precision"
    area = make_plan(metric, False, 0).core.compare(labels, values, None)[0][metric]
    if np.isnan(area):
        raise ValueError("a curve needs scores, and both normal and anomalous samples in y_true")
    share = float(labels.to_array().mean())
    curve: Curve = _core.Protocol("pointwise", {}).curve(labels, values)
    # The last point flags everything, unscored samples too.
    if is_roc:
        x, y = _thinned(curve["false_alarm_rate"], curve["recall"])
        return np.r_[0, x, 1], np.r_[0, y, 1], area, share
    x, y = _thinned(curve["recall"], curve["precision"])
    return np.r_[0, x, 1], np.r_[y[0] if len(y) else share, y, share], area, share


def _thinned(x: Array, y: Array) -> tuple[Array, Array]:
    """Without the points that would be drawn on top of the one before."""
    cell = (x * _RESOLUTION).astype(np.int32) << 16 | (y * _RESOLUTION).astype(np.int32)
    moves = np.diff(cell, prepend=np.int32(-1)) != 0
    return x[moves], y[moves]


def _styles(names: Iterable[Hashable]) -> dict[Hashable, dict[str, Any]]:
    """Dashes and markers tell curves apart in grey, and where two names have one colour."""
    return {
        name: {
            "color": colour_of(name),
            "linestyle": _DASHES[place % len(_DASHES)],
            "linewidth": 1.1,
            "marker": _MARKERS[place // len(_DASHES) % len(_MARKERS)],
            "markersize": 3,
            "markevery": (0.02 * (place % 10), 0.2),
        }
        for place, name in enumerate(sorted(names, key=str))
    }
