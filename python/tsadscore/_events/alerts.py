"""An alert log against an incident log."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Collection, Hashable
from datetime import timedelta
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from .. import _core
from .._inputs.backends import backend_of
from .._inputs.logs import (
    ColumnNames,
    Log,
    as_column_names,
    key_column,
    refuse_unused_names,
)
from .._inputs.time.clocks import DAY, MISSING, Clock, midnight_error
from .._inputs.time.durations import Duration, as_duration
from .._inputs.time.epochs import Unit, as_unit
from .._inputs.time.stamps import is_missing, is_stamp
from .._outputs import plain_times
from ..results import AlertReport
from .intervals import as_log

if TYPE_CHECKING:
    from .._inputs.columns import Array


def score_alerts(
    incidents: Any,
    alerts: Any,
    *,
    early: Duration = 0,
    late: Duration = 0,
    group: Duration = 0,
    by: Hashable | None = None,
    columns: ColumnNames | None = None,
    unit: Unit | None = None,
) -> AlertReport:
    """Which incidents were caught, how late, and how many pages were false.

    Any overlap is a catch. Its delay runs from the incident's start to its first alert.

    Parameters
    ----------
    incidents
        Anything that `Events.from_any` reads. Rows are not merged. A missing end means still
        open.
    alerts
        The same, or a table with a ``start``, ``time`` or ``timestamp`` column. An alert without
        an end is an instant.
    early, late
        How long before its start, and after its end, an alert still catches an incident.
    group
        Alerts within this of a page's first alert belong to that page.
    by
        A column of both tables, such as ``"service"``, on which rows must agree to match.
    columns
        The tables' own names for ``start``, ``end`` or ``by``, such as ``{"start": "created_on"}``.
        A name that one table lacks is skipped there. With ``{"end": None}`` alerts are instants,
        as are incidents that have no ``end`` column.
    unit
        ``"s"``, ``"ms"``, ``"us"`` or ``"ns"``: numbers are epoch times in this unit, in UTC.

    Returns
    -------
    AlertReport
        ``precision`` is over pages and ``recall`` over incidents. The two delays are NaN when
        nothing was caught.

    Examples
    --------
    >>> report = score_alerts([("2024-03-01 10:00", "2024-03-01 16:00")], ["2024-03-01 10:07"])
    >>> report["n_caught"], str(report["max_delay"])
    (1, '0:07:00')
    """
    if isinstance(incidents, tuple) and len(incidents) == 2 and all(map(is_stamp, incidents)):
        raise TypeError("incidents could be one pair or two instants: put it in a list, [(a, b)]")
    trouble, raised = _read_logs(incidents, alerts, by, columns, as_unit(unit))
    clock = _joint_clock(trouble, raised)
    names, incident_keys, alert_keys = _number_keys(trouble, raised, by)
    rest = (
        (raised.start, raised.end, alert_keys),
        as_duration(early, "early", clock),
        as_duration(late, "late", clock),
        as_duration(group, "group", clock),
    )
    result = _core.score_alerts((trouble.start, trouble.end, incident_keys), *rest)
    if trouble.clock.may_be_dates:
        day_ends = np.where(trouble.end == MISSING, MISSING, trouble.end + (DAY - 1))
        other = _core.score_alerts((trouble.start, day_ends, incident_keys), *rest)
        if any(other[key] != result[key] for key in ("n_caught", "n_false_pages")):
            raise midnight_error("incidents")

    caught, delays = result["incidents"]
    start, end, n_alerts, is_false, page_keys = result["pages"]
    result["incidents"] = {
        "row": np.arange(len(caught)),
        "start": plain_times(trouble.start, clock),
        "end": plain_times(trouble.end, clock),
        "caught": caught,
        "delay": delays.view("m8[ns]")
        if clock.kind == "stamps"
        else np.where(caught, delays, np.nan),
    }
    result["pages"] = {
        "start": plain_times(start, clock),
        "end": plain_times(end, clock),
        "n_alerts": n_alerts,
        "false": is_false,
    }
    if by is not None:
        result["incidents"].setdefault(by, [names[code] for code in incident_keys])
        result["pages"].setdefault(by, [names[code] for code in page_keys])
    for key in ("median_delay", "max_delay"):
        if clock.kind == "stamps" and not math.isnan(result[key]):
            result[key] = timedelta(microseconds=result[key] / 1000)
    return cast("AlertReport", result)


def _read_logs(
    incidents: Any, alerts: Any, by: Hashable | None, columns: Any, unit: Unit | None
) -> tuple[Log, Log]:
    if not isinstance(by, Hashable):
        raise TypeError(f"by must be the name of one column, not {by!r}")
    keys = [] if by is None else [by]
    names = as_column_names(columns, keys)
    # To say that alerts have no end must not cost the incidents theirs.
    given = {role: own for role, own in names.items() if own is not None}
    trouble = as_log(
        incidents, "incidents", names=given, unit=unit, needs_end=given == names, by=keys
    )
    raised = as_log(alerts, "alerts", names=names, unit=unit, needs_end=False, by=keys)
    refuse_unused_names(names, [trouble, raised], "incidents or alerts")
    return trouble, raised


def _joint_clock(trouble: Log, raised: Log) -> Clock:
    clock = trouble.clock.join(raised.clock, "incidents and alerts")
    for log in (trouble, raised):
        if log.clock.kind == "integers":
            clock.check_positions(log.start, "incidents and alerts")
    return clock


def _number_keys(trouble: Log, raised: Log, by: Hashable | None) -> tuple[list[Any], Array, Array]:
    """The keys in the column ``by`` of both logs, and for each log its rows' places among them."""
    if by is None:
        return [], np.zeros(len(trouble.start), np.int64), np.zeros(len(raised.start), np.int64)
    ours, theirs = _keys(trouble, "incidents", by), _keys(raised, "alerts", by)
    _refuse_near_misses(dict.fromkeys(ours), dict.fromkeys(theirs), by)
    codes = {key: code for code, key in enumerate(dict.fromkeys(ours + theirs))}
    first, second = (np.array([codes[key] for key in keys], np.int64) for keys in (ours, theirs))
    return list(codes), first, second


def _keys(log: Log, name: str, by: Hashable) -> list[Any]:
    if not len(log.start):
        return []
    column = key_column(log, name, by)
    keys = backend_of(column).to_list(column)
    for row, key in enumerate(keys):
        if is_missing(key):
            raise ValueError(f"row {row} of {name} has no {by!r}, so it could match nothing")
    return keys


def _refuse_near_misses(ours: Collection[Any], theirs: Collection[Any], by: Hashable) -> None:
    """Keys that were meant to agree, and do not, would pass for missed incidents."""
    # CSV readers give one table's ids as text and the other's as numbers.
    is_text = [{isinstance(key, str) for key in keys} for keys in (ours, theirs)]
    if ours and theirs and is_text[0].isdisjoint(is_text[1]):
        raise TypeError(f"{by!r} is text in one table and not in the other: convert one of them")
    for keys, others in ((ours, theirs), (theirs, ours)):
        spellings = {_plainly(key): key for key in others}
        for key in keys:
            if key not in others and _plainly(key) in spellings:
                raise ValueError(
                    f"{by!r} is {key!r} in one table and {spellings[_plainly(key)]!r} in the "
                    "other. Spell them alike if they are one key, and rename one if they are two."
                )


def _plainly(key: object) -> str:
    """Without what varies when a name is typed twice: case, width, outer spaces, a full stop."""
    return unicodedata.normalize("NFKC", str(key)).casefold().strip().removesuffix(".")
