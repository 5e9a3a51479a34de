"""Draws the headline ratios: `python -m benches.chart RUN.md PICTURE`, from a `--markdown` run."""

import sys
from pathlib import Path

import matplotlib.pyplot as plt

CASES = {
    "roc_auc 20k 2%": "roc_auc",
    "average_precision 20k 2%": "average_precision",
    "recall 20k pandas events": "recall, on pandas",
    "affiliation 20k field": "affiliation",
    "point_adjusted_f1 20k bool": "point_adjusted_f1",
    "best_point_adjusted_f1 20k": "best_point_adjusted_f1",
    "vus 20k grid field": "vus",
    "get_metrics 20k field": "get_metrics",
}


def main(run: str, picture: str) -> None:
    first_rows: dict[str, list[str]] = {}
    for line in Path(run).read_text().splitlines():
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        first_rows.setdefault(cells[0], cells)
    rows = [first_rows[case] for case in CASES]
    ratios = [float(row[4].removesuffix("x").replace(",", "")) for row in rows]

    figure, ax = plt.subplots(figsize=(7.5, 3.2), layout="constrained")
    bars = ax.barh(list(CASES.values()), ratios, color="#0072B2", log=True)
    ax.bar_label(bars, [f"{row[4]} {row[2].split()[0]}" for row in rows], padding=4, size="small")
    ax.set(xlim=(1, 1e6), xlabel="times as fast as the peer, on 20,000 points")
    ax.invert_yaxis()
    ax.spines[["top", "right"]].set_visible(False)
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    main(*sys.argv[1:])
