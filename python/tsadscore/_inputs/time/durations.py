"""Lengths of time, as ticks of a clock."""

from __future__ import annotations

import re
import reprlib
from datetime import timedelta
from typing import Any

import numpy as np

from ..backends import PLAIN, backend_of
from ..options import LARGEST, as_count
from .clocks import NANOSECONDS, Clock, nanoseconds

Duration = int | str | timedelta | np.timedelta64

_SPELLINGS = {
    "ns": "ns nanosecond nanoseconds",
    "us": "us \N{MICRO SIGN}s \N{GREEK SMALL LETTER MU}s microsecond microseconds",
    "ms": "ms millisecond milliseconds",
    "s": "s sec secs second seconds",
    "m": "m min mins minute minutes",
    "h": "h hr hrs hour hours",
    "D": "d day days",
    "W": "w week weeks",
}
_UNITS = {word: NANOSECONDS[unit] for unit, words in _SPELLINGS.items() for word in words.split()}
_NUMBER = r"[0-9]{1,20}(?:\.[0-9]{1,20})?"
_TERM = rf"({_NUMBER})\s*([^\W\d_]+)\s*"
# In these two, each group is named after its unit. Years and months have no fixed length.
_ISO = rf"""(?x) P (?:0+Y)? (?:0+M)? (?:(?P<w>{_NUMBER})W)? (?:(?P<d>{_NUMBER})D)?
    (?: T (?:(?P<h>{_NUMBER})H)? (?:(?P<m>{_NUMBER})M)? (?:(?P<s>{_NUMBER})S)? )?"""
_STOPWATCH = r"""(?xa) (?: (?P<d>\d{1,20}) (?:\s*(?i:d|days?),?)? \s+ )?
    (?P<h>\d{1,20}) : (?P<m>[0-5]\d) : (?P<s>[0-5]\d (?:\.\d{1,20})?)"""


def as_duration(value: Any, name: str, clock: Clock, *, bare_nanoseconds: bool = False) -> int:
    """A bare integer counts ticks. Anything else is a length of time, in nanoseconds.

    Without ``bare_nanoseconds``, stamps take no bare integer other than 0, and bare ticks take a
    length of time only if they could be nanoseconds.
    """
    if not _has_unit(value):
        ticks = as_count(value, name)
        if ticks and clock.kind == "stamps" and not bare_nanoseconds:
            raise ValueError(
                f"{name}={value} has no unit, and the times are stamps. Give it one, such as "
                f"{name}='{ticks}s' or '{ticks}ms'."
            )
        return ticks
    if clock.kind == "positions":
        raise TypeError(
            f"{name} is {value!r}, but the series has no time axis: give a number of samples"
        )
    ticks = _parse(value, name) if isinstance(value, str) else in_nanoseconds(value, name)
    if not 0 <= ticks <= LARGEST:
        raise ValueError(f"{name} must be neither negative nor over 292 years, not {value!r}")
    if ticks and not bare_nanoseconds:
        clock.check_nanoseconds(f"{name}={value!r} is not a plain count, but the times are")
    return ticks


def _has_unit(value: object) -> bool:
    return isinstance(value, str | timedelta | np.timedelta64) or backend_of(value) is not PLAIN


def in_nanoseconds(span: Any, name: str) -> int:
    if isinstance(span, timedelta):
        return nanoseconds(span) + getattr(span, "nanoseconds", 0)
    if not isinstance(span, np.timedelta64):
        try:
            return int(span.nanos)  # a frequency
        except (AttributeError, ValueError):
            raise ValueError(f"{name} must be a fixed duration, not {span!r}") from None
    unit, count = np.datetime_data(span.dtype)
    if unit not in NANOSECONDS or np.isnat(span):
        raise ValueError(f"{name} must be a fixed duration, in weeks or less, not {span!r}")
    return int(span.astype(np.int64)) * count * NANOSECONDS[unit]


def _parse(text: str, name: str) -> int:
    terms = _terms(text.strip())
    # As frequencies, "M" and "MS" are months, unlike "m" and "ms".
    if not terms or any(unit in ("M", "MS") or unit.lower() not in _UNITS for _, unit in terms):
        raise ValueError(
            f"{name} must be a duration such as '30s', '5min' or '1h30min', not "
            f"{reprlib.repr(text)}. The units are ns, us, ms, s, min, h, d and w: months and "
            "years have no fixed length, and it cannot be negative."
        )
    return sum(_times(number, _UNITS[unit.lower()]) for number, unit in terms)


def _terms(text: str) -> list[tuple[str, str]]:
    """Each number in the text with its unit, or nothing if it is no duration."""
    if text == "0":
        return [("0", "s")]
    if text.isalpha():
        return [("1", text)]
    if match := re.fullmatch(_ISO, text) or re.fullmatch(_STOPWATCH, text):
        return [(number, unit) for unit, number in match.groupdict().items() if number]
    return re.findall(_TERM, text) if re.fullmatch(rf"(?:{_TERM})+", text) else []


def _times(number: str, unit: int) -> int:
    """In integers, since a float would lose nanoseconds."""
    whole, _, fraction = number.partition(".")
    return int(whole + fraction) * unit // int(10 ** len(fraction))
