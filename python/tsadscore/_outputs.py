"""Results, back in the caller's container and time zone."""

from __future__ import annotations

import math
from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Any

import numpy as np

from ._inputs.backends import PLAIN, Backend, backend_of
from ._inputs.time.axis import Axis
from ._inputs.time.clocks import EPOCH, MISSING, SECOND, UNIT_NAMES, Clock

if TYPE_CHECKING:
    from ._inputs.columns import Array


def like(
    source: Any,
    axis: Axis | None,
    values: Array | dict[Any, Array],
    backend: Backend | None = None,
    keys: Sequence[Any] = (),
) -> Any:
    """A value per row of ``source``, in its kind of container or in a frame of ``backend``.

    Those of ``keys`` that are columns of ``source`` are kept beside the values.
    """
    own = backend_of(source)
    backend = backend or own
    if backend is PLAIN:
        return values
    columns: dict[Any, Any] = values if isinstance(values, dict) else {"anomaly": values}
    if keys and own.is_frame(source):
        held = own.columns(source, "time")
        kept = {
            key: held[key] if backend is own else own.to_list(held[key])
            for key in keys
            if key in held
        }
        columns = kept | columns
    index = own.result_index(source) if backend is own else None
    if axis is None or (index is not None and axis.column is None):
        if backend is own and not isinstance(values, dict) and not own.is_frame(source):
            return own.make_series(values, source)
        return backend.make_frame(columns, index)

    name, times = axis.column or ("time", None)
    if name in columns:
        raise ValueError(f"a series cannot be called {name!r}, as the time column is")
    if times is None or backend is not own:
        times = time_column(axis.stamps, axis.unit, axis.clock, backend)
    return backend.make_frame({name: times, **columns}, index)


def on_new_axis(source: Any, old: Axis, new: Axis, values: Array) -> Any:
    """A value per row of ``new``, in the kind of container that ``source`` is."""
    backend = backend_of(source)
    times = time_column(new.stamps, new.unit, new.clock, backend)
    if old.column:
        return backend.make_frame({old.column[0]: times, "anomaly": values})
    frame = backend.make_frame({"anomaly": values}, times.rename(backend.result_index(source).name))
    return frame if backend.is_frame(source) else frame["anomaly"]


def time_column(ticks: Array, unit: int, clock: Clock, backend: Backend) -> Any:
    """Ticks as that library's column of times in the clock's zone, or as integers."""
    if clock.kind != "stamps":
        return ticks
    if unit not in UNIT_NAMES or unit > SECOND:
        ticks, unit = ticks * unit, 1
    return backend.make_times(ticks.view(f"M8[{UNIT_NAMES[unit]}]"), clock.zone)


def plain_times(ticks: Array, clock: Clock) -> Any:
    """Ticks as a column that any library takes. Only Python's datetimes carry a zone."""
    if clock.kind != "stamps":
        missing = ticks == MISSING
        return np.where(missing, np.nan, ticks) if missing.any() else ticks
    if clock.zone is None:
        return ticks.view("M8[ns]")
    spans = np.where(ticks == MISSING, MISSING, ticks // 1000).view("m8[us]").tolist()
    return [None if span is None else (EPOCH + span).astimezone(clock.zone) for span in spans]


class _NoDelay(float):
    """A NaN that is neither shorter nor longer than a ``timedelta``, so that a gate on it fails."""

    def __lt__(self, other: object) -> bool:
        return False

    __le__ = __gt__ = __ge__ = __lt__

    def total_seconds(self) -> float:
        return math.nan


def plain_delay(ticks: float, clock: Clock) -> timedelta | float:
    """A length of time if the clock counts time, and otherwise the ticks."""
    if clock.kind != "stamps":
        return ticks
    return _NoDelay("nan") if math.isnan(ticks) else timedelta(microseconds=ticks / 1000)
