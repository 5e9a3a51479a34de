"""The ``threshold`` of a call: a number or a rule, for all series or for each."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from .._core import Labels
from .._inputs.batch import Path, map_series
from .._inputs.by import own_groups
from .._inputs.columns import as_scores
from .._inputs.options import as_float
from ..thresholds import Rule, Validation

if TYPE_CHECKING:
    from .._inputs.columns import Array

Threshold: TypeAlias = float | Rule | Mapping[Any, float | Rule]


class Tested(NamedTuple):
    """The rows on which a threshold is tested, and that threshold."""

    truth: Labels
    scores: Array
    threshold: float | None


class Thresholds:
    """The arguments ``threshold`` and ``calibration``, read once for all series of a call."""

    def __init__(self, threshold: Any, calibration: Any = None, by: Any = None) -> None:
        self._chosen: Any = None
        if hasattr(threshold, "keys"):  # a dict, or a pandas Series from groupby
            items = dict(threshold).items()
            self._chosen = {key: as_threshold(one, f"threshold[{key!r}]") for key, one in items}
        elif threshold is not None:
            self._chosen = as_threshold(threshold, "threshold")
        every = self._chosen.values() if isinstance(self._chosen, dict) else [self._chosen]
        self.have_rules = any(isinstance(one, Rule) for one in every)
        self.depend_on_order = any(isinstance(one, Validation) for one in every)
        self._calibration = None
        if calibration is not None:
            check_calibrated(self.have_rules)
            # A dict is already by group, whereas a long table has yet to be split.
            is_split = by is None or isinstance(calibration, Mapping)
            groups = None if is_split else own_groups(calibration, "calibration", by) or by
            inputs = [("calibration", calibration, as_scores)]
            try:
                self._calibration = map_series(
                    lambda series: series.inputs[0], inputs, groups, False
                )
            except ValueError as error:
                if groups is None:
                    raise
                raise ValueError(f"{error} calibration may also be a dict by group.") from error

    def apply(self, path: Path, truth: Labels, scores: Array) -> Tested:
        """For the series that ``path`` leads to."""
        threshold = self._chosen_for(path)
        if not isinstance(threshold, Rule):
            return Tested(truth, scores, threshold)
        return apply_rule(threshold, truth, scores, self._calibration_of(path))

    def without_labels(self, path: Path, scores: Array) -> float:
        """As `apply`, where there are no labels to test on."""
        threshold = as_threshold(self._chosen_for(path), "threshold")
        if not isinstance(threshold, Rule):
            return threshold
        calibration = self._calibration_of(path)
        return threshold.fit(scores if calibration is None else calibration)

    def _chosen_for(self, path: Path) -> Any:
        if not isinstance(self._chosen, dict):
            return self._chosen
        if not path:
            raise TypeError("threshold is a dict by series, but there is one series")
        return _entry(self._chosen, path[-1], "threshold")

    def _calibration_of(self, path: Path) -> Any:
        part = self._calibration
        if part is None:
            return None
        for key in path:
            if not isinstance(part, dict):
                raise TypeError("scores holds several series, so calibration needs the same keys")
            part = _entry(part, key, "calibration")
        if isinstance(part, dict):
            raise TypeError(f"calibration must be one series here, but has {list(part)[:8]}")
        return part


def as_threshold(threshold: Any, name: str) -> float | Rule:
    if isinstance(threshold, Rule):
        return threshold
    if isinstance(threshold, type) and issubclass(threshold, Rule):
        raise TypeError(f"{name} is the class {threshold.__name__}: call it to make a rule")
    number = as_float(threshold, name)
    if math.isnan(number):
        raise ValueError(f"{name} must be a number, not NaN")
    return number


def check_calibrated(has_rule: bool) -> None:
    if not has_rule:
        raise ValueError(
            "calibration is what a rule is fitted on, so it needs one other than Validation, "
            "such as threshold=tsadscore.thresholds.Quantile(0.99)"
        )


def apply_rule(rule: Rule, truth: Labels, scores: Array, calibration: Array | None) -> Tested:
    threshold, tested = rule._kernel.apply(truth, scores, calibration)
    return Tested(tested, scores[len(truth) - len(tested) :], threshold)


def _entry(by_series: dict[Any, Any], key: Any, name: str) -> Any:
    if key not in by_series:
        raise ValueError(f"{name} has no entry for {key!r}, only for {list(by_series)[:8]}")
    return by_series[key]
