"""The work that one thread, process or cluster worker does. All of it pickles."""

from __future__ import annotations

import math
import zlib
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from ... import _core
from ..._inputs.batch import Input, read_alone, read_one
from ..._inputs.columns import as_labels, as_scores
from ..._inputs.series import Column, read_column
from ..._metrics.plan import Plan, call
from ..._metrics.threshold import Tested, apply_rule
from ...thresholds import Rule, Validation
from .arguments import Loader
from .corpus import functions_apply_to
from .records import BASELINES, BORROWED, SHIFTED, Cell, Pair

if TYPE_CHECKING:
    from ..._inputs.columns import Array

_LARGEST_PRIME_SEED = 2**64 - 59
# An attribute survives pickling, and unlike a subclass keeps private names out of tracebacks.
_NAMES_ITS_PAIR = "_names_its_pair"


class Scoring(NamedTuple):
    """How every detector is scored on a series."""

    plan: Plan
    validation: Validation | None
    baseline_rule: Rule | None  # the threshold, if it is one rule for all
    seed: int | None  # None without baselines and controls

    def read(self, *inputs: Input) -> Sequence[Any]:
        return read_one(inputs, self.plan.depends_on_order or self.validation is not None).inputs

    def tested(self, truth: _core.Labels) -> _core.Labels:
        """The labels of the rows that are scored."""
        return self.validation._kernel.tested(truth) if self.validation else truth


class Source(NamedTuple):
    """One run on one series. Each set of scores is a `Column`, or a `Loader` for the worker."""

    scores: Column | Loader
    threshold: float | Rule | None
    calibration: Column | Loader | None
    borrowed: Column | Loader | None  # its scores for the donor


class Donor(NamedTuple):
    series: Hashable
    labels: Column


@dataclass(frozen=True)  # Dask would send a bare dict back with plain tuples for its pairs
class Outcome:
    cells: dict[Pair, Cell]


@dataclass(frozen=True)  # Dask would take a tuple apart, and the pairs in it too
class Task:
    """Some runs on one series. A baseline has no source."""

    series: Hashable
    labels: Column
    donor: Donor | None
    sources: dict[Pair, Source | None]
    scoring: Scoring
    records_errors: bool

    def run(self) -> Outcome:
        cells = {}
        for pair, source in self.sources.items():
            try:
                cells[pair] = self._detector(source) if source else self._baseline(pair.detector)
            except Exception as error:  # a loader may raise anything
                cells[pair] = failure(error, pair, self.records_errors)
        return Outcome(cells)

    def _detector(self, source: Source) -> Cell:
        truth, scores = self._read(self.labels, source.scores, self.series)
        if isinstance(source.threshold, Rule):
            trained = None
            if source.calibration:
                calibration = _loaded(source.calibration, self.series, "calibration")
                trained = read_alone(calibration, "calibration", as_scores, ordered=False)
            own = apply_rule(source.threshold, truth, scores, trained)
        else:
            own = Tested(truth, scores, source.threshold)
        cell = _cell(self.scoring.plan, own)
        if self.scoring.seed is None:
            return cell
        controls = {}
        for name, made, plan in self._controls(source, own, len(truth)):
            try:
                controls[name] = _values(plan, _at_rate_of(own, made, plan))[0]
            except MemoryError:
                raise
            except Exception as error:  # a function may raise anything
                raise ValueError(
                    f"a metric took the detector's own scores, but on their {name!r} control it "
                    f"raised {type(error).__name__}: {error}. Make it take any scores, or skip the "
                    "controls with baseline=False."
                ) from error
        donor = self.donor.series if self.donor and BORROWED in controls else None
        return cell._replace(controls=controls, donor=donor)

    def _controls(
        self, source: Source, own: Tested, length: int
    ) -> Iterator[tuple[str, Array, Plan]]:
        """The name and scores of each, and the metrics to compute for it."""
        plan, seed, untested = self.scoring.plan, self._seed(), length - len(own.scores)
        yield SHIFTED, _core.shifted(own.scores, seed), plan
        if (borrowed := self._borrowed(source)) is not None:
            yield BORROWED, _core.stretched(borrowed, length)[untested:], plan
        # A number means nothing on a baseline's scale, so they take this detector's alarm rate.
        if self.scoring.baseline_rule is None and plan.at_threshold.chosen:
            for name in BASELINES:
                yield name, _core.baseline_scores(name, length, seed)[untested:], plan.at_threshold

    def _borrowed(self, source: Source) -> Array | None:
        if self.donor and source.borrowed:
            with left_to_the_donor():
                return self._read(self.donor.labels, source.borrowed, self.donor.series)[1]
        return None

    def _baseline(self, name: Hashable) -> Cell:
        (truth,) = self.scoring.read(("labels", self.labels, as_labels))
        scores = _core.baseline_scores(str(name), len(truth), self._seed())
        tested = self.scoring.tested(truth)
        silent = Tested(tested, scores[len(truth) - len(tested) :], math.inf)
        if self.scoring.baseline_rule is None:
            return _cell(self.scoring.plan.without_threshold, silent)
        try:
            fitted = apply_rule(self.scoring.baseline_rule, truth, scores, None)
        except ValueError:  # constant scores have no tail to fit
            fitted = silent
        return _cell(self.scoring.plan, fitted)

    def _read(
        self, labels: Column, scores: Column | Loader, series: Hashable
    ) -> tuple[_core.Labels, Array]:
        column = _loaded(scores, series, "scores")
        truth, values = self.scoring.read(
            ("labels", labels, as_labels), ("scores", column, as_scores)
        )
        return truth, values

    def _seed(self) -> int:
        """By name, so that a series scores the same in any corpus and any process."""
        name = zlib.crc32(ascii(str(self.series)).encode())
        return ((self.scoring.seed or 0) << 32 | name) % _LARGEST_PRIME_SEED


def own_copy(values: Any, name: str) -> Column:
    """Scores that stay as they are if their loader fills its buffer again."""
    column = read_column(values, name)
    return Column(as_scores(column.values, name).copy(), name, column.keys.copy(), None)


def failure(error: Exception, pair: Pair, is_recorded: bool) -> Cell:
    """The cell of a failed pair, or else the error, with the pair's names."""
    if isinstance(error, MemoryError):  # no fault of the detector, which would rank last for it
        raise error
    cause = f"{type(error).__name__}: {error}"
    if is_recorded:
        return Cell({}, error=cause)
    kind = TypeError if isinstance(error, TypeError) else ValueError
    run = "" if pair.run is None else f" (run {pair.run})"
    named = kind(f"detector {pair.detector!r}{run} on series {pair.series!r} failed with {cause}")
    vars(named)[_NAMES_ITS_PAIR] = True
    raise named from error


@contextmanager
def left_to_the_donor() -> Iterator[None]:
    """Skips a control whose donor cannot be read, since the donor's own pairs report that."""
    try:
        yield
    except MemoryError:  # they may not meet this, and the control would vanish unexplained
        raise
    except Exception:
        pass


def is_from_pair(error: BaseException) -> bool:
    """Whether `failure` raised it, and not an executor that could not run the task."""
    return hasattr(error, _NAMES_ITS_PAIR)


def _loaded(source: Column | Loader, series: Hashable, name: str) -> Column:
    return own_copy(source.load(series), name) if isinstance(source, Loader) else source


def _at_rate_of(own: Tested, control: Array, plan: Plan) -> Tested:
    threshold = own.threshold
    if threshold is not None and plan.at_threshold.chosen:
        threshold = _core.matching_threshold(own.scores, threshold, control)
    return Tested(own.truth, control, threshold)


def _values(plan: Plan, tested: Tested) -> tuple[dict[str, float], int]:
    values, n_unscored = plan.core.compare(*tested)
    for key, function in plan.functions.items():
        try:
            values[key] = call(function, key, tested.truth.to_array(), tested.scores.copy())
        except Exception as error:  # a function may raise anything
            if isinstance(error, MemoryError) or functions_apply_to(tested.truth):
                raise
            values[key] = math.nan  # the series is left out, and the other metrics still count
    return {key: values[key] for key in plan.chosen}, n_unscored


def _cell(plan: Plan, tested: Tested) -> Cell:
    totals = plan.core.totals(*tested) if plan.at_threshold.chosen else None
    return Cell(*_values(plan, tested), totals=totals)
