"""How a leaderboard runs: on threads, processes and a cluster, in little memory, and watched."""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
import weakref
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, redirect_stderr, suppress
from functools import partial

import numpy as np
import pytest

import tsadscore as ts

from ..support.helpers import cases
from .corpus import corpus, detect, detect_in_worker, failing_on

SKILLS = {"good": 2, "fair": 1, "weak": 0.5}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, fork or a pty")


@contextmanager
def dask_cluster():
    from distributed import Client, LocalCluster

    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        # Even without a dashboard the scheduler serves HTTP, by default on a fixed port.
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )
    with cluster, Client(cluster) as client, client.get_executor() as executor:
        yield executor


def process_pool():
    return ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))


@pytest.fixture(scope="module", params=[process_pool, dask_cluster])
def executor(request):
    with request.param() as executor:
        yield executor


def exact_rows(load=detect, **options):
    """Of series long enough to be split between tasks. A float's repr keeps every bit."""
    return repr(ts.leaderboard(*corpus(4, SKILLS, 40_000, load), seed=3, **options).rows)


class TestWorkers:
    def test_two_threads_give_the_bits_of_one(self):
        assert exact_rows(threads=2) == exact_rows(threads=1)

    def test_workers_load_the_scores_and_give_the_same_bits(self, executor):
        assert exact_rows(detect_in_worker, executor=executor) == exact_rows(threads=1)

    def test_workers_save_the_same_bytes(self, executor, tmp_path):
        def saved(**options):
            labels, scores = corpus(6, SKILLS)
            scores["seeded"] = [partial(detect, skill) for skill in (1.1, 1.2)]
            ts.leaderboard(labels, scores, threshold=1.5, **options).save(tmp_path / "board")
            return (tmp_path / "board").read_bytes()

        resumable = {"executor": executor, "checkpoint": tmp_path / "run"}
        assert saved(threads=1) == saved(threads=2) == saved(**resumable) == saved(**resumable)

    def test_errors_come_back_by_name_and_the_executor_lives_on(self, executor):
        labels, scores = corpus(3, SKILLS)
        scores["short"] = partial(detect, 1, length=100)
        with pytest.raises(ValueError, match=r"'short' on series \d"):
            ts.leaderboard(labels, scores, executor=executor)
        recorded = partial(ts.leaderboard, labels, scores, errors="record")
        assert len(recorded().errors) == 3
        assert recorded(executor=executor).errors == recorded().errors

    def test_without_an_executor_loaders_stay_on_the_calling_thread(self):
        callers = set()

        def load(*arguments, **options):
            callers.add(threading.current_thread())
            return detect(*arguments, **options)

        ts.leaderboard(*corpus(5, SKILLS, load=load), threads=2)
        assert callers == {threading.current_thread()}

    def test_no_thread_outlives_a_run(self):
        before = set(threading.enumerate())
        ts.leaderboard(*corpus(5, SKILLS), threads=2)
        assert set(threading.enumerate()) <= before

    def test_a_board_pickles_though_its_loaders_do_not(self):
        labels, scores = corpus(3, SKILLS)
        board = ts.leaderboard(labels, {"a": failing_on({1}, scores["good"])}, errors="record")
        assert repr(pickle.loads(pickle.dumps(board))) == repr(board)


@pytest.mark.parametrize("on_executor", [False, True])
def test_memory_holds_a_few_series_at_a_time(on_executor):
    loaded, alive = [], []

    def load(*arguments, **options):
        scores = detect(*arguments, **options)
        loaded.append(weakref.ref(scores))
        alive.append(sum(reference() is not None for reference in loaded))
        return scores

    with ThreadPoolExecutor(2) as pool:
        where = {"executor": pool} if on_executor else {"threads": 2}
        board = ts.leaderboard(*corpus(60, SKILLS, 2_000, load), **where)
    assert len(loaded) == 2 * len(board.series) * len(SKILLS)  # once more as a control
    assert max(alive) <= 10 * len(SKILLS)
    assert all(reference() is None for reference in loaded)


def test_peak_memory_does_not_grow_with_a_streamed_corpus(tmp_path):
    """The board copies what a loader gives it, and weak references do not see the copies."""
    length = 50_000

    def peak(n_series):
        labels, scores = corpus(n_series, {"a": 1}, length)
        tracemalloc.start()
        try:
            options = {"metrics": "roc_auc", "threads": 1, "checkpoint": tmp_path / str(n_series)}
            ts.leaderboard(labels, scores, **options)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    # Keeping the scores of the further series would take 50 times as much as those of one.
    assert peak(60) - peak(10) < 6 * 8 * length


class TestProgress:
    @staticmethod
    def run(is_long, **options):
        def load(skill, series, length):
            time.sleep(1.1 if is_long and series == 0 else 0)  # the bar waits for a second
            return detect(skill, series)

        ts.leaderboard(*corpus(2, {"a": 1}, load=load), **options)

    @posix_only
    @cases(
        "is_long, progress, has_tqdm, is_shown",
        {
            "long run": (True, None, True, True),
            "short run": (False, None, True, False),
            "turned off": (True, False, True, False),
            "without tqdm": (True, None, False, False),
        },
    )
    def test_in_a_terminal(self, monkeypatch, is_long, progress, has_tqdm, is_shown):
        import fcntl
        import termios

        if not has_tqdm:
            monkeypatch.setitem(sys.modules, "tqdm", None)
        screen, terminal = os.openpty()
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, np.uint16([24, 80, 0, 0]).tobytes())
        with open(screen, "rb") as reader, open(terminal, "w") as writer, redirect_stderr(writer):
            self.run(is_long, progress=progress)
            print("done", file=writer, flush=True)
            shown = reader.readline()
        assert b"/8 " in shown if is_shown else shown.strip() == b"done"

    def test_never_in_a_log(self, capfd):
        self.run(is_long=True)
        assert capfd.readouterr() == ("", "")

    def test_anywhere_on_request(self, capsys):
        self.run(is_long=False, progress=True)
        assert "0/8" in capsys.readouterr().err


@contextmanager
def script(body):
    """A Python process of its own, with ``labels`` and ``scores`` at hand."""
    start = """
import os, signal, numpy as np, tsadscore as ts
signal.signal(signal.SIGINT, signal.default_int_handler)
labels, scores = np.arange(200_000) % 1_000 < 50, np.random.default_rng(0).random(200_000)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "-u", "-c", start + body]
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@posix_only
@cases(
    "hours_of_work",
    {
        "leaderboard": "ts.leaderboard(dict.fromkeys(range(10**5), labels), {0: lambda _: scores},"
        " threads=2, errors='record')",
        "chance": "ts.chance(labels, scores, 'vus_pr', n_draws=10**6)",
    },
)
def test_ctrl_c_stops_a_long_run(hours_of_work):
    with script(f"print('ready')\n{hours_of_work}") as process:
        assert process.stdout.readline() == "ready\n"
        time.sleep(0.7)  # until the work is under way
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30)[1].endswith("KeyboardInterrupt\n")


@posix_only
def test_a_forked_child_runs_after_its_parent():
    body = """
def rows():
    return ts.leaderboard({0: labels}, {"a": {0: scores}}, metrics=["vus_pr"], threads=2).rows
parents = rows()
if os.fork():
    os.wait()
else:
    print(rows() == parents)
"""
    with script(body) as process:
        assert process.communicate(timeout=60)[0] == "True\n"


def test_a_verdict_needs_no_scipy(monkeypatch):
    for module in ["scipy", *(name for name in sys.modules if name.startswith("scipy."))]:
        monkeypatch.setitem(sys.modules, module, None)
    board = ts.leaderboard(*corpus(12, {"good": 3}), metrics="roc_auc")
    assert board.significance("roc_auc")["beats_baselines"] == ["good"]
    assert board.summary()[0]["roc_auc_low"] > 0.9


@cases(
    "package, extra, call",
    {
        "bar": ("tqdm", "progress", lambda _: ts.leaderboard(*corpus(1, SKILLS), progress=True)),
        "frame": ("pandas", "pandas", lambda board: board.to_frame()),
        "curve": ("matplotlib", "plot", lambda _: ts.plot.roc([0, 1], [0, 1])),
        "timeline": ("matplotlib", "plot", lambda _: ts.plot.timeline([0, 1], [0, 1])),
        "pairs": ("matplotlib", "plot", lambda board: ts.plot.pairwise(board, "vus_pr")),
        "ranks": ("matplotlib", "plot", lambda board: ts.plot.critical_difference(board, "vus_pr")),
    },
)
def test_a_missing_extra_says_what_to_install(monkeypatch, package, extra, call):
    for module in [package, *(name for name in sys.modules if name.startswith(f"{package}."))]:
        monkeypatch.setitem(sys.modules, module, None)
    board = ts.leaderboard(*corpus(1, SKILLS))
    with pytest.raises(ImportError, match=rf"install.*\[{extra}\]"):
        call(board)
