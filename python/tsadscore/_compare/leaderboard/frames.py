"""Boards from and to data frames."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import Any

from ..._inputs.backends import Backend, backend_of, is_null
from ..._inputs.columns import as_numbers
from ..._metrics.metric import METRICS, Metric
from .corpus import read_datasets
from .records import (
    BASELINES,
    NAME_COLUMNS,
    Cell,
    MetricInfo,
    Pair,
    Records,
    SeriesInfo,
    are_runs_of_one_detector,
    check_metric_keys,
)

# How far rounding may take a figure out of its range, even in single precision.
_ROUNDING = 1e-6


def to_frame(rows: list[dict[str, Any]], left_out: dict[str, list[Any]], backend: Backend) -> Any:
    columns = {key: [row[key] for row in rows] for key in (rows[0] if rows else ())}
    for key, column in columns.items():
        if hidden := set(left_out.get(key, ())):
            column = [math.nan if row["series"] in hidden else row[key] for row in rows]
        kinds = set(map(type, column)) - {type(None)}
        if key not in NAME_COLUMNS:
            # NaN marks a failed pair, and a column of integers cannot hold it.
            columns[key] = column if kinds == {int} else list(map(float, column))
        elif backend.name != "pandas" and (len(kinds) > 1 or not kinds <= {str, int, float}):
            columns[key] = [None if name is None else str(name) for name in column]
    return backend.make_frame(columns)


def from_frame(frame: Any, metric: Any, datasets: Any) -> Records:
    backend = backend_of(frame)
    if not backend.is_frame(frame):
        raise TypeError(
            f"frame must be a pandas, polars or pyarrow frame, not {type(frame).__name__}"
        )
    index = backend.index(frame)
    levels = index.levels() if index and not index.is_default() else []
    columns = backend.columns(frame, "frame")
    if metric is None:
        values, own_datasets = _read_long(
            {key: x for key, x in levels if key is not None} | columns
        )
    elif isinstance(metric, str):
        values = _read_wide([level for _, level in levels], _filled(columns), metric)
        own_datasets = None
    else:
        raise TypeError(f"metric must be the name of what the frame holds, not {metric!r}")
    if datasets is not None and own_datasets is not None:
        raise ValueError("frame has a column 'dataset', so datasets cannot be given too")
    return _as_records(values, own_datasets if datasets is None else datasets)


def _read_long(
    columns: dict[Any, Any],
) -> tuple[dict[Pair, dict[str, float]], dict[Any, Any] | None]:
    if not {"detector", "series"} <= columns.keys():
        raise ValueError(
            f"frame needs the columns 'detector' and 'series', but has {list(columns)[:8]}. If it "
            "has a column for each detector, say what they hold: metric='VUS-PR'."
        )
    names = {role: _names(columns.pop(role), role) for role in NAME_COLUMNS if role in columns}
    numbers = {str(key): _figures(x, key, str(key)) for key, x in _filled(columns).items()}
    runs = [
        # pandas makes floats of the numbers if some detector has no runs.
        int(run) if isinstance(run, float) and run.is_integer() else run
        for run in names.get("run", [None] * len(names["series"]))
    ]
    values = {}
    for row, pair in enumerate(map(Pair, names["detector"], runs, names["series"])):
        if pair in values:
            raise ValueError(
                f"frame has two rows for {pair.detector!r} on {pair.series!r}. If they are runs, "
                "number them in a column 'run'. If they are in two data sets, name them apart."
            )
        values[pair] = {key: column[row] for key, column in numbers.items()}
    if "dataset" not in names:
        return values, None
    datasets = dict(zip(names["series"], names["dataset"], strict=True))
    for series, dataset in zip(names["series"], names["dataset"], strict=True):
        if datasets[series] != dataset:
            raise ValueError(f"frame has the series {series!r} in two data sets: name them apart")
    return values, datasets


def _read_wide(
    levels: list[Any], columns: dict[Any, Any], metric: str
) -> dict[Pair, dict[str, float]]:
    """The series are the index, or else the first column."""
    first = next(iter(columns), None)
    is_first_text = columns and backend_of(columns[first]).may_hold_text(columns[first])
    if columns and (is_first_text or not levels):
        if backend_of(columns[first]).holds_floats(columns[first]):
            raise ValueError(
                f"the first column of frame, {first!r}, holds figures, so no series is named. "
                "Put them in the index, or in a first column."
            )
        levels = [columns.pop(first)]
    parts = [_names(level, "series") for level in levels]
    series = parts[0] if len(parts) == 1 else list(zip(*parts, strict=True))
    if len(set(series)) < len(series):
        raise ValueError("frame names some series twice. For runs, use a long frame with 'run'.")
    return {
        Pair(detector, None, name): {metric: value}
        for detector, column in columns.items()
        for name, value in zip(series, _figures(column, detector, metric), strict=True)
    }


def _names(column: Any, role: str) -> list[Hashable]:
    names = [None if is_null(name) else name for name in backend_of(column).to_list(column)]
    for row, name in enumerate(names):
        if not isinstance(name, Hashable) or (name is None and role != "run"):
            raise ValueError(f"row {row} of frame has no name for its {role}: {name!r}")
    return names


def _filled(columns: dict[Any, Any]) -> dict[Any, Any]:
    """Without the columns that are wholly empty, as when each line of a file ends in a comma."""
    return {
        key: column
        for key, column in columns.items()
        if not all(map(is_null, backend_of(column).to_list(column)))
    }


def _figures(column: Any, key: Any, metric: str) -> list[float]:
    name = f"the column {key!r} of frame"
    figures: list[float] = as_numbers(column, name).astype(float).tolist()
    is_share = any(
        known in METRICS and not MetricInfo(Metric(known)).is_count
        for known in (metric, f"tsb_ad.{metric}")
    )
    for row, figure in enumerate(figures):
        if math.isinf(figure):
            raise ValueError(f"{name} has {figure} in row {row}. For a failure, give NaN.")
        if is_share and (figure < -_ROUNDING or figure > 1 + _ROUNDING):
            raise ValueError(
                f"{name} has {figure} in row {row}, but {metric} lies between 0 and 1. Check the "
                "separator and decimal mark that the file was read with, divide percentages by "
                "100, and drop the columns that hold something else."
            )
    return figures


def _as_records(values: dict[Pair, dict[str, float]], datasets: Any) -> Records:
    keys = list(next(iter(values.values()), ()))
    if not keys:
        raise ValueError("frame holds no figures: it needs a row, and a column of numbers")
    check_metric_keys(keys)
    records = Records({key: _metric_info(key) for key in keys}, series={}, runs={})
    defined: dict[Hashable, set[str]] = {}
    given: dict[Hashable, set[str]] = {}
    for pair, own in values.items():
        if pair.run not in records.runs.setdefault(pair.detector, []):
            records.runs[pair.detector].append(pair.run)
        known = {key for key, value in own.items() if not math.isnan(value)}
        defined.setdefault(pair.series, set()).update(known)
        given.setdefault(pair.detector, set()).update(known)
    for detector, runs in records.runs.items():
        if not are_runs_of_one_detector(runs):
            raise ValueError(f"frame names the run in only some rows of {detector!r}")
    for series, dataset in read_datasets(datasets, defined).items():
        records.series[series] = SeriesInfo(
            [key for key in keys if key not in defined[series]], dataset
        )
    records.baselines = [name for name in BASELINES if records.runs.get(name) == [None]]
    # At a numeric threshold none of the baselines has figures, which is no failure.
    of_baselines = {key for name in records.baselines for key in given[name]}
    for pair, own in values.items():
        kept = of_baselines if pair.detector in records.baselines else own
        records.cells[pair] = Cell({key: own[key] for key in keys if key in kept})
    if lacking := records.series.keys() - set(records.finished_series()):
        raise ValueError(
            f"frame lacks some detector's row for the series {lacking.pop()!r}. Drop that series, "
            "or give the row NaN to count it as a failure."
        )
    return records


def _metric_info(key: str) -> MetricInfo:
    """Only where it changes how numbers are ranked is a key taken for our metric of that name."""
    known = MetricInfo(Metric(key)) if key in METRICS else MetricInfo()
    return known if known.lower_is_better or known.is_count else MetricInfo()
