"""Scoring every detector on every series."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Literal

from ..._core import Outline
from ..._inputs.columns import as_labels
from ..._inputs.options import as_count, as_flag, check_choice
from ..._inputs.signatures import By
from ..._metrics.metric import Metric
from ..._metrics.plan import Function, Metrics, Plan, make_plan
from ...thresholds import Rule
from .arguments import by_name, read_runs, validation_of
from .board import Leaderboard
from .corpus import choose_donors, describe, read_datasets, read_windows
from .files import Checkpoint, FilePath
from .functions import digest_of
from .long_tables import split_long_table
from .records import BASELINES, Cell, MetricInfo, Pair, Records, SeriesInfo, check_metric_keys
from .schedule import Schedule, load_labels
from .tasks import Scoring, failure
from .workers import Workers, progress_bar

if TYPE_CHECKING:
    from concurrent.futures import Executor


class UnfinishedError(ValueError):
    """Some pairs of a `leaderboard` never ran, as when a worker dies. ``board`` has the others.

    >>> issubclass(UnfinishedError, ValueError)
    True
    """

    board: Leaderboard


def leaderboard(
    labels: Any,
    scores: Any,
    *,
    metrics: Metrics | None = None,
    threshold: float | Rule | Mapping[Any, Any] | None = None,
    calibration: Any = None,
    window: int | Mapping[Any, int] = 100,
    datasets: Mapping[Any, Any] | None = None,
    by: By | None = None,
    baseline: bool = True,
    seed: int = 0,
    threads: int | None = None,
    executor: Executor | None = None,
    progress: bool | None = None,
    errors: Literal["raise", "record"] = "raise",
    checkpoint: FilePath | None = None,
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
        A list of those is the detector's runs, such as one for each seed. Functions are called one
        at a time on the calling thread, and usually twice for each series.
    metrics, window
        As for `evaluate`. ``window`` may also give a number for each series.
    threshold
        A number or a rule. Or a dict by detector, of those or of dicts of them by series.
    calibration
        The scores that a rule is fitted on, given as ``scores`` are.
    datasets
        The name of each series' data set, for summaries and tables with ``by="dataset"``.
    by
        The series of each row, if ``labels`` is one long column and ``scores`` a frame of them.
    baseline, seed
        Add three detectors that never see the data: uniform random scores, a constant and the row
        number. Also score two controls for each detector: its scores shifted in time, and its
        scores for another series. `Leaderboard.significance` needs all five.
    threads
        How many to use. With ``executor``, how many workers to keep busy.
    executor
        Any ``concurrent.futures.Executor``, such as a Dask client's. Its workers call the
        functions in ``scores`` themselves. If one dies, `UnfinishedError` holds the board so far.
    progress
        By default a bar appears on long runs in a terminal or notebook, if tqdm is installed.
    errors
        ``"record"`` keeps going past a bad or missing pair, which then counts as 0 and ranks last.
        A `MemoryError` is raised either way.
    checkpoint
        A file that each finished pair is added to. A rerun scores what it lacks or what failed.
        It knows detectors by name, and a metric that is a function by its own code and constants.
        Use a new file after changing a detector, or something that such a function calls.

    Examples
    --------
    >>> board = leaderboard({"a": [0, 1, 0, 0]}, {"mine": {"a": [1, 9, 2, 3]}}, metrics=["roc_auc"])
    >>> board.rows[0]
    {'detector': 'mine', 'series': 'a', 'roc_auc': 1.0}
    """
    check_choice(errors, "errors", ("raise", "record"))
    workers, seed = Workers(threads, executor), as_count(seed, "seed")
    baselines: list[Hashable] = list(BASELINES) if as_flag(baseline, "baseline") else []
    if by is not None:
        labels, scores, calibration = split_long_table(labels, scores, calibration, by)
    labels = by_name(labels, "labels", "series")
    runs = read_runs(scores, calibration, threshold, bool(baselines))
    windows = read_windows(window, labels)
    plan = make_plan(metrics, threshold is not None, max(windows.values()))
    check_metric_keys(plan.chosen)

    rule = threshold if isinstance(threshold, Rule) else None
    shared = validation_of(runs), rule, seed if baselines else None
    by_window = {
        size: Scoring(Plan(plan.chosen, plan.has_threshold, size), *shared)
        for size in {*windows.values()}
    }
    scorings = {series: by_window[size] for series, size in windows.items()}
    schedule = Schedule(labels, runs, scorings, {}, executor is not None, errors == "record")
    records = Records(
        metrics={key: _metric_info(one) for key, one in plan.chosen.items()},
        series={},
        runs={name: list(own) for name, own in runs.items()} | {name: [None] for name in baselines},
        baselines=baselines,
        seed=seed,
    )
    outlines = _survey(records, schedule, read_datasets(datasets, labels))
    if baselines:
        schedule.donors = choose_donors(outlines, seed)
    _score(records, schedule, workers, progress, checkpoint)

    if workers.mishap:
        unfinished = UnfinishedError(
            f"some pairs never ran, because of {type(workers.mishap).__name__}: {workers.mishap}. "
            "This error's .board has the finished ones, and with checkpoint= a rerun does the rest."
        )
        unfinished.board = Leaderboard(records)
        raise unfinished from workers.mishap
    return Leaderboard(records)


def _metric_info(chosen: Metric | Function) -> MetricInfo:
    if isinstance(chosen, Metric):
        return MetricInfo(chosen)
    name = str(getattr(chosen, "__name__", type(chosen).__name__))
    return MetricInfo(function=name, digest=digest_of(chosen))


def _survey(
    records: Records, schedule: Schedule, datasets: dict[Hashable, Hashable]
) -> dict[Hashable, Outline]:
    """Reads all labels once, to describe each series before anything is scored."""
    outlines = {}
    for series, scoring in schedule.scorings.items():
        try:
            (truth,) = scoring.read(("labels", load_labels(schedule.labels, series), as_labels))
            info = describe(truth, scoring.tested(truth), scoring.plan)
            outlines[series] = Outline(truth)
        except Exception as error:  # a lazy mapping may raise anything
            info = SeriesInfo(list(records.metrics), is_unreadable=True)
            for pair in _pairs_on(records, series):
                records.cells[pair] = failure(error, pair, schedule.records_errors)
        records.series[series] = info._replace(dataset=datasets[series])
    return outlines


def _pairs_on(records: Records, series: Hashable) -> list[Pair]:
    return [Pair(detector, run, series) for detector, runs in records.runs.items() for run in runs]


def _score(
    records: Records,
    schedule: Schedule,
    workers: Workers,
    progress: bool | None,
    path: FilePath | None,
) -> None:
    with ExitStack() as stack:
        checkpoint = None
        if path is not None:
            checkpoint = stack.enter_context(Checkpoint(path, records, schedule))
        missing = {
            series: pairs
            for series in records.series
            if (pairs := [pair for pair in _pairs_on(records, series) if pair not in records.cells])
        }
        advance = progress_bar(stack, progress, sum(map(len, missing.values())))

        def record(cells: dict[Pair, Cell]) -> None:
            for pair, cell in cells.items():
                records.cells[pair] = cell._replace(threshold=schedule.setting(pair))
                if checkpoint:
                    checkpoint.add(pair, records.cells[pair])
            advance(len(cells))

        for cells in workers.run(stack, schedule.tasks(missing, record)):
            record(cells)
