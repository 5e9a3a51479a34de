"""What an alert rule catches, against what it costs."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from .._alerts.rules import alert_curve, as_holds
from .._inputs.options import as_float
from .._inputs.time.durations import Duration
from ..results import AlertCurve
from ._canvas import BLUE, COLUMN, GREEN, GREY, ORANGE, RED, TYPE_SIZE, axes, legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .._inputs.columns import Array

_STYLES = (
    (BLUE, "-", "o"),
    (RED, "--", "s"),
    (GREEN, "-.", "^"),
    (ORANGE, ":", "D"),
    (GREY, "-", "x"),
)


def alert_tradeoff(
    incidents: Any,
    scores: Any,
    *,
    hold: Duration | Iterable[Duration] = (0,),
    max_time_in_alarm: float = 0.05,
    ax: Axes | None = None,
    **options: Any,
) -> Axes:
    """The best recall for each budget of false pages a day, with a line for each ``hold``.

    Each marker is a rule that `choose_alert_rule` would pick. The other arguments are those of
    `alert_curve`.

    >>> import pandas as pd
    >>> scores = pd.Series([1, 9, 1, 8, 1], pd.date_range("2024-03-01 09:00", periods=5, freq="h"))
    >>> alert_tradeoff([("2024-03-01 12:00", "2024-03-01 13:00")], scores).get_ylabel()
    'recall'
    """
    limit = as_float(max_time_in_alarm, "max_time_in_alarm")
    if not 0 <= limit <= 1:
        raise ValueError(f"max_time_in_alarm must be between 0 and 1, not {limit}")
    holds = as_holds(hold)
    fronts = [_front(alert_curve(incidents, scores, hold=x, **options), limit) for x in holds]
    paid = np.concatenate([rates[rates > 0] for rates, _ in fronts])
    least, most = (paid.min(), paid.max()) if len(paid) else (1.0, 1.0)

    ax = axes(ax, COLUMN, 2.5)
    entries = []
    for place, (one, (rates, recalls)) in enumerate(zip(holds, fronts, strict=True)):
        colour, dashes, marker = _STYLES[place % len(_STYLES)]
        [line] = ax.step(
            np.r_[0, rates, 2 * most],
            np.r_[0, recalls, recalls.max(initial=0)],
            where="post",
            color=colour,
            linestyle=dashes,
            linewidth=1.1,
            marker=marker,
            markersize=2.5,
            markevery=slice(1, len(rates) + 1),
            clip_on=False,
        )
        entries.append((line, f"hold {one}"))
    # Budgets span decades, and the best of them is none at all.
    ax.set_xscale("symlog", linthresh=10 ** np.floor(np.log10(least)), linscale=0.4)
    ax.xaxis.set_major_formatter("{x:g}")
    ax.set(xlim=(0, 2 * most), ylim=(0, 1.01))
    ax.set_xlabel("false pages a day", fontsize=TYPE_SIZE + 1)
    ax.set_ylabel("recall", fontsize=TYPE_SIZE + 1)
    ax.tick_params(labelsize=TYPE_SIZE)
    title = f"in alarm at most {100 * limit:g}% of the time"
    legend(ax, entries, title=title, title_fontsize=TYPE_SIZE, fontsize=TYPE_SIZE)
    return ax


def _front(curve: AlertCurve, limit: float) -> tuple[Array, Array]:
    """The rules that catch more than every cheaper one."""
    if curve["mean_delay"].dtype.kind != "m":
        raise ValueError("false pages a day need scores with a time axis")
    is_fit = (curve["time_in_alarm_while_scored"] <= limit) & (curve["recall"] > 0)
    rates, recalls = curve["false_pages_per_day"][is_fit], curve["recall"][is_fit]
    order = np.lexsort((-recalls, rates))
    rates, recalls = rates[order], recalls[order]
    gains = recalls > np.r_[0, np.maximum.accumulate(recalls)[:-1]]
    return rates[gains], recalls[gains]
