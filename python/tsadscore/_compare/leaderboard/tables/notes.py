"""The footnote: what the figures are over, and why any are missing."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ..summary import Contest
from .names import Names

if TYPE_CHECKING:
    from ..board import Leaderboard

Row = dict[str, Any]  # of the summary
DASH = "-"  # for a figure that does not exist


def footnote(
    board: Leaderboard,
    names: Names,
    summary: list[Row],
    parts: list[list[Row]],
    pools: bool,
    spread: str | None,
) -> list[str]:
    """``parts`` has the rows of each data set, if those are shown."""
    contests = [Contest(board._records, key) for key in board.metrics]
    pooled = [contest for contest in contests if pools and contest.can_be_pooled()]
    means = [contest for contest in contests if contest not in pooled]
    notes = [*_on_means(board, names, means), *_on_pooling(board, names, pooled)]
    if parts:
        subject = names.of_metric(board.metrics[0]) if len(contests) == 1 else "Each metric"
        notes.insert(0, f"{subject} by data set, then over all their series together.")
    if spread == "sd":
        notes.append("± is the standard deviation over runs, where there are several.")
    if spread == "ci":
        notes.append("Brackets hold a 95% interval over series, where there are enough.")
    if board.unfinished:
        notes.append(f"Unfinished: {len(board.unfinished)} series, left out for all detectors.")
    if any(row["unscored_share"] > 0 for row in summary):
        exempt = ", ".join(names.of_metric(c.key) for c in contests if c.info.may_skip_unscored)
        exception = f", except for {exempt}" if exempt else ""
        notes.append(f"Unscored samples rank last{exception}.")
    if any(row["n_failed"] for row in summary):
        notes.append("Unless it is left out, a failed series gets the worst value and ranks last.")
    reasons = (
        _why_missing(contest, row, contest in pooled)
        for contest in contests
        for rows in (summary, *parts)
        for row in rows
        if math.isnan(row[contest.key])
    )
    return [*notes, *dict.fromkeys(reasons)]


def _on_means(board: Leaderboard, names: Names, contests: list[Contest]) -> Iterator[str]:
    alike: dict[tuple[int, int], list[str]] = {}
    for contest in contests:
        counts = len(board.left_out[contest.key]), len(contest.series)
        alike.setdefault(counts, []).append(contest.key)
    for (n_left_out, n_series), keys in sorted(alike.items()):
        subject = "Means" if keys == board.metrics else f"Means of {_listed(board, names, keys)}"
        ending = f"; {n_left_out} left out, where the labels give no value." if n_left_out else "."
        yield f"{subject} over {n_series} series{ending}"


def _on_pooling(board: Leaderboard, names: Names, contests: list[Contest]) -> Iterator[str]:
    alike: dict[tuple[int, int, str], list[str]] = {}
    for contest in contests:
        # The one metric on which lower is better, the rate of false alarms, needs no anomalies.
        needs = "normal samples" if contest.info.lower_is_better else "anomalies"
        counts = len(contest.readable), len(contest.series), needs
        alike.setdefault(counts, []).append(contest.key)
    for (n_pooled, n_ranked, needs), keys in alike.items():
        subject = (
            "Figures" if keys == board.metrics else f"Figures of {_listed(board, names, keys)}"
        )
        yield (
            f"{subject} are pooled over all {n_pooled} series; "
            f"ranks and tests use the {n_ranked} with {needs}."
        )


def _listed(board: Leaderboard, names: Names, keys: list[str]) -> str:
    """Some metrics, or the others if those are far fewer."""
    others = [key for key in board.metrics if key not in keys]
    if len(keys) > len(others) + 2:
        return f"every metric but {', '.join(map(names.of_metric, others))}"
    return ", ".join(map(names.of_metric, keys))


def _why_missing(contest: Contest, row: Row, is_pooled: bool) -> str:
    if not contest.records.finished_series():
        return "A dash for all: no series is finished yet."
    if contest.readable and row["detector"] not in contest.detectors:
        return (
            "A dash for a baseline: a numeric threshold means nothing on its scale, "
            "so it is not ranked there either."
        )
    if is_pooled and row["n_failed"]:
        return "A dash after a failure: the failed series has no counts to pool."
    if is_pooled and contest.lacks_counts(row["detector"]):
        return "A dash after a series without scores: it has no counts to pool."
    if contest.info.function and row[f"{contest.key}_n_series"]:
        return "A dash for a function: it has no value on some series, and no known worst value."
    return "A dash for all: the labels of those series give no value."
