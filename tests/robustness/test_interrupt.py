"""A signal, such as that of Ctrl-C, stops a long kernel."""

import signal

import numpy as np
import pandas as pd
import pytest

import tsadscore as ts

ROWS = np.arange(400_000)
NOISE = np.random.default_rng(0).random(len(ROWS))
RISING_SAW = pd.Series(ROWS % 2 * ROWS, pd.date_range("2024", periods=len(ROWS), freq="min"))
TIMEEVAL = ts.metric("vus_pr", variant="timeeval")
# Left alone, each would take from ten seconds to minutes.
LONG_CALLS = {
    "vus": lambda: ts.vus(ROWS % 2 == 0, ROWS, window=10_000, variant="timeeval"),
    "interval": lambda: ts.interval(ROWS % 2 == 0, ROWS, TIMEEVAL, window=10_000),
    "chance": lambda: ts.chance(ROWS % 2 == 0, ROWS, TIMEEVAL, window=10_000),
    "alert_curve": lambda: ts.alert_curve([], RISING_SAW, group="5min"),
}


class SignalledError(Exception):
    pass


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
@pytest.mark.parametrize("name", LONG_CALLS)
def test_signal_handlers_run_during_a_kernel_and_their_exception_ends_it(name):
    calls = []

    def handle(*_):
        # Signals that have to wait are merged, so five calls show that none waited for the end.
        calls.append(ts.roc_auc(NOISE > 0.9, NOISE))
        if len(calls) == 5:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            raise SignalledError

    previous = signal.signal(signal.SIGVTALRM, handle)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.1, 0.1)
    try:
        with pytest.raises(SignalledError):
            LONG_CALLS[name]()
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    assert calls == [1.0] * 5
