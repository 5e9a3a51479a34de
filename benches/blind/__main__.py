"""Prints a Markdown table, and fails if noise is named too often or a real detector too seldom."""

import sys

import numpy as np

from ..coverage.trials import is_beyond_chance
from ..inputs import Array, MissingDataError, nab_by_name, smd_series
from .trials import ALPHA, THRESHOLDS, WEAK, generated_series, named

SEEDS = 20


def corpora() -> dict[str, list[Array]]:
    found = {"generated": generated_series()}
    try:
        found["NAB"] = list(nab_by_name()[0][0].values())
        found["SMD"] = smd_series()
    except MissingDataError as error:
        print(f"Without real labels: {error}")
    return found


def main(n_seeds: int = SEEDS) -> int:
    results = {}
    for corpus, series in corpora().items():
        for threshold in THRESHOLDS:
            trials = [named(series, threshold, seed) for seed in range(n_seeds)]
            results[corpus, threshold] = {
                case: np.array([trial[case] for trial in trials]) for case in trials[0]
            }
    n_cases = sum(map(len, results.values()))

    missed = []
    print("| Labels | Threshold | Blind, named | Worst case | Weak, named |\n|---|---|--:|---|--:|")
    for (corpus, threshold), cases in results.items():
        blind = {case: times for case, times in cases.items() if case[0] != WEAK}
        weak = np.mean([times for case, times in cases.items() if case[0] == WEAK])
        kind, metric = worst = max(blind, key=lambda case: blind[case].sum())
        print(
            f"| {corpus} | {threshold} | {np.mean(list(blind.values())):.2%} "
            f"| {blind[worst].sum()} of {n_seeds}: {kind}, `{metric}` | {weak:.0%} |"
        )
        missed += [
            f"{case} is named {times.sum()} times on {corpus}, threshold {threshold}"
            for case, times in blind.items()
            if is_beyond_chance(times, ALPHA, n_cases)
        ]
        if weak < 0.5:
            missed.append(f"the weak detector is seldom named on {corpus}, threshold {threshold}")
    print("", *(f"MISSED: {miss}" for miss in missed), f"{len(missed)} missed", sep="\n")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
