"""Scores over time, with what a threshold catches and misses."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .._extras import require
from .._inputs.batch import read_one
from .._inputs.columns import as_labels, as_scores
from .._inputs.time.axis import Axis
from .._metrics.search import best_threshold
from .._metrics.threshold import Thresholds
from ..thresholds import Rule
from ._canvas import BLUE, GREEN, GREY, ORANGE, RED, axes, legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike

    from .._inputs.columns import Array

# More than a printed page resolves. Longer series are drawn as each bin's extremes.
_BINS = 3000
# Larger scores, such as `np.nan_to_num` makes of infinity, would overflow the axis.
_OFF_SCALE = 1e300


def timeline(
    y_true: ArrayLike,
    scores: ArrayLike,
    *,
    threshold: float | Rule | None = None,
    calibration: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The scores, with caught and missed events shaded, and hits and false alarms marked.

    The default threshold is the one with the best pointwise F1. It may be a rule, as in
    `evaluate`. The rows that `Validation` chooses on are greyed out, and earn no marks.

    >>> timeline([0, 1, 1, 0, 1], [0.1, 0.9, 0.3, 0.6, 0.2], threshold=0.5).get_ylabel()
    'score'
    """
    inputs = ("y_true", y_true, as_labels), ("scores", scores, as_scores)
    _, (labels, values), axis = read_one(inputs)
    if not len(values):
        raise ValueError("scores is empty, so there is nothing to draw")
    origin = "threshold" if threshold is not None else "best-F1 threshold"
    tested = Thresholds(threshold, calibration).apply((), labels, values)
    threshold = tested.threshold
    if threshold is None:
        threshold = best_threshold(labels, values)["threshold"]
    n_untested = len(values) - len(tested.scores)
    with np.errstate(over="ignore"):  # beyond float32, a threshold is infinite
        anomalous, flagged = labels.to_array(), values >= threshold
    anomalous[:n_untested] = flagged[:n_untested] = False
    caught = (
        _core.point_adjust(_core.Labels(anomalous, "y_true"), _core.Labels(flagged, "flags"))
        & anomalous
    )

    values, has_line = values.astype(np.float64, copy=False), abs(threshold) < _OFF_SCALE
    is_on_scale = np.abs(values) < _OFF_SCALE
    if not is_on_scale.all():
        # Infinite scores are drawn just beyond all else.
        shown = np.append(values[is_on_scale], threshold if has_line else 0)
        margin = np.ptp(shown) / 10 or 1
        values = values.clip(shown.min() - margin, shown.max() + margin)

    bins = np.unique(np.linspace(0, len(values), _BINS, endpoint=False).astype(np.intp))
    times, edges = _times(bins, len(values), axis)
    low, high = np.fmin.reduceat(values, bins), np.fmax.reduceat(values, bins)
    ax = axes(ax, 10, 3.2)
    ax.plot(times.repeat(2), np.column_stack([low, high]).ravel(), color=BLUE, linewidth=0.6)

    entries: list[tuple[Any, str]] = []
    for name, colour, mask in [("caught", GREEN, caught), ("missed", RED, anomalous & ~caught)]:
        spans = np.flatnonzero(np.diff(np.logical_or.reduceat(mask, bins), prepend=0, append=0))
        start, end = edges[spans].reshape(-1, 2).T
        shade = ax.broken_barh(
            list(zip(start, end - start, strict=True)),
            (0, 1),
            transform=ax.get_xaxis_transform(),
            color=colour,
            alpha=0.25,
            zorder=0,
        )
        entries.append((shade, f"{name} event"))
    if n_untested:
        end = edges[np.searchsorted(bins, n_untested)]
        entries.append((ax.axvspan(edges[0], end, color=GREY, alpha=0.15, zorder=0), "validation"))
    marks = [("hit", "o", GREEN, anomalous), ("false alarm", "x", ORANGE, ~anomalous)]
    for name, marker, colour, mask in marks:
        peaks = np.fmax.reduceat(np.where(flagged & mask, values, np.nan), bins)
        entries.append((ax.plot(times, peaks, marker, color=colour, markersize=3.5)[0], name))
    if has_line:
        line = ax.axhline(threshold, color=GREY, linestyle="--", linewidth=0.9)
        entries.append((line, f"{origin} {threshold:.3g}"))

    zone = axis.clock.zone if axis else None
    if axis:
        dates = require("matplotlib.dates", "plot")
        ax.xaxis.set_major_locator(locator := dates.AutoDateLocator(zone))
        ax.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator, zone))
    ax.set(xlabel=f"time ({zone})" if zone else "time" if axis else "sample", ylabel="score")
    if edges[0] < edges[-1]:
        ax.set_xlim(edges[0], edges[-1])
    legend(ax, entries, loc="lower left", bbox_to_anchor=(0, 1), ncols=len(entries))
    return ax


def _times(bins: Array, length: int, axis: Axis | None) -> tuple[Array, Array]:
    """Where each bin starts, and the borders between bins, in matplotlib's numbers."""
    rows = np.append(bins, length - 1)
    times = rows.astype(float)
    if axis:
        times = require("matplotlib.dates", "plot").date2num(
            axis.ticks_in_order()[rows].view("M8[ns]")
        )
    half_step = (times[-1] - times[0]) / max(length - 1, 1) / 2
    return times[:-1], np.append(times[:-1] - half_step, times[-1] + half_step)
