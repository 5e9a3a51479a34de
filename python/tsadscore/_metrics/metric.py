"""A metric with its options, as a value."""

from __future__ import annotations

import reprlib
from typing import Any, NoReturn, final

from .. import _core
from .._inputs.options import as_options

METRICS: tuple[str, ...] = tuple(_core.metric_names())
"""Every name that `evaluate` takes as it is."""


@final
class Metric:
    """What `metric` returns. It goes wherever the name of a metric does.

    >>> pak = metric("best_point_adjusted_f1", k=0.2)
    >>> pak.name, pak.options
    ('best_point_adjusted_f1', {'k': 0.2})
    """

    __slots__ = ("_value",)
    _value: _core.Metric

    def __init__(self, name: str, /, **options: Any) -> None:
        if not isinstance(name, str):
            raise TypeError(f"name must be the name of a metric, not {reprlib.repr(name)}")
        object.__setattr__(self, "_value", _core.Metric(name, as_options(options)))

    @property
    def name(self) -> str:
        """Its name, without options."""
        return self._value.name()

    @property
    def options(self) -> dict[str, Any]:
        """The options that differ from the defaults."""
        return self._value.options()

    def __str__(self) -> str:
        return str(self._value)

    def __repr__(self) -> str:
        options = "".join(f", {keyword}={value!r}" for keyword, value in self.options.items())
        return f"metric({self.name!r}{options})"

    def __eq__(self, other: object) -> bool:
        return self._value == other._value if isinstance(other, Metric) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._value)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.name, self.options)

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a Metric is immutable: make another with metric(...)")

    __delattr__ = __setattr__


def metric(name: str, **options: Any) -> Metric:
    """One of the `METRICS` with other options, for `evaluate`, `leaderboard` and `chance`.

    The options are those of the metric's own function, and for a ``best_`` metric also ``beta``
    and ``n_thresholds``. They are checked now. ``str`` of the result is its key in a result.

    >>> str(metric("best_point_adjusted_f1", k=0.2))
    'best_point_adjusted_f1(k=0.2)'
    """
    return Metric(name, **options)


def _unpickle(name: str, options: dict[str, Any]) -> Metric:
    return Metric(name, **options)
