"""Which channel is at fault."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from .. import _core
from .._inputs.backends import backend_of
from .._inputs.batch import Input, read_alone, read_one
from .._inputs.columns import as_labels, as_scores
from .._inputs.options import as_float, check_length
from .._inputs.pairing import check_keys
from .._inputs.series import read_frame
from ..results import Diagnosis

if TYPE_CHECKING:
    from .._inputs.columns import Array

# Causes and scores row by row, the number of channels, and the prediction.
_Cells = tuple[_core.Labels, "Array", int, _core.Labels | None]


def diagnosis(
    causes: Any,
    scores: Any,
    *,
    share: float = 1.0,
    variant: Literal["event", "row", "ips"] = "event",
    y_pred: Any = None,
) -> Diagnosis:
    """How high the channels at fault rank by score: ``hit_rate``, ``ndcg`` and ``chance``.

    ``chance`` is the hit rate of a random ranking. Tied channels share their credit, and a channel
    without a score ranks last. An event is a run of rows with a cause, and has all their causes.

    Parameters
    ----------
    causes, scores
        Rows by channels, as arrays or frames. ``causes`` is 1 where a channel is at fault. Two
        frames are matched by the names of their columns.
    share
        How many channels are named for each true cause: 1.5 is "@150%".
    variant
        ``"event"`` ranks each event once, by the sum of its scores (Garg et al.). ``"row"`` ranks
        each anomalous row (TranAD). ``"ips"`` ranks each event by the maximum over its detected
        rows, and weights it by their number (InterFusion).
    y_pred
        The detected rows, which ``"ips"`` needs. With ``"event"`` too, only they then count.

    Examples
    --------
    >>> diagnosis([[0, 0, 0, 0], [0, 1, 0, 0]], [[1, 1, 1, 1], [0, 5, 5, 0]])
    {'hit_rate': 0.5, 'ndcg': 0.5, 'chance': 0.25}
    """
    if isinstance(variant, str):  # the core refuses all else
        if variant == "ips" and y_pred is None:
            raise ValueError("variant='ips' needs y_pred")
        if variant == "row" and y_pred is not None:
            raise ValueError("variant='row' takes no y_pred")
    share = as_float(share, "share")
    if share >= 100:  # it would name every channel, and so give any scores a hit rate of 1
        raise ValueError(f"share={share:g} looks like a percentage: pass 1.5 for 150%")
    truth, values = _read_table(causes, "causes"), _read_table(scores, "scores")
    if isinstance(truth, dict) or isinstance(values, dict):
        cells = _from_columns(truth, values, y_pred)
    else:
        cells = _from_arrays(truth, values, y_pred)
    return _core.diagnosis(*cells, share, variant)


def _read_table(table: Any, name: str) -> dict[Any, Any] | Array:
    """Its columns by channel, or an array if they have no names."""
    if backend_of(table).is_frame(table):
        return read_frame(table, name)
    if isinstance(table, Mapping):
        return dict(table)
    check_length(table, name)
    try:
        array = backend_of(table).to_numpy(table)
    except ValueError as error:
        raise ValueError(f"{name} needs the same number of channels in every row") from error
    if array.ndim != 2:
        raise ValueError(f"{name} must be rows by channels, but has the shape {array.shape}")
    return array


def _from_arrays(causes: Array, scores: Array, y_pred: Any) -> _Cells:
    if causes.shape != scores.shape:
        raise ValueError(
            f"causes has the shape {causes.shape} and scores {scores.shape}: both must be rows by "
            "channels"
        )
    detected = None if y_pred is None else read_alone(y_pred, "y_pred", as_labels)
    if detected is not None and len(detected) != len(causes):
        raise ValueError(f"y_pred has {len(detected)} rows, but causes has {len(causes)}")
    truth, values = as_labels(causes.ravel(), "causes"), as_scores(scores.ravel(), "scores")
    return truth, values, causes.shape[1], detected


def _from_columns(
    causes: dict[Any, Any] | Array, scores: dict[Any, Any] | Array, y_pred: Any
) -> _Cells:
    names = list(causes if isinstance(causes, dict) else scores)
    if not names:
        raise ValueError("causes and scores need at least one channel")
    truth, values = _by_name(causes, names, "causes"), _by_name(scores, names, "scores")
    check_keys(truth, "causes", values, "scores")
    inputs: list[Input] = [("causes", truth[name], as_labels) for name in names]
    inputs += [("scores", values[name], as_scores) for name in names]
    if y_pred is not None:
        inputs.append(("y_pred", y_pred, as_labels))
    lined, count = read_one(inputs).inputs, len(names)
    flags = np.column_stack([column.to_array() for column in lined[:count]]).ravel()
    cells = np.column_stack(lined[count : 2 * count]).ravel()
    return as_labels(flags, "causes"), cells, count, None if y_pred is None else lined[-1]


def _by_name(table: dict[Any, Any] | Array, names: list[Any], name: str) -> dict[Any, Any]:
    if isinstance(table, dict):
        return table
    if table.shape[1] != len(names):
        raise ValueError(f"{name} has {table.shape[1]} channels, but the other table {len(names)}")
    return dict(zip(names, table.T, strict=True))
