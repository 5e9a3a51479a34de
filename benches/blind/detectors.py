"""Detectors that know nothing of a series but its length, and one that sees a little."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

from ..inputs import Array


def white(rng: Generator, n: int) -> Array:
    return rng.standard_normal(n)


def autoregressive(rng: Generator, n: int) -> Array:
    return np.asarray(lfilter([1], [1, -0.99], white(rng, n)))


def smoothed(rng: Generator, n: int, width: int = 50) -> Array:
    sums = np.cumsum(white(rng, n + width))
    return (sums[width:] - sums[:-width]) / np.sqrt(width)


def walk(rng: Generator, n: int) -> Array:
    return np.cumsum(white(rng, n))


def regular_spikes(rng: Generator, n: int) -> Array:
    return (np.arange(n) % 100 == rng.integers(100)) + 0.01 * rng.random(n)


def random_spikes(rng: Generator, n: int) -> Array:
    return rng.random(n) * (rng.random(n) < 0.02)


def sine(rng: Generator, n: int) -> Array:
    return np.sin(np.arange(n) / rng.uniform(10, 100) + rng.uniform(0, 2 * np.pi))


def ramp(rng: Generator, n: int) -> Array:
    return np.linspace(0, 1, n) + 0.1 * white(rng, n)


def late_bump(rng: Generator, n: int) -> Array:
    """High at 70% of every series, where benchmarks tend to have their anomalies."""
    return np.exp(-(((np.linspace(0, 1, n) - 0.7) / 0.1) ** 2)) + 0.01 * rng.random(n)


def random_bump(rng: Generator, n: int) -> Array:
    return -np.abs(np.linspace(0, 1, n) - rng.random())


BLIND: dict[str, Callable[[Generator, int], Array]] = {
    "white noise": white,
    "autoregressive noise": autoregressive,
    "smoothed noise": smoothed,
    "random walk": walk,
    "a spike every 100 rows": regular_spikes,
    "random spikes": random_spikes,
    "sine": sine,
    "noisy ramp": ramp,
    "bump at 70%": late_bump,
    "bump anywhere": random_bump,
    "bump and spikes": lambda rng, n: late_bump(rng, n) * (1 + regular_spikes(rng, n)),
    "ramp and smoothed noise": lambda rng, n: 3 * ramp(rng, n) + smoothed(rng, n),
}


def weak(rng: Generator, labels: Array) -> Array:
    """Smooth noise that events raise by one standard deviation."""
    return smoothed(rng, len(labels), 10) + labels
