"""From score files of 3 detectors, 3 seeds and 2 data sets to a paper's table and figure.

`compare` is the part to copy. `write_score_files` stands in for your own experiments, and leaves:

  labels/<data set>/<series>.npy
  scores/<detector>/<seed>/<data set>/<series>.npy
"""

import argparse
from pathlib import Path

import numpy as np

import tsadscore

DETECTORS = ["smoothed residual", "residual", "random walk"]
SEEDS = [0, 1, 2]
PERIOD = 200


def compare(folder: Path) -> tsadscore.Leaderboard:
    files = sorted(folder.glob("labels/*/*.npy"))
    labels = {f"{file.parent.name}/{file.stem}": np.load(file) for file in files}
    datasets = {series: series.split("/")[0] for series in labels}

    def run(detector, seed):
        return lambda series: np.load(folder / f"scores/{detector}/{seed}/{series}.npy")

    scores = {detector: [run(detector, seed) for seed in SEEDS] for detector in DETECTORS}
    metrics = {"VUS-PR": "vus_pr", "PA-F1": "best_point_adjusted_f1"}
    board = tsadscore.leaderboard(labels, scores, metrics=metrics, datasets=datasets)
    table = board.to_latex("VUS-PR", by="dataset", spread="sd")
    (folder / "table.tex").write_text(table, encoding="utf-8")
    tsadscore.plot.critical_difference(board, "VUS-PR").figure.savefig(folder / "ranks.pdf")
    return board


def write_score_files(folder: Path) -> None:
    """Noisy waves with a few faults each, and what three detectors make of them."""

    def save(name: str, values: np.ndarray) -> None:
        file = folder / f"{name}.npy"
        file.parent.mkdir(parents=True, exist_ok=True)
        np.save(file, values)

    rng, rows = np.random.default_rng(0), np.arange(10_000)
    for dataset, height, length in [("shifts", 0.3, 300), ("bursts", 0.8, 30)]:
        for index in range(12):
            series, fault = f"{dataset}/wave{index}", np.zeros(rows.size)
            for start in rng.integers(0, rows.size - length, 1 + index % 4):
                fault[start : start + length] = rng.choice([-height, height])
            signal = np.sin(2 * np.pi * rows / PERIOD) + fault + rng.normal(0, 0.4, rows.size)
            save(f"labels/{series}", fault != 0)
            for seed in SEEDS:
                for detector, scores in zip(DETECTORS, detect(signal, [seed, index]), strict=True):
                    save(f"scores/{detector}/{seed}/{series}", scores.astype(np.float32))


def detect(signal: np.ndarray, seed: list[int]) -> list[np.ndarray]:
    """The scores of each of `DETECTORS`. The last never looks at the signal."""
    rng, cycles = np.random.default_rng(seed), signal.reshape(-1, PERIOD)
    residual = (cycles - np.median(rng.choice(cycles, 10, replace=False), axis=0)).ravel()
    smoothed = np.convolve(residual, np.ones(50), "same")
    return [abs(smoothed), abs(residual), rng.normal(size=signal.size).cumsum()]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="where to write the scores, table and figure")
    folder = parser.parse_args().folder
    write_score_files(folder)
    board = compare(folder)

    print(board)
    print("\nSignificantly better than the three baselines and their own two controls:")
    for metric in board.metrics:
        print(f"  {metric}: {', '.join(board.significance(metric)['beats_baselines']) or 'none'}")
    print(f"\n{folder / 'table.tex'}:\n\n{(folder / 'table.tex').read_text(encoding='utf-8')}")
    print(f"\nThe critical-difference diagram is {folder / 'ranks.pdf'}")


if __name__ == "__main__":
    main()
