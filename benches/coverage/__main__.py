"""Prints Markdown tables, and fails if an interval or a test is worse than its target."""

import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from ..inputs import MissingDataError, smd_event_lengths
from .trials import Outcome, compare_with_rows, is_beyond_chance, run_trials
from .worlds import METRICS, SMD_WORLDS, WORLDS, World

# By number of events. Long series cost more, and so get fewer.
TRIALS = {3: 400, 10: 400, 30: 200, 100: 100, 1000: 20}
TRUTH_EVENTS = 50_000
COMPARED_EVENTS, COMPARED_TRIALS = 30, 200
MOST_UNCOVERED, MOST_CALLED_DIFFERENT = 0.10, 0.08

Results = dict[World, dict[int, dict[str, Outcome]]]


def simulate(world: World) -> tuple[dict[int, dict[str, Outcome]], np.ndarray]:
    outcomes = {size: run_trials(world, size, TRIALS[size], TRUTH_EVENTS) for size in TRIALS}
    return outcomes, compare_with_rows(world, COMPARED_EVENTS, COMPARED_TRIALS, TRUTH_EVENTS)


def print_table(title: str, results: Results, cell: Callable[[list[Outcome]], str]) -> None:
    print(f"\n{title}\n\n| Events | {' | '.join(map(str, TRIALS))} |\n|---|{'--:|' * len(TRIALS)}")
    for metric in METRICS:
        cells = [cell([own[size][metric] for own in results.values()]) for size in TRIALS]
        print(f"| `{metric}` | {' | '.join(cells)} |")


def mean_and(worst: Callable[[list[float]], float], rates: list[float]) -> str:
    return f"{np.mean(rates):.0%} ({worst(rates):.0%})"


def misses(results: Results) -> list[str]:
    found, n_cells = [], len(results) * len(TRIALS) * len(METRICS)
    for world, by_size in results.items():
        for size, outcomes in by_size.items():
            for metric, (covered, _, called) in outcomes.items():
                if is_beyond_chance(1 - covered, MOST_UNCOVERED, n_cells):
                    found.append(f"{metric}, {world}, {size} events: covers {covered.mean():.0%}")
                if is_beyond_chance(called, MOST_CALLED_DIFFERENT, n_cells):
                    found.append(f"{metric}, {world}, {size} events: {called.mean():.0%} differ")
    return found


def main() -> int:
    worlds = list(WORLDS)
    try:
        smd_event_lengths()
        worlds = SMD_WORLDS + worlds
    except MissingDataError as error:
        print(f"Without SMD's event lengths: {error}")
    with ProcessPoolExecutor() as pool:
        simulated = dict(zip(worlds, pool.map(simulate, worlds), strict=True))
    results = {world: outcomes for world, (outcomes, _) in simulated.items()}

    print_table(
        "Coverage of 95% intervals: the mean over the worlds, and the worst world",
        results,
        lambda own: mean_and(min, [one.covered.mean() for one in own]),
    )
    print_table("Their mean width", results, lambda own: f"{np.mean([x.width for x in own]):.2f}")
    print_table(
        "Equal detectors called different: the mean, and the worst world",
        results,
        lambda own: mean_and(max, [one.called_different.mean() for one in own]),
    )
    print(f"\nROC AUC on {COMPARED_EVENTS} events\n")
    print("| World | Covered | Width | By a bootstrap over rows | Width |\n|---|--:|--:|--:|--:|")
    for world, (_, (ours, width, theirs, their_width)) in simulated.items():
        print(f"| {world} | {ours:.0%} | {width:.2f} | {theirs:.0%} | {their_width:.2f} |")
    missed = misses(results)
    print("", *(f"MISSED: {miss}" for miss in missed), f"{len(missed)} missed", sep="\n")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
