import subprocess
import sys

NEWLY_LOADED = """
import sys
import numpy
before = set(sys.modules)
import tsadscore
import tsadscore.telemetry
tsadscore.roc_auc([0, 1], [0.1, None])
events = tsadscore.expand_events(tsadscore.to_events(numpy.array([0, 1, 1])), after=1)
tsadscore.recall({"a": tsadscore.to_labels(events, 3)}, {"a": [0, 0, 1]})
tsadscore.detection_delay(events, [(2, 2)])
tsadscore.split_train_test(numpy.arange(10))
tsadscore.ScoreAggregator().aggregate([1, 2], numpy.ones(2))
tsadscore.score_alerts([{"start": "2024-03-04", "end": None}], ["2024-03-05"], late="1h")
tsadscore.to_json(tsadscore.alert_curve([(1, 2)], [0.1, 0.9, 0.2]))
tsadscore.to_json(tsadscore.score_alerts([(1, 2)], tsadscore.to_alerts([0.1, 0.9, 0.2], 0.5)))
tsadscore.diagnosis([[0, 1]], [[0.1, 0.9]])
tsadscore.change_point_score([0, 1, 0], [0, 0, 1], window=2)
loaded = {name.partition(".")[0] for name in set(sys.modules) - before}
print(*loaded - set(sys.stdlib_module_names) - {"numpy"})
"""


def test_numpy_is_the_only_third_party_package_loaded():
    output = subprocess.check_output([sys.executable, "-c", NEWLY_LOADED], text=True)
    assert output.split() == ["tsadscore"]
