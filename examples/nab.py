"""Rank the detectors of the Numenta Anomaly Benchmark (NAB), and say which of them beat chance.

The folder holds their stored output:

  series.npz             "label": 0 or 1 for every row of every series, end to end
                         "names", "offsets": series names[i] is rows offsets[i]:offsets[i + 1]
  scores/<detector>.npz  "score": one for each of those rows
"""

import argparse
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

import tsadscore

Corpus = dict[str, np.ndarray]  # an array for each series

METRICS = ["average_precision", "vus_pr", "best_point_adjusted_f1"]


def load_nab(folder: Path) -> tuple[Corpus, dict[str, Corpus]]:
    series = np.load(folder / "series.npz")
    names, cuts = series["names"].tolist(), series["offsets"][1:-1]

    def split(rows: np.ndarray) -> Corpus:
        return dict(zip(names, np.split(rows, cuts), strict=True))

    files = sorted(folder.glob("scores/*.npz"))
    return split(series["label"]), {file.stem: split(np.load(file)["score"]) for file in files}


def report(board: tsadscore.Leaderboard) -> None:
    print(board)
    print("\nSignificantly better than the three baselines and their own two controls:")
    for metric in METRICS:
        result = board.significance(metric)
        p_values = result["baseline_p_values"]
        named = [f"{name} (p = {p_values[name]:.2g})" for name in result["beats_baselines"]]
        print(f"  {metric}: {', '.join(named) or 'none'}")
    print("Point-adjusted F1 credits a whole event for one alarm: see how well random scores do.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, metavar="NAB_FOLDER")
    parser.add_argument("--figure", type=Path, help="save the ranking by point-adjusted F1 here")
    parser.add_argument("--seed", type=int, default=0, help="of the baselines and controls")
    arguments = parser.parse_args()
    try:
        labels, scores = load_nab(arguments.folder)
        board = tsadscore.leaderboard(labels, scores, metrics=METRICS, seed=arguments.seed)
        report(board)
        if arguments.figure:
            axes = tsadscore.plot.critical_difference(board, "best_point_adjusted_f1")
            axes.figure.savefig(arguments.figure, dpi=200)
    except (OSError, EOFError, KeyError, ValueError, BadZipFile) as error:
        parser.error(f"{error}. --help shows the layout of a NAB folder.")


if __name__ == "__main__":
    main()
