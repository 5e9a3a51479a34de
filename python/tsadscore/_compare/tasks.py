"""The work that one thread, process or cluster worker does. All of it pickles."""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Hashable, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from .. import _core
from .._inputs.batch import Input, read_alone, read_one
from .._inputs.columns import as_labels, as_scores
from .._metrics.plan import Plan
from .._metrics.threshold import Tested, apply_rule
from ..thresholds import Rule, Validation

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


class Absent(Enum):
    """None is no marker here, since a loader may return it by mistake."""

    CALIBRATION = auto()


class Source(NamedTuple):
    """One detector on one series: its scores, and those that a rule is fitted on, if any."""

    scores: Any
    calibration: Any = Absent.CALIBRATION


class Scoring(NamedTuple):
    """How every detector is scored on a series."""

    plan: Plan
    threshold: float | Rule | None

    def read(self, *inputs: Input) -> Sequence[Any]:
        is_ordered = self.plan.depends_on_order or isinstance(self.threshold, Validation)
        return read_one(inputs, is_ordered).inputs

    def tested(self, truth: _core.Labels) -> _core.Labels:
        """The labels of the rows that are scored."""
        return self.threshold._kernel.tested(truth) if isinstance(self.threshold, Rule) else truth


class Task(NamedTuple):
    """Some detectors on one series."""

    series: Hashable
    labels: Any
    sources: dict[Hashable, Source]
    scoring: Scoring
    records_errors: bool

    def run(self) -> dict[Hashable, Cell]:
        cells = {}
        for detector, source in self.sources.items():
            try:
                if isinstance(source.scores, Baseline):
                    cells[detector] = self._baseline(str(detector), source.scores)
                else:
                    cells[detector] = self._detector(source)
            except Exception as error:  # a loader may raise anything
                cells[detector] = failure(error, detector, self.series, self.records_errors)
        return cells

    def _detector(self, source: Source) -> Cell:
        truth, scores = self.scoring.read(
            ("labels", self.labels, as_labels), ("scores", self._load(source.scores), as_scores)
        )
        threshold = self.scoring.threshold
        if not isinstance(threshold, Rule):
            return self._cell(Tested(truth, scores, threshold))
        calibration = None
        if source.calibration is not Absent.CALIBRATION:
            calibration = read_alone(
                self._load(source.calibration), "calibration", as_scores, False
            )
        return self._cell(apply_rule(threshold, truth, scores, calibration))

    def _baseline(self, name: str, baseline: Baseline) -> Cell:
        # Seeded by name, so that a series scores the same in any corpus and any process.
        series = zlib.crc32(ascii(str(self.series)).encode())
        seed = (baseline.seed << 32 | series) % _LARGEST_PRIME_SEED
        (truth,) = self.scoring.read(("labels", self.labels, as_labels))
        plan, rule = self.scoring
        if not isinstance(rule, Rule):
            values = _core.evaluate_baseline(name, truth, plan.core, seed)
            if plan.functions:
                values = plan.with_functions(
                    values, truth, _core.baseline_scores(name, len(truth), seed)
                )
            return Cell(values)
        scores = _core.baseline_scores(name, len(truth), seed)
        try:
            fitted = apply_rule(rule, truth, scores, None)
        except ValueError:  # constant scores have no tail to fit, and so raise no alarm
            tested = self.scoring.tested(truth)
            fitted = Tested(tested, scores[len(truth) - len(tested) :], math.inf)
        return self._cell(fitted)

    def _load(self, source: Any) -> Any:
        return source.load(self.series) if isinstance(source, Loader) else source

    def _cell(self, tested: Tested) -> Cell:
        plan = self.scoring.plan
        values, n_unscored = plan.core.compare(*tested)
        return Cell(plan.with_functions(values, tested.truth, tested.scores), n_unscored)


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
