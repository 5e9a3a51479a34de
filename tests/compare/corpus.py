"""Made-up series and detectors. Workers import this module, so it needs only NumPy."""

import multiprocessing
import os
import signal
from functools import partial

import numpy as np

BASELINES = ["uniform random", "constant", "time ramp"]
HOSTILE_NAMES = [
    "a|b",
    "_a_b_",
    "50% & up",
    r"$\frac{$ #1",
    "<script>alert(1)</script>",
    "&amp; **bold** `code` ~~gone~~",
    "[link](page) ![image](file)",
    r"a\|b^c\\",
]


def truth(series, length=400):
    """Series are named by numbers, and each has two events."""
    rng, labels = np.random.default_rng(series), np.zeros(length, dtype=bool)
    for half in labels.reshape(2, -1):
        start = rng.integers(len(half) - 30)
        half[start : start + rng.integers(5, 30)] = True
    return labels


def detect(skill, series, length=400):
    """Noise that rises by ``skill`` during events."""
    noise = np.random.default_rng([series, round(100 * abs(skill))]).normal(size=length)
    return noise + skill * truth(series, length)


def detect_in_worker(*arguments, **options):
    assert multiprocessing.parent_process(), "the caller loaded the scores"
    return detect(*arguments, **options)


def corpus(n_series, skills, length=400, load=detect):
    """The labels and lazy scores of a leaderboard, from each detector's skill."""
    labels = {series: truth(series, length) for series in range(n_series)}
    return labels, {name: partial(load, skill, length=length) for name, skill in skills.items()}


def failing_on(bad_series, load):
    def fail(series):
        if series in bad_series:
            raise OSError("the disk is gone")
        return load(series)

    return fail


def noting(calls, scores):
    """The same loaders, which add each ``(detector, series)`` they are asked for to ``calls``."""

    def load(name, series):
        calls.append((name, series))
        return scores[name](series)

    return {name: partial(load, name) for name in scores}


def dying_on(bad_series, load, series):
    """Ends its process as the system does when memory runs out."""
    if series == bad_series:
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
    return load(series)


def by_detector(board, **options):
    return {row["detector"]: row for row in board.summary(**options)}


def everything(board):
    """All that a board reports, as text that keeps every bit and equates NaN with NaN."""
    verdicts = [board.significance(metric) for metric in board.metrics]
    parts = board.rows, board.errors, board.left_out, board.summary(), verdicts
    return [repr(part) for part in parts]


def verdict(board, metric):
    result = board.significance(metric)
    keys = "beats_baselines", "baseline_p_values", "untested", "shift_only"
    return {key: result[key] for key in keys}


def values(board, metric):
    """A row per detector and a column per series."""
    return np.reshape([row[metric] for row in board.rows], (len(board.detectors), -1))
