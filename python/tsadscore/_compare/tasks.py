"""The work that one thread, process or cluster worker does. All of it pickles."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from .. import _core
from .._inputs.batch import read_one
from .._inputs.columns import as_labels, as_scores
from .._metrics.plan import Plan

BASELINES = ("uniform random", "constant", "time ramp")
_LARGEST_PRIME_SEED = 2**64 - 59
# An attribute survives pickling, and unlike a subclass keeps private names out of tracebacks.
_NAMES_ITS_PAIR = "_names_its_pair"


class Loader(NamedTuple):
    """Scores that the worker fetches itself."""

    load: Callable[[Any], Any]


class Baseline(NamedTuple):
    """Scores that the worker makes up."""

    seed: int


class Cell(NamedTuple):
    """What one detector got on one series. With an error it has no values."""

    values: dict[str, float]
    n_unscored: int = 0
    error: str | None = None


class Task(NamedTuple):
    """Some detectors on one series."""

    series: Hashable
    labels: Any
    sources: dict[Hashable, Any]
    plan: Plan
    threshold: float | None
    records_errors: bool

    def run(self) -> dict[Hashable, Cell]:
        cells = {}
        for detector, source in self.sources.items():
            try:
                cells[detector] = self._cell(detector, source)
            except Exception as error:  # a loader may raise anything
                cells[detector] = failure(error, detector, self.series, self.records_errors)
        return cells

    def _cell(self, detector: Hashable, source: Any) -> Cell:
        if isinstance(source, Baseline):
            # Seeded by name, so that a series scores the same in any corpus and any process.
            name = zlib.crc32(ascii(str(self.series)).encode())
            seed = (source.seed << 32 | name) % _LARGEST_PRIME_SEED
            truth = read_labels(self.labels, self.plan)
            values = _core.evaluate_baseline(str(detector), truth, self.plan.core, seed)
            if self.plan.functions:
                made_up = _core.baseline_scores(str(detector), len(truth), seed)
                values = self.plan.with_functions(values, truth, made_up)
            return Cell(values)
        scores = source.load(self.series) if isinstance(source, Loader) else source
        inputs = ("labels", self.labels, as_labels), ("scores", scores, as_scores)
        truth, scores = read_one(inputs, self.plan.depends_on_order).inputs
        values, n_unscored = self.plan.core.compare(truth, scores, self.threshold)
        return Cell(self.plan.with_functions(values, truth, scores), n_unscored)


def read_labels(labels: Any, plan: Plan) -> _core.Labels:
    scanned: _core.Labels = read_one([("labels", labels, as_labels)], plan.depends_on_order).inputs[
        0
    ]
    return scanned


def failure(error: Exception, detector: Hashable, series: Hashable, is_recorded: bool) -> Cell:
    """The cell of a failed pair, or else the error, with the pair's names."""
    cause = f"{type(error).__name__}: {error}"
    if is_recorded:
        return Cell({}, error=cause)
    kind = TypeError if isinstance(error, TypeError) else ValueError
    named = kind(f"detector {detector!r} on series {series!r} failed with {cause}")
    vars(named)[_NAMES_ITS_PAIR] = True
    raise named from error


def is_from_pair(error: Exception) -> bool:
    """Whether `failure` raised it, and not an executor that could not run the task."""
    return hasattr(error, _NAMES_ITS_PAIR)
