"""A series, frame or dict, as columns with their time axis."""

from __future__ import annotations

import numbers
import reprlib
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .clocks import INTEGERS, Clock
from .libraries import frame_columns, is_frame, library_of
from .options import as_count, check_length
from .stamps import is_stamp, read_stamps, stamp_column, written_stamps

if TYPE_CHECKING:
    from .columns import Array


class Axis:
    """The stamps of a series, in the caller's unit."""

    __slots__ = ("clock", "column", "order", "regular", "rows", "sorted")

    def __init__(
        self,
        stamps: Array,
        unit: int,
        clock: Clock,
        name: str,
        column: tuple[Any, Any] | None = None,
    ) -> None:
        ends = (stamps.item(0) * unit, stamps.item(-1) * unit) if stamps.size else ()
        self.clock = clock.reaching(*ends)
        self.column = column  # the name and content of a time column; None for an index
        # As the kernels take an axis. Knowing that it is regular spares them further passes.
        self.regular = _core.as_regular((stamps, unit))
        self.rows = self.regular or (stamps, unit)
        self.order = None if self.regular else _core.time_order(self.rows, name)
        self.sorted = (self.sort(stamps), unit)

    def sort(self, values: Array) -> Array:
        return values if self.order is None else values[self.order]

    def unsort(self, values: Array) -> Array:
        if self.order is None:
            return values
        restored = values.copy()
        restored[self.order] = values
        return restored


class Column:
    """One series: its values in the caller's row order, and the container that they came in."""

    __slots__ = ("axis", "source", "values")

    def __init__(self, values: Any, axis: Axis | None, source: Any) -> None:
        self.values, self.axis, self.source = values, axis, source


def axis_and_columns(values: Any, name: str) -> tuple[Axis | None, dict[Any, Any]]:
    """The time axis, if there is one, and the other columns by name."""
    check_length(values, name)
    axis = None
    if library_of(values) == "pandas" and hasattr(values, "iloc"):
        index = values.index
        if stamps := stamp_column(index, name) or written_stamps(index, f"the index of {name}"):
            axis = Axis(*stamps, name)
        if not is_frame(values):
            return axis, {values.name: values}
    if not is_frame(values):
        return None, {None: values}

    columns = frame_columns(values, name)
    if axis:
        if index.name in columns and stamp_column(columns[index.name], name):
            del columns[index.name]  # a copy of the index
        return axis, columns
    times = {key: found for key in columns if (found := stamp_column(columns[key], name))} or {
        key: found for key in columns if (found := written_stamps(columns[key], f"{name}[{key!r}]"))
    }
    if len(times) > 1:
        raise ValueError(
            f"{name} has several time columns, {list(times)}: keep only the one that is its axis"
        )
    for key, found in times.items():
        return Axis(*found, name, (key, columns.pop(key))), columns
    return None, columns


def read_series(values: Any, name: str) -> Column | dict[Any, Any]:
    """One column, or for a dict or a wide frame its series by key."""
    if isinstance(values, Column):
        return values
    if type(values) is np.ndarray and values.size <= _core.MAX_SAMPLES:
        return Column(values, None, values)
    if isinstance(values, Mapping):
        return dict(values)
    axis, columns = axis_and_columns(values, name)
    series = {key: Column(column, axis, values) for key, column in columns.items()}
    if not series:
        raise ValueError(f"{name} has no column of values")
    return series if len(series) > 1 else series.popitem()[1]


def read_column(values: Any, name: str) -> Column:
    column = read_series(values, name)
    if isinstance(column, dict):
        raise TypeError(f"{name} must be one series, but holds several: {list(column)[:8]}")
    return column


def in_time_order(values: Any, name: str, read: Callable[[Any, str], Array]) -> Array:
    column = read_column(values, name)
    array = read(column.values, name)
    return column.axis.sort(array) if column.axis else array


def read_axis(time: Any, name: str) -> tuple[Column, int]:
    """The rows that are to be labelled, as a column without values, and their number."""
    if isinstance(time, numbers.Number):
        return Column(None, None, None), as_count(time, name, 0, _core.MAX_SAMPLES)
    if isinstance(time, str | bytes | Mapping) or not (hasattr(time, "__len__") or is_frame(time)):
        raise TypeError(f"{name} must be a series, times or a length, not {reprlib.repr(time)}")
    axis, _ = axis_and_columns(time, name)
    if axis is None and not is_frame(time):
        axis = _values_as_axis(time, name)
    return Column(None, axis, time), len(time)


def _values_as_axis(time: Any, name: str) -> Axis | None:
    if np.ndim(time) == 0:
        raise TypeError(f"{name} must be a series, times or a length, not {time!r}")
    if np.ndim(time) > 1 or not len(time):
        return None
    stamps = stamp_column(time, name)
    array = None if stamps else np.asarray(time)
    if array is not None and is_stamp(array[0]):
        ticks, clock = read_stamps(time, name)
        stamps = ticks, 1, clock
    elif array is not None and array.dtype.kind in "iuf" and not np.isin(array, (0, 1)).all():
        if (array[1:] > array[:-1]).all() and (np.floor(array) == array).all():
            stamps = read_stamps(array, name)[0], 1, INTEGERS
        elif array.dtype.kind != "f" and not hasattr(time, "iloc"):
            raise ValueError(
                f"{name} holds integers that do not rise, so they could be ticks or values. Pass "
                "them as datetime64, or pass their number to label positions."
            )
    if stamps is None:
        return None
    # A column gets a frame. A pandas index, or Series of integers, gets a Series.
    is_pandas = library_of(time) == "pandas"
    is_column = library_of(time) and not (
        is_pandas and (not hasattr(time, "iloc") or stamps[2] is INTEGERS)
    )
    return Axis(*stamps, name, (getattr(time, "name", None) or "time", time) if is_column else None)


def kernel_axis(axis: Axis | None, length: int) -> _core._Axis:
    """The rows in time order, as the kernels take an axis."""
    return (axis.regular or axis.sorted) if axis else (0, 1, length)
