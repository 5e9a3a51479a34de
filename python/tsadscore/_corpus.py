"""Benchmarks that give a whole corpus one score: NAB and the UCR archive."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any, Literal, TypeVar, cast, overload

import numpy as np

from . import _core
from ._inputs.batch import Input, Series, each, map_series
from ._inputs.by import names_of, read_by
from ._inputs.columns import as_labels, as_scores
from ._inputs.options import as_count, as_float, as_items
from ._inputs.pairing import check_keys
from ._inputs.series import read_series
from ._inputs.signatures import By
from .results import NabScore

_Key = TypeVar("_Key")


def nab_score(
    y_true: object,
    scores: object,
    profile: Literal["standard", "reward_low_FP_rate", "reward_low_FN_rate"] = "standard",
    threshold: float | None = None,
    probation: float = 0.15,
    *,
    by: By | None = None,
) -> NabScore:
    """The Numenta Anomaly Benchmark's score of one series, or of lists or dicts of them.

    Each true event is one NAB window: labels are not widened. Silence scores 0, and an alarm at
    the start of every window 100. One truth against several scores gives a dict, a result for each.

    Parameters
    ----------
    threshold
        By default, the one threshold that is best for the whole corpus: an oracle upper bound.
    probation
        The share of each series, counted on at most 5,000 samples, whose alarms are ignored.

    Examples
    --------
    >>> nab_score([0, 0, 1, 1, 0], [0.1, 0.2, 0.9, 0.3, 0.4])
    {'score': 100.0, 'raw': 1.0, 'threshold': 0.9}
    """
    options = (
        profile,
        None if threshold is None else as_float(threshold, "threshold"),
        as_float(probation, "probation"),
    )

    def score(detections: Any) -> NabScore:
        corpus: list[Any] = []
        map_series(
            lambda series: corpus.append(tuple(series.inputs)), _inputs(y_true, detections), by
        )
        return _core.nab_score(corpus, *options)

    detectors = _detectors(y_true, scores, by)
    return score(scores) if detectors is None else cast(NabScore, each(detectors, score))


def _detectors(y_true: Any, scores: Any, by: Any) -> dict[Any, Any] | None:
    """Many scores against one truth are rival detectors, not the series of one corpus."""
    if type(scores) is np.ndarray:
        return None
    groups = None if by is None else read_by(by, {"y_true": y_true, "scores": scores})
    names = names_of(groups)
    if isinstance(read_series(_by_position(y_true), "y_true", names), dict):
        return None
    detectors = read_series(_by_position(scores), "scores", names)
    return detectors if isinstance(detectors, dict) else None


@overload
def ucr_score(
    y_true: object, scores: object, tolerance: int = 100, start: object = 0, *, by: By
) -> dict[Any, float]: ...
@overload
def ucr_score(  # type: ignore[overload-overlap]
    y_true: object, scores: Mapping[_Key, Any], tolerance: int = 100, start: object = 0
) -> dict[_Key, float]: ...
@overload
def ucr_score(y_true: object, scores: object, tolerance: int = 100, start: object = 0) -> float: ...
def ucr_score(
    y_true: object, scores: object, tolerance: int = 100, start: Any = 0, *, by: By | None = None
) -> Any:
    """1 if the highest score lies near the series' one event, and else 0. Ties give their share.

    Near is strictly within the larger of ``tolerance`` and the event's length. Samples and events
    before ``start``, the training prefix, are ignored. NaN without an event or a score.

    Lists of series give their mean, which is NaN if any of them is, and dicts give a dict.
    ``start`` may then be a list or dict too.

    >>> ucr_score([0, 1, 0, 0, 0], [0, 0, 9, 0, 0], tolerance=2)
    1.0
    """
    margin, starts = as_count(tolerance, "tolerance"), start
    if not isinstance(start, Mapping) and _length(start) is not None:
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
        return _core.ucr_score(series.inputs[0], series.inputs[1], margin, as_count(first, "start"))

    results: Any = map_series(score, _inputs(y_true, scores), by)
    if isinstance(starts, Mapping):
        check_keys(
            results if isinstance(results, dict) else {0: results}, "y_true", starts, "start"
        )
    if by is None and _is_list_of_series(scores):
        return math.fsum(results.values()) / len(results)
    return results


def _inputs(y_true: Any, scores: Any) -> list[Input]:
    return [
        ("y_true", _by_position(y_true), as_labels),
        ("scores", _by_position(scores), as_scores),
    ]


def _by_position(values: Any) -> Any:
    return dict(enumerate(values)) if _is_list_of_series(values) else values


def _is_list_of_series(values: Any) -> bool:
    """A list of single values, even in rows of their own, is one series."""
    if not isinstance(values, list | tuple) or not values or _length(values[0]) is None:
        return False
    return set(map(_length, values)) != {1}


def _length(item: Any) -> int | None:
    try:
        return None if isinstance(item, str | bytes) else len(item)
    except (TypeError, OverflowError):
        return None
