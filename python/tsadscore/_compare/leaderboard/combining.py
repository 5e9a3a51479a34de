"""Merging two boards, and selecting a part of one."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from .records import Cell, MetricInfo, Pair, Records, SeriesInfo, are_runs_of_one_detector

_Value = TypeVar("_Value")


def select(
    records: Records, detectors: list[Hashable], series: list[Hashable], metrics: list[str]
) -> Records:
    runs = _chosen(records.runs, detectors, "detectors")
    infos = _chosen(records.series, series, "series")
    cells = {
        pair: cell if len(metrics) == len(records.metrics) else _with_only(cell, metrics)
        for pair, cell in records.cells.items()
        if pair.series in infos and (pair.detector in runs or pair.detector in records.baselines)
    }
    for name, info in infos.items():
        infos[name] = info._replace(undefined=[key for key in info.undefined if key in metrics])
    chosen = _chosen(records.metrics, metrics, "metrics")
    return replace(records, metrics=chosen, series=infos, runs=runs, cells=cells)


def merge(left: Records, right: Records) -> Records:
    _check_same("series", left.series, right.series)
    _check_same("metrics", left.metrics, right.metrics)
    runs = {name: list(own) for name, own in left.runs.items()}
    for name, own in right.runs.items():
        if name in left.baselines and name in right.baselines:
            continue
        is_baseline = name in left.baselines or (name in right.baselines and name in runs)
        runs[name] = runs.get(name, []) + own
        if is_baseline or not are_runs_of_one_detector(runs[name]):
            raise ValueError(
                f"both boards have the detector {name!r}: leave it out of one, with select"
            )
    baselines = list(dict.fromkeys(left.baselines + right.baselines))
    return Records(
        metrics={
            key: _joint_metric(key, own, right.metrics[key]) for key, own in left.metrics.items()
        },
        series={
            name: _joint_series(name, own, right.series[name]) for name, own in left.series.items()
        },
        runs={name: runs[name] for name in sorted(runs, key=baselines.__contains__)},
        baselines=baselines,
        seed=right.seed if left.seed is None else left.seed,
        cells={pair: _with_own_baselines(pair, left, right) for pair in right.cells} | left.cells,
    )


def _with_own_baselines(pair: Pair, left: Records, right: Records) -> Cell:
    """A cell of the right board, with its baselines' values if the left's follow another rule.

    A detector is tested against baselines at its own threshold, so those become its controls.
    """
    cell = right.cells[pair]
    if not cell.controls:
        return cell
    controls = dict(cell.controls)
    for name in right.baselines:
        own, kept = (side.cells.get(Pair(name, None, pair.series)) for side in (right, left))
        if own and own.totals and kept and own.threshold != kept.threshold:
            controls.setdefault(str(name), {key: own.values[key] for key in own.totals})
    return cell._replace(controls=controls)


def _chosen(known: Mapping[Any, _Value], names: list[Any], role: str) -> dict[Any, _Value]:
    if not names:
        raise ValueError(f"{role} is empty: name at least one, or leave it out")
    for name in names:
        if not isinstance(name, Hashable) or name not in known:
            raise ValueError(f"{role} holds {name!r}, but the board has {list(known)[:12]}")
    return {name: known[name] for name in names}


def _with_only(cell: Cell, metrics: list[str]) -> Cell:
    def kept(by_metric: dict[str, _Value]) -> dict[str, _Value]:
        return {key: by_metric[key] for key in metrics if key in by_metric}

    controls = cell.controls and {name: kept(own) for name, own in cell.controls.items()}
    return cell._replace(
        values=kept(cell.values), totals=cell.totals and kept(cell.totals), controls=controls
    )


def _check_same(role: str, left: Collection[Any], right: Collection[Any]) -> None:
    only_left, only_right = [x for x in left if x not in right], [x for x in right if x not in left]
    if only_left or only_right:
        raise ValueError(
            f"the boards must have the same {role}, but only the first has {only_left[:8]} and "
            f"only the second has {only_right[:8]}. select({role}=...) makes them the same."
        )


def _joint_metric(key: str, left: MetricInfo, right: MetricInfo) -> MetricInfo:
    # Digests differ between versions of Python, which must not keep saved boards apart.
    first, second = (info.metric or info.function for info in (left, right))
    if first and second and first != second:
        raise ValueError(f"the key {key!r} is {first} in one board and {second} in the other")
    return left if first else right


def _joint_series(name: Hashable, left: SeriesInfo, right: SeriesInfo) -> SeriesInfo:
    joint = {}
    for field in ("labels", "length", "window", "dataset"):
        first, second = getattr(left, field), getattr(right, field)
        if first is not None and second is not None and first != second:
            raise ValueError(f"the boards differ in the {field} of the series {name!r}")
        joint[field] = second if first is None else first
    undefined = list(dict.fromkeys(left.undefined + right.undefined))
    return SeriesInfo(undefined, is_unreadable=left.is_unreadable or right.is_unreadable, **joint)
