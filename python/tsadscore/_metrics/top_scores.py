"""Metrics of the highest scores alone."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, overload

from .. import _core
from .._inputs.batch import Series, map_series, on_scores
from .._inputs.options import as_count, as_items
from .._inputs.pairing import check_keys
from .._inputs.signatures import By, per_series
from .corpus import corpus_inputs, is_list_of_series, length_of
from .roc import Unscored, is_last

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_Key = TypeVar("_Key")


@per_series
def precision_at_k(
    y_true: ArrayLike,
    scores: ArrayLike,
    k: int | None = None,
    *,
    unscored: Unscored = "drop",
    by: By | None = None,
) -> float:
    """The share of anomalous samples among the ``k`` highest scores, whatever the order of ties.

    NaN scores are left out, and ``k`` is capped at the rest. The default ``k`` is the number of
    scored anomalous samples, and then the result is NaN without any. With ``unscored="last"``,
    NaN scores stay in, and tie below all others.

    >>> precision_at_k([1, 0, 1, 0], [4, 3, 2, 1])
    0.5
    """
    count = None if k is None else as_count(k, "k", 1)
    last = unscored != "drop" and is_last(unscored)
    return on_scores(_core.precision_at_k, y_true, scores, by, count, last, ordered=False)


@overload
def ucr_score(
    y_true: object,
    scores: object,
    tolerance: int = 100,
    start: object = 0,
    *,
    unscored: Unscored = "drop",
    by: By,
) -> dict[Any, float]: ...
@overload
def ucr_score(  # type: ignore[overload-overlap]
    y_true: object,
    scores: Mapping[_Key, Any],
    tolerance: int = 100,
    start: object = 0,
    *,
    unscored: Unscored = "drop",
) -> dict[_Key, float]: ...
@overload
def ucr_score(
    y_true: object,
    scores: object,
    tolerance: int = 100,
    start: object = 0,
    *,
    unscored: Unscored = "drop",
) -> float: ...
def ucr_score(
    y_true: object,
    scores: object,
    tolerance: int = 100,
    start: Any = 0,
    *,
    unscored: Unscored = "drop",
    by: By | None = None,
) -> Any:
    """1 if the highest score lies near the series' one event, and else 0. Ties give their share.

    Near is strictly within the larger of ``tolerance`` and the event's length. Samples and events
    before ``start``, the training prefix, are ignored. NaN without an event or a score. NaN
    scores are left out, or with ``unscored="last"`` tie below all others, which matters only
    when nothing is scored.

    Lists of series give their mean, which is NaN if any of them is, and dicts give a dict.
    ``start`` may then be a list or dict too.

    >>> ucr_score([0, 1, 0, 0, 0], [0, 0, 9, 0, 0], tolerance=2)
    1.0
    """
    margin, last, starts = as_count(tolerance, "tolerance"), is_last(unscored), start
    if not isinstance(start, Mapping) and length_of(start) is not None:
        starts = dict(enumerate(as_items(start, "start")))

    def score(series: Series) -> float:
        first = starts
        if isinstance(starts, Mapping):
            key = 0 if series.key is None else series.key
            if key not in starts:
                raise ValueError(
                    f"the keys of y_true and start must match, but start lacks {key!r}"
                )
            first = starts[key]
        truth, values = series.inputs
        return _core.ucr_score(truth, values, margin, as_count(first, "start"), last)

    results: Any = map_series(score, corpus_inputs(y_true, scores), by)
    if isinstance(starts, Mapping):
        check_keys(
            results if isinstance(results, dict) else {0: results}, "y_true", starts, "start"
        )
    if by is None and is_list_of_series(scores):
        return math.fsum(results.values()) / len(results)
    return results
