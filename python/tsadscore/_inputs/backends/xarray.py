"""xarray: a `DataArray`, whose coordinate is a pandas index. A `Dataset` is read as a dict."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import xarray as xr

from .pandas import BACKEND as PANDAS
from .pandas import Pandas, PandasIndex
from .plain import RowIndex, Times

if TYPE_CHECKING:
    from ..columns import Array


class Xarray(Pandas):
    """Its frames are those of pandas."""

    types = (xr.DataArray,)

    def is_bare(self, values: Any) -> bool:
        return self.index(values) is None

    def index(self, values: Any) -> RowIndex | None:
        rows = values.dims[:1]
        if rows and rows[0] in values.indexes:
            return PandasIndex(values.indexes[rows[0]])
        times = [
            x for x in values.coords.values() if rows and x.dims == rows and x.dtype.kind == "M"
        ]
        return PandasIndex(times[0].to_index()) if len(times) == 1 else None

    def to_numpy(self, column: Any) -> Array:
        return np.asarray(column)

    def to_list(self, column: Any) -> list[Any]:
        return PANDAS.to_list(column.to_series())

    def times(self, column: Any, *, as_ends: bool = False) -> Times | None:
        is_timed = column.ndim == 1 and column.dtype.kind == "M"
        return PANDAS.times(column.to_series()) if is_timed else None

    def key_codes(self, column: Any) -> Array:
        return PANDAS.key_codes(column.to_series())

    def take(self, values: Any, rows: slice | Array) -> Any:
        return values[rows]

    def make_series(self, values: Array, like: Any) -> Any:
        rows = like.dims[0]
        coordinates = {name: x for name, x in like.coords.items() if x.dims in ((), (rows,))}
        return xr.DataArray(values, coordinates, rows, "anomaly")


BACKEND = Xarray()
