"""A series, frame or dict, as its columns and the keys of its rows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from .backends import PLAIN, RowIndex, backend_of
from .groups import Grouping
from .logs import is_event_table
from .time.axis import Axis
from .time.stamps import stamp_column, written_stamps

if TYPE_CHECKING:
    from .columns import Array


class GroupNames(NamedTuple):
    """The columns or index levels that ``by`` names."""

    names: list[Any]
    as_tuples: bool


class RowKeys(NamedTuple):
    """What a container says about which row is which."""

    axis: Axis | None = None
    index: RowIndex | None = None  # type: ignore[assignment]
    grouping: Grouping | None = None  # if it holds the columns that `by` names

    def are_positions(self) -> bool:
        """Whether they say no more than where each row stands."""
        if self.axis or self.grouping is not None:
            return False
        return self.index is None or self.index.is_default()

    def are_nested(self) -> bool:
        return self.index is not None and self.index.is_nested()

    def copy(self) -> RowKeys:
        """With stamps of its own, in case the caller's buffer is filled again."""
        return (
            self._replace(axis=self.axis.with_stamps(self.axis.stamps.copy()))
            if self.axis
            else self
        )

    def of_group(self, rows: Array) -> RowKeys:
        """What tells the rows of one group apart."""
        if self.axis:
            return RowKeys(self.axis.take(rows))
        if self.index and not self.index.is_default():
            return RowKeys(index=self.index.take(rows))
        return NO_KEYS


NO_KEYS = RowKeys()


class Column:
    """One series in the caller's row order, with its argument's name and its container."""

    __slots__ = ("keys", "name", "source", "values")

    def __init__(self, values: Any, name: str, keys: RowKeys, source: Any) -> None:
        self.values, self.name, self.keys, self.source = values, name, keys, source


def read_series(values: Any, name: str, by: GroupNames | None = None) -> Column | dict[Any, Any]:
    """One column, or for a dict or a wide frame its series by key."""
    if type(values) is Column:
        return values
    backend = backend_of(values)
    if backend is PLAIN:
        is_dict = type(values) is not list and isinstance(values, Mapping)
        return dict(values) if is_dict else Column(values, name, NO_KEYS, values)
    if not backend.is_frame(values):
        index = backend.index(values)
        if index is None or index.is_default():
            return Column(values, name, RowKeys(None, index) if index else NO_KEYS, values)
        return Column(values, name, read_keys(values, name, by)[0], values)
    series = read_frame(values, name, by)
    return series if len(series) > 1 else series.popitem()[1]


def read_frame(frame: Any, name: str, by: GroupNames | None = None) -> dict[Any, Column]:
    keys, columns = read_keys(frame, name, by)
    if not columns:
        raise ValueError(f"{name} has no column of values")
    return {key: Column(column, name, keys, frame) for key, column in columns.items()}


def read_column(values: Any, name: str) -> Column:
    column = read_series(values, name)
    if isinstance(column, dict):
        raise TypeError(f"{name} must be one series, but holds several: {list(column)[:8]}")
    return column


def read_keys(
    values: Any, name: str, by: GroupNames | None = None
) -> tuple[RowKeys, dict[Any, Any]]:
    """The keys of a container's rows, and for a frame its other columns by name."""
    backend = backend_of(values)
    index = backend.index(values)
    levels = index.levels() if index and not index.is_default() else []
    columns = backend.columns(values, name) if backend.is_frame(values) else {}

    grouping = None
    if by and all(key in columns or key in dict(levels) for key in by.names):
        held = dict(levels) | columns
        grouping = Grouping(
            [held[key] for key in by.names], f"by in {name}", as_tuples=by.as_tuples
        )
        levels = [(key, level) for key, level in levels if key not in by.names]
        columns = {key: column for key, column in columns.items() if key not in by.names}

    timed = [(key, axis) for key, level in levels if (axis := _index_axis(level, name))]
    if len(timed) != 1:
        return RowKeys(_take_time_column(columns, values, name), index, grouping), columns
    key, axis = timed[0]
    if key in columns and stamp_column(columns[key], name):
        del columns[key]  # a copy of the index
    return RowKeys(axis, index, grouping), columns


def names_in(values: Any, name: str) -> list[Any]:
    """The names of a container's columns and index levels, which ``by`` may use."""
    backend = backend_of(values)
    index = backend.index(values)
    columns = backend.column_names(values, name) if backend.is_frame(values) else []
    return [*columns, *(key for key in (index.native.names if index else ()) if key is not None)]


def columns_and_levels(values: Any, name: str) -> dict[Any, Any]:
    """What each of `names_in` holds."""
    backend = backend_of(values)
    index = backend.index(values)
    levels = {key: level for key, level in (index.levels() if index else ()) if key is not None}
    return levels | (backend.columns(values, name) if backend.is_frame(values) else {})


def _index_axis(level: Any, name: str) -> Axis | None:
    stamps = stamp_column(level, name) or written_stamps(level, f"the index of {name}")
    return Axis(*stamps, name, span=backend_of(level).longest_span(level)) if stamps else None


def _take_time_column(columns: dict[Any, Any], frame: Any, name: str) -> Axis | None:
    """Removes the one time column, if there is one. Text counts only without a time type."""
    times = {key: found for key in columns if (found := stamp_column(columns[key], name))} or {
        key: found for key in columns if (found := written_stamps(columns[key], f"{name}[{key!r}]"))
    }
    if len(times) > 1 and is_event_table(frame):
        raise ValueError(
            f"{name} is a table of events, not a series. to_labels({name}, scores) gives a label "
            "for each row of the scores."
        )
    if len(times) > 1:
        raise ValueError(
            f"{name} has several time columns, {list(times)}: keep only the one that is its axis. "
            "If its rows are events, to_labels makes labels of them."
        )
    if not times:
        return None
    key, stamps = times.popitem()
    column = columns.pop(key)
    return Axis(*stamps, name, (key, column), backend_of(column).longest_span(column))
