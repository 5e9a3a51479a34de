"""What the figures share."""

from __future__ import annotations

import zlib
from typing import TYPE_CHECKING, Any

from .._compare.leaderboard.records import BASELINES
from .._compare.leaderboard.tables import printable
from .._extras import require

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, GREEN, ORANGE, RED, GREY = "#0072B2", "#009E73", "#E69F00", "#D55E00", "#707070"
FAINT = "#F0F0F0"
# For detectors: each is dark enough to print as a thin line in grey.
_PALETTE = (
    *(BLUE, GREEN, RED, "#CC79A7", "#B8860B", "#332288", "#882255"),
    *("#117733", "#3A9AD9", "#AA4499", "#8C510A", "#111111", "#E7298A"),
)
COLUMN, TYPE_SIZE = 3.3, 7  # a paper's column in inches, and points that are legible in it
# Users' names are text, not TeX.
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}


def colour_of(detector: object) -> str:
    """It depends on the name alone, so that it is the same in every figure and every process."""
    name = printable(detector)
    return GREY if name in BASELINES else _PALETTE[zlib.crc32(name.encode()) % len(_PALETTE)]


def axes(ax: Axes | None, width: float, height: float) -> Axes:
    if ax is None:
        pyplot = require("matplotlib.pyplot", "plot")
        ax = pyplot.subplots(figsize=(width, height), layout="constrained")[1]
    elif require("matplotlib.axes", "plot").Axes not in type(ax).__mro__:
        raise TypeError(f"ax must be one matplotlib Axes, not {type(ax).__name__}")
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def legend(ax: Axes, entries: list[tuple[Any, str]], **placing: Any) -> None:
    # Labels are set afterwards, since matplotlib would drop one that starts with an underscore.
    handles = [handle for handle, _ in entries]
    options: dict[str, Any] = {"frameon": False, "fontsize": "small"} | placing
    box = ax.legend(handles, ["-"] * len(handles), **options)
    for text, (_, label) in zip(box.get_texts(), entries, strict=True):
        text.set(text=label, **LITERAL)
