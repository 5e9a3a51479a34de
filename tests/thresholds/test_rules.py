"""The number that each rule fits, beside NumPy and SciPy, and on scores that invite trouble."""

import copy
import pickle
from fractions import Fraction
from math import inf, nan

import numpy as np
import pytest
from scipy import optimize, stats

import tsadscore as ts
from tsadscore.thresholds import PeaksOverThreshold, Quantile, Rule, Sigma, Validation

from ..support.helpers import bits, cases, digits, every_exact_sweep

TAILS = {
    "heavy": lambda rng, n: rng.pareto(2, n),
    "very heavy": lambda rng, n: rng.pareto(0.5, n),
    "light": lambda rng, n: rng.normal(size=n),
    "exponential": lambda rng, n: rng.exponential(size=n),
    "bounded": lambda rng, n: rng.beta(2, 3, n),
}
LAYOUTS = {
    "sorted": np.sort,
    "reversed": lambda x: np.sort(x)[::-1],
    "tied": np.round,
    "mostly zero": lambda x: np.maximum(x - 2, 0),
    "period 127": lambda x: np.resize(x[:127], len(x)),
    "every 127th high": lambda x: x + 100 * (np.arange(len(x)) % 127 == 0),
    "every 127th low": lambda x: x - 100 * (np.arange(len(x)) % 127 == 0),
    "every 127th NaN": lambda x: np.where(np.arange(len(x)) % 127 == 0, nan, x),
    "mostly NaN": lambda x: np.where(x * 1000 % 1 < 0.9, nan, x),
    "infinite ends": lambda x: np.where(abs(x) > 1.5, x * inf, x),
}
SHARES = [0, 0.001, 0.25, 0.5, 0.98, 0.999, 1]
RULES = [Quantile(0.9), Sigma(), PeaksOverThreshold(), Validation()]
every_rule = pytest.mark.parametrize("rule", RULES, ids=repr)
every_width = pytest.mark.parametrize("width", [np.float64, np.float32])


def noise(n=2000):
    return np.random.default_rng(0).normal(size=n)


def finite(scores):
    return scores[np.isfinite(scores)].astype(float)


def just_above(bar, width):
    nearest = width(bar)
    return float(nearest if float(nearest) > bar else np.nextafter(nearest, width(inf)))


def assert_as_numpy(scores):
    kept, width = finite(scores), scores.dtype.type
    for q, bar in zip(SHARES, np.quantile(kept, SHARES), strict=True):
        assert Quantile(q).fit(scores) == just_above(bar, width), q
    for k in (0, 1.5, 3):
        expected = just_above(kept.mean() + k * kept.std(), width)
        tolerance = {"rel": 2 * float(np.finfo(width).eps), "abs": 1e-12 * float(abs(kept).max())}
        assert Sigma(k).fit(scores) == pytest.approx(expected, **tolerance), k


@every_width
class TestQuantileAndSigma:
    @cases("draw", TAILS)
    def test_any_tail(self, draw, width):
        for n in (1, 2, 3, 64, 65, 1000, 50_000):
            assert_as_numpy(draw(np.random.default_rng(n), n).astype(width))

    @cases("arrange", LAYOUTS)
    def test_any_layout(self, arrange, width):
        for n in (300, 5000, 60_000):
            assert_as_numpy(arrange(noise(n)).astype(width))

    def test_a_score_on_the_bar_is_not_flagged(self, width):
        assert Quantile(0.5).fit(width([1, 2, 3])) == just_above(2, width)
        assert Sigma(1).fit(width([-1, 1])) == just_above(1, width)


def test_sigma_keeps_its_digits_far_from_zero():
    scores = 1e12 + noise()
    offsets = scores - 1e12
    assert Sigma().fit(scores) - 1e12 == pytest.approx(offsets.mean() + 3 * offsets.std(), abs=1e-3)


@pytest.mark.parametrize("value", [0.1, 1 / 3, 1e12 + 0.1])
def test_sigma_does_not_flag_the_bulk_of_nearly_constant_scores(value):
    scores = np.full(5000, value)
    scores[7] = np.nextafter(value, 0)
    assert not (scores >= Sigma().fit(scores)).any()


def scipy_tail(excesses):
    """Shape and scale. SciPy's default tolerance would leave only four digits."""

    def thorough(function, start, args, disp):
        return optimize.fmin(function, start, args, xtol=1e-8, ftol=1e-10, disp=disp)

    shape, _, scale = stats.genpareto.fit(excesses, floc=0, optimizer=thorough)
    return shape, scale


class TestPeaksOverThreshold:
    @cases("draw", TAILS)
    @pytest.mark.parametrize(("n", "level"), [(300, 0.8), (5000, 0.98), (100_000, 0.98)])
    def test_agrees_with_scipy(self, draw, n, level):
        scores = draw(np.random.default_rng(n), n)
        start = np.quantile(scores, level)
        excesses = scores[scores > start] - start
        shape, scale = scipy_tail(excesses)
        for risk in (1e-2, 1e-3, 1e-6):
            expected = stats.genpareto.isf(risk * n / len(excesses), shape, 0, scale)
            fitted = PeaksOverThreshold(risk, level).fit(scores)
            assert fitted - start == pytest.approx(expected, rel=1e-5)

    @pytest.mark.parametrize("shape", [-0.9, -0.5, 0, 0.5, 3])
    @pytest.mark.parametrize("n", [10, 30, 300])
    def test_no_tail_on_a_grid_is_likelier(self, shape, n):
        """Short tails have several maxima, and none at all below a shape of -1."""
        excesses = stats.genpareto.rvs(shape, size=n, random_state=np.random.default_rng(n))
        scores = np.r_[np.zeros(3 * n), excesses]
        # Two quantiles, of which one is twice as rare in logarithms, give the tail away.
        near, far = (PeaksOverThreshold(p / 4, 0.5).fit(scores) for p in (0.5, 0.25))
        own_shape = np.log2(far / near - 1)
        own_scale = near / stats.genpareto.isf(0.5, own_shape)
        own = stats.genpareto.logpdf(excesses * (1 - 1e-12), own_shape, 0, own_scale).sum()
        shapes, scales = np.linspace(-1, 5, 31), np.geomspace(0.05, 20, 40)
        rivals = stats.genpareto.logpdf(excesses, shapes[:, None, None], 0, scales[:, None])
        assert own >= rivals.sum(axis=-1).max() - 1e-6

    def test_a_hard_upper_end_is_not_passed(self):
        scores = np.random.default_rng(0).random(50_000)
        assert PeaksOverThreshold().fit(scores) == pytest.approx(0.999, abs=2e-4)
        assert PeaksOverThreshold(1e-12).fit(scores) == pytest.approx(1, abs=1e-3)

    @pytest.mark.parametrize(("scale", "shift"), [(1e-300, 0), (1e300, 0), (3, -1000)])
    def test_units_do_not_matter(self, scale, shift):
        fitted = PeaksOverThreshold().fit(noise() * scale + shift)
        assert (fitted - shift) / scale == pytest.approx(PeaksOverThreshold().fit(noise()), 1e-6)

    def test_ten_excesses_are_needed(self):
        scores = np.r_[np.zeros(990), 1:11]
        assert 0 < PeaksOverThreshold().fit(scores) < 11
        with pytest.raises(ValueError, match=r"needs 10 .* there are 9\. Lower level"):
            PeaksOverThreshold().fit(scores[:-1])

    def test_a_tail_that_is_rarer_than_the_risk_is_flagged_whole(self):
        scores = np.r_[np.zeros(50_000), 1:21]
        assert np.array_equal(scores >= PeaksOverThreshold().fit(scores), scores > 0)


class TestValidation:
    @every_exact_sweep
    def test_is_the_best_threshold_of_the_first_rows(self, protocol):
        labels = np.arange(1000) % 50 < 8
        scores = noise(1000) + 3 * labels
        expected = ts.best_threshold(labels[:400], scores[:400], protocol)["threshold"]
        assert Validation(0.4, protocol).fit(scores, labels) == expected

    def test_options_reach_the_protocol(self):
        labels = np.arange(1000) % 50 < 8
        scores = noise(1000) + labels
        fitted = Validation(0.4, "point_adjusted", k=0.5).fit(scores, labels)
        best = ts.best_threshold(labels[:400], scores[:400], "point_adjusted", k=0.5)
        assert fitted == best["threshold"] != Validation(0.4, "point_adjusted").fit(scores, labels)

    @every_width
    def test_without_an_anomaly_it_lies_above_the_first_rows(self, width):
        fitted = Validation(0.5).fit(width([1, 3, inf, 2, 9, 9, 0, 0]), bits("00001100"))
        assert fitted == just_above(3, width)

    def test_an_alarm_on_everything_is_passed_over(self):
        assert Validation(0.5).fit(digits("12340000"), bits("11100000")) == 2

    @pytest.mark.parametrize("n", [7, 100, 1000])
    def test_the_rows_are_the_share_rounded_down(self, n):
        for percent in range(15, 100):
            fitted = Validation(percent / 100).fit(np.arange(n), np.zeros(n))
            assert fitted == just_above(int(Fraction(percent, 100) * n) - 1, np.float64)

    def test_it_needs_labels_and_a_row(self):
        with pytest.raises(ValueError, match="y_true"):
            Validation().fit(noise())
        with pytest.raises(ValueError, match="share"):
            Validation(0.1).fit([1, 2, 3], [0, 1, 0])


AWKWARD = {
    **{f"always {x}": np.full(2000, x) for x in (0.0, -0.0, 0.1, -7.0, 5e-324, 3e38, 1.7e308)},
    "the highest float": np.full(2000, np.finfo(float).max),
    "the lowest float": np.full(2000, np.finfo(float).min),
    "mostly zero": np.maximum(noise() - 2.3, 0),
    "one spike": np.eye(1, 2000, 100)[0],
    "two values": (noise() > 2.3) * 1.0,
    "neighbouring floats": 1 + np.round(noise()) * np.finfo(float).eps,
    "subnormal": noise() * 1e-320,
    "tiny": noise() * 1e-42,
    "huge": noise() * 5e37,
    "the whole range": np.tanh(noise()) * 1.79e308,
    "a tail wider than any float": np.where(noise() > 2.2, abs(noise()) * 4e307, -1.7e308),
    "600 decades": 10 ** (300 * np.tanh(noise())),
    "mostly NaN": np.where(noise() < 0.5, nan, noise()),
    "some infinite": np.where(abs(noise()) > 2.5, noise() * inf, noise()),
}


@every_rule
class TestAwkwardScores:
    LABELS = np.arange(2000) % 100 < 10

    @every_width
    def test_never_nan_and_never_an_alarm_on_everything(self, rule, width):
        for name, wide in AWKWARD.items():
            with np.errstate(over="ignore"):
                scores = wide.astype(width)
            kept = finite(scores)
            if not len(kept):
                continue
            if type(rule) is PeaksOverThreshold and self.count_excesses(kept) < 10:
                with pytest.raises(ValueError, match="use Quantile"):
                    rule.fit(scores)
                continue
            threshold = rule.fit(scores, self.LABELS)
            assert type(threshold) is float
            assert threshold > kept.min(), name
            assert threshold == float(width(threshold)), name

    @staticmethod
    def count_excesses(scores):
        return (scores > np.quantile(scores, 0.98, method="lower")).sum()

    @pytest.mark.parametrize("scores", [[nan] * 10, [inf, -inf] * 5, [None] * 10], ids=str)
    def test_no_finite_score_is_an_error(self, rule, scores):
        with pytest.raises(ValueError, match="finite"):
            rule.fit(scores, [0, 1] * 5)

    def test_no_score_is_an_error(self, rule):
        with pytest.raises(ValueError, match=r"finite|rows"):
            rule.fit([], [])

    def test_infinite_scores_stay_out_as_nan_does(self, rule):
        scores = AWKWARD["some infinite"]
        blanked = np.where(np.isinf(scores), nan, scores)
        assert rule.fit(scores, self.LABELS) == rule.fit(blanked, self.LABELS)


@pytest.mark.parametrize("rule", RULES[:3], ids=repr)
def test_neither_labels_nor_missing_scores_move_a_rule(rule):
    assert rule.fit(np.r_[noise(), [nan, inf, -inf] * 500]) == pytest.approx(rule.fit(noise()))
    assert rule.fit(noise(), noise() > 0) == rule.fit(noise())


class TestAsValues:
    ALL = (*RULES, Quantile(0.5), Sigma(0.5), Validation(0.5, "point_adjusted", k=0.2))

    @every_rule
    def test_immutable(self, rule):
        for name in ("q", "k", "risk", "share", "other"):
            with pytest.raises(AttributeError, match="immutable"):
                setattr(rule, name, 0.5)
            with pytest.raises(AttributeError, match="immutable"):
                delattr(rule, name)

    @pytest.mark.parametrize("rule", ALL, ids=repr)
    def test_copies_are_equal_and_fit_alike(self, rule):
        printed = eval(repr(rule), vars(ts.thresholds))
        for twin in (pickle.loads(pickle.dumps(rule)), copy.deepcopy(rule), printed):
            assert (twin, hash(twin)) == (rule, hash(rule))
            assert twin.fit(noise(), noise() > 1) == rule.fit(noise(), noise() > 1)

    def test_only_the_same_rule_is_equal(self):
        assert [self.ALL.count(rule) for rule in self.ALL] == [1] * len(self.ALL)
        assert Quantile(0.5) != 0.5

    def test_defaults(self):
        assert Sigma() == Sigma(3.0)
        assert PeaksOverThreshold() == PeaksOverThreshold(risk=1e-3, level=0.98)
        assert Validation() == Validation(share=0.3, protocol="pointwise")


@cases(
    "make, error, word",
    {
        "q in percent": (lambda: Quantile(99), ValueError, "q"),
        "q NaN": (lambda: Quantile(nan), ValueError, "q"),
        "q text": (lambda: Quantile("0.5"), TypeError, "q"),
        "k negative": (lambda: Sigma(-1), ValueError, "k"),
        "k infinite": (lambda: Sigma(inf), ValueError, "k"),
        "no risk": (lambda: PeaksOverThreshold(0), ValueError, "risk"),
        "risk outside the tail": (lambda: PeaksOverThreshold(0.05), ValueError, "level"),
        "level": (lambda: PeaksOverThreshold(level=98), ValueError, "level"),
        "no share": (lambda: Validation(0), ValueError, "share"),
        "whole share": (lambda: Validation(1), ValueError, "share"),
        "protocol": (lambda: Validation(protocol="pointwize"), ValueError, "pointwize"),
        "option": (lambda: Validation(alpha=0.5), TypeError, "alpha"),
        "the base class": (Rule, TypeError, "Quantile"),
    },
)
def test_bad_options_are_refused_when_a_rule_is_made(make, error, word):
    with pytest.raises(error, match=rf"\b{word}\b"):
        make()
