"""Any container of one series, as a flat array that a kernel can read in place."""

from __future__ import annotations

import numbers
import reprlib
from typing import TYPE_CHECKING, Any

import numpy as np

from .._core import MAX_SAMPLES, is_ready, list_as_floats
from .libraries import bare_numbers, holds_floats, library_of, to_numpy

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Array = NDArray[Any]

_LABEL_DTYPES = frozenset(map(np.dtype, ["bool", "i1", "u1", "i4", "i8", "f4", "f8"]))
_LAST_EXACT_INTEGER = 2**53


def label_array(values: Any, name: str) -> Array:
    if (ready := short_path(values)) is not None:
        return ready
    column = _as_column(values, name)
    if is_ready(column, False):
        return column
    dtype = column.dtype.newbyteorder("=")
    if dtype not in _LABEL_DTYPES:
        dtype = np.dtype(np.float32 if dtype.itemsize == 2 else np.float64)
    with np.errstate(over="ignore"):
        return np.require(column, dtype, ["C", "A"])


def as_scores(values: Any, name: str) -> Array:
    if (ready := short_path(values, as_scores=True)) is not None:
        return ready
    column = _as_column(values, name)
    is_narrow = column.dtype.itemsize <= (4 if column.dtype.kind == "f" else 2)
    scores = column
    if not is_ready(column, True):
        with np.errstate(over="ignore"):
            scores = np.require(column, np.float32 if is_narrow else np.float64, ["C", "A"])
    if column.dtype.itemsize > 8:
        # Rounding down lets a returned threshold flag the sample that it came from.
        scores = np.where(scores > column, np.nextafter(scores, -np.inf), scores)
        if np.unique(scores).size < np.unique(column).size:
            raise _too_precise(name, f"a {column.dtype}")
    elif not is_narrow:
        _check_integers(values, scores, name)
    return scores


def short_path(values: Any, as_scores: bool = False) -> Array | None:
    """The array of a plain list or column, if that needs no further checks here."""
    if type(values) is list:
        return list_as_floats(values)
    array = values if type(values) is np.ndarray else bare_numbers(values)
    if is_ready(array, as_scores):
        return array
    if (
        type(array) is np.ndarray
        and array.ndim == 1
        and len(array) <= MAX_SAMPLES
        and array.dtype in _LABEL_DTYPES
        and not array.flags.c_contiguous
    ):
        return short_path(array.copy(), as_scores)
    return None


def as_list(column: Any) -> list[Any]:
    """The items of a column, as its own library gives them to Python."""
    to_list = getattr(column, "to_pylist", None) or getattr(column, "to_list", None)
    try:
        return list(to_list() if to_list else column)
    except OverflowError as error:  # such as an Arrow time that Python has no object for
        raise ValueError(f"a column holds an item that is out of range: {error}") from None


def _as_column(values: Any, name: str) -> Array:
    """A flat array of numbers, with NaN for whatever is missing."""
    try:
        array = to_numpy(values)
    except MemoryError:
        raise
    except Exception as error:  # each library has its own kinds
        raise ValueError(f"{name} cannot be read as one series of numbers: {error}") from error
    if array.ndim == 0:
        raise TypeError(
            f"{name} must be a series such as a list or an array, not {reprlib.repr(values)}"
        )
    if array.shape[1:] not in ((), (1,)):
        raise ShapeError(
            f"{name} must be one series, of shape (n,) or (n, 1), not {array.shape}. "
            "Pass one row or column at a time, or for (start, end) pairs use Events.from_bounds."
        )
    if isinstance(values, np.ndarray) and hasattr(values, "mask") and array.dtype.kind in "biufO":
        mask = np.ma.getmaskarray(values)
        array = np.where(mask, np.nan, array) if mask.any() else array
    array = array.reshape(-1)
    if array.dtype.kind == "O":
        return _from_objects(array.tolist(), name)
    if array.dtype.kind not in "biuf" and array.size:
        raise _not_a_number(name, array[0])
    return array if array.size else np.empty(0)


class ShapeError(ValueError):
    """Lets the reader of a pair add the other argument's shape."""


def _from_objects(items: list[Any], name: str) -> Array:
    missing = set()
    for kind in set(map(type, items)):
        if kind.__name__ in ("NoneType", "NAType", "MaskedConstant"):
            missing.add(kind)
        elif kind is np.timedelta64 or not (
            issubclass(kind, numbers.Real | np.bool_) or kind.__name__ == "Decimal"
        ):
            raise _not_a_number(name, next(item for item in items if type(item) is kind))
    try:
        with np.errstate(over="raise"):
            return np.array([np.nan if type(x) in missing else x for x in items], np.float64)
    except (OverflowError, FloatingPointError):
        raise ValueError(f"{name} holds a number that is too large for float64") from None


def _check_integers(values: Any, scores: Array, name: str) -> None:
    """Refuse integers that may have been rounded into a tie on their way to ``float64``."""
    if holds_floats(values) or not scores.size:
        return
    if max(np.fmax.reduce(scores), -np.fmin.reduce(scores)) < _LAST_EXACT_INTEGER:
        return
    # Containers with nulls hand NumPy floats, so only their own items show what they hold.
    items = np.array(as_list(values) if library_of(values) else values, object).ravel()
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
