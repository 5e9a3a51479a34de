"""Handing out tasks, a few at a time, and collecting their cells."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import ExitStack
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Literal

from .._core import Labels
from .._extras import require
from .._inputs.backends import backend_of
from .._inputs.columns import as_labels
from .._inputs.options import as_count, as_flag
from .._inputs.pairing import check_keys
from .._inputs.series import read_frame
from .._metrics.plan import Metrics, Plan, make_plan
from .._metrics.threshold import as_threshold, check_calibrated
from ..thresholds import Rule, Validation
from .board import COLUMNS, Leaderboard, SeriesResult
from .tasks import BASELINES, Baseline, Loader, Scoring, Source, Task, failure, is_from_pair

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

# Samples per task: enough to drown the cost of handing it over, few enough to share out evenly.
_TASK_SAMPLES = 100_000
# An executor does not say how many workers it has.
_REMOTE_TASKS = 256
_MOST_THREADS = 4096


def leaderboard(
    labels: Mapping[Any, Any],
    scores: Mapping[Any, Mapping[Any, Any] | Callable[[Any], Any]],
    *,
    metrics: Metrics | None = None,
    threshold: float | Rule | None = None,
    calibration: Mapping[Any, Mapping[Any, Any] | Callable[[Any], Any]] | None = None,
    window: int | Mapping[Any, int] = 100,
    baseline: bool = True,
    seed: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: bool | None = None,
    errors: Literal["raise", "record"] = "raise",
) -> Leaderboard:
    """Score every detector on every series, on all cores.

    Each cell is that of `evaluate`, except that NaN scores rank last. A detector that scores
    nothing on a series has no values there.

    Parameters
    ----------
    labels
        The labels of each series, by name.
    scores
        For each detector, its scores by series name, or a function of the name that loads them.
        Functions are called one at a time on the calling thread, a few series ahead.
    metrics, threshold, window
        As for `evaluate`, but one number or rule serves all series, and ``window`` may give a
        number for each.
    calibration
        The scores that a rule is fitted on, given as ``scores`` are.
    baseline, seed
        Add three detectors that never see the data: uniform random scores, a constant alarm and
        the row number. They follow a rule as any detector does. A number as ``threshold`` is not
        in their units, so they then get the best of a range of alarm rates.
    threads
        How many to use. With ``executor``, how many workers to keep busy.
    executor
        Any ``concurrent.futures.Executor``, such as a Dask client's. Its workers call the
        functions in ``scores`` themselves.
    progress
        By default a bar appears on long runs in a terminal or notebook, if tqdm is installed.
    errors
        ``"record"`` keeps going past a bad or missing pair, which then counts as 0 and ranks last.

    Examples
    --------
    >>> board = leaderboard({"a": [0, 1, 0, 0]}, {"mine": {"a": [1, 9, 2, 3]}}, metrics=["roc_auc"])
    >>> board.rows[0]
    {'detector': 'mine', 'series': 'a', 'roc_auc': 1.0}
    """
    if not isinstance(errors, str) or errors not in ("raise", "record"):
        raise ValueError(f"errors must be one of raise, record, not {errors!r}")
    if executor is not None and not hasattr(executor, "submit"):
        raise TypeError(f"executor must be a concurrent.futures.Executor, not {executor!r}")
    if executor is not None and hasattr(executor, "get_executor"):
        raise TypeError("executor is a Dask client: pass client.get_executor(pure=False)")
    labels = _by_name(labels, "labels", "series")
    sources = _sources(scores, "scores")
    trained = _calibrations(calibration, sources, threshold)
    sources |= _baselines(sources, as_flag(baseline, "baseline"), as_count(seed, "seed"))
    windows = _windows(window, labels)
    threshold = None if threshold is None else as_threshold(threshold, "threshold")
    chosen = make_plan(metrics, threshold is not None, max(windows.values()))
    derived = [f"{key}_{end}" for key in chosen.chosen for end in ("rank", "n_series")]
    if taken := [key for key in chosen.chosen if key in (*COLUMNS, *derived)]:
        raise ValueError(
            f"{taken[0]!r} is a column of the leaderboard's own: give that metric another key"
        )
    workers = None if threads is None else as_count(threads, "threads", 1, _MOST_THREADS)
    results = {series: SeriesResult() for series in labels}
    records_errors = errors == "record"

    def tasks(advance: Callable[[int], object]) -> Iterator[Task]:
        for series, result in results.items():
            pending: dict[Hashable, Source] = {}
            scoring = Scoring(Plan(chosen.chosen, chosen.has_threshold, windows[series]), threshold)
            try:
                truth = labels[series]
                scanned = scoring.tested(*scoring.read(("labels", truth, as_labels)))
                result.length, result.undefined = len(scanned), _undefined(chosen, scanned)
            except Exception as error:  # a lazy mapping may raise anything
                result.undefined = list(chosen.chosen)
                result.cells = {
                    name: failure(error, name, series, records_errors) for name in sources
                }
                advance(len(sources))
                continue
            for position, (detector, source) in enumerate(sources.items(), 1):
                try:
                    parts = (source, trained[detector]) if detector in trained else (source,)
                    pending[detector] = Source(
                        *(_fetch(part, series, is_remote=executor is not None) for part in parts)
                    )
                except Exception as error:
                    result.cells[detector] = failure(error, detector, series, records_errors)
                    advance(1)
                is_full = len(pending) * result.length >= _TASK_SAMPLES
                if pending and (is_full or position == len(sources)):
                    yield Task(series, truth, pending, scoring, records_errors)
                    pending = {}

    with ExitStack() as stack:
        advance = _progress_bar(stack, progress, len(sources) * len(labels))
        if executor is None:
            from concurrent.futures import ThreadPoolExecutor

            workers = workers or _usable_cores()
            pool: Executor = ThreadPoolExecutor(workers)
            # After Ctrl-C or an error, running tasks end on their own and are not waited for.
            stack.push(lambda failed, *_: pool.shutdown(wait=not failed, cancel_futures=True))
        else:
            pool = executor
        most = 2 * workers + 1 if workers else _REMOTE_TASKS
        for series, cells in _completed(stack, pool, tasks(advance), most):
            results[series].cells.update(cells)
            advance(len(cells))
    return Leaderboard(list(sources), results, chosen, baseline)


def _completed(
    stack: ExitStack, pool: Executor, tasks: Iterator[Task], most: int
) -> Iterator[tuple[Hashable, Any]]:
    """Each task's series and cells, with at most ``most`` tasks in memory."""
    from concurrent.futures import FIRST_COMPLETED, wait

    running: dict[Future[Any], Task] = {}
    stack.callback(lambda: [future.cancel() for future in running])
    while True:
        while len(running) < most and (task := next(tasks, None)):
            running[pool.submit(Task.run, task)] = task
        if not running:
            return
        # Some platforms deliver Ctrl-C only between waits.
        for future in wait(running, 0.2, FIRST_COMPLETED).done:
            done = running.pop(future)
            try:
                cells = future.result()
            except Exception as error:
                if is_from_pair(error):
                    raise
                # The task could not be sent, or its worker died.
                cells = {
                    name: failure(error, name, done.series, done.records_errors)
                    for name in done.sources
                }
            yield done.series, cells


def _undefined(plan: Plan, truth: Labels) -> list[str]:
    """The metrics that these labels leave undefined. A function is taken to need an anomaly."""
    undefined = [key for key, metric in plan.named.items() if not metric.is_defined_for(truth)]
    return undefined + (
        [] if not plan.functions or truth.to_array().any() else list(plan.functions)
    )


def _by_name(values: Any, name: str, of: str) -> Mapping[Any, Any]:
    """A mapping as it is, since it may be lazy, or the columns of a frame."""
    mapping = read_frame(values, name) if backend_of(values).is_frame(values) else values
    if not isinstance(mapping, Mapping):
        raise TypeError(f"{name} must be a dict by {of} name, not {type(values).__name__}")
    if not mapping:
        raise ValueError(f"{name} is empty: it needs at least one {of}")
    return mapping


def _sources(scores: Any, name: str) -> dict[Hashable, Any]:
    sources: dict[Hashable, Any] = {}
    for detector, source in _by_name(scores, name, "detector").items():
        if isinstance(source, Mapping):
            sources[detector] = source
        elif callable(source):
            sources[detector] = Loader(source)
        else:
            sources[detector] = _by_name(source, f"{name}[{detector!r}]", "series")
    return sources


def _calibrations(
    calibration: Any, sources: dict[Hashable, Any], threshold: Any
) -> dict[Hashable, Any]:
    if calibration is None:
        return {}
    check_calibrated(isinstance(threshold, Rule) and not isinstance(threshold, Validation))
    trained = _sources(calibration, "calibration")
    check_keys(sources, "scores", trained, "calibration")
    return trained


def _baselines(sources: dict[Hashable, Any], are_wanted: bool, seed: int) -> dict[Hashable, Any]:
    names = BASELINES if are_wanted else ()
    for name in names:
        if name in sources:
            raise ValueError(f"{name!r} is the name of a baseline: rename that detector")
    return dict.fromkeys(names, Baseline(seed))


def _windows(window: Any, labels: Mapping[Any, Any]) -> dict[Hashable, int]:
    if not isinstance(window, Mapping):
        return dict.fromkeys(labels, as_count(window, "window"))
    for series in labels:
        if series not in window:
            raise ValueError(f"window has no entry for the series {series!r}")
    return {series: as_count(window[series], f"window[{series!r}]") for series in labels}


def _fetch(source: Any, series: Hashable, *, is_remote: bool) -> Any:
    """Loaders run here unless there is an executor, because few are safe on several threads."""
    if isinstance(source, Loader):
        return source if is_remote else source.load(series)
    return source if isinstance(source, Baseline) else source[series]


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _progress_bar(stack: ExitStack, progress: bool | None, total: int) -> Callable[[int], object]:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    is_watched = hasattr(shell, "kernel") or (sys.stderr is not None and sys.stderr.isatty())
    if not (progress if progress is not None else is_watched and find_spec("tqdm")):
        return lambda count: None
    tqdm = require("tqdm.auto", "progress").tqdm
    bar = tqdm(total=total, unit="pair", delay=0 if progress else 1, leave=False)
    update: Callable[[int], object] = stack.enter_context(bar).update
    return update
