"""The ``threshold`` of a call: one for all series, or one for each."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping
from typing import Any, TypeAlias

from .._inputs.options import as_float

Threshold: TypeAlias = float | Mapping[Any, float]


def as_thresholds(threshold: Any) -> float | dict[Any, float] | None:
    if threshold is None:
        return None
    if hasattr(threshold, "keys"):  # a dict, or a pandas Series from groupby
        return {key: as_threshold(one, f"threshold[{key!r}]") for key, one in threshold.items()}
    return as_threshold(threshold, "threshold")


def as_threshold(threshold: Any, name: str) -> float:
    number = as_float(threshold, name)
    if math.isnan(number):
        raise ValueError(f"{name} must be a number, not NaN")
    return number


def threshold_of(thresholds: float | dict[Any, float] | None, series: Hashable) -> float | None:
    if not isinstance(thresholds, dict):
        return thresholds
    if series is None:
        raise TypeError("threshold is a dict by series, but there is one series: pass a number")
    if series not in thresholds:
        raise ValueError(f"threshold has no entry for it, only for {list(thresholds)[:8]}")
    return thresholds[series]
