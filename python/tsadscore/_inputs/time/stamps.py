"""Points in time, from any column or single value, as UTC nanoseconds."""

from __future__ import annotations

import reprlib
from datetime import date, datetime, timedelta, timezone, tzinfo
from itertools import compress
from operator import not_
from typing import TYPE_CHECKING, Any

import numpy as np

from ..backends import PLAIN, Times, backend_of, is_null
from ..options import LARGEST
from . import iso
from .clocks import DAY, EPOCH, INTEGERS, MISSING, NAIVE, NANOSECONDS, Clock, nanoseconds
from .epochs import Unit, bare_tick, epoch_nanoseconds, is_number

if TYPE_CHECKING:
    from ..columns import Array

_UTC = Clock("stamps", timezone.utc)
_NAIVE_EPOCH = datetime(1970, 1, 1)
# Databases write "still open" as a day in the year 9999.
_FOREVER = nanoseconds(datetime(9999, 1, 1) - _NAIVE_EPOCH)
_PAST_FOREVER = _FOREVER + 366 * DAY
# Go, and so Alertmanager, writes a time that was never set as one in the year 1.
_PAST_UNSET = nanoseconds(datetime(2, 1, 1) - _NAIVE_EPOCH)
_UNSET = _PAST_UNSET - 366 * DAY


def stamp_column(values: Any, name: str) -> tuple[Array, int, Clock] | None:
    """A column of a time dtype, uncopied: its integers, their nanoseconds, and its clock."""
    backend = backend_of(values)
    times = backend.times(values)
    if times is None:
        return None
    return *_as_integers(times.values, name), Clock("stamps", times.zone, backend.name)


def written_stamps(values: Any, name: str) -> tuple[Array, int, Clock] | None:
    """As `stamp_column`, for a column of ISO text or of date objects."""
    backend = backend_of(values)
    if not backend.may_hold_text(values):
        return None
    for first in backend.to_list(backend.take(values, slice(1))):
        if iso.is_iso(first) if isinstance(first, str) else is_stamp(first):
            ticks, clock = read_stamps(values, name)
            return ticks, 1, clock
    return None


def read_stamps(
    values: Any, name: str, *, as_ends: bool = False, unit: Unit | None = None
) -> tuple[Array, Clock]:
    """Nanoseconds or bare integers, with ``MISSING`` for gaps.

    With ``as_ends``, a date or a period is its last nanosecond, and the years 1 and 9999 are
    missing.
    With ``unit``, numbers are epoch times.
    """
    backend = backend_of(values)
    if times := backend.times(values, as_ends=as_ends):
        ticks, clock = _read_times(times, name, as_ends)
    elif (whole := _whole_numbers(values, unit)) is not None:
        ticks = whole * NANOSECONDS[unit or "ns"]
        clock = _clock_of(ticks, _UTC if unit else INTEGERS)
    else:
        items = backend.to_list(values)
        ticks, clock = _read_alike(items, name, as_ends) or _read_items(items, name, as_ends, unit)
    return ticks, clock._replace(backend=backend.name)


def is_stamp(item: object) -> bool:
    return isinstance(item, date | np.datetime64 | str) or is_period(item)


def is_period(item: object) -> bool:
    return backend_of(item).scalar_times(item) is not None


def is_missing(item: Any) -> bool:
    if isinstance(item, str):
        return item.strip().lower() in ("", "nat", "nan", "null", "none")
    return is_null(item)


def is_unset(end: Any, unit: Unit | None) -> bool:
    """Whether an end that reads as missing was left blank, rather than put in the year 9999."""
    return is_missing(end) or MISSING != _read_item(end, "an end", True, unit)[0] < 0


def _as_integers(stamps: Array, name: str) -> tuple[Array, int]:
    """The integers of a ``datetime64`` array, and the nanoseconds that each counts."""
    unit, count = np.datetime_data(stamps.dtype)
    if unit in ("Y", "M", "generic"):
        stamps, unit, count = stamps.astype("M8[D]"), "D", 1
    if unit not in NANOSECONDS:
        raise ValueError(f"{name} is finer than nanoseconds: convert it to datetime64[ns]")
    if not (stamps.flags.c_contiguous and stamps.flags.aligned and stamps.dtype.isnative):
        stamps = stamps.astype(stamps.dtype.newbyteorder("="), order="C")
    return stamps.view(np.int64), NANOSECONDS[unit] * count


def _read_times(times: Times, name: str, as_ends: bool) -> tuple[Array, Clock]:
    values, clock = times.values, Clock("stamps", times.zone)
    code, count = np.datetime_data(values.dtype)
    covers_days = as_ends and code in ("Y", "M", "W", "D")
    if covers_days:
        following = (values + np.timedelta64(count, code)).astype("M8[D]")  # type: ignore[call-overload]
        values = following - np.timedelta64(1, "D")
    stamps, unit = _as_integers(values, name)
    if stamps.size and not covers_days:
        low, high = int(stamps.min()) * unit, int(stamps.max()) * unit
        if unit - LARGEST < low and high < LARGEST - unit:  # so none is missing or out of range
            return stamps * unit, clock.reaching(low, high)
    known = stamps != MISSING
    if as_ends:
        known &= stamps <= min(_FOREVER // unit - 1, LARGEST)
        known &= stamps >= max(_PAST_UNSET // unit, MISSING)
    beyond = known & (np.abs(stamps) >= LARGEST // unit)
    if unit > 1 and beyond.any():
        raise _out_of_range(name, times.values[beyond][0])
    ticks = np.where(known, stamps * unit + (DAY - 1 if covers_days else 0), MISSING)
    return ticks, _clock_of(ticks, clock)


def _whole_numbers(values: Any, unit: Unit | None) -> Array | None:
    """The short path for a column of numbers, all of which are exact integers and in range."""
    backend = backend_of(values)
    is_array = type(values) is np.ndarray or backend is not PLAIN
    if not is_array and not (isinstance(values, list) and set(map(type, values)) == {int}):
        return None
    array = backend.to_numpy(values)
    if array.ndim != 1 or array.dtype.kind not in "iuf":
        return None
    if array.dtype.kind != "i":
        with np.errstate(over="ignore"):
            array = array.astype(np.float64)
        if not ((np.abs(array) < 2**53) & (np.floor(array) == array)).all():
            return None
    array = array.astype(np.int64, copy=False)
    limit = LARGEST // NANOSECONDS[unit or "ns"]
    return None if unit and ((array < -limit) | (array > limit)).any() else array


def _read_alike(items: list[Any], name: str, as_ends: bool) -> tuple[Array, Clock] | None:
    """The short path for ISO text of the usual spelling, or for datetimes of one zone."""
    parsed = iso.parse_alike(items) or _datetimes_alike(items)
    if parsed is None:
        return _read_around_gaps(items, name, as_ends)
    stamps, (zone, *other_zones) = parsed
    try:
        ticks, clock = _read_times(Times(stamps, zone), name, as_ends)
    except ValueError:
        return None  # the long path names the row
    if clock.reach is None or (other_zones and (ticks == MISSING).any()):
        return None  # the zone of an end that reads as missing must not count
    for other in other_zones:
        clock = clock.join(Clock("stamps", other), name)
    return ticks, clock


def _datetimes_alike(items: list[Any]) -> tuple[Array, list[tzinfo | None]] | None:
    if {*map(type, items)} != {datetime}:
        return None
    zone = items[0].tzinfo
    if any(item.tzinfo is not zone for item in items) or (zone and items[0].utcoffset() is None):
        return None
    epoch = EPOCH if zone else _NAIVE_EPOCH
    return np.array([(item - epoch) // timedelta.resolution for item in items], "M8[us]"), [zone]


def _read_around_gaps(items: list[Any], name: str, as_ends: bool) -> tuple[Array, Clock] | None:
    is_known = [type(item) in (str, datetime) and item != "" for item in items]
    if all(is_known) or not any(is_known):
        return None
    if not all(map(is_missing, compress(items, map(not_, is_known)))):
        return None
    known = _read_alike(list(compress(items, is_known)), name, as_ends)
    if known is None:
        return None
    ticks = np.full(len(items), MISSING)
    ticks[np.array(is_known)] = known[0]
    return ticks, known[1]


def _read_items(
    items: list[Any], name: str, as_ends: bool, unit: Unit | None
) -> tuple[Array, Clock]:
    ticks, is_bare, clock, subject = [], [], INTEGERS, f"the rows of {name}"
    for row, item in enumerate(items):
        tick, own = _read_item(item, f"row {row} of {name}", as_ends, unit)
        if own is not INTEGERS:
            if as_ends and (_FOREVER <= tick < _PAST_FOREVER or _UNSET <= tick < _PAST_UNSET):
                tick, own = MISSING, INTEGERS
            elif not MISSING < tick <= LARGEST:
                shown = f"{item} (in unit={unit!r})" if is_number(item) else item
                raise _out_of_range(f"row {row} of {name}", shown)
            else:
                clock = clock.join(own, subject)
        ticks.append(tick)
        is_bare.append(own is INTEGERS)
    array, bare = np.array(ticks, np.int64), np.array(is_bare, bool)
    return array, _clock_of(array[~bare], clock).join(_clock_of(array[bare], INTEGERS), subject)


def _read_item(item: Any, name: str, as_end: bool, unit: Unit | None) -> tuple[int, Clock]:
    if is_missing(item):
        return MISSING, INTEGERS
    if isinstance(item, datetime):
        return _read_datetime(item)
    if isinstance(item, date):
        return (item - _NAIVE_EPOCH.date()).days * DAY + (DAY - 1 if as_end else 0), NAIVE
    if is_number(item):
        if unit:
            return epoch_nanoseconds(item, name, unit), _UTC
        return bare_tick(item, name), INTEGERS
    if isinstance(item, str):
        moment, rest, is_date = iso.parse(item, name)
        tick, clock = _read_datetime(moment)
        return tick + (DAY - 1 if as_end and is_date else rest), clock
    if isinstance(item, np.datetime64):
        times: Times | None = Times(np.array([item]), None)
    else:
        times = backend_of(item).scalar_times(item, as_ends=as_end)
    if times is None:
        raise TypeError(f"{name} must be a time, ISO text or an integer, not {reprlib.repr(item)}")
    tick = int(_read_times(times, name, as_end)[0][0])
    return tick, INTEGERS if tick == MISSING else NAIVE


def _read_datetime(moment: datetime) -> tuple[int, Clock]:
    is_naive = moment.utcoffset() is None
    # A subclass may overflow in its own subtraction, and may hold nanoseconds.
    since = datetime.__sub__(moment, _NAIVE_EPOCH if is_naive else EPOCH)
    tick = nanoseconds(since) + getattr(moment, "nanosecond", 0)
    return tick, NAIVE if is_naive else Clock("stamps", moment.tzinfo)


def _clock_of(ticks: Array, clock: Clock) -> Clock:
    known = ticks[ticks != MISSING]
    return clock.reaching(*map(int, (known.min(), known.max()) if known.size else ()))


def _out_of_range(name: str, stamp: object) -> ValueError:
    return ValueError(
        f"{name} holds {stamp}, outside the range of 64-bit nanoseconds, the years 1678 to 2262"
    )
