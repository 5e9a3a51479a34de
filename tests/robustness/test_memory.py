"""When memory runs out, a call raises `MemoryError`, and works again once there is enough."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import tsadscore as ts

from .arguments import BOARD, PUBLIC
from .large_calls import CALLS


def test_no_public_name_is_left_out():
    tried = [name.split() for name in CALLS]
    missing = []
    for name in PUBLIC:
        *_, owner, last = name.split(".")
        if last in ("aggregate", "fit"):  # all that the calls of these classes do
            continue
        first = owner if owner[0].isupper() else last
        if not any(words[0] == first and last in words for words in tried):
            missing.append(name)
    assert missing == []


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on a process's data")
@pytest.mark.parametrize("sweep", ["300000 continuous 4000", "20000 alternating 2000"])
def test_every_call_is_refused_or_right_under_rising_caps(sweep):
    from .capped import ENVIRONMENT

    child = subprocess.run(
        [sys.executable, "-X", "faulthandler", "-m", "tests.robustness.capped", *sweep.split()],
        cwd=Path(__file__).parents[2],
        env=os.environ | ENVIRONMENT,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert child.returncode == 0, child.stdout[-100:] + child.stderr[-4000:]
    refusals = dict(line.split(": ") for line in child.stdout.splitlines())
    assert int(refusals["alert_curve"]) > 0, "the caps have no effect"


@pytest.mark.parametrize("errors", ["raise", "record"])
@pytest.mark.parametrize("failing_call", range(4))
def test_a_leaderboard_does_not_blame_a_detector_for_lack_of_memory(errors, failing_call):
    calls = iter(range(100))

    def metric(labels, scores):
        if next(calls) == failing_call:  # on a detector, a control or a baseline
            raise MemoryError
        return 0.5

    with pytest.raises(MemoryError):
        ts.leaderboard(**BOARD, metrics={"own": metric}, errors=errors, threads=1)


@pytest.mark.parametrize("failing_load", range(3))
def test_a_leaderboard_drops_no_control_for_lack_of_memory(failing_load):
    loads = iter(range(100))
    labels = {"a": [1, 0, 0, 0], "b": [0, 0, 0, 1]}

    def load(series):
        if next(loads) == failing_load:
            raise MemoryError
        return labels[series]

    with pytest.raises(MemoryError):
        ts.leaderboard(labels, {"d": load}, metrics="roc_auc", errors="record")
