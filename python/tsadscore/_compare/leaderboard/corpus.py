"""What the labels say about each series of a leaderboard, and whose scores each one borrows."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from hashlib import blake2b
from typing import Any

from ..._core import Labels, Outline
from ..._inputs.backends import is_null
from ..._inputs.options import as_count
from ..._metrics.plan import Plan
from .records import SeriesInfo

# How many other series are tried as donors. If the events of so many coincide, all are likely to.
_MOST_TRIES = 64


def functions_apply_to(truth: Labels) -> bool:
    """The caller's own metrics are taken to need an anomaly."""
    return bool(Outline(truth).edges())


def describe(truth: Labels, tested: Labels, plan: Plan) -> SeriesInfo:
    """``tested`` are the labels of the rows that are scored."""
    undefined = [key for key, metric in plan.named.items() if not metric.is_defined_for(tested)]
    if not functions_apply_to(tested):
        undefined += plan.functions
    digest = blake2b(repr((len(truth), Outline(truth).edges())).encode(), digest_size=8).hexdigest()
    return SeriesInfo(undefined, length=len(tested), labels=digest, window=plan.window)


def choose_donors(outlines: dict[Hashable, Outline], seed: int) -> dict[Hashable, Hashable]:
    """For each series that has one, another whose scores serve as its control.

    The series stand in a circle that the seed and their names decide. Each takes the next that
    suits it, if possible one that nobody has taken, so that most are loaded just twice.
    """
    circle = sorted(outlines, key=lambda name: blake2b(ascii((seed, str(name))).encode()).digest())
    donors: dict[Hashable, Hashable] = {}
    taken: set[Hashable] = set()
    for place, series in enumerate(circle):
        steps = range(1, min(len(circle), _MOST_TRIES + 1))
        others = sorted(
            (circle[(place + step) % len(circle)] for step in steps), key=taken.__contains__
        )
        for other in others:
            if outlines[series].can_borrow_from(outlines[other]):
                donors[series] = other
                taken.add(other)
                break
    return donors


def read_windows(window: Any, labels: Mapping[Any, Any]) -> dict[Hashable, int]:
    if not hasattr(window, "keys"):  # a dict, or a pandas Series from groupby
        return dict.fromkeys(labels, as_count(window, "window"))
    given = _for_each_series(dict(window), "window", labels)
    return {series: as_count(own, f"window[{series!r}]") for series, own in given.items()}


def read_datasets(datasets: Any, series: Mapping[Any, Any]) -> dict[Hashable, Hashable]:
    if datasets is None:
        return dict.fromkeys(series)
    if not hasattr(datasets, "keys"):
        raise TypeError(f"datasets must be a dict by series, not {type(datasets).__name__}")
    given = _for_each_series(dict(datasets), "datasets", series)
    for key, name in given.items():
        if is_null(name) or not isinstance(name, Hashable):
            raise TypeError(f"datasets[{key!r}] must be the name of a data set, not {name!r}")
    return given


def _for_each_series(
    given: Mapping[Any, Any], name: str, series: Mapping[Any, Any]
) -> dict[Hashable, Any]:
    for key in series:
        if key not in given:
            raise ValueError(f"{name} has no entry for the series {key!r}")
    return {key: given[key] for key in series}
