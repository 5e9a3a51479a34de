"""Results as standard JSON."""

from __future__ import annotations

import json
import math
import reprlib
from collections.abc import Mapping
from datetime import date, time, timedelta, tzinfo
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import numpy as np

from ._events.intervals import Events
from ._inputs.backends import PLAIN, backend_of, is_null
from ._inputs.options import as_count
from ._inputs.time.clocks import SECOND, Clock
from ._inputs.time.durations import in_nanoseconds
from ._metrics.metric import Metric

if TYPE_CHECKING:
    from ._inputs.columns import Array

_PIECE = 100_000
_encode = json.JSONEncoder(allow_nan=False).encode


def to_json(result: Any, *, indent: int | None = None) -> str:
    """Any result of this package as JSON text, with arrays in full.

    NaN and missing values become ``null``, and infinities ``"Infinity"`` and ``"-Infinity"``. Times
    and lengths of time become ISO 8601 text, such as ``"PT420S"``. A frame becomes an object of
    columns, `Events` one of ``start`` and ``end``, and a `Leaderboard` the list of its rows. A key
    that is not text becomes its own JSON.

    >>> to_json({"f1": float("nan"), "delay": timedelta(minutes=7), ("db", 1): np.arange(2)})
    '{"f1": null, "delay": "PT420S", "[\\\\"db\\\\", 1]": [0, 1]}'
    """
    spaces = None if indent is None else as_count(indent, "indent", most=100)
    if spaces is None:
        return _text(_plain(result))
    return "".join(json.JSONEncoder(allow_nan=False, indent=spaces).iterencode(_plain(result)))


def _text(value: Any) -> str:
    """As `json.dumps`, but in pieces, since Ctrl-C has to wait for the end of each."""
    if isinstance(value, dict) and {list, dict} & set(map(type, value.values())):
        pairs = (f"{_encode(key)}: {_text(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list) and len(value) > _PIECE:
        pieces = (_text(value[start : start + _PIECE]) for start in range(0, len(value), _PIECE))
        return f"[{', '.join(piece[1:-1] for piece in pieces)}]"
    if isinstance(value, list) and {list, dict} & set(map(type, value)):
        return f"[{', '.join(map(_text, value))}]"
    return _encode(value)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return _object(value)
    if isinstance(value, np.ndarray):
        return _array(value)
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if isinstance(value, Events):
        start, end = (_ticks(ticks, value._clock) for ticks in value.bounds.T)
        return {"start": start, "end": end}
    if backend_of(value) is not PLAIN and hasattr(value, "__len__"):
        return _from_library(value)
    return _scalar(value)


def _object(mapping: Mapping[Any, Any]) -> dict[str, Any]:
    plain = {}
    for key, value in mapping.items():
        text = _plain(key)
        text = text if isinstance(text, str) else json.dumps(text)
        if text in plain:
            raise ValueError(f"two keys would both be {text!r} in JSON: rename one")
        plain[text] = _plain(value)
    return plain


def _array(array: Array) -> Any:
    if array.dtype.kind in "biu" or (array.dtype == float and np.isfinite(array).all()):
        return array.tolist()
    return [_plain(item) for item in array] if array.ndim else _plain(array[()])


def _from_library(values: Any) -> Any:
    """A frame or a column, with its index if that says more than the position."""
    backend = backend_of(values)
    index = backend.index(values)
    levels = index.levels() if index and not index.is_default() else []
    columns = [("index" if name is None else name, level) for name, level in levels]
    if backend.is_frame(values):
        columns += backend.columns(values, "result").items()
    elif columns:
        name = getattr(values, "name", None)
        columns.append(("value" if name is None else name, values))
    else:
        return _column(values)
    if len(dict(columns)) < len(columns):
        raise ValueError("the columns and index levels of a table need names that differ")
    return _object({name: _column(column) for name, column in columns})


def _column(values: Any) -> Any:
    backend = backend_of(values)
    times = backend.times(values)
    if times is None:
        return _plain(backend.to_list(values))
    return _stamps(times.values, times.zone)  # Python's own datetimes would drop nanoseconds


def _ticks(ticks: Array, clock: Clock) -> Any:
    return _stamps(ticks.view("M8[ns]"), clock.zone) if clock.kind == "stamps" else ticks.tolist()


def _stamps(stamps: Array, zone: tzinfo | None) -> list[str | None]:
    return [text and text + ("Z" if zone else "") for text in _array(stamps)]


def _scalar(value: Any) -> Any:
    if is_null(value):
        return None
    if isinstance(value, timedelta | np.timedelta64):
        ticks = in_nanoseconds(value, "a length of time")
        seconds = f"{abs(ticks) // SECOND}.{abs(ticks) % SECOND:09}".rstrip("0").removesuffix(".")
        return f"-PT{seconds}S" if ticks < 0 else f"PT{seconds}S"
    if isinstance(value, np.datetime64):
        is_date = np.datetime_data(value.dtype)[0] in "YMWD"
        is_whole = not is_date and value == value.astype("M8[s]")
        return str(value.astype("M8[s]") if is_whole else value)
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, float | np.floating):
        return float(value) if math.isfinite(value) else json.dumps(float(value))
    if isinstance(value, str | int | np.integer | np.bool_):
        return value.item() if isinstance(value, np.generic) else value
    return _other(value)


def _other(value: Any) -> Any:
    # Imported here, since these modules are slow to load.
    from uuid import UUID

    from ._compare.leaderboard.board import Leaderboard

    if isinstance(value, Leaderboard):
        return _plain(value.rows)
    if isinstance(value, Metric | Decimal | UUID) or backend_of(value) is not PLAIN:
        return str(value)
    raise TypeError(f"to_json cannot write {reprlib.repr(value)}, a {type(value).__name__}")
