"""The alert log that a rule would have written."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .. import _core
from .._inputs.backends import Backend, backend_named, backend_of
from .._inputs.batch import Series, map_series
from .._inputs.by import read_by
from .._inputs.columns import as_scores
from .._inputs.series import Column, GroupNames
from .._inputs.signatures import By
from .._inputs.time.clocks import POSITIONS, Clock
from .._inputs.time.durations import Duration, as_duration
from .._inputs.time.epochs import Unit, as_unit
from .._metrics.threshold import Threshold, Thresholds
from .._outputs import time_column
from .fleet import read_scored, with_epoch_axis

if TYPE_CHECKING:
    from .._inputs.columns import Array


class _Alerts(NamedTuple):
    start: Array
    end: Array
    clock: Clock


def to_alerts(
    scores: Any,
    threshold: Threshold,
    *,
    hold: Duration = 0,
    by: By | None = None,
    period: Duration | None = None,
    calibration: Any = None,
    unit: Unit | None = None,
) -> Any:
    """The alerts of the rule ``score >= threshold``, as a table of ``start`` and ``end``.

    An alert starts at the first row that is at least ``hold`` after its run of flagged rows began.
    It lasts until one period after the run's last row, so its ``end`` is one tick before that. A
    NaN, or a step of over five periods, ends the run. The table is of the library of ``scores``.

    Parameters
    ----------
    threshold, calibration
        As for `evaluate`: a number or a rule, or a dict of them by key.
    hold
        How long the score must stay high, like ``for`` in Prometheus.
    by
        The key of each row of a long table. The result is one table, with the keys beside it.
    period
        The sampling period, such as ``"5min"``. By default it is the axis' steady step.
    unit
        ``"s"``, ``"ms"``, ``"us"`` or ``"ns"``: the numbers in a column or index called ``time``
        or ``timestamp`` are epoch times in this unit, in UTC.

    Examples
    --------
    >>> to_alerts([0.9, 0.1, 0.8, 0.8, 0.8], 0.5, hold=1)
    {'start': array([3]), 'end': array([4])}
    """
    scores = with_epoch_axis(scores, "scores", as_unit(unit))
    if calibration is not None:
        calibration = with_epoch_axis(calibration, "calibration", unit)
    groups = None if by is None else read_by(by, {"scores": scores})
    thresholds = Thresholds(threshold, calibration, by)

    def fire(series: Series) -> _Alerts:
        one = read_scored(series, period)
        level = thresholds.without_labels(one.path, one.scores)
        ticks = as_duration(hold, "hold", one.clock)
        return _Alerts(*_core.to_alerts(one.with_key(0), level, ticks), one.clock)

    def tables(found: Any) -> Any:
        if isinstance(found, _Alerts):
            return _table(found, {}, backend_of(scores))
        if groups is None or any(isinstance(part, dict) for part in found.values()):
            return {key: tables(part) for key, part in found.items()}
        return _long_table(found, _key_names(groups, by), backend_of(scores))

    return tables(map_series(fire, [("scores", scores, as_scores)], groups))


def _key_names(groups: GroupNames | Column, by: Any) -> GroupNames:
    if isinstance(groups, GroupNames):
        return groups
    if groups.source is not None:
        return GroupNames([getattr(by, "name", None) or "key"], as_tuples=False)
    if backend_of(by).is_frame(by):
        return GroupNames(backend_of(by).column_names(by, "by"), as_tuples=True)
    names = [getattr(column, "name", None) or f"key_{place}" for place, column in enumerate(by)]
    return GroupNames(names, as_tuples=True)


def _long_table(by_key: dict[Any, _Alerts], by: GroupNames, backend: Backend) -> Any:
    if len({"start", "end", *by.names}) < len(by.names) + 2:
        raise ValueError(f"the keys {by.names} need names that differ, also from start and end")
    nothing = np.empty(0, np.int64)
    starts, ends, clocks = zip(*by_key.values(), _Alerts(nothing, nothing, POSITIONS), strict=True)
    keys = [key if by.as_tuples else (key,) for key, own in by_key.items() for _ in own.start]
    columns = {name: [key[place] for key in keys] for place, name in enumerate(by.names)}
    alerts = _Alerts(np.concatenate(starts), np.concatenate(ends), clocks[0])
    return _table(alerts, columns, backend)


def _table(alerts: _Alerts, keys: dict[Any, list[Any]], backend: Backend) -> Any:
    start, end, clock = alerts
    library = backend_named(clock.backend) if clock.backend else backend
    start, end = (time_column(ticks, 1, clock, library) for ticks in (start, end))
    return library.make_frame({**keys, "start": start, "end": end})
