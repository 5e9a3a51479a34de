"""The metrics that a call asks for, under the keys of its result."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from .. import _core
from .._inputs.options import as_count, as_float, one_or_several
from .metric import Metric

if TYPE_CHECKING:
    from .._inputs.columns import Array

Function: TypeAlias = Callable[[Any, Any], float]
"""The caller's own metric: ``function(labels, scores)``, where higher is better."""
MetricLike: TypeAlias = str | Metric | Function
Metrics: TypeAlias = str | Metric | Iterable[str | Metric] | Mapping[str, MetricLike]


class Plan:
    """The core computes all metrics together, and the caller's functions are called after it."""

    def __init__(
        self, chosen: dict[str, Metric | Function], has_threshold: bool, window: int
    ) -> None:
        self.chosen, self.has_threshold, self.window = chosen, has_threshold, window
        self.named = {key: one._value for key, one in chosen.items() if isinstance(one, Metric)}
        self.functions = {key: one for key, one in chosen.items() if not isinstance(one, Metric)}
        self.core = _core.Plan(self.named, has_threshold, window)
        self.depends_on_order = bool(self.functions) or self.core.depends_on_order()

    def __reduce__(self) -> tuple[Any, ...]:
        return Plan, (self.chosen, self.has_threshold, self.window)

    @cached_property
    def at_threshold(self) -> Plan:
        """Those of its metrics that need a threshold."""
        needing = {
            key: self.chosen[key] for key, one in self.named.items() if one.needs_threshold()
        }
        return Plan(needing, self.has_threshold, self.window)

    @cached_property
    def without_threshold(self) -> Plan:
        others = {
            key: one for key, one in self.chosen.items() if key not in self.at_threshold.chosen
        }
        return Plan(others, False, self.window)

    def evaluate(
        self, truth: _core.Labels, scores: Array, threshold: float | None
    ) -> dict[str, float]:
        return self.with_functions(self.core.evaluate(truth, scores, threshold), truth, scores)

    def with_functions(
        self, values: dict[str, float], truth: _core.Labels, scores: Array
    ) -> dict[str, float]:
        """The core's ``values`` and those of the functions, in the order that was asked for."""
        if not self.functions:
            return values
        for key, function in self.functions.items():
            values[key] = call(function, key, truth.to_array(), scores.copy())
        return {key: values[key] for key in self.chosen}


def make_plan(metrics: Metrics | None, has_threshold: bool, window: int) -> Plan:
    window = as_count(window, "window")
    if metrics is None:
        return _default_plan(has_threshold, window)
    return Plan(as_metrics(metrics), has_threshold, window)


def as_metrics(metrics: Any) -> dict[str, Metric | Function]:
    if isinstance(metrics, Mapping):
        for key in metrics:
            if not isinstance(key, str):
                raise TypeError(f"the keys of metrics must be text, not {reprlib.repr(key)}")
        chosen = {key: as_metric(one, f"metrics[{key!r}]") for key, one in metrics.items()}
    else:
        chosen = {}
        for one in one_or_several(metrics, "metrics"):
            if not isinstance(one, str | Metric):
                raise TypeError(
                    f"metrics must be a name, a metric(...) or a list of those, not "
                    f"{reprlib.repr(one)}. A function needs a key: metrics={{'mine': function}}."
                )
            chosen[str(one)] = as_metric(one, "metrics")
    if not chosen:
        raise ValueError("metrics is empty: name at least one, or leave it out")
    return chosen


def as_metric(one: Any, name: str) -> Metric | Function:
    if isinstance(one, str):
        return _named(one)
    if not isinstance(one, Metric) and not callable(one):
        raise TypeError(
            f"{name} must be one name, a metric(name, **options) or a function of labels and "
            f"scores, not {reprlib.repr(one)}"
        )
    chosen: Metric | Function = one
    return chosen


def as_measure(metric: Any) -> _core.Metric | Function:
    """The argument ``metric``, for a kernel that scores a series many times."""
    chosen = as_metric(metric, "metric")
    return chosen._value if isinstance(chosen, Metric) else partial(call, chosen, "metric")


def call(function: Function, key: str, flags: Array, scores: Array) -> float:
    """Labels are passed as integers, on which sums and differences mean what they seem to."""
    return as_float(function(flags.astype(np.int64), scores), f"the result of {key}")


@lru_cache(maxsize=256)
def _named(name: str) -> Metric:
    return Metric(name)


@lru_cache(maxsize=256)
def _default_plan(has_threshold: bool, window: int) -> Plan:
    return Plan(as_metrics(_core.default_metric_names(has_threshold)), has_threshold, window)
