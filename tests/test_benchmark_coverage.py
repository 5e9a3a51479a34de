import pytest

import tsadscore
from benches.surface.calls import ON_LABELS, ON_SCORES
from benches.surface.samples import Sample
from benches.surface.tables import FRAMES, ON_TABLES, Tables

CALLS = ON_SCORES | ON_LABELS


def test_every_public_function_has_a_benchmark_case():
    modules = (tsadscore, tsadscore.telemetry, tsadscore.thresholds, tsadscore.tsb_ad)
    modules += (tsadscore.esa_adb,)
    public = {name for m in modules for name in m.__all__ if callable(getattr(m, name))}
    never_called = {"Metric", "Rule", "UnfinishedError"}
    assert public - never_called == {name.split()[0] for name in CALLS}


def test_every_case_runs():
    sample = Sample(200, "continuous", seed=0)
    assert all(call(sample) is not None for call in CALLS.values())


@pytest.mark.parametrize("container", FRAMES)
def test_every_case_on_tables_runs(container):
    tables = Tables(200, container, seed=0)
    assert all(call(tables) is not None for call in ON_TABLES.values())
