"""The detectors of a leaderboard, from any of the ways to give them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple

from ..._inputs.backends import backend_of
from ..._inputs.pairing import check_keys
from ..._inputs.series import read_frame
from ..._metrics.threshold import as_threshold, check_calibrated
from ...thresholds import Rule, Validation
from .records import BASELINES


class Loader(NamedTuple):
    """Scores that are fetched when they are needed."""

    load: Callable[[Any], Any]


BySeries = Mapping[Any, Any] | Loader


class Run(NamedTuple):
    """One run of one detector."""

    scores: BySeries
    calibration: BySeries | None
    threshold: float | Rule | dict[Any, float | Rule] | None


def read_runs(
    scores: Any, calibration: Any, threshold: Any, has_baselines: bool
) -> dict[Hashable, dict[Hashable, Run]]:
    """By detector, and then by run, which is None unless a list was given."""
    sources = _by_detector(scores, "scores")
    for name in BASELINES if has_baselines else ():
        if name in sources:
            raise ValueError(f"{name!r} is the name of a baseline: rename that detector")
    thresholds = _thresholds(threshold, sources)
    trained: dict[Hashable, dict[Hashable, Any]] = {name: {None: None} for name in sources}
    if calibration is not None:
        given = _each_threshold(thresholds)
        check_calibrated(
            any(isinstance(one, Rule) and not isinstance(one, Validation) for one in given)
        )
        trained = _by_detector(calibration, "calibration")
        check_keys(sources, "scores", trained, "calibration")

    def runs(name: Hashable) -> dict[Hashable, Run]:
        own = trained[name]
        if None not in own and own.keys() != sources[name].keys():
            raise ValueError(f"calibration[{name!r}] must have as many runs as scores[{name!r}]")
        return {
            run: Run(source, own[None if None in own else run], thresholds[name])
            for run, source in sources[name].items()
        }

    return {name: runs(name) for name in sources}


def validation_of(runs: dict[Hashable, dict[Hashable, Run]]) -> Validation | None:
    """The rule that decides which rows are scored. They must be the same for all detectors."""
    given = _each_threshold(
        {name: next(iter(own.values())).threshold for name, own in runs.items()}
    )
    if len({one.share if isinstance(one, Validation) else None for one in given}) > 1:
        raise ValueError(
            "detectors must be scored on the same rows: give all a Validation with the same share, "
            "or none"
        )
    return given[0] if given and isinstance(given[0], Validation) else None


def by_name(values: Any, name: str, of: str) -> Mapping[Any, Any]:
    """A mapping as it is, since it may be lazy, or the columns of a frame."""
    mapping = read_frame(values, name) if backend_of(values).is_frame(values) else values
    if not isinstance(mapping, Mapping):
        hint = ", or the column of a long table with by=" if of == "series" else ""
        raise TypeError(f"{name} must be a dict by {of} name{hint}, not {type(values).__name__}")
    if not mapping:
        raise ValueError(f"{name} is empty: it needs at least one {of}")
    return mapping


def _by_detector(scores: Any, name: str) -> dict[Hashable, dict[Hashable, BySeries]]:
    detectors: dict[Hashable, dict[Hashable, BySeries]] = {}
    for detector, given in by_name(scores, name, "detector").items():
        own = f"{name}[{detector!r}]"
        if not isinstance(given, list | tuple):
            detectors[detector] = {None: _by_series(given, own)}
        elif given:
            detectors[detector] = {
                run: _by_series(x, f"{own}[{run}]") for run, x in enumerate(given)
            }
        else:
            raise ValueError(f"{own} is an empty list: it needs at least one run")
    return detectors


def _by_series(source: Any, name: str) -> BySeries:
    if isinstance(source, Mapping):
        return source
    return Loader(source) if callable(source) else by_name(source, name, "series")


def _thresholds(threshold: Any, detectors: Mapping[Hashable, Any]) -> dict[Hashable, Any]:
    if not hasattr(threshold, "keys"):
        shared = None if threshold is None else as_threshold(threshold, "threshold")
        return dict.fromkeys(detectors, shared)
    given, chosen = dict(threshold), {}
    for detector in detectors:
        if detector not in given:
            raise ValueError(
                f"threshold must be a dict by detector, but lacks {detector!r}. Each value may be "
                "a number, a rule, or a dict of those by series."
            )
        own, name = given[detector], f"threshold[{detector!r}]"
        chosen[detector] = (
            {key: as_threshold(one, f"{name}[{key!r}]") for key, one in dict(own).items()}
            if hasattr(own, "keys")
            else as_threshold(own, name)
        )
    return chosen


def _each_threshold(thresholds: dict[Hashable, Any]) -> list[Any]:
    nested = (own.values() if isinstance(own, dict) else [own] for own in thresholds.values())
    return [one for own in nested for one in own]
