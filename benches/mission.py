"""`esa_adb.score` on a whole mission: its time, and its peak memory beyond the inputs (Linux)."""

from multiprocessing import get_context
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from tsadscore import esa_adb

from .inputs import esa_labels, event_labels
from .machine import memory_field

N_ROWS, N_CHANNELS = 7_000_000, 50


def _report(name: str, labels: Any, predictions: Any) -> None:
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before, start = memory_field("VmRSS"), perf_counter()
    esa_adb.score(labels, predictions, select={"Category": ["Anomaly", "Rare Event"]})
    seconds, extra = perf_counter() - start, memory_field("VmHWM") - before
    print(f"{name:34}{seconds:6.2f} s {extra / 1e6:6,.0f} MB", flush=True)


def _measure(*arguments: Any) -> None:
    """In a process of its own, so that no call reuses what the allocator kept from another."""
    child = get_context("fork").Process(target=_report, args=arguments)
    child.start()
    child.join()


def main() -> None:
    rng = np.random.default_rng(0)
    steady = pd.date_range("2007", periods=N_ROWS, freq="30s")
    jittered = steady + rng.integers(0, 1000, N_ROWS).astype("m8[ms]")
    labels = esa_labels(rng, steady)
    flags = {
        f"channel_{k}": event_labels(rng, N_ROWS, 0.001, 1000).view(np.uint8)
        for k in range(N_CHANNELS)
    }
    print(f"{N_CHANNELS} channels of {N_ROWS:,} rows, with 1,000 alarms each")
    for spacing, axis in {"steady": steady, "jittered": jittered}.items():
        series = {key: pd.Series(values, axis, copy=False) for key, values in flags.items()}
        _measure(f"{spacing}, dict of pandas series", labels, series)
        _measure(f"{spacing}, pandas frame", labels, pd.DataFrame(flags, axis, copy=False))


if __name__ == "__main__":
    main()
