"""A corpus given as lists of series, as the NAB and UCR scores take it."""

from __future__ import annotations

from typing import Any

from .._inputs.batch import Input
from .._inputs.columns import as_labels, as_scores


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
