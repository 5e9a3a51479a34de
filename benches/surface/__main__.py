"""Times each call on each input, then lists the cases that stand out."""

import argparse
import csv
import secrets
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

from .. import machine

machine.prepare()

from ..inputs import DISTRIBUTIONS, SIZES, MissingDataError  # noqa: E402
from .calls import ON_LABELS, ON_SCORES  # noqa: E402
from .samples import VARIANTS, Sample, best_time  # noqa: E402
from .tables import FRAMES, ON_TABLES, Tables  # noqa: E402

PASS = "one pass"
SHOWN = 25
Key = tuple[str, str, str]  # call, variant, size


def measure(words: list[str], sizes: list[str], variants: list[str], seed: int) -> dict[Key, float]:
    times = {}
    for size in sizes:
        for variant in variants:
            try:
                samples = (Tables if variant in FRAMES else Sample).several(
                    SIZES[size], variant, seed
                )
            except MissingDataError as error:
                print(f"skipped {variant}: {error}")
                continue
            is_reshaped = variant in DISTRIBUTIONS and variant != "continuous"
            calls: dict[str, Callable[[Any], Any]] = ON_SCORES | ({} if is_reshaped else ON_LABELS)
            for name, call in (calls | (ON_TABLES if variant in FRAMES else {})).items():
                if not words or set(words) & set(name.split()):
                    times[name, variant, size] = best_time(call, samples)
            times[PASS, variant, size] = best_time(Sample.read_once, samples)
    return times


def show(title: str, times: dict[Key, float], base: Callable[[Key], float | None]) -> None:
    """Each call's worst ratio to a base, for the calls where that is highest."""
    worst: dict[str, tuple[float, Key]] = {}
    for key, seconds in times.items():
        if key[0] != PASS and (reference := base(key)):
            worst[key[0]] = max(worst.get(key[0], (0, key)), (seconds / reference, key))
    print(f"\n{title}")
    for ratio, key in sorted(worst.values(), reverse=True)[:SHOWN]:
        per_point = times[key] / SIZES[key[2]] * 1e9
        print(f"{ratio:9.1f}x {per_point:9.1f} ns/point  {', '.join(key)}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benches.surface", description=__doc__)
    parser.add_argument("words", nargs="*", help="only the calls with one of these words")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=["100", "20k", "1M", "10M"])
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=VARIANTS)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="default: new")
    parser.add_argument("--csv", type=Path, help="write every time here")
    options = parser.parse_args()
    print(f"{machine.describe()}, seed {options.seed}.")
    times = measure(options.words, options.sizes, options.variants, options.seed)
    if options.csv:
        with options.csv.open("w", newline="") as file:
            csv.writer(file).writerows([*key, seconds] for key, seconds in times.items())

    smaller = {large: small for small, large in pairwise(options.sizes)}

    def scaled_up(key: Key) -> float | None:
        small = smaller.get(key[2], "")
        seconds = times.get((*key[:2], small))
        return seconds and seconds * SIZES[key[2]] / SIZES[small]

    show("Against one pass over the input", times, lambda key: times[PASS, key[1], key[2]])
    show("Against the usual input", times, lambda key: times.get((key[0], "continuous", key[2])))
    show("Time per point, against the next smaller size", times, scaled_up)


if __name__ == "__main__":
    main()
