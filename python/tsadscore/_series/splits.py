"""Train and test folds that never train on the future."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .. import _core
from .._inputs.backends import backend_of
from .._inputs.batch import each
from .._inputs.options import as_count, as_float, as_integer, check_length
from .._inputs.series import read_keys


def split_train_test(data: Any, mode: int = 1, n_splits: int = 1, train_ratio: float = 0.7) -> Any:
    """A list of ``(train, test)`` pairs: slices of ``data`` in time order, in its own container.

    Parameters
    ----------
    mode
        1: consecutive blocks, each cut at ``train_ratio``. 2: ever longer prefixes, each cut at
        ``train_ratio``. 3: train on ever more blocks and test on the next. 4: likewise, but test
        on all that follows.
    n_splits
        The number of folds. The last takes any remainder.

    Examples
    --------
    >>> split_train_test([1, 2, 3, 4, 5, 6], mode=3, n_splits=2)
    [([1, 2], [3, 4]), ([1, 2, 3, 4], [5, 6])]
    """
    if isinstance(data, Mapping):
        return each(data, lambda part: split_train_test(part, mode, n_splits, train_ratio))
    backend = backend_of(data)
    is_sequence = hasattr(data, "__getitem__") and hasattr(data, "__len__")
    if isinstance(data, str | bytes) or not (backend.is_frame(data) or is_sequence):
        raise TypeError(f"data must be a series, frame or array, not {type(data).__name__}")
    check_length(data, "data")
    axis = None if backend.is_bare(data) else read_keys(data, "data")[0].axis
    if axis and (order := axis.order()) is not None:
        data = backend.take(data, order)
    folds = _core.folds(
        len(data),
        as_integer(mode, "mode"),
        as_count(n_splits, "n_splits", 1),
        as_float(train_ratio, "train_ratio"),
    )
    return [
        (backend.take(data, slice(start, cut)), backend.take(data, slice(cut, end)))
        for start, cut, end in folds
    ]
