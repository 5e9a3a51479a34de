"""A report on alerts, in a few lines."""

from __future__ import annotations

import math
from collections.abc import Mapping
from datetime import timedelta
from typing import Any


def describe(report: Mapping[str, Any]) -> str:
    still_open = f", {report['n_open']:,} still open" if report["n_open"] else ""
    n_useful = report["n_pages"] - report["n_repeat_pages"] - report["n_false_pages"]
    rate = report["false_pages_per_day"]
    daily = "" if math.isnan(rate) else f" ({rate:.3g} a day)"
    tables = [key for key in ("incidents", "pages", "groups") if key in report]
    lines = {
        "Caught": f"{report['n_caught']:,} of {report['n_incidents']:,} incidents{still_open}",
        "Pages": f"{n_useful:,} useful, {report['n_repeat_pages']:,} repeated, "
        f"{report['n_false_pages']:,} false{daily}",
        "Delay": _delays(report),
        "In alarm": f"{report['time_in_alarm']:.2%} of the time outside incidents",
        "Scores": ", ".join(f"{key} {report[key]:.3f}" for key in ("precision", "recall", "f1")),
        "Tables": ", ".join(tables),
    }
    return "\n".join(f"{title:<10}{line}" for title, line in lines.items())


def _delays(report: Mapping[str, Any]) -> str:
    if not report["n_caught"]:
        return "none, as nothing was caught"
    return ", ".join(f"{x} {_length(report[f'{x}_delay'])}" for x in ("median", "mean", "max"))


def _length(delay: timedelta | float) -> str:
    if not isinstance(delay, timedelta):
        return f"{delay:g}"
    seconds = delay.total_seconds()
    return f"{seconds:.3g} s" if seconds < 60 else str(timedelta(seconds=round(seconds)))
