"""The core's counts, as the report that a caller reads."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from .._inputs.backends import backend_of
from .._inputs.logs import other_columns
from .._inputs.time.clocks import MISSING, Clock
from .._outputs import plain_delay, plain_times
from ..results import AlertReport
from .printing import describe
from .setting import Setting

if TYPE_CHECKING:
    from .._inputs.columns import Array

_DELAYS = ("mean_delay", "median_delay", "max_delay")


class _Report(dict[str, Any]):
    """A dict that prints as a few lines."""

    def __repr__(self) -> str:
        try:
            return describe(self)
        except KeyError:  # the caller has taken entries out
            return super().__repr__()


def make_report(counts: dict[str, Any], setting: Setting) -> AlertReport:
    clock = setting.clock
    report = _Report(counts)
    report.update({key: plain_delay(counts[key], clock) for key in _DELAYS})
    if clock.kind != "stamps":
        report["false_pages_per_day"] = math.nan
    report["incidents"] = _incidents(setting, *counts["incidents"])

    start, end, n_alerts, is_false, is_repeat, keys = counts["pages"]
    pages = {
        "start": plain_times(start, clock),
        "end": plain_times(end, clock),
        "n_alerts": n_alerts,
        "false": is_false,
        "repeat": is_repeat,
    }
    report["pages"] = _beside(pages, setting.keys.columns(keys))
    keys, figures = report.pop("groups")
    if setting.keys.names:
        groups = _beside(figure_columns(figures, clock), setting.keys.columns(keys))
        report["groups"] = {key: groups[key] for key in sorted(groups, key=figures.__contains__)}
    return cast("AlertReport", report)


def figure_columns(figures: dict[str, Array], clock: Clock) -> dict[str, Array]:
    """With delays as lengths of time if the clock counts time, and no days if it does not."""
    if clock.kind != "stamps":
        figures["false_pages_per_day"].fill(np.nan)
        return figures
    return figures | {key: figures[key].astype("m8[ns]") for key in _DELAYS}


def _incidents(
    setting: Setting, rows: Array, delays: Array, leads: Array, pages: Array
) -> dict[Any, Any]:
    log, clock = setting.incidents, setting.clock
    own = {
        "row": rows,
        "start": plain_times(log.start[rows], clock),
        "end": plain_times(log.end[rows], clock),
        "caught": pages != MISSING,
        "delay": _lengths(delays, clock),
        "lead": _lengths(leads, clock),
        "page": [None if page == MISSING else page for page in pages.tolist()],
    }
    theirs = {key: _take(column, rows) for key, column in other_columns(log).items()}
    return _beside(own, theirs | setting.keys.columns(setting.incident_keys[rows]))


def _lengths(ticks: Array, clock: Clock) -> Array:
    if clock.kind == "stamps":
        return ticks.view("m8[ns]")
    return np.where(ticks == MISSING, np.nan, ticks)


def _take(column: Any, rows: Array) -> list[Any]:
    items = backend_of(column).to_list(column)
    return [items[row] for row in rows.tolist()]


def _beside(own: dict[str, Any], theirs: dict[Any, Any]) -> dict[Any, Any]:
    """Both sets of columns. One of the caller's whose name is taken gets an underscore after it."""
    table = dict(own)
    for name, column in theirs.items():
        free = name
        while free in table or (free != name and free in theirs):
            free = f"{free}_"
        table[free] = column
    return table
