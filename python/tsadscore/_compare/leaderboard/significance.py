"""Which differences between detectors are more than noise, and who has really seen the data."""

from __future__ import annotations

import math
from collections.abc import Hashable

from ... import _core
from ...results import Significance
from .records import BASELINES, BORROWED, SHIFTED, Cell, Pair, Records
from .summary import Contest

# A failed pair loses to every rival by more than any other, so that failing never helps.
_FORFEIT = (-math.inf, 0.0)


def significance(records: Records, key: str, alpha: float) -> Significance:
    contest = Contest(records, key)
    if not records.finished_series():
        raise ValueError("no series is finished for every detector: resume the run first")
    if not contest.series:
        raise ValueError("no series has labels on which this metric is defined")
    standings = contest.standings()
    ranks = dict(zip(contest.detectors, standings.mean_ranks(), strict=True))
    best_first = sorted(ranks, key=ranks.__getitem__)
    table = {
        name: dict(zip(ranks, row, strict=True))
        for name, row in zip(ranks, standings.pairwise(), strict=True)
    }
    statistic, friedman_p = standings.friedman()

    entrants = [name for name in best_first if name not in records.baselines]
    tested = [name for name in entrants if _can_be_tested(contest, name)]
    worst = [
        max(
            _core.p_of_first(_duels(contest, name, rival))
            for rival in (*BASELINES, SHIFTED, BORROWED)
        )
        for name in tested
    ]
    baseline_p = dict(zip(tested, _core.holm(worst), strict=True))
    return {
        "n_series": len(contest.series),
        "mean_ranks": {name: ranks[name] for name in best_first},
        "friedman_statistic": statistic,
        "friedman_p": friedman_p,
        "p_values": {a: {b: table[a][b] for b in best_first} for a in best_first},
        "beats_baselines": [name for name in tested if baseline_p[name] < alpha],
        "baseline_p_values": baseline_p,
        "untested": [name for name in entrants if name not in baseline_p],
        "shift_only": [
            series
            for series in contest.series
            if any(
                cell.controls and BORROWED not in cell.controls
                for name in tested
                for cell in records.cells_of(name, series)
            )
        ],
    }


def _can_be_tested(contest: Contest, detector: Hashable) -> bool:
    records = contest.records
    # Silence has no false alarms, so a low rate alone is no sign of having seen the data.
    if contest.info.lower_is_better or not {*BASELINES} <= {*records.baselines}:
        return False
    return all(
        cell.error
        or (
            cell.controls
            and all(_rival(contest, cell, series, name) is not None for name in BASELINES)
        )
        for series in contest.series
        for cell in records.cells_of(detector, series)
    )


def _duels(contest: Contest, detector: Hashable, rival: str) -> list[tuple[float, float]]:
    """For each series, the detector's value and its rival's, each the mean over the runs."""
    duels = []
    for series, own in zip(contest.series, contest.values(detector), strict=True):
        cells = contest.records.cells_of(detector, series)
        if any(cell.error for cell in cells):
            duels.append(_FORFEIT)
        else:
            by_run = [_rival(contest, cell, series, rival) for cell in cells]
            duels.append((own, contest.value([math.nan if x is None else x for x in by_run])))
    return duels


def _rival(contest: Contest, cell: Cell, series: Hashable, rival: str) -> float | None:
    """A baseline's value is in the cell if it was matched to the detector's rate of alarms."""
    controls, key = cell.controls or {}, contest.key
    if key in controls.get(rival, ()):
        return controls[rival][key]
    if rival in BASELINES:
        return contest.records.cells[Pair(rival, None, series)].values.get(key)
    return controls.get(SHIFTED, {}).get(key)  # without a donor, the shift stands in
