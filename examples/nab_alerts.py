"""Choose an alert rule on the first half of some NAB series, and check it on the second half.

The budget is one false page a week, for all those series together. The folder holds:

  series.npz             "timestamp_s": the epoch time of every row of every series, end to end
                         "names", "offsets": series names[i] is rows offsets[i]:offsets[i + 1]
  scores/<detector>.npz  "score": one for each of those rows
  combined_windows.json  NAB's own file of anomaly windows
"""

import argparse
import json
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd

import tsadscore

HOLDS: list[int | str] = [0, "10min", "30min"]
GROUP = "1h"


def load(folder: Path, detector: str, part: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The incidents and scores of the series with ``part`` in their name."""
    series = np.load(folder / "series.npz")
    scores = pd.DataFrame(
        {
            "series": series["names"].repeat(np.diff(series["offsets"])),
            "time": pd.to_datetime(series["timestamp_s"], unit="s"),
            "score": np.load(folder / "scores" / f"{detector}.npz")["score"],
        }
    )
    scores = scores[scores["series"].str.contains(part, regex=False)]
    scores = scores.sort_values("time", kind="stable")  # one series has an hour twice
    if scores.empty:
        raise ValueError(f"no series has {part!r} in its name")
    windows = json.loads((folder / "combined_windows.json").read_text("utf-8"))
    rows = [(name, *pair) for name in scores["series"].unique() for pair in windows[f"{name}.csv"]]
    return pd.DataFrame(rows, columns=["series", "start", "end"]), scores


def choose_and_check(incidents: pd.DataFrame, scores: pd.DataFrame) -> None:
    cut = scores["time"].median()
    past, later = scores[scores["time"] < cut], scores[scores["time"] >= cut]
    is_past = pd.to_datetime(incidents["start"]) < cut
    rule = tsadscore.choose_alert_rule(
        incidents[is_past],
        past,
        max_false_pages_per_day=1 / 7,
        hold=HOLDS,
        group=GROUP,
        by="series",
    )
    print(f"Chosen before {cut:%Y-%m-%d}: score >= {rule['threshold']}, hold {rule['hold']}")
    print(rule["report"])
    print(f"Recall by chance: {rule['chance_recall']:.2f}")

    alerts = tsadscore.to_alerts(later, rule["threshold"], hold=rule["hold"], by="series")
    span = cut, later["time"].max()
    print("\nChecked on the rest:")
    print(tsadscore.score_alerts(incidents[~is_past], alerts, group=GROUP, by="series", span=span))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, metavar="NAB_FOLDER")
    parser.add_argument("--detector", default="numenta")
    parser.add_argument("--series", default="realTweets", help="a part of the series' names")
    arguments = parser.parse_args()
    try:
        choose_and_check(*load(arguments.folder, arguments.detector, arguments.series))
    except (OSError, EOFError, KeyError, ValueError, BadZipFile) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
