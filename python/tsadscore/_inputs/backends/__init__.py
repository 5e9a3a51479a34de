"""The only place that knows pandas, polars, pyarrow and xarray.

Each library has a module with a `Backend`. It is imported only once the caller has imported that
library, or asks for a result in it.
"""

from __future__ import annotations

import sys
from functools import lru_cache
from importlib import import_module
from typing import Any, get_args

from ..._extras import require
from ..options import check_choice
from .plain import Backend, FrameLibrary, RowIndex, Times

__all__ = [
    "PLAIN",
    "Backend",
    "FrameLibrary",
    "RowIndex",
    "Times",
    "backend_named",
    "backend_of",
    "frame_backend",
    "is_null",
]

PLAIN = Backend()
_FRAME_LIBRARIES = get_args(FrameLibrary)


def backend_of(values: object) -> Backend:
    kind: type = type(values)
    return _backend_of_type(kind)


def backend_named(library: str) -> Backend:
    require(library, library)
    backend: Backend = import_module(f".{library}", __name__).BACKEND
    return backend


def frame_backend(choice: Any, default: FrameLibrary | None = None) -> Backend:
    """The library that a caller's ``backend=`` asks for, or else ``default``, or else pandas."""
    if choice is None:
        return backend_named(default or "pandas")
    check_choice(choice, "backend", _FRAME_LIBRARIES)
    return backend_named(choice)


def is_null(item: Any) -> bool:
    """Whether this is ``None``, NaN, NaT, or some library's own marker of a missing value."""
    return backend_of(item).is_null(item)


@lru_cache(maxsize=256)
def _backend_of_type(kind: type) -> Backend:
    for library in (*_FRAME_LIBRARIES, "xarray"):
        if sys.modules.get(library) and issubclass(kind, backend_named(library).types):
            return backend_named(library)
    return PLAIN
