"""The rows that `to_labels` is to label: a series, a frame, a column of times, or a length."""

from __future__ import annotations

import numbers
import reprlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from .._core import MAX_SAMPLES
from .backends import backend_of
from .options import as_count, check_length
from .series import NO_KEYS, Column, GroupNames, RowKeys, read_keys
from .time.axis import Axis
from .time.clocks import INTEGERS
from .time.stamps import is_stamp, read_stamps, stamp_column

if TYPE_CHECKING:
    from .columns import Array


def read_rows(time: Any, name: str, by: GroupNames | None = None) -> Column:
    """A column of the numbers that ``time`` holds, which may be ticks, or else of a range."""
    if type(time) is int or isinstance(time, numbers.Number):
        return Column(range(as_count(time, name, 0, MAX_SAMPLES)), name, NO_KEYS, None)
    backend = backend_of(time)
    is_frame = backend.is_frame(time)
    is_sized = hasattr(time, "__len__") and getattr(time, "ndim", 1) != 0
    if isinstance(time, str | bytes | Mapping) or not (is_frame or is_sized):
        raise TypeError(f"{name} must be a series, times or a length, not {reprlib.repr(time)}")
    check_length(time, name)
    keys, _ = read_keys(time, name, by)
    if keys.axis or is_frame or not len(time):
        return Column(range(len(time)), name, keys, time)

    stamps = stamp_column(time, name)
    if not stamps:
        array = backend.to_numpy(time)
        if array.ndim == 0:
            raise TypeError(f"{name} must be a series, times or a length, not {reprlib.repr(time)}")
        if array.ndim == 1 and array.dtype.kind in "iuf":
            return Column(array, name, keys, time)
        if array.ndim > 1 or not is_stamp(array[0]):
            return Column(range(len(time)), name, keys, time)
        ticks, clock = read_stamps(time, name)
        stamps = ticks, 1, clock
    # An index labels its result itself. Any other column is put beside it.
    is_index = backend.result_index(time) is time
    axis = Axis(*stamps, name, None if is_index else _named(time), backend.longest_span(time))
    return Column(range(len(time)), name, keys._replace(axis=axis), time)


def ticks_axis(rows: Column, values: Array | range) -> Axis | None:
    """The axis of ``values``, all or part of ``rows``, if they are rising whole numbers."""
    if isinstance(values, range) or ((values == 0) | (values == 1)).all():
        return None
    if (values[1:] > values[:-1]).all() and (np.floor(values) == values).all():
        has_index = backend_of(rows.source).result_index(rows.source) is not None
        ticks = read_stamps(values, rows.name)[0]
        return Axis(ticks, 1, INTEGERS, rows.name, None if has_index else _named(rows.source))
    if values.dtype.kind != "f" and rows.keys.index is None:
        raise ValueError(
            f"{rows.name} holds integers that do not rise, so they could be ticks or values. Pass "
            "them as datetime64, or pass their number to label positions."
        )
    return None


def index_numbers(keys: RowKeys) -> Array | None:
    """The index, if it holds numbers other than 0, 1, 2, …"""
    if keys.index is None or keys.index.is_default() or keys.index.is_nested():
        return None
    index = keys.index.native
    return backend_of(index).to_numpy(index) if index.dtype.kind in "iuf" and len(index) else None


def _named(column: Any) -> tuple[Any, Any]:
    return getattr(column, "name", None) or "time", column
