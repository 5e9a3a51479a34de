"""Records as JSON values, and back. The docs describe the format."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import Any

import numpy as np

from ..._metrics.metric import Metric
from .records import Cell, MetricInfo, Pair, Records, SeriesInfo

FORMAT, VERSION = "tsadscore leaderboard", 1
_N_TOTALS = 7


def encode_header(records: Records, n_pairs: int) -> dict[str, Any]:
    """``n_pairs`` is how many lines must follow. A checkpoint promises none."""
    return {
        "format": FORMAT,
        "version": VERSION,
        "n_pairs": n_pairs,
        "seed": records.seed,
        "baselines": list(map(_encode_name, records.baselines)),
        "detectors": [
            {"name": _encode_name(name), "runs": list(map(_encode_name, runs))}
            for name, runs in records.runs.items()
        ],
        "metrics": [
            {
                "key": key,
                "name": metric and metric.name,
                "options": metric.options if metric else {},
                "function": function,
                "digest": digest,
            }
            for key, (metric, function, digest) in records.metrics.items()
        ],
        "series": [
            {
                "name": _encode_name(name),
                **info._replace(dataset=_encode_name(info.dataset))._asdict(),
            }
            for name, info in records.series.items()
        ],
    }


def decode_header(header: dict[str, Any]) -> Records:
    metrics = {
        _checked(entry["key"], str): MetricInfo(
            entry["name"] and Metric(entry["name"], **entry["options"]),
            entry["function"],
            entry.get("digest"),
        )
        for entry in header["metrics"]
    }
    series = {
        _decode_name(entry["name"]): SeriesInfo(
            undefined=[_known(key, metrics) for key in entry["undefined"]],
            dataset=_decode_name(entry["dataset"]),
            length=_checked(entry["length"], int | None),
            labels=entry["labels"],
            window=entry["window"],
            is_unreadable=_checked(entry["is_unreadable"], bool),
        )
        for entry in header["series"]
    }
    runs = {
        _decode_name(entry["name"]): list(map(_decode_name, entry["runs"]))
        for entry in header["detectors"]
    }
    if not (metrics and series and runs and all(runs.values())):
        raise ValueError("it lacks metrics, series or detectors")
    return Records(
        metrics, series, runs, list(map(_decode_name, header["baselines"])), header["seed"]
    )


def encode_pair(pair: Pair, cell: Cell) -> dict[str, Any]:
    controls = cell.controls and {name: _encode_values(own) for name, own in cell.controls.items()}
    names = {role: _encode_name(name) for role, name in pair._asdict().items()}
    values, donor = _encode_values(cell.values), _encode_name(cell.donor)
    return names | cell._replace(values=values, controls=controls, donor=donor)._asdict()


def decode_pair(line: dict[str, Any], records: Records) -> tuple[Pair, Cell]:
    pair = Pair(*(_decode_name(line[role]) for role in Pair._fields))
    _known(pair.series, records.series)
    runs = records.all_runs()
    if pair.run not in runs[_known(pair.detector, runs)]:
        raise ValueError(f"the run {pair.run!r} of {pair.detector!r} is not in the first line")
    controls, totals = line["controls"], line["totals"]
    return pair, Cell(
        values=_decode_values(line["values"], records),
        n_unscored=_checked(line["n_unscored"], int),
        error=_checked(line["error"], str | None),
        totals=totals
        and {_known(key, records.metrics): _decode_totals(x) for key, x in totals.items()},
        controls=controls
        and {name: _decode_values(own, records) for name, own in controls.items()},
        threshold=line["threshold"],
        donor=_decode_name(line.get("donor")),
    )


def _encode_name(name: Any) -> Any:
    if isinstance(name, tuple):
        return list(map(_encode_name, name))
    plain = name.item() if isinstance(name, np.number | np.bool_) else name
    if (
        plain is None
        or isinstance(plain, str | int)
        or (isinstance(plain, float) and math.isfinite(plain))
    ):
        return plain
    raise TypeError(
        f"the name {name!r} cannot be saved: use text, numbers or tuples of them, as with str(name)"
    )


def _decode_name(name: Any) -> Hashable:
    if isinstance(name, list):
        return tuple(map(_decode_name, name))
    plain: Hashable = _checked(name, str | int | float | None)
    return plain


def _encode_values(values: dict[str, float]) -> dict[str, Any]:
    """JSON has no NaN or infinity, so those are the text that `float` reads."""
    return {key: value if math.isfinite(value) else str(value) for key, value in values.items()}


def _decode_values(values: dict[str, Any], records: Records) -> dict[str, float]:
    return {
        _known(key, records.metrics): float(value)
        if value in ("nan", "inf", "-inf")
        else _checked(value, int | float)
        for key, value in values.items()
    }


def _decode_totals(entries: list[list[float]]) -> list[list[float]]:
    if any(len(entry) != _N_TOTALS for entry in entries):
        raise ValueError(f"totals must have {_N_TOTALS} numbers each")
    return [[float(_checked(number, int | float)) for number in entry] for entry in entries]


def _checked(value: Any, kind: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"{value!r} is of the wrong type")
    return value


def _known(key: Any, among: dict[Any, Any]) -> Any:
    if key not in among:
        raise ValueError(f"{key!r} is not in the first line")
    return key
