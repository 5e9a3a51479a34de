"""From events to a label for each row."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .. import _core
from .._inputs.backends import FrameLibrary, backend_of, frame_backend, is_null
from .._inputs.batch import each
from .._inputs.by import group_column, read_by
from .._inputs.groups import numbered
from .._inputs.logs import is_event_table, refuse_unnamed_table
from .._inputs.pairing import line_up
from .._inputs.rows import index_numbers, read_rows, ticks_axis
from .._inputs.series import NO_KEYS, Column, GroupNames, RowKeys, columns_and_levels, names_in
from .._inputs.signatures import By
from .._inputs.time.axis import Axis, kernel_axis
from .._inputs.time.clocks import DAY, INTEGERS, POSITIONS, midnight_error
from .._inputs.time.durations import Duration
from .._inputs.time.stamps import read_stamps
from .._outputs import like
from .conversion import choose_period, expand_events, holds_several
from .intervals import Events, as_events, events_by

if TYPE_CHECKING:
    from .._inputs.columns import Array


def to_labels(
    events: Any,
    time: Any,
    *,
    as_periods: bool | None = None,
    period: Duration | None = None,
    backend: FrameLibrary | None = None,
    by: By | None = None,
) -> Any:
    """1.0 for each row whose period meets an event, and else 0.0, in the row order of ``time``.

    An event that falls in a gap between two rows labels the later one, so that it is not lost.

    Parameters
    ----------
    events
        Anything that `Events.from_any` reads, or a dict of such for a column each.
    time
        A series or frame whose rows are to be labelled, a column of times, or a number of rows.
    as_periods, period
        As for `to_events`. With ``as_periods=False`` an event labels only the stamps inside it.
    backend
        The library of the result. By default it is in the same kind of container as ``time``.
    by
        A column of both tables, such as ``"host"``. An event then labels only rows with its key.
        ``events`` may also be a dict by group. The result keeps that column.

    Examples
    --------
    >>> to_labels([(1, 2)], 4)
    array([0., 1., 1., 0.])
    """
    library = None if backend is None else frame_backend(backend)
    rule = _Rule(as_periods, period)
    if by is not None:
        groups = read_by(by, {"time": time})
        names = groups if isinstance(groups, GroupNames) else None
        rows = read_rows(time, "time", names)
        labels = _label_groups(events, rows, groups, rule)
        return like(rows.source, rows.keys.axis, labels, library, names.names if names else ())

    rows = read_rows(time, "time")
    keys, length = _with_ticks(rows, rows.keys, rows.values), len(rows.values)
    if not holds_several(events):
        if keys is not NO_KEYS:
            _refuse_unused_key(events, time, keys)
        return like(rows.source, keys.axis, rule.label(events, keys, length), library)
    if not events:
        raise ValueError("events is an empty dict, so there is no column to make")
    refuse_unnamed_table(events, "events")
    columns = each(events, lambda part: rule.label(part, keys, length))
    return like(rows.source, keys.axis, columns, library)


def _refuse_unused_key(events: Any, time: Any, keys: RowKeys) -> None:
    """Without ``by``, each host's incidents would label the rows of all hosts."""
    if not is_event_table(events):
        return
    own = list(events) if isinstance(events, Mapping) else names_in(events, "events")
    shared = [name for name in names_in(time, "time") if name in own]
    if not shared:
        return
    of_events = events if isinstance(events, Mapping) else columns_and_levels(events, "events")
    of_rows = columns_and_levels(time, "time")
    is_stacked = keys.are_nested() or (keys.axis and keys.axis.is_stacked())
    for name in shared:
        if is_stacked or _tells_series_apart(of_events[name], of_rows[name]):
            raise ValueError(
                f"events and time seem to hold several series, since both have the column {name!r}"
                f". Keep only the events of the series in time, and pass by={name!r}. If each "
                "event applies to all series, drop that column from events."
            )


def _tells_series_apart(of_events: Any, of_rows: Any) -> bool:
    """Whether a column of both tables holds keys, and some event has another than some row."""
    try:
        event_keys, row_keys = _distinct(of_events), _distinct(of_rows)
    except TypeError:  # such as lists, which are no keys
        return False
    if len(row_keys) == 1:
        return not event_keys <= row_keys
    return len(row_keys) < len(of_rows) and not event_keys.isdisjoint(row_keys)


def _distinct(column: Any) -> set[Any]:
    keys = backend_of(column).keys_at(column, numbered(column, "a column").first_rows())
    return {key for key in keys if not is_null(key)}


def _with_ticks(rows: Column, keys: RowKeys, values: Array | range) -> RowKeys:
    axis = None if keys.axis else ticks_axis(rows, values)
    return keys._replace(axis=axis) if axis else keys


def _label_groups(events: Any, rows: Column, by: GroupNames | Column, rule: _Rule) -> Array:
    (values, grouping), keys = line_up([rows, group_column(by, [rows])])
    if holds_several(events):
        by_group = events
    elif isinstance(by, GroupNames):
        by_group = events_by(events, "events", by.names)
        if by.as_tuples and len(by.names) == 1:
            by_group = {(key,): found for key, found in by_group.items()}
    else:
        raise TypeError("by must name a column of both tables, unless events is a dict by group")
    groups = grouping.rows()
    if strays := [key for key in by_group if key not in groups]:
        raise ValueError(
            f"events has the keys {strays[:8]}, which time lacks, so those events would be lost. "
            f"Correct or drop them. The keys of time start with {list(groups)[:8]}."
        )
    labels = np.zeros(len(values))

    def label(key: Any) -> None:
        group = groups[key]
        own = range(len(group)) if isinstance(values, range) else values[group]
        own_keys = _with_ticks(rows, keys.of_group(group), own)
        labels[group] = rule.label(by_group[key], own_keys, len(group))

    each({key: key for key in by_group}, label)
    return labels


class _Rule(NamedTuple):
    """The options that say how long a row lasts."""

    as_periods: bool | None
    period: Duration | None

    def label(self, source: Any, keys: RowKeys, length: int) -> Array:
        events = as_events(source, "events")
        kind = events._clock.kind
        if keys.axis and (kind != "positions" or keys.axis.clock.kind == "stamps"):
            labels = self._on_axis(events, keys.axis, length)
            if events._clock.may_be_dates:
                whole_days = expand_events(events, after=DAY - 1)
                if not np.array_equal(labels, self._on_axis(whole_days, keys.axis, length)):
                    raise midnight_error("events")
            return labels
        if kind == "stamps":
            raise TypeError(
                "events and time mix positions with timestamps, since time has no time axis. Pass "
                "its column of times, with a time dtype."
            )
        index = index_numbers(keys) if kind == "integers" and len(events) else None
        if index is not None:
            return self._on_index_or_positions(events, index)
        if stray := _stray_event(events, length):
            raise ValueError(
                f"events holds {stray}, but time has no time axis, and its positions end at "
                f"{length - 1}. If these are times, pass the column or index that they refer to "
                "as time, or make both datetimes: Events.from_any(events, unit='s') reads epochs."
            )
        return self._on_axis(events, None, length)

    def _on_axis(self, events: Events, axis: Axis | None, length: int) -> Array:
        clock = axis.clock.join(events._clock, "events and time") if axis else POSITIONS
        rows = kernel_axis(axis, length)
        step = choose_period(axis, rows, clock, self.as_periods, self.period)
        fills_gaps = self.as_periods is None or bool(self.as_periods)
        labels = _core.to_labels(events._set, rows, step, fills_gaps)
        return axis.unsort(labels) if axis else labels

    def _on_index_or_positions(self, events: Events, index: Array) -> Array:
        """Bare integers are in the units of an index of numbers, or positions: whichever fits."""
        starts, ends = events.bounds.T
        readings = []
        if ((starts <= index.max()) & (ends >= index.min())).any():
            if (np.floor(index) != index).any():
                raise ValueError(
                    "the index of time holds fractions, and events count in whole numbers. Pass "
                    "len(time) to use positions, or convert the index and the events to datetimes."
                )
            ticks = read_stamps(index, "the index of time")[0]
            readings.append(self._on_axis(events, Axis(ticks, 1, INTEGERS, "time"), len(index)))
        if not _stray_event(events, len(index)):
            readings.append(self._on_axis(events, None, len(index)))
        if readings and np.array_equal(readings[0], readings[-1]):
            return readings[0]
        raise ValueError(
            f"events, such as {tuple(events.bounds[0].tolist())}, fit "
            f"{'both the index of time and' if readings else 'neither the index of time nor'} its "
            "positions. Pass time.index to use the index, or len(time) to use positions."
        )


def _stray_event(events: Events, length: int) -> tuple[int, ...] | None:
    """An event that lies wholly outside the positions of a series."""
    ticks = events._set.bounds()
    if len(ticks) and ticks.item(-2) >= length:
        return tuple(ticks[-2:].tolist())
    return tuple(ticks[:2].tolist()) if len(ticks) and ticks.item(1) < 0 else None
