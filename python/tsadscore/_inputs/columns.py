"""Any container of one series, as a flat array that a kernel can read in place."""

from __future__ import annotations

import numbers
import reprlib
from typing import TYPE_CHECKING, Any

import numpy as np

from .._core import Labels, is_ready, list_as_floats
from .backends import PLAIN, backend_of, is_null
from .options import check_length

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Array = NDArray[Any]

_LABEL_DTYPES = frozenset(map(np.dtype, ["bool", "i1", "u1", "i4", "i8", "f4", "f8"]))
_FLOAT32, _FLOAT64 = np.dtype(np.float32), np.dtype(np.float64)
_LAST_EXACT_INTEGER = 2**53


def as_labels(values: Any, name: str) -> Labels:
    if is_ready(values, False):
        return Labels(values, name)
    if type(values) is Labels:
        return values
    if type(values) is list and (floats := list_as_floats(values)) is not None:
        return Labels(floats, name)
    column = as_numbers(values, name)
    if not is_ready(column, False):
        dtype = column.dtype if column.dtype.isnative else column.dtype.newbyteorder("=")
        if dtype not in _LABEL_DTYPES:
            dtype = _FLOAT32 if dtype.itemsize == 2 else _FLOAT64
        column = _converted(column, dtype)
    return Labels(column, name)


def as_scores(values: Any, name: str) -> Array:
    if is_ready(values, True):
        ready: Array = values
        return ready
    if type(values) is list and (floats := list_as_floats(values)) is not None:
        return floats
    column = as_numbers(values, name)
    dtype = column.dtype
    is_narrow = dtype.itemsize <= (4 if dtype.kind == "f" else 2)
    scores = column
    if not is_ready(column, True):
        scores = _converted(column, _FLOAT32 if is_narrow else _FLOAT64)
    if column.itemsize > 8:
        # Rounding down lets a returned threshold flag the sample that it came from.
        scores = np.where(scores > column, np.nextafter(scores, -np.inf), scores)
        if np.unique(scores).size < np.unique(column).size:
            raise _too_precise(name, f"a {column.dtype}")
    elif not is_narrow and not backend_of(values).holds_floats(values):
        _check_integers(values, scores, name)
    return scores


def as_weights(values: Any, name: str) -> Array:
    """Weights as floats. The core checks their values, and rounding them does no harm."""
    if type(values) is list and (floats := list_as_floats(values)) is not None:
        return floats
    column: Array = values if is_ready(values, True) else as_numbers(values, name)
    return column if is_ready(column, True) else _converted(column, _FLOAT64)


def as_numbers(values: Any, name: str) -> Array:
    """A flat array of any number type, with NaN for whatever is missing."""
    backend = backend_of(values)
    if backend is PLAIN:
        check_length(values, name)
    try:
        array = backend.to_numpy(values)
    except MemoryError:
        raise
    except Exception as error:  # each library has its own kinds
        raise ValueError(f"{name} cannot be read as one series of numbers: {error}") from error
    if array.ndim != 1:
        array = _only_column(array, values, name)
    if array.dtype.kind in "biuf":
        return array
    if array.dtype.kind == "O":
        return _from_objects(array.tolist(), name)
    if array.size:
        raise _not_a_number(name, array[0])
    return np.empty(0)


def _only_column(array: Array, values: Any, name: str) -> Array:
    if array.ndim == 0:
        raise TypeError(
            f"{name} must be a series such as a list or an array, not {reprlib.repr(values)}"
        )
    if array.shape[1:] != (1,):
        raise ValueError(
            f"{name} must be one series, of shape (n,) or (n, 1), not {array.shape}. A frame or a "
            "dict gives a result per column. If the rows are (start, end) pairs, "
            "Events.from_bounds reads them, and to_labels makes labels of them."
        )
    return array[:, 0]


def _converted(column: Array, dtype: np.dtype[Any]) -> Array:
    if column.itemsize <= 8:
        return column.astype(dtype, order="C")
    with np.errstate(over="ignore"):
        return column.astype(dtype, order="C")


def _from_objects(items: list[Any], name: str) -> Array:
    from decimal import Decimal  # slow to import

    missing = set()
    for kind, example in dict(zip(map(type, items), items, strict=True)).items():
        if issubclass(kind, np.datetime64 | np.timedelta64):
            raise _not_a_number(name, example)
        if not issubclass(kind, numbers.Real | np.bool_ | Decimal):
            if not is_null(example):
                raise _not_a_number(name, next(item for item in items if type(item) is kind))
            missing.add(kind)
    try:
        with np.errstate(over="raise"):
            return np.array([np.nan if type(x) in missing else x for x in items], np.float64)
    except (OverflowError, FloatingPointError):
        raise ValueError(f"{name} holds a number that is too large for float64") from None


def _check_integers(values: Any, scores: Array, name: str) -> None:
    """Refuse integers that may have been rounded into a tie on their way to ``float64``."""
    if not scores.size:
        return
    if max(np.fmax.reduce(scores), -np.fmin.reduce(scores)) < _LAST_EXACT_INTEGER:
        return
    # Containers with nulls hand NumPy floats, so only their own items show what they hold.
    backend = backend_of(values)
    items = np.array(values if backend is PLAIN else backend.to_list(values), object).ravel()
    for item in items[np.abs(scores) >= _LAST_EXACT_INTEGER]:
        if isinstance(item, numbers.Integral) and abs(int(item)) > _LAST_EXACT_INTEGER:
            raise _too_precise(name, f"the integer {item}, beyond 2**53,")


def _too_precise(name: str, what: str) -> ValueError:
    return ValueError(
        f"{name} holds {what} that float64 cannot tell from its neighbours. Subtract an offset "
        "or pass ranks, or convert to float64 yourself to accept the ties."
    )


def _not_a_number(name: str, item: object) -> TypeError:
    if isinstance(item, str | bytes):
        text = reprlib.repr(item.item() if isinstance(item, np.generic) else item)
        return TypeError(
            f"{name} must hold numbers, not text such as {text}. Convert it to numbers, or "
            "compare it with the text that marks an anomaly. Parse a time column as datetimes."
        )
    return TypeError(f"{name} must hold real numbers, not {reprlib.repr(item)}")
