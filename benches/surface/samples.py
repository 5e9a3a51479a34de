"""One series in many shapes and containers, with what each kind of function takes from it."""

from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from time import perf_counter
from typing import Any

import numpy as np

import tsadscore

from ..inputs import ALARM_LEVEL, DISTRIBUTIONS, LABEL_SHAPES, Array, event_labels

CONTAINERS: dict[str, Callable[[Array], Any]] = {
    "list": np.ndarray.tolist,
    "strided": lambda values: values.repeat(2)[::2],
    "int64-labels": lambda values: values.astype(np.int64) if values.dtype == bool else values,
    "float-labels": lambda values: values.astype(np.float64),
    "pandas": lambda values: import_module("pandas").Series(values),
    "polars": lambda values: import_module("polars").Series(values),
    "pyarrow": lambda values: import_module("pyarrow").array(values),
}
VARIANTS = [*DISTRIBUTIONS, *LABEL_SHAPES, *CONTAINERS]
SECONDS = 0.004  # spent on a case, unless one call takes longer


class Sample:
    """Continuous scores on 2% anomalous samples in a dozen events, but for one variation."""

    def __init__(self, n: int, variant: str, seed: int) -> None:
        rng = np.random.default_rng(seed)
        shape = LABEL_SHAPES.get(variant, lambda rng, n: event_labels(rng, n, 0.02, 12))
        self.n, self.wrap = n, CONTAINERS.get(variant, np.asarray)
        self.raw_labels = labels = shape(rng, n)
        smooth = rng.standard_normal(n) + labels
        self.raw_scores = DISTRIBUTIONS.get(variant, np.asarray)(smooth)
        self.raw_flags = smooth >= ALARM_LEVEL
        self.labels, self.scores, self.flags = map(
            self.wrap, (labels, self.raw_scores, self.raw_flags)
        )

    @classmethod
    def several(cls, n: int, variant: str, seed: int) -> list["Sample"]:
        """Enough that no cache or branch predictor learns one."""
        return [cls(n, variant, seed + copy) for copy in range(4 if n < 100_000 else 1)]

    @cached_property
    def one_event(self) -> Any:
        return self.wrap(np.arange(self.n) // (self.n // 50) == 20)

    @cached_property
    def weights(self) -> Any:
        return self.wrap(np.random.default_rng(self.n).random(self.n))

    @cached_property
    def events(self) -> tuple[tsadscore.Events, tsadscore.Events]:
        return tsadscore.to_events(self.raw_labels), tsadscore.to_events(self.raw_flags)

    @cached_property
    def bounds(self) -> tuple[Array, Array]:
        return self.events[0].bounds, self.events[1].bounds

    def read_once(self) -> None:
        for array in (self.raw_labels, self.raw_scores):
            array.view(np.uint8).max()


def best_time(call: Callable[[Sample], Any], samples: list[Sample]) -> float:
    """The least time per call. Only slow calls go without a warm-up."""
    times: list[float] = []
    while sum(times) < SECONDS or (len(times) < 2 and times[0] < 0.1):
        start = perf_counter()
        for sample in samples:
            call(sample)
        times.append(perf_counter() - start)
    return min(times) / len(samples)
