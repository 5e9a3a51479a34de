"""Numbers and ranges that arrive as arguments. The core checks what they may mean."""

from __future__ import annotations

import numbers
import reprlib
from collections.abc import Iterable
from contextlib import suppress
from operator import index, length_hint
from typing import Any

import numpy as np

from .._core import MAX_SAMPLES

LARGEST = 2**63 - 1
_SCALARS = frozenset({type(None), bool, int, float, str})
_NOT_REAL = (str, bytes, bool, complex, np.complexfloating)


def as_float(value: Any, name: str) -> float:
    if type(value) is float:
        return value
    if type(value) is not int and (
        isinstance(value, _NOT_REAL) or getattr(value, "shape", ()) != () or np.ma.is_masked(value)
    ):
        raise TypeError(f"{name} must be a number, not {reprlib.repr(value)}")
    try:
        return float(value)
    except TypeError:
        raise TypeError(f"{name} must be a number, not {reprlib.repr(value)}") from None
    except OverflowError:
        raise ValueError(f"{name} is too large for a float") from None


def as_integer(value: Any, name: str) -> int:
    """Whole floats count too: arithmetic and CSV files turn integers into them."""
    if isinstance(value, bool):
        raise TypeError(f"{name} must be an integer, not {value}")
    try:
        integer = index(value)
    except TypeError:
        if not isinstance(value, numbers.Real) or isinstance(value, np.timedelta64):
            raise TypeError(f"{name} must be an integer, not {reprlib.repr(value)}") from None
        if not as_float(value, name).is_integer():
            raise ValueError(f"{name} must be a whole number, not {value}") from None
        integer = int(float(value))
    if not -LARGEST - 1 <= integer <= LARGEST:
        raise ValueError(f"{name} must fit in 64 bits, but needs {integer.bit_length() + 1}")
    return integer


def as_count(value: Any, name: str, least: int = 0, most: int = LARGEST) -> int:
    count = as_integer(value, name)
    if count < least:
        raise ValueError(f"{name} must be at least {least}, not {count}")
    if count > most:
        raise ValueError(f"{name} must be at most {most}, not {count}")
    return count


def check_length(values: Any, name: str) -> None:
    """Refuse a range or a view that is too long, before a copy of it fills the memory."""
    try:
        is_too_long = length_hint(values) > MAX_SAMPLES
    except OverflowError:
        is_too_long = True
    if is_too_long:
        raise ValueError(f"{name} must have at most {MAX_SAMPLES} items: pass it in parts")


def as_items(values: Any, name: str) -> list[Any]:
    check_length(values, name)
    try:
        return list(values)
    except OverflowError as error:  # such as an Arrow time that Python has no object for
        raise ValueError(f"{name} holds an item that is out of range: {error}") from None


def one_or_several(values: Any, name: str) -> list[Any]:
    """The items of a collection, or else a list of this one value. Text is one value."""
    is_several = isinstance(values, Iterable) and not isinstance(values, str)
    return as_items(values, name) if is_several else [values]


def check_choice(value: Any, name: str, choices: tuple[str, ...]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def as_ranges(ranges: Any, name: str) -> list[tuple[int, int]]:
    """``(start, end)`` pairs of integers, from any iterable of pairs or a two-column table."""
    if type(ranges) is not list:
        ranges = _rows(ranges, name)
    for pair in ranges:
        if type(pair) is not tuple or len(pair) != 2:
            break
        start, end = pair
        if type(start) is not int or type(end) is not int or not 0 <= start <= end <= LARGEST:
            break
    else:
        return ranges  # type: ignore[no-any-return]
    return [_as_range(pair, f"{name}[{position}]") for position, pair in enumerate(ranges)]


def _rows(ranges: Any, name: str) -> list[Any]:
    try:
        if hasattr(ranges, "__array__"):
            table = np.asanyarray(ranges)  # a masked bound becomes None, and is refused
            if table.dtype.kind == "i" and table.shape[1:] == (2,):
                pairs: list[Any] = []
                for start in range(0, len(table), 100_000):  # Ctrl-C waits for each piece
                    pairs += zip(*table[start : start + 100_000].T.tolist(), strict=True)
                return pairs
            return list(table.tolist() if table.dtype.kind in "iuf" else table)
        if not isinstance(ranges, str | bytes):
            return as_items(ranges, name)
    except TypeError:
        pass
    raise TypeError(f"{name} must be a list of (start, end) pairs, not {reprlib.repr(ranges)}")


def _as_range(pair: Any, name: str) -> tuple[int, int]:
    try:
        start, end = pair
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a (start, end) pair, not {reprlib.repr(pair)}") from None
    return as_integer(start, f"the start of {name}"), as_integer(end, f"the end of {name}")


def as_share(value: Any, name: str) -> float:
    """A share that may be 1 but not 0."""
    share = as_float(value, name)
    if not 0 < share <= 1:
        raise ValueError(f"{name} must be in (0, 1], not {value}")
    return share


def as_names(names: Any, name: str) -> list[str]:
    """One name or several, without repeats."""
    listed = one_or_several(names, name)
    if not all(isinstance(item, str) for item in listed):
        raise TypeError(f"{name} must be a name or a list of names, not {reprlib.repr(names)}")
    if not listed:
        raise ValueError(f"{name} is empty: name at least one, or leave it out")
    return list(dict.fromkeys(listed))


def as_options(options: dict[str, Any]) -> dict[str, Any]:
    """Keywords with Python's own scalars in place of others. The core checks their kinds."""
    for value in options.values():
        if type(value) not in _SCALARS:
            return {name: _as_scalar(value, name) for name, value in options.items()}
    return options


def _as_scalar(value: Any, name: str) -> Any:
    if isinstance(value, np.bool_):
        return bool(value)
    if value is None or isinstance(value, _NOT_REAL):
        return value
    for convert in (index, lambda number: as_float(number, name)):
        with suppress(TypeError):
            return convert(value)
    return value


def as_flag(value: Any, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {reprlib.repr(value)}")
    return bool(value)
