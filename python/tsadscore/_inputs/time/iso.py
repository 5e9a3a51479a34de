"""ISO 8601 text, with the departures from it that logs and databases make.

Python 3.10 reads too little of it, and later versions drop nanoseconds.
"""

from __future__ import annotations

import re
import reprlib
from datetime import datetime, timedelta, tzinfo
from typing import TYPE_CHECKING, Any

import numpy as np

from ..numbering import Numbering
from .zones import zone_named

if TYPE_CHECKING:
    from ..columns import Array

_ISO = r"""(?xia)
    (?P<year>\d{4})
    (?: [-/.] (?P<month>\d\d?) [-/.] (?P<day>\d\d?) | (?P<mm>\d\d) (?P<dd>\d\d) (?=T) )
    (?: (?:T|\s+) (?P<hour> \d\d | \d(?!\d) )
        (?: (?P<colon>:?) (?P<minute>\d\d)
            (?: (?P=colon) (?P<second>\d\d) (?: [.,] (?P<fraction>\d+) )? )? )?
        \s* (?P<zone> Z | UTC | GMT | [+-]\d\d (?::?[0-5]\d)? )?
        (?: (?<=\+0000) \sUTC )?  # as Go prints it
    )?"""
# The shape of a text is what is left of it when every digit is made a zero.
_TO_SHAPE = str.maketrans("123456789", "0" * 9)
_USUAL_SHAPE = r"0000-00-00[T ]00:00(?::00(?:\.(?P<fraction>0{1,9}))?)?(?P<zone>Z|[+-]00:00|)"
_YEAR_LAST = r"(?a)\s*(\d\d?)([-/.])(\d\d?)\2(?:\d{4}|\d\d)(?![\d.])"
_NAMED_MONTH = r"""(?xi) \s* (?:[a-z]+,?\s+)? (?:\d\d?[-\s.]+)?
    (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec) [a-z]* [-\s.,]+ \d"""
_TIME_OF_DAY = r"\s*\d\d?:\d\d"


def is_iso(text: str) -> bool:
    return re.fullmatch(_ISO, text.strip()) is not None


def resembles_time(text: str) -> bool:
    """Whether the text begins as a time does, even in a spelling that `parse` refuses."""
    return any(re.match(form, text) for form in (_ISO, _YEAR_LAST, _NAMED_MONTH, _TIME_OF_DAY))


def parse(text: str, name: str) -> tuple[datetime, int, bool]:
    """The whole second, the nanoseconds past it, and whether the text is a date alone."""
    match = re.fullmatch(_ISO, text.strip())
    if not match:
        raise _unreadable(text, name)
    date = int(match["year"]), int(match["month"] or match["mm"]), int(match["day"] or match["dd"])
    hour, minute, second = (int(match[field] or 0) for field in ("hour", "minute", "second"))
    rest = int((match["fraction"] or "")[:9].ljust(9, "0"))
    # 24:00 is the next midnight, and a leap second is the second after it, as in Unix time.
    carry = 0
    if (hour, minute, second, rest) == (24, 0, 0, 0):
        hour, carry = 23, 3_600
    elif second == 60:
        second, carry = 59, 1
    try:
        moment = datetime(*date, hour, minute, second, 0, zone_named(match["zone"]))
        return moment + timedelta(seconds=carry), rest, match["hour"] is None
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{name} is the text {reprlib.repr(text)}: {error}") from None


def parse_alike(texts: list[Any]) -> tuple[Array, list[tzinfo | None]] | None:
    """A whole column at once, in UTC, and its zones in order, if it has the usual spelling."""
    forms = [re.fullmatch(_USUAL_SHAPE, shape) for shape in _shapes(texts)]
    known = [form for form in forms if form]
    widths = {len(form["zone"]) for form in known}
    if len(known) < len(forms) or len(widths) != 1:
        return None
    is_fine = any(len(form["fraction"] or "") > 6 for form in known)
    if is_fine and not "1678" < min(texts) <= max(texts) < "2262":
        return None  # NumPy would wrap around
    (width,) = widths
    local = [text[:-width] for text in texts] if width else texts
    try:
        stamps = np.array(local, "M8[ns]" if is_fine else "M8[us]")
        if width <= len("Z"):
            return stamps, [zone_named(known[0]["zone"] or None)]
        return _without_offsets(stamps, [text[-width:] for text in texts])
    except ValueError:
        return None


def _shapes(texts: list[Any]) -> set[str]:
    """The distinct shapes, which are few. There are none unless each item is one line of text."""
    try:
        lines = "\n".join(texts).translate(_TO_SHAPE) + "\n"
    except TypeError:
        return set()
    first = lines[: lines.index("\n") + 1]
    if lines.count("\n") != len(texts):
        return set()
    is_uniform = len(lines) == len(first) * len(texts) and lines == first * len(texts)
    return set((first if is_uniform else lines)[:-1].split("\n"))


def _without_offsets(local: Array, offsets: list[str]) -> tuple[Array, list[tzinfo | None]] | None:
    names = Numbering()
    numbers = names.of(offsets)
    if any(name[-2:] > "59" for name in names):
        return None
    zones = [zone_named(name) for name in names]
    shifts = np.array([zone and zone.utcoffset(None) for zone in zones], "m8[us]")
    return local - shifts[numbers], zones


def _unreadable(text: str, name: str) -> ValueError:
    shown = f"{name} is the text {reprlib.repr(text)}"
    date = re.match(_YEAR_LAST, text)
    if not date:
        return ValueError(
            f"{shown}, not an ISO 8601 time such as 2024-04-03T10:00:00Z. Write it so, or parse "
            "the column with its format."
        )
    if int(date[1]) > 12:
        order, choice = "the day comes first", "True"
    elif int(date[3]) > 12:
        order, choice = "the month comes first", "False"
    else:
        order, choice = "the order of day and month is ambiguous", "..."
    return ValueError(
        f"{shown}, in which {order}. Write ISO 8601, such as 2024-04-03, or parse the column, as "
        f"with pandas.to_datetime(column, dayfirst={choice})."
    )
