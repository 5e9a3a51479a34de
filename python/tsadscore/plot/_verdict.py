"""The outcome of `Leaderboard.significance`, as the two figures of it show it."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np

from .._compare.leaderboard.board import Leaderboard
from .._compare.leaderboard.tables.names import Names, wrapped
from .._inputs.options import as_share
from ._canvas import COLUMN, LITERAL, TYPE_SIZE, axes, colour_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NAME_LENGTH, _CAPTION_LENGTH = 22, 56  # characters in a line
_LINE = 0.118  # inches
_ALPHA = "\N{GREEK SMALL LETTER ALPHA}"


class Verdict:
    """Its lists, and the rows and columns of its matrices, are by mean rank."""

    def __init__(self, board: Any, metric: Any, alpha: Any, names: Any) -> None:
        if not isinstance(board, Leaderboard):
            raise TypeError(f"board must be the result of leaderboard, not {type(board).__name__}")
        shown, test = Names(board, names, short=True), board.significance(metric, alpha=alpha)
        if not test["mean_ranks"]:
            raise ValueError("no detector has figures for this metric, so there is nothing to draw")
        order: list[Hashable] = list(test["mean_ranks"])
        self.alpha, self.n_series = as_share(alpha, "alpha"), test["n_series"]
        self.metric = shown.of_metric(*board._keys([metric], board.metrics))
        self.labels = [shown.of(name) for name in order]
        self.ranks = list(test["mean_ranks"].values())
        self.colours = [colour_of(name) for name in order]
        self.is_baseline = [name in board.baselines for name in order]
        self.p_values = np.array([[test["p_values"][a][b] for b in order] for a in order])
        self.differ = (self.p_values < self.alpha) & ~np.eye(len(order), dtype=bool)

    def axes(self, ax: Axes | None, caption: list[str], *, numbered: bool = False) -> Axes:
        """Axes with a row for each detector, best on top, above a caption that names the test."""
        rows = [wrapped(label, _NAME_LENGTH) for label in self.labels]
        if numbered:
            rows = [[*row[:-1], f"{row[-1]} ({place})"] for place, row in enumerate(rows, 1)]
        test = f"Wilcoxon signed-rank test, Holm's correction, {_ALPHA} = {self.alpha:g}"
        lines = [line for words in (*caption, test) for line in wrapped(words, _CAPTION_LENGTH)]
        # A few rows can afford more air than many.
        row_height = _LINE * max(map(len, rows)) + min(0.1, 0.5 / len(rows))
        ax = axes(ax, COLUMN, 0.35 + row_height * len(rows) + _LINE * len(lines))
        ax.set_yticks(range(len(rows)), list(map("\n".join, rows)), fontsize=TYPE_SIZE, **LITERAL)
        for label, is_baseline in zip(ax.get_yticklabels(), self.is_baseline, strict=True):
            label.set_fontstyle("italic" if is_baseline else "normal")
        ax.set_ylim(len(rows) - 0.5, -0.5)
        # Flush right, since it is wider than the axes and must run on below the names.
        ax.set_xlabel("\n".join(lines), loc="right", fontsize=TYPE_SIZE, **LITERAL)
        ax.tick_params(length=0, pad=2, labelsize=TYPE_SIZE)
        ax.spines[:].set_visible(False)
        ax.grid(False)
        return ax
