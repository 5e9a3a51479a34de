"""Points in time, from any column or single value, as UTC nanoseconds."""

from __future__ import annotations

import numbers
import reprlib
from datetime import date, datetime
from typing import TYPE_CHECKING, Any

import numpy as np

from . import iso
from .clocks import (
    DAY,
    EPOCH,
    INTEGERS,
    MISSING,
    NAIVE,
    NANOSECONDS,
    UNIT_NAMES,
    Clock,
    nanoseconds,
    zone_named,
)
from .columns import as_list
from .libraries import library_of, take_rows
from .options import LARGEST, as_integer

if TYPE_CHECKING:
    from .columns import Array

_NAIVE_EPOCH = datetime(1970, 1, 1)
# Databases write "still open" as a day in the year 9999.
_FOREVER = nanoseconds(datetime(9999, 1, 1) - _NAIVE_EPOCH)


def stamp_column(values: Any, name: str) -> tuple[Array, int, Clock] | None:
    """A column of a time dtype, uncopied: its integers, their nanoseconds, and its clock."""
    library, zone = library_of(values), None
    if library == "pandas":
        import pandas

        dtype = getattr(values, "dtype", None)
        is_date = str(getattr(dtype, "pyarrow_dtype", "")).startswith("date")
        if isinstance(dtype, pandas.PeriodDtype):
            values, is_date = pandas.PeriodIndex(values).to_timestamp(), dtype == "period[D]"
        elif getattr(dtype, "kind", None) != "M":
            return None
        values = values if type(values) is pandas.DatetimeIndex else pandas.DatetimeIndex(values)
        zone, values = values.tz, values.asi8.view(f"M8[{values.unit}]")
        values = values.astype("M8[D]") if is_date else values
    elif library == "polars":
        dtype = getattr(values, "dtype", None)
        if type(dtype).__name__ not in ("Date", "Datetime"):
            return None
        zone, values = zone_named(getattr(dtype, "time_zone", None)), values.to_numpy()
    elif library == "pyarrow":
        kind = str(getattr(values, "type", ""))
        if not kind.startswith(("date", "timestamp")):
            return None
        zone = zone_named(getattr(values.type, "tz", None))
        values = np.asarray(values, "M8[D]" if kind.startswith("date") else None)
    if not isinstance(values, np.ndarray) or values.dtype.kind != "M":
        return None
    if hasattr(values, "mask"):
        values = np.ma.filled(values, np.datetime64("NaT", "s"))
    unit, count = np.datetime_data(values.dtype)
    if unit in ("Y", "M", "generic"):
        values, unit, count = values.astype("M8[D]"), "D", 1
    if unit not in NANOSECONDS:
        raise ValueError(f"{name} is finer than nanoseconds: convert it to datetime64[ns]")
    if not (values.flags.c_contiguous and values.flags.aligned and values.dtype.isnative):
        values = values.astype(values.dtype.newbyteorder("="), order="C")
    return values.view(np.int64), NANOSECONDS[unit] * count, Clock("stamps", zone, library)


def written_stamps(values: Any, name: str) -> tuple[Array, int, Clock] | None:
    """As `stamp_column`, for a column of ISO text or of date objects."""
    if getattr(getattr(values, "dtype", None), "kind", "O") in "biuf":
        return None
    for first in as_list(take_rows(values, slice(1))):
        if isinstance(first, date | np.datetime64) or (
            isinstance(first, str) and iso.is_iso(first)
        ):
            ticks, clock = read_stamps(values, name)
            return ticks, 1, clock
    return None


def read_stamps(values: Any, name: str, *, as_ends: bool = False) -> tuple[Array, Clock]:
    """Nanoseconds or bare integers, with ``MISSING`` for gaps.

    With ``as_ends``, a date alone is its last nanosecond, and the year 9999 is missing.
    """
    if column := stamp_column(values, name):
        return _in_nanoseconds(*column, name, as_ends)
    backend = library_of(values)
    if (array := _whole_numbers(values)) is not None:
        return array, _clock_of(array, INTEGERS._replace(backend=backend))
    items = as_list(values)
    if parsed := iso.parse_alike(items):
        clock = Clock("stamps", parsed[1], backend)
        return _in_nanoseconds(parsed[0].view(np.int64), 1000, clock, name, as_ends)

    ticks, is_bare, clock, subject = [], [], INTEGERS, f"the rows of {name}"
    for row, item in enumerate(items):
        tick, own, is_date = _read_stamp(item, f"row {row} of {name}")
        if as_ends and tick >= _FOREVER:
            tick = MISSING
        elif own is not INTEGERS:
            tick += DAY - 1 if as_ends and is_date else 0
            if not MISSING < tick <= LARGEST:
                raise _out_of_range(f"row {row} of {name}", item)
            clock = clock.join(own, subject)
        ticks.append(tick)
        is_bare.append(own is INTEGERS)
    array, bare = np.array(ticks, np.int64), np.array(is_bare, bool)
    clock = _clock_of(array[~bare], clock).join(_clock_of(array[bare], INTEGERS), subject)
    return array, clock._replace(backend=backend)


def _clock_of(ticks: Array, clock: Clock) -> Clock:
    known = ticks[ticks != MISSING]
    return clock.reaching(*map(int, (known.min(), known.max()) if known.size else ()))


def _in_nanoseconds(
    stamps: Array, unit: int, clock: Clock, name: str, as_ends: bool
) -> tuple[Array, Clock]:
    if stamps.size and not (as_ends and unit == DAY):
        low, high = int(stamps.min()) * unit, int(stamps.max()) * unit
        if unit - LARGEST < low and high < LARGEST - unit:  # so none is missing or out of range
            return stamps * unit, clock.reaching(low, high)
    known = stamps != MISSING
    if as_ends:
        known &= stamps <= min(_FOREVER // unit - 1, LARGEST)
    beyond = known & (np.abs(stamps) >= LARGEST // unit)
    if unit > 1 and beyond.any():
        raise _out_of_range(name, stamps[beyond][0].view(f"M8[{UNIT_NAMES.get(unit, 'D')}]"))
    ticks = np.where(known, stamps * unit + (DAY - 1 if as_ends and unit == DAY else 0), MISSING)
    return ticks, _clock_of(ticks, clock)


def _whole_numbers(values: Any) -> Array | None:
    """The short path for a column of numbers, all of which are exact integers."""
    is_array = type(values) is np.ndarray or library_of(values)
    if not is_array and not (isinstance(values, list) and set(map(type, values)) == {int}):
        return None
    array = np.asarray(values)
    if array.ndim != 1 or array.dtype.kind not in "iuf":
        return None
    if array.dtype.kind != "i":
        with np.errstate(over="ignore"):
            array = array.astype(np.float64)
        if not ((np.abs(array) < 2**53) & (np.floor(array) == array)).all():
            return None
    return array.astype(np.int64)


def is_stamp(item: object) -> bool:
    return isinstance(item, date | np.datetime64 | str)


def is_missing(item: Any) -> bool:
    if item is None or type(item).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return True
    if isinstance(item, str):
        return item.strip().lower() in ("", "nat", "nan", "null", "none")
    return isinstance(item, float | np.floating | np.datetime64) and bool(item != item)


def _read_stamp(item: Any, name: str) -> tuple[int, Clock, bool]:
    """The tick, its clock, and whether it is a date alone."""
    if is_missing(item):
        return MISSING, INTEGERS, False
    if isinstance(item, datetime):
        is_naive = item.utcoffset() is None
        since = datetime.__sub__(item, _NAIVE_EPOCH if is_naive else EPOCH)
        tick = nanoseconds(since) + getattr(item, "nanosecond", 0)
        return tick, NAIVE if is_naive else Clock("stamps", item.tzinfo), False
    if isinstance(item, date):
        return (item - _NAIVE_EPOCH.date()).days * DAY, NAIVE, True
    if isinstance(item, str):
        moment, rest, is_date = iso.parse(item, name)
        tick, clock, _ = _read_stamp(moment, name)
        return tick + rest, clock, is_date
    if isinstance(item, np.datetime64):
        ticks, _ = read_stamps(np.array([item]), name)
        return int(ticks[0]), NAIVE, np.datetime_data(item.dtype)[0] == "D"
    if isinstance(item, numbers.Real) and not isinstance(item, bool | np.timedelta64):
        return as_integer(item, name), INTEGERS, False
    raise TypeError(f"{name} must be a time, ISO text or an integer, not {reprlib.repr(item)}")


def _out_of_range(name: str, stamp: object) -> ValueError:
    return ValueError(
        f"{name} holds {stamp}, outside the range of 64-bit nanoseconds, the years 1678 to 2262"
    )
