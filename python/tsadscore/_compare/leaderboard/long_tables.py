"""A leaderboard's arguments as one long table, split by group."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..._inputs.backends import backend_of
from ..._inputs.batch import each, map_series
from ..._inputs.by import names_of, own_groups, read_by
from ..._inputs.columns import as_labels, as_scores
from ..._inputs.series import Column, GroupNames, read_column, read_frame, read_series
from .arguments import by_name


def split_long_table(labels: Any, scores: Any, calibration: Any, by: Any) -> tuple[Any, Any, Any]:
    """The three arguments, with a dict by group in place of each long column."""
    groups = read_by(by, {"labels": labels, "scores": scores})
    calibration_groups = own_groups(calibration, "calibration", by) or groups

    def columns_of(table: Any, name: str, keys: GroupNames | Column) -> Mapping[Any, Any]:
        if backend_of(table).is_frame(table):
            return read_frame(table, name, names_of(keys))
        return by_name(table, name, "detector")

    truth = read_series(labels, "labels", names_of(groups))
    if isinstance(truth, dict):
        raise TypeError(f"with by=, labels must be one column, but holds {list(truth)[:8]}")
    split_labels: dict[Any, Any] = {}

    def split_scores(column: Any) -> Any:
        if _are_runs(column):
            return list(map(split_scores, column))
        inputs = ("labels", truth, as_labels), ("scores", read_column(column, "scores"), as_scores)
        parts: Any = map_series(lambda series: series.inputs, inputs, groups)
        # Keys on the scores may put the rows in another order than the labels alone would.
        for key, (flags, _) in parts.items():
            if not np.array_equal(split_labels.setdefault(key, flags.to_array()), flags.to_array()):
                raise ValueError("only some detectors have a time axis: give the labels one")
        return {key: values for key, (_, values) in parts.items()}

    def split_calibration(column: Any) -> Any:
        if _are_runs(column):
            return list(map(split_calibration, column))
        if isinstance(column, Mapping) or callable(column):
            return column
        inputs = [("calibration", column, as_scores)]
        return map_series(lambda series: series.inputs[0], inputs, calibration_groups, False)

    detectors = each(columns_of(scores, "scores", groups), split_scores, "detector")
    if calibration is not None:
        columns = columns_of(calibration, "calibration", calibration_groups)
        calibration = each(columns, split_calibration, "detector")
    return split_labels, detectors, calibration


def _are_runs(values: Any) -> bool:
    return isinstance(values, list | tuple) and any(hasattr(x, "__len__") for x in values[:1])
