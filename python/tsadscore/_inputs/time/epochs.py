"""Numbers as times: bare ticks, or epoch times in a unit that the caller names."""

from __future__ import annotations

import numbers
import re
import reprlib
from decimal import Decimal
from typing import Any, Literal, get_args

import numpy as np

from ..options import as_integer
from .clocks import NANOSECONDS

Unit = Literal["s", "ms", "us", "ns"]

# CSV readers leave numbers as text. The bounds keep the arithmetic small.
_NUMERAL = r"(?a)\s*[-+]?\d{1,30}(?:\.\d{0,30})?(?:[eE][-+]?\d\d?)?\s*"
_READINGS = (
    "If it is an epoch time, pass unit='s' (or 'ms', 'us', 'ns') to Events.from_any or "
    "score_alerts. If it is a spreadsheet's serial date, format the cells as dates, or use "
    "pandas.to_datetime(column, unit='D', origin='1899-12-30')."
)


def as_unit(unit: Any) -> Unit | None:
    if unit is not None and not (isinstance(unit, str) and unit in get_args(Unit)):
        raise ValueError(f"unit must be 's', 'ms', 'us' or 'ns', not {reprlib.repr(unit)}")
    return unit  # type: ignore[return-value]


def is_number(item: object) -> bool:
    """Whether this is a real number, or the text of one. A bool is not."""
    if isinstance(item, str):
        return re.fullmatch(_NUMERAL, item) is not None
    return isinstance(item, numbers.Real | Decimal) and not isinstance(item, bool | np.timedelta64)


def epoch_nanoseconds(number: Any, name: str, unit: Unit) -> int:
    """From the digits as they were written, since the float nearest to them is 100 ns off."""
    if isinstance(number, numbers.Integral):
        return int(number) * NANOSECONDS[unit]
    digits = str(number if isinstance(number, str | Decimal) else float(number))
    if not is_number(digits):
        raise ValueError(f"{name} is {reprlib.repr(number)}, outside the range of epoch times")
    numerator, denominator = Decimal(digits).as_integer_ratio()
    return numerator * NANOSECONDS[unit] // denominator


def bare_tick(number: Any, name: str) -> int:
    if isinstance(number, str):
        raise TypeError(
            f"{name} is the text {number!r}. If it is a position, convert it to an integer, and "
            f"write a date as 2024-04-03. {_READINGS}"
        )
    if isinstance(number, float | np.floating) and np.isfinite(number) and number % 1:
        raise ValueError(f"{name} is {number}, a fraction with no unit. {_READINGS}")
    return as_integer(number, name)
