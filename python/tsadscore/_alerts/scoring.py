"""An alert log against an incident log."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from .. import _core
from .._events.intervals import as_log
from .._inputs.logs import ColumnNames, read_span, refuse_unused_names
from .._inputs.time.durations import Duration
from .._inputs.time.epochs import Unit
from ..results import AlertReport
from .report import make_report
from .setting import Setting


def score_alerts(
    incidents: Any,
    alerts: Any,
    *,
    early: Duration = 0,
    late: Duration = 0,
    group: Duration = 0,
    by: Hashable | list[Any] | None = None,
    span: tuple[Any, Any] | None = None,
    exclude: Any = None,
    weight: Hashable | None = None,
    columns: ColumnNames | None = None,
    unit: Unit | None = None,
) -> AlertReport:
    """Which incidents were caught, how late, and how often someone was paged for nothing.

    A page catches an incident if one of its alerts touches it. It does not if it went out more
    than ``early`` plus the incident's own length before the incident began. An instant has no
    length, so only ``early`` lets an alert that was already firing catch it.

    Parameters
    ----------
    incidents
        Anything that `Events.from_any` reads. Rows are not merged. An end in the year 9999 means
        still open, as does a missing end on the latest incident of its key.
    alerts
        The same, or a table with a ``start``, ``time`` or ``timestamp`` column. Without an end
        column, alerts are instants. With one, a missing end means still firing.
    early, late
        How long before its start, and after its end, an alert still catches an incident.
    group
        Alerts within this of a page's first alert belong to that page.
    by
        A column of both tables, such as ``"service"``, or a list of them, on which rows must agree
        to match. The report then has each key's figures in ``groups``.
    span
        The ``(first, last)`` time observed: by default, those of the two logs. Pages and incidents
        wholly outside it are left out.
    exclude
        Maintenance windows. They leave the span, as do pages and incidents that start in them. In
        a table with the ``by`` columns, each holds for its own key alone.
    weight
        A column of numbers in ``incidents``, by which recall is weighted.
    columns
        The tables' own names for ``start``, ``end`` or ``by``, such as ``{"start": "created_on"}``.
        A name that one table lacks is skipped there. With ``{"end": None}`` alerts are instants,
        as are incidents that have no ``end`` column.
    unit
        ``"s"``, ``"ms"``, ``"us"`` or ``"ns"``: numbers are epoch times in this unit, in UTC.

    Returns
    -------
    AlertReport
        ``precision`` is over useful and false pages, and ``recall`` over incidents. When nothing
        was caught the delays are NaN, which is neither below nor above any ``timedelta``.

    Examples
    --------
    >>> report = score_alerts([("2024-03-01 10:00", "2024-03-01 16:00")], ["2024-03-01 10:07"])
    >>> report["n_caught"], str(report["max_delay"])
    (1, '0:07:00')
    """
    setting = Setting(
        incidents,
        margins=(early, late, group),
        by=by,
        exclude=exclude,
        weight=weight,
        columns=columns,
        unit=unit,
    )
    names, keys = setting.names, setting.keys
    log = as_log(alerts, "alerts", names=names, unit=setting.unit, needs_end=False, by=keys.names)
    setting.add(log, "alerts")
    refuse_unused_names(names, list(setting.logs.values()), "incidents or alerts")
    raised = log.start, log.end, keys.of_log(log, "alerts")
    observed = None
    if span is not None:
        observed, clock = read_span(span, setting.unit)
        setting.meet(clock, "span")
    counts = setting.run(
        lambda against: _core.score_alerts(against, raised, observed),
        lambda counts: (counts["n_caught"], counts["n_false_pages"]),
    )
    return make_report(counts, setting)
