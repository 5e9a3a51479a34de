"""What the figures share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._compare.leaderboard.tables import printable
from .._extras import require

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, GREEN, ORANGE, RED, GREY = "#0072B2", "#009E73", "#E69F00", "#D55E00", "#707070"
# Users' names are text, not TeX.
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}


def axes(ax: Axes | None, width: float, height: float) -> Axes:
    if ax is None:
        pyplot = require("matplotlib.pyplot", "plot")
        ax = pyplot.subplots(figsize=(width, height), layout="constrained")[1]
    elif require("matplotlib.axes", "plot").Axes not in type(ax).__mro__:
        raise TypeError(f"ax must be one matplotlib Axes, not {type(ax).__name__}")
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def legend(ax: Axes, entries: list[tuple[Any, object]], **placing: Any) -> None:
    # Labels are set afterwards, since matplotlib would drop one that starts with an underscore.
    handles = [handle for handle, _ in entries]
    box = ax.legend(handles, ["-"] * len(handles), frameon=False, fontsize="small", **placing)
    for text, (_, label) in zip(box.get_texts(), entries, strict=True):
        text.set(text=printable(label), **LITERAL)
