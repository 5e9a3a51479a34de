"""From labels to events, and tolerance around events."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeVar, overload

from .. import _core
from .._inputs.backends import FrameLibrary, backend_of
from .._inputs.batch import Series, each, map_series
from .._inputs.columns import as_labels
from .._inputs.logs import is_event_table, refuse_unnamed_table
from .._inputs.options import as_flag
from .._inputs.signatures import By
from .._inputs.time.axis import Axis, kernel_axis
from .._inputs.time.clocks import Clock
from .._inputs.time.durations import Duration, as_duration
from .intervals import Events, as_events, new_events

_Key = TypeVar("_Key")


def to_events(
    labels: Any,
    *,
    as_periods: bool | None = None,
    period: Duration | None = None,
    max_gap: Duration | None = None,
    by: By | None = None,
) -> Any:
    """The time that the flagged rows stand for, as `Events`, or a dict of them for several series.

    A run of flagged rows is one event, even if samples are missing inside it. It lasts from its
    first stamp to one period after its last. On an axis without a period each row is an instant,
    with a warning if that splits a run. Without a time axis, events count positions.

    Parameters
    ----------
    as_periods
        False makes every row an instant. True insists on a period.
    period
        The sampling period, such as ``"5min"``. By default it is the axis' steady step.
    max_gap
        Split a run wherever the step from one row to the next is longer than this.

    Examples
    --------
    >>> to_events([0, 1, 1, 0, 1])
    Events([1..2, 4])
    """
    if max_gap is not None:
        if as_periods is not None and not as_flag(as_periods, "as_periods"):
            raise ValueError("as_periods=False makes rows instants, so max_gap cannot be given too")
        as_periods = True
    has_split_runs = False

    def convert(series: Series) -> Events:
        nonlocal has_split_runs
        _, (flags,), axis = series
        clock = axis.clock if axis else _positions(backend_of(labels).name, len(flags))
        rows = kernel_axis(axis, len(flags))
        step = choose_period(axis, rows, clock, as_periods, period)
        gap = None if max_gap is None else as_duration(max_gap, "max_gap", clock)
        events, is_split = _core.to_events(flags, rows, step, gap)
        has_split_runs |= is_split and step is None
        return new_events(events, clock)

    result = map_series(convert, [("labels", labels, as_labels)], by)
    if has_split_runs and as_periods is None:
        warnings.warn(
            "the time axis has no steady step, so each flagged row became an event of its own. "
            "Pass period=, such as '5min', to join neighbours, or as_periods=False to keep this.",
            stacklevel=2,
        )
    return result


@overload
def expand_events(  # type: ignore[overload-overlap]
    events: Mapping[_Key, Any], *, before: Duration = 0, after: Duration = 0
) -> dict[_Key, Events]: ...
@overload
def expand_events(events: object, *, before: Duration = 0, after: Duration = 0) -> Events: ...
def expand_events(events: Any, *, before: Duration = 0, after: Duration = 0) -> Any:
    """Widen each event, and merge those that then meet: a tolerance for early or late alarms.

    A margin is a duration such as ``"1h"``, or an integer of ticks: samples or nanoseconds.

    >>> expand_events([(10, 12), (16, 20)], before=1, after=2)
    Events([9..22])
    """
    if holds_several(events):
        refuse_unnamed_table(events, "events")
        return each(events, lambda part: expand_events(part, before=before, after=after))
    read = as_events(events, "events")
    early = as_duration(before, "before", read._clock, bare_nanoseconds=True)
    late = as_duration(after, "after", read._clock, bare_nanoseconds=True)
    return new_events(read._set.expand(early, late), read._clock)


def holds_several(events: Any) -> bool:
    """A dict holds the events of several series, unless it is one table of events."""
    return type(events) is not Events and isinstance(events, Mapping) and not is_event_table(events)


@lru_cache(maxsize=256)
def _positions(backend: FrameLibrary | None, length: int) -> Clock:
    return Clock("positions", backend=backend, length=length)


def choose_period(
    axis: Axis | None,
    rows: _core._Axis,
    clock: Clock,
    as_periods: bool | None,
    period: Duration | None,
) -> int | None:
    """How many ticks a row stands for, or None if it is an instant."""
    if as_periods is not None and not as_flag(as_periods, "as_periods"):
        if period is not None:
            raise ValueError("as_periods=False makes rows instants, so period cannot be given too")
        return None
    if period is not None:
        return as_duration(period, "period", clock)
    step = axis.span if axis and axis.span else _core.infer_period(rows)
    if step is None and as_periods:
        raise ValueError(
            "as_periods=True and max_gap need a regular time axis, and this one has no steady "
            "step. Pass period=, such as '5min'."
        )
    return step
