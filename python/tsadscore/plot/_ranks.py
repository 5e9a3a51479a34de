"""The critical-difference diagram."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from .._compare.leaderboard.board import Leaderboard
from .._metrics.metric import Metric
from ._canvas import FAINT, GREY, TYPE_SIZE
from ._groups import groups_alike
from ._verdict import Verdict

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def critical_difference(
    board: Leaderboard,
    metric: str | Metric,
    *,
    alpha: float = 0.05,
    names: Mapping[Any, str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Detectors by mean rank, beside the groups that `Leaderboard.significance` cannot tell apart.

    Each column of dots is a group. Two detectors differ if and only if no column has a dot for
    both, so a column skips those that do not belong in it. ``names`` gives display names, as in
    `Leaderboard.to_latex`.

    >>> from tsadscore import leaderboard
    >>> board = leaderboard({"a": [0, 1, 0, 0]}, {"mine": {"a": [1, 9, 2, 3]}})
    >>> critical_difference(board, "vus_pr").get_xlabel().splitlines()[0]
    'Mean rank by VUS-PR over 1 series (1 is best)'
    """
    verdict = Verdict(board, metric, alpha, names)
    groups, n_rows = groups_alike(verdict.differ), len(verdict.ranks)
    caption = [
        f"Mean rank by {verdict.metric} over {verdict.n_series} series (1 is best)",
        "Dots in one column: no significant difference" if groups else "Every pair differs",
    ]
    ax = verdict.axes(ax, caption)

    # The x axis is in ranks. To the right of the last come the ranks as numbers, then the groups.
    span = max(n_rows - 1, 1)
    groups_share = min(0.04 * len(groups), 0.56)
    whole = span / (0.76 - groups_share)
    left = 1 - 0.04 * whole
    right, step = left + whole, groups_share * whole / max(len(groups), 1)
    numbers_end = right - (groups_share + 0.02) * whole
    for row, (rank, colour) in enumerate(zip(verdict.ranks, verdict.colours, strict=True)):
        if row % 2 == 0:
            ax.axhspan(row - 0.5, row + 0.5, color=FAINT, linewidth=0, zorder=0)
        ax.plot([1, rank], [row, row], color=colour, linewidth=0.6)
        ax.plot(rank, row, "D", color=colour, markersize=3.2)
        ax.text(numbers_end, row, f"{rank:.1f}", ha="right", va="center", fontsize=TYPE_SIZE)
    dot = min(3.6, 62 / max(len(groups), 1))
    for column, group in enumerate(groups):
        _draw_group(ax, right - step * (len(groups) - column - 0.5), group, dot)

    ax.set_xlim(left, right)
    ax.set_xticks(range(1, n_rows + 1) if n_rows <= 6 else [1, (n_rows + 1) // 2, n_rows])
    ax.tick_params("x", length=2)
    ax.spines["bottom"].set(visible=True, bounds=(1, n_rows), linewidth=0.6)
    return ax


def _draw_group(ax: Axes, x: float, rows: list[int], dot: float) -> None:
    for above, below in pairwise(rows):
        # A bar past a detector would seem to include it, so only a faint thread goes on there.
        style: dict[str, Any] = (
            {"color": "black", "linewidth": dot / 3}
            if below == above + 1
            else {"color": GREY, "linewidth": 0.4, "linestyle": ":"}
        )
        ax.plot([x, x], [above, below], **style)
    ax.plot([x] * len(rows), rows, "o", color="black", markersize=dot, markeredgewidth=0)
