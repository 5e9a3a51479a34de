"""Telling dataframe objects apart without importing their libraries."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, Literal

import numpy as np

Backend = Literal["pandas", "polars", "pyarrow"]
BACKENDS: tuple[Backend, ...] = ("pandas", "polars", "pyarrow")
# As polars and pyarrow name the types that the kernels read.
_NUMBER_TYPES = {
    "Boolean",
    "UInt8",
    "Int8",
    "Int32",
    "Int64",
    "Float32",
    "Float64",
    "Float",
    "Double",
}


@lru_cache(maxsize=256)
def _classify(kind: type) -> tuple[Backend | None, bool]:
    packages = {base.__module__.partition(".")[0] for base in kind.__mro__}
    library = next((backend for backend in BACKENDS if backend in packages), None)
    return library, library is not None and hasattr(kind, "columns")


def library_of(values: object) -> Backend | None:
    kind: type = type(values)
    return _classify(kind)[0]


def is_frame(values: object) -> bool:
    kind: type = type(values)
    return _classify(kind)[1]


def frame_columns(values: Any, name: str) -> dict[Any, Any]:
    """The columns of a frame by name, each in its own library's type."""
    if hasattr(type(values), "collect"):
        raise TypeError(f"{name} is a lazy frame: pass {name}.collect()")
    names = column_names(values)
    if library_of(values) == "pandas":
        columns = [column for _, column in values.items()]
    else:
        columns = values.get_columns() if library_of(values) == "polars" else values.columns
    if len(set(names)) < len(names):
        raise ValueError(f"{name} has two columns of the same name, among {names}")
    return dict(zip(names, columns, strict=True))


def column_names(frame: Any) -> list[Any]:
    return list(frame.column_names if library_of(frame) == "pyarrow" else frame.columns)


def holds_floats(column: Any) -> bool:
    """Whether the column's own type is a float, whatever NumPy makes of it."""
    if library_of(column) == "polars":
        return bool(column.dtype.is_float())
    if library_of(column) == "pyarrow":
        return str(getattr(column, "type", "")) in ("halffloat", "float", "double")
    return getattr(getattr(column, "dtype", None), "kind", None) == "f"


def to_numpy(values: Any) -> Any:
    """``np.asarray``, without the detours that it takes through pandas and polars."""
    library = library_of(values)
    if library == "pandas" and hasattr(values, "iloc") and not is_frame(values):
        return values.values if isinstance(values.dtype, np.dtype) else np.asarray(values)
    if library != "polars":
        return np.asarray(values)
    if type(getattr(values, "dtype", None)).__name__.endswith("Int128"):
        return np.array(values.to_list(), object)  # some versions of polars panic on these
    return values.to_numpy()


def bare_numbers(values: Any) -> Any:
    """The array of a column that plainly has no time axis and no nulls, or None."""
    library, kind = library_of(values), type(values).__name__
    if library == "pyarrow" and kind[: -len("Array")] in _NUMBER_TYPES and not values.null_count:
        return values.to_numpy(zero_copy_only=False)
    if library == "pandas" and kind == "Series" and type(values.index).__name__ == "RangeIndex":
        return values.values if isinstance(values.dtype, np.dtype) else None
    if library == "polars" and kind == "Series" and type(values.dtype).__name__ in _NUMBER_TYPES:
        return None if values.null_count() else values.to_numpy()
    return None


def take_rows(values: Any, rows: Any) -> Any:
    """The rows at a slice or an array of positions, in the same kind of container."""
    if hasattr(values, "iloc"):
        return values.iloc[rows]
    if isinstance(rows, slice) or library_of(values) != "pyarrow":
        return values[rows]
    return values.take(rows)


def as_backend(backend: object) -> Backend:
    for known in BACKENDS:
        if isinstance(backend, str) and backend == known:
            return known
    raise ValueError(f"backend must be one of {', '.join(BACKENDS)}, not {backend!r}")
