"""Calls beside those of release 0.1.0. Every name ends in "earlier".

Install that release with `pip install --no-deps --target FOLDER`, and pass `--earlier FOLDER`.
"""

import importlib.util
import os
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from types import ModuleType

import tsadscore

from ..case import Call, Case, Inputs, Peer, Target, on_corpus, same
from ..inputs import (
    SIZES,
    MissingDataError,
    labels_and_alarms,
    labels_and_scores,
    nab_by_name,
    nab_corpus,
    with_smooth_noise,
)

NAME = "tsadscore 0.1.0"


@cache
def _release() -> ModuleType:
    """Under another name, so that both can be timed in one process."""
    file = Path(os.environ.get("TSADSCORE_EARLIER", ""), "tsadscore", "__init__.py")
    spec = importlib.util.spec_from_file_location("tsadscore_earlier", file)
    if not (spec and spec.loader and file.is_file()):
        raise MissingDataError("no earlier release; see --earlier")
    sys.modules[spec.name] = release = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(release)
    return release


def _ours(function: str) -> Call:
    """With the lookup that `_theirs` needs, which is a share of a short call's time."""
    return _looked_up(cache(lambda: tsadscore), function)


def _theirs(function: str) -> Call:
    return _looked_up(_release, function)


def _looked_up(package: Callable[[], ModuleType], function: str) -> Call:
    return lambda *arguments: getattr(package(), function)(*arguments)


def _noise(size: str) -> Inputs:
    return [(labels, scores - labels) for labels, scores in labels_and_scores(size)]


def _many_events(size: str) -> Inputs:
    return labels_and_scores(size, events=SIZES[size] // 400)


AWKWARD: dict[str, Callable[[str], Inputs]] = {
    "smooth": with_smooth_noise,
    "noise": _noise,
    "many-events": _many_events,
    "alternating": partial(labels_and_scores, shape="alternating"),
    "tied": partial(labels_and_scores, distribution="tied"),
    "sorted": partial(labels_and_scores, distribution="sorted"),
}


def _evaluate_cases() -> Iterator[Case]:
    target = Target([Peer(NAME, _theirs("evaluate"))], 1)
    for name, inputs in AWKWARD.items():
        for size in ("20k", "1M"):
            yield Case(
                f"evaluate {size} {name} earlier",
                tsadscore.evaluate,
                partial(inputs, size),
                [target],
                patience=5,
            )
    peer = Peer(NAME, on_corpus(_theirs("evaluate")), lambda *both: all(map(same, *both)))
    ours = on_corpus(tsadscore.evaluate)
    yield Case("evaluate NAB earlier", ours, nab_corpus, [Target([peer], 2)], patience=10)


def _small_cases() -> Iterator[Case]:
    on_scores = ("roc_auc", "average_precision", "best_threshold", "vus", "evaluate")
    for function in (*on_scores, "pointwise", "point_adjusted", "range_based", "affiliation"):
        inputs = partial(labels_and_scores if function in on_scores else labels_and_alarms, "100")
        target = Target([Peer(NAME, _theirs(function))], 1 / 1.1)
        yield Case(f"{function} 100 earlier", _ours(function), inputs, [target])


CASES = [
    *_evaluate_cases(),
    *_small_cases(),
    Case(
        "leaderboard NAB earlier",
        tsadscore.leaderboard,
        nab_by_name,
        [Target([Peer(NAME, _theirs("leaderboard"), agrees=None)], 1 / 1.5)],
        patience=15,
    ),
]
