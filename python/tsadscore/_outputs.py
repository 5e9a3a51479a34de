"""Results, back in the caller's container and time zone."""

from __future__ import annotations

from datetime import timedelta, tzinfo
from typing import TYPE_CHECKING, Any

import numpy as np

from ._extras import require
from ._inputs.clocks import EPOCH, MISSING, SECOND, UNIT_NAMES, Clock
from ._inputs.libraries import Backend, is_frame, library_of, take_rows
from ._inputs.tables import Axis, Column

if TYPE_CHECKING:
    from ._inputs.columns import Array


def like(
    template: Column,
    values: Array | dict[Any, Array],
    *,
    joined: Axis | None = None,
    backend: Backend | None = None,
) -> Any:
    """Values in time order, on the template's axis or on ``joined``, in its kind of container."""
    source, axis = template.source, joined or template.axis
    own = library_of(source)
    library = backend or own
    columns = values if isinstance(values, dict) else {"anomaly": values}
    if library is None:
        # Without an axis beside them, values are only meaningful in the caller's row order.
        arrays = {key: axis.unsort(column) if axis else column for key, column in columns.items()}
        return arrays if isinstance(values, dict) else arrays["anomaly"]

    is_wide = isinstance(values, dict) or is_frame(source)
    is_reused = joined is None and library == own
    time = template.axis.column if template.axis else None
    index = None
    if is_reused and library == "pandas":
        index = source.index if hasattr(source, "iloc") else source
        index = index if axis is None or axis.order is None else index[axis.order]
    if library == own == "pandas" and time is None:
        import pandas

        if axis and joined:
            index = time_column(*axis.sorted, axis.clock, library).rename(source.index.name)
        if is_wide:
            return pandas.DataFrame(columns, index, copy=False)
        return pandas.Series(values, index, name="anomaly", copy=False)
    if axis is None and not is_wide and library == own:
        module = require(library, library)
        if library == "polars":
            return module.Series("anomaly", values)
        return module.chunked_array([values]) if hasattr(source, "chunks") else module.array(values)

    if axis:
        name = "time" if time is None else time[0]
        if name in columns:
            raise ValueError(f"a series cannot be called {name!r}, as the time column is")
        if is_reused and time is not None:
            stamps = time[1] if axis.order is None else take_rows(time[1], axis.order)
        else:
            stamps = time_column(*axis.sorted, axis.clock, library)
        columns = {name: stamps.array if library == "pandas" else stamps, **columns}
    return make_frame(columns, library, index)


def make_frame(columns: dict[Any, Any], library: Backend, index: Any = None) -> Any:
    module = require(library, library)
    if library == "pandas":
        return module.DataFrame(columns, index, copy=False)
    named = {str(key): column for key, column in columns.items()}
    if library == "polars" and "" not in named:  # quicker, but it would rename that column
        return module.DataFrame([module.Series(*column) for column in named.items()])
    return module.DataFrame(named) if library == "polars" else module.table(named)


def time_column(ticks: Array, unit: int, clock: Clock, library: Backend) -> Any:
    """Ticks as that library's column of times in the clock's zone, or as integers."""
    module = require(library, library)
    if clock.kind != "stamps":
        return module.Index(ticks) if library == "pandas" else ticks
    if unit not in UNIT_NAMES or unit > SECOND or (library == "polars" and unit == SECOND):
        ticks, unit = ticks * unit, 1
    stamps, zone = ticks.view(f"M8[{UNIT_NAMES[unit]}]"), clock.zone
    if library == "pandas":
        index = module.DatetimeIndex(stamps)
        return index.tz_localize("UTC").tz_convert(zone) if zone else index
    if library == "pyarrow":
        return module.array(stamps).cast(module.timestamp(UNIT_NAMES[unit], zone))
    column = module.Series(stamps)
    return column.dt.convert_time_zone(_polars_zone(zone)) if zone else column


def plain_times(ticks: Array, clock: Clock) -> Any:
    """Ticks as a column that any library takes. Only Python's datetimes carry a zone."""
    if clock.kind != "stamps":
        missing = ticks == MISSING
        return np.where(missing, np.nan, ticks) if missing.any() else ticks
    if clock.zone is None:
        return ticks.view("M8[ns]")
    return [
        None
        if tick == MISSING
        else (EPOCH + timedelta(microseconds=tick // 1000)).astimezone(clock.zone)
        for tick in ticks.tolist()
    ]


def _polars_zone(zone: tzinfo) -> str:
    """polars knows named zones only, which leaves UTC for offsets such as +05:30."""
    if name := getattr(zone, "key", None) or getattr(zone, "zone", None):
        return str(name)
    hours, rest = divmod(zone.utcoffset(None) or timedelta(0), timedelta(hours=1))
    return f"Etc/GMT{-hours:+d}" if hours and not rest and -12 <= hours <= 14 else "UTC"
