"""Precision-recall and ROC curves, with the level of chance."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._extras import require
from .._inputs.batch import Series, map_series
from .._inputs.columns import as_labels, as_scores
from .._inputs.series import read_column
from .._metrics.plan import make_plan
from ..results import Curve
from ._canvas import GREY, axes, legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

    from .._inputs.columns import Array

_RESOLUTION = 2000
_DASHES = ("-", "--", "-.", ":")
_LEGEND_INSIDE = 3  # detectors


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
    traces = {}

    def add(series: Series) -> None:
        labels, values = series.inputs
        traces["detector" if series.key is None else series.key] = _trace(labels, values, is_roc)

    inputs = ("y_true", read_column(y_true, "y_true"), as_labels), ("scores", scores, as_scores)
    map_series(add, inputs, ordered=False)
    if not traces:
        raise ValueError("scores is empty, so there is nothing to draw")
    is_crowded = len(traces) > _LEGEND_INSIDE
    ax = axes(ax, 6.8 + 0.085 * max(len(str(name)) for name in traces) if is_crowded else 4.6, 4.4)

    entries: list[tuple[Any, object]] = []
    best_first = sorted(traces.items(), key=lambda item: -item[1][2])
    for (name, (x, y, area, _)), style in zip(best_first, _styles(), strict=False):
        (line,) = ax.plot(x, y, drawstyle="default" if is_roc else "steps-pre", **style)
        entries.append((line, f"{name} ({'AUC' if is_roc else 'AP'} {area:.3f})"))
    share = best_first[0][1][3]
    (chance,) = ax.plot([0, 1], [0, 1] if is_roc else [share, share], ":", color=GREY)
    entries.append((chance, f"chance ({0.5 if is_roc else share:.3f})"))

    x_label, y_label = ("false alarm rate", "recall") if is_roc else ("recall", "precision")
    ax.set(xlabel=x_label, ylabel=y_label, xlim=(-0.01, 1.01), ylim=(-0.01, 1.01), aspect="equal")
    inside: dict[str, Any] = {"loc": "lower right" if is_roc else "best"}
    legend(
        ax,
        entries,
        **{"loc": "center left", "bbox_to_anchor": (1.02, 0.5)} if is_crowded else inside,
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


def _styles() -> Iterator[dict[str, Any]]:
    colours = require("matplotlib", "plot").rcParams["axes.prop_cycle"].by_key().get("color", ["k"])
    while True:
        for dashes in _DASHES:
            yield from ({"color": c, "linestyle": dashes, "linewidth": 1.3} for c in colours)
