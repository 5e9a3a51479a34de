"""Several series that get one result together."""

from __future__ import annotations

from typing import Any

import numpy as np

from .._inputs.batch import Input
from .._inputs.by import names_of, read_by
from .._inputs.columns import as_labels, as_scores
from .._inputs.series import read_series


def corpus_inputs(y_true: Any, scores: Any) -> list[Input]:
    return [
        ("y_true", by_position(y_true), as_labels),
        ("scores", by_position(scores), as_scores),
    ]


def by_position(values: Any) -> Any:
    return dict(enumerate(values)) if is_list_of_series(values) else values


def is_list_of_series(values: Any) -> bool:
    """A list of single values, even in rows of their own, is one series."""
    if not isinstance(values, list | tuple) or not values or length_of(values[0]) is None:
        return False
    return set(map(length_of, values)) != {1}


def length_of(item: Any) -> int | None:
    try:
        return None if isinstance(item, str | bytes) else len(item)
    except (TypeError, OverflowError):
        return None


def rival_detectors(y_true: Any, scores: Any, by: Any) -> dict[Any, Any] | None:
    """Many scores against one truth are rival detectors, not the series of one corpus."""
    if type(scores) is np.ndarray:
        return None
    groups = None if by is None else read_by(by, {"y_true": y_true, "scores": scores})
    names = names_of(groups)
    if isinstance(read_series(y_true, "y_true", names), dict):
        return None
    detectors = read_series(scores, "scores", names)
    return detectors if isinstance(detectors, dict) else None
