"""The critical-difference diagram."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np

from .._compare.leaderboard.board import Leaderboard
from .._compare.leaderboard.tables import printable
from .._metrics.metric import Metric
from ._canvas import BLUE, GREY, LITERAL, RED, axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def critical_difference(
    board: Leaderboard, metric: str | Metric, *, alpha: float = 0.05, ax: Axes | None = None
) -> Axes:
    """Detectors by mean rank. A bar joins those that `Leaderboard.significance` cannot tell apart.

    >>> from tsadscore import leaderboard
    >>> board = leaderboard({"a": [0, 1, 0, 0]}, {"mine": {"a": [1, 9, 2, 3]}})
    >>> critical_difference(board, "vus_pr").get_xlabel()
    'mean rank by vus_pr over 1 series (1 is best)'
    """
    if not isinstance(board, Leaderboard):
        raise TypeError(f"board must be the result of leaderboard, not {type(board).__name__}")
    test = board.significance(metric, alpha=alpha)
    names, ranks = list(test["mean_ranks"]), list(test["mean_ranks"].values())
    groups = _groups(names, test["p_values"], alpha)
    n_left = (len(names) + 1) // 2
    bars_end = 0.5 + 0.4 * len(groups)
    margin = 0.075 * max(len(printable(name)) + 7 for name in names)
    ax = axes(ax, 4.5 + 2 * margin, 1 + 0.22 * (bars_end + n_left))

    left, right = 0.5, len(names) + 0.5
    for position, (name, rank) in enumerate(zip(names, ranks, strict=True)):
        is_left = position < n_left
        depth = bars_end + 0.4 + (position if is_left else len(names) - 1 - position)
        colour = RED if name in board.baselines else "black"
        edge = left if is_left else right
        ax.plot(
            [rank, rank, edge], [0, depth, depth], color=colour if colour == RED else GREY, lw=0.8
        )
        ax.annotate(
            f"{printable(name)} ({rank:.1f})",
            (edge, depth),
            (-4 if is_left else 4, 0),
            textcoords="offset points",
            ha="right" if is_left else "left",
            va="center",
            color=colour,
            fontsize="small",
            annotation_clip=False,
            **LITERAL,
        )
    for row, (first, last) in enumerate(groups):
        ends = [ranks[first], ranks[last]]
        ax.plot(ends, [0.5 + 0.4 * row] * 2, "o-", color=BLUE, linewidth=2.5, markersize=3)

    ticks = np.arange(1, len(names) + 1, 1 + len(names) // 22)
    ax.set(xlim=(left, right), ylim=(bars_end + n_left, 0), xticks=ticks, yticks=[])
    ax.set_xlabel(f"mean rank by {metric} over {test['n_series']} series (1 is best)", **LITERAL)
    ax.xaxis.set(ticks_position="top", label_position="top")
    ax.spines[["left", "bottom"]].set_visible(False)
    ax.spines["top"].set_visible(True)
    return ax


def _groups(
    names: list[Hashable], p_values: dict[Hashable, dict[Hashable, float]], alpha: float
) -> list[tuple[int, int]]:
    """The first and last of each longest stretch of neighbours in which no two differ."""
    groups, last = [], 0
    for first in range(len(names)):
        reached = last = max(last, first)
        while last + 1 < len(names) and all(
            p_values[name][names[last + 1]] >= alpha for name in names[first : last + 1]
        ):
            last += 1
        if last > reached:
            groups.append((first, last))
    return groups
