"""The registry that the property tests run over misses no public function."""

import inspect

import pytest

import tsadscore as ts
from tsadscore import esa_adb, plot, telemetry, thresholds, tsb_ad

from .registry import CLASSIFIED, READ_NO_SERIES, TAKE_BY


@pytest.mark.parametrize(
    "module", [ts, esa_adb, telemetry, thresholds, tsb_ad, plot], ids=lambda m: m.__name__
)
def test_every_public_callable_is_classified(module):
    public = {name: getattr(module, name) for name in module.__all__}
    missing = [
        name for name, value in public.items() if callable(value) and value not in CLASSIFIED
    ]
    assert not missing, "add these to tests/inputs/registry.py"


@pytest.mark.parametrize("function", READ_NO_SERIES, ids=lambda f: f.__name__)
def test_no_metric_is_filed_as_reading_no_series(function):
    assert not {"y_true", "truth", "labels"} & {*inspect.signature(function).parameters}


@pytest.mark.parametrize(
    "function", sorted(TAKE_BY, key=lambda f: f.__name__), ids=lambda f: f.__name__
)
def test_by_is_an_optional_keyword_of_every_metric(function):
    by = inspect.signature(function).parameters["by"]
    assert (by.kind, by.default) == (by.KEYWORD_ONLY, None)
