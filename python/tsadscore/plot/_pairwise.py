"""The matrix of which detectors differ."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from .._compare.leaderboard.board import Leaderboard
from .._extras import require
from .._metrics.metric import Metric
from ._canvas import TYPE_SIZE
from ._verdict import Verdict

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LIGHT, _DARK = "#E4E4E4", "#30455C"
# Up to this many detectors, a column has room for a p-value, or for its own number.
_MOST_WITH_P_VALUES, _MOST_NUMBERED = 6, 12


def pairwise(
    board: Leaderboard,
    metric: str | Metric,
    *,
    alpha: float = 0.05,
    names: Mapping[Any, str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A cell for each two detectors, which is dark if `Leaderboard.significance` tells them apart.

    Rows and columns are by mean rank. With up to six detectors, cells also give the corrected
    p-value. ``names`` gives display names, as in `Leaderboard.to_latex`.

    >>> from tsadscore import leaderboard
    >>> board = leaderboard({"a": [0, 1, 0, 0]}, {"mine": {"a": [1, 9, 2, 3]}})
    >>> pairwise(board, "vus_pr", names={"mine": "Ours"}).get_yticklabels()[0].get_text()
    'Ours (1)'
    """
    verdict = Verdict(board, metric, alpha, names)
    n_rows = len(verdict.labels)
    has_p_values = n_rows <= _MOST_WITH_P_VALUES
    shading = "Dark: they differ. Light: not significant"
    caption = [
        f"In order of mean rank by {verdict.metric} over {verdict.n_series} series",
        f"p-values. {shading}" if has_p_values else shading,
    ]
    ax = verdict.axes(ax, caption, numbered=True)

    edges, is_self = np.arange(n_rows + 1) - 0.5, np.eye(n_rows, dtype=bool)
    shades = require("matplotlib.colors", "plot").ListedColormap([_LIGHT, _DARK])
    cells = np.ma.masked_array(verdict.differ.astype(float), is_self)
    ax.pcolormesh(edges, edges, cells, cmap=shades, vmin=0, vmax=1, edgecolors="white", lw=0.3)
    for row, colour in enumerate(verdict.colours):
        ax.plot(row, row, "D", color=colour, markersize=min(3.2, 70 / n_rows))
    for row, column in np.argwhere(~is_self & has_p_values):
        p_value = verdict.p_values[row, column]
        ax.text(
            column,
            row,
            "<.001" if p_value < 0.001 else f"{p_value:.3f}".removeprefix("0"),
            color="white" if verdict.differ[row, column] else "black",
            fontsize=TYPE_SIZE - 1,
            ha="center",
            va="center",
        )

    step = 1 if n_rows <= _MOST_NUMBERED else 5 * (1 + n_rows // 50)
    places = sorted({1, *range(step, n_rows + 1, step)})
    ax.set_xticks([place - 1 for place in places], list(map(str, places)))
    ax.tick_params("x", length=2)
    ax.set_xlim(edges[0], edges[-1])
    return ax
