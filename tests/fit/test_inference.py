"""Intervals, tests, calibration and curves, against statsmodels, published values and simulation."""

import math

import numpy as np
import pytest
import statsmodels.api as sm

import leastline as ll

CLOSE = {"rel": 1e-9}


def noisy(seed, n=40):
    rng = np.random.default_rng(seed)
    x = rng.uniform(1, 10, n)
    return x, 9 + 2 * x + rng.standard_normal(n) * x / 4, rng.uniform(0.2, 3, n)


@pytest.mark.parametrize("errors", ["classic", "hc3", "newey-west"])
@pytest.mark.parametrize("pinned", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("n", [12, 40_000])
def test_agreement_with_statsmodels(errors, pinned, weighted, n):
    x, y, w = noisy(n + pinned, n)
    fit = ll.fit(x, y, weights=w if weighted else None, through=(0, 0) if pinned else None, errors=errors)
    design, at = (
        values[:, None] if pinned else sm.add_constant(values) for values in (x, np.array([0.5, 7, 30]))
    )
    robust = {"classic": {}, "hc3": {"cov_type": "HC3"}}.get(
        errors, {"cov_type": "HAC", "cov_kwds": {"maxlags": fit.lags}}
    )
    peer = sm.WLS(y, design, w if weighted else 1).fit(use_t=True, **robust)
    assert (fit.slope_se, fit.p_value, fit.r2) == pytest.approx(
        (peer.bse[-1], peer.pvalues[-1], peer.rsquared), **CLOSE
    )
    assert fit.slope_interval(0.9) == pytest.approx(peer.conf_int(0.1)[-1], **CLOSE)
    for kind in ("mean", "new"):
        expected = peer.get_prediction(at, weights=2.0).conf_int(obs=kind == "new")
        assert np.transpose(fit.interval(at[:, -1], kind, weight=2)) == pytest.approx(expected, **CLOSE)
    if not pinned:
        assert fit.intercept_interval() == pytest.approx(peer.conf_int()[0], **CLOSE)
        assert fit.test(intercept=9).p_value == pytest.approx(peer.t_test("const = 9").pvalue, **CLOSE)
        assert fit.test(2, 9).p_value == pytest.approx(peer.f_test("const = 9, x1 = 2").pvalue, **CLOSE)
    if errors == "classic":
        root = np.sqrt(w if weighted else np.ones(n))
        influence = sm.OLS(y * root, design * root[:, None]).fit().get_influence()
        assert np.allclose(fit.leverage, influence.hat_matrix_diag, 1e-8, 0)
        assert np.allclose(fit.cooks_distance, influence.cooks_distance[0], 1e-6, 1e-18)
        assert (fit.anova.regression.f, fit.anova.residual.df) == pytest.approx((peer.fvalue, peer.df_resid))


@pytest.mark.parametrize("errors", ["classic", "hc3"])
def test_counts_act_as_repeated_rows(errors):
    x, y, _ = noisy(1)
    freq = np.arange(40) % 3 + 1
    counted = ll.fit(x, y, freq=freq, errors=errors)
    repeated = ll.fit(np.repeat(x, freq), np.repeat(y, freq), errors=errors)
    assert counted.interval(4, "new") == pytest.approx(repeated.interval(4, "new"), **CLOSE)
    assert np.repeat(counted.cooks_distance, freq) == pytest.approx(repeated.cooks_distance, **CLOSE)


def test_a_new_observation_never_gets_a_silent_weight():
    x, y, w = noisy(2)
    by_rule, by_column = ll.fit(x, y, weights="1/x^2"), ll.fit(x, y, weights=x**-2)
    assert by_rule.interval(4, "new") == pytest.approx(by_column.interval(4, "new", weight=1 / 16), **CLOSE)
    for ask in (lambda fit: fit.interval(4, "new"), lambda fit: fit.inverse(15)):
        with pytest.raises(ll.InputError, match="its own weight"):
            ask(ll.fit(x, y, weights=w))
    assert by_column.to_dict(at=4)["predictions"][0]["new_interval"] is None


def test_intervals_cover_as_often_as_they_say():
    rng, x = np.random.default_rng(3), np.array([1.0, 2, 5, 10, 20, 50, 100])
    hits = []
    for _ in range(1200):
        fit = ll.fit(x, 1 + 2 * x + 0.05 * x * rng.standard_normal(7), weights="1/x^2")
        new = 61 + 1.5 * rng.standard_normal()
        intervals = (fit.slope_interval(0.9), fit.interval(30, "mean", 0.9), fit.interval(30, "new", 0.9))
        ends = (*intervals, fit.inverse(new, level=0.9)[1:])
        hits.append([low < true < high for (low, high), true in zip(ends, (2, 61, new, 30), strict=True)])
    assert np.mean(hits, axis=0) == pytest.approx([0.9] * 4, abs=0.03)


def test_default_lags_keep_up_with_strong_correlation():
    rng, x, hits = np.random.default_rng(4), np.arange(300.0), np.zeros(2)
    for _ in range(200):
        y = np.convolve(rng.standard_normal(400), 0.8 ** np.arange(101), "valid")
        hits += [ll.fit(x, y, errors=errors).p_value > 0.05 for errors in ("classic", "newey-west")]
    assert hits[0] < 120 and hits[1] > 160


def test_published_calibration():
    """Massart and others (1997), Handbook of Chemometrics and Qualimetrics, chapter 8."""
    fit = ll.fit([0, 10, 20, 30, 40, 50], [4.0, 21.2, 44.6, 61.8, 78.0, 105.2])
    x, _, high = fit.inverse([15, 90, 90], replicates=[1, 1, 5], method="wald")
    assert x == pytest.approx([6.09381, 43.93983, 43.93983], abs=1e-5)
    assert high - x == pytest.approx([4.906751, 4.908053, 3.168489], abs=1e-6)
    assert fit.inverse([15, 120]).outside.tolist() == [False, True]
    assert fit.detection_limits()[:2] == pytest.approx(np.array([3.3, 10]) * fit.residual_sd / fit.slope)
    assert fit.back_calculated[1] == pytest.approx(fit.inverse(21.2).x)


@pytest.mark.parametrize("model", ["linear", "exp", "power", "log", "reciprocal"])
@pytest.mark.parametrize("errors", ["classic", "hc3"])
def test_fiellers_limits_are_where_the_band_meets_the_reading(model, errors):
    x, y, _ = noisy(5, 200)
    fit = ll.fit(x, y, model=model, errors=errors)
    estimate, low, high = fit.inverse(18, math.inf)
    assert low < estimate < high
    assert (fit.predict(estimate), fit.interval(low)[1], fit.interval(high)[0]) == pytest.approx(
        [18] * 3, **CLOSE
    )


def test_an_unbounded_interval_says_so():
    fit = ll.fit([1, 2, 3, 4], [2, 1, 4, 2.5])
    assert fit.inverse(3)[1:] == (-math.inf, math.inf) and not fit.x_intercept().bounded
    assert "unbounded" in fit.summary(inverse=3)


def test_comparing_lines_is_the_analysis_of_covariance():
    (x1, y1, _), (x2, y2, _) = noisy(6), noisy(7, 25)
    x, y, first = np.r_[x1, x2 + 1], np.r_[y1, y2], np.r_[np.ones(40), np.zeros(25)]
    found = ll.compare(ll.fit(x1, y1), ll.fit(x2 + 1, y2))
    crossed, parallel = (sm.OLS(y, sm.add_constant(np.c_[x, first, x * first][:, :k])).fit() for k in (3, 2))
    assert found[:2] + found[4:5] == pytest.approx(
        (crossed.params[3], crossed.bse[3], crossed.pvalues[3]), **CLOSE
    )
    assert found[6:10] == pytest.approx((*parallel.params[1:], parallel.bse[2], parallel.pvalues[2]), **CLOSE)


def test_the_other_line_and_a_line_by_eye(study):
    assert study.x_on_y().exact.slope * study.exact.slope == study.exact.r2
    assert study.x_on_y().equation.startswith("hours = ")
    assert study.versus(5, 55)[:2] == (34, study.sse)


@pytest.mark.parametrize(
    ("model", "curve", "equation", "words"),
    [
        ("exp", lambda x: 3 * np.exp(0.5 * x), "y = 3 × exp(0.5 × x)", "grows by 64.87%"),
        ("power", lambda x: 3 * x**1.5, "y = 3 × x^1.5", "elasticity is 1.5"),
        ("log", lambda x: 3 - 2 * np.log(x), "y = -2 × ln(x) + 3", "falls by 1.38629"),
        ("reciprocal", lambda x: 3 + 2 / x, "y = 2 / x + 3", "falls towards 3"),
    ],
)
def test_curves(model, curve, equation, words):
    x = np.arange(1.0, 9)
    fit = ll.fit(x, curve(x), model=model)
    assert (fit.equation, fit.warnings) == (equation, [])
    assert fit.predict([2.5, 11]) == pytest.approx(curve(np.array([2.5, 11])), rel=1e-13)
    assert words in " ".join(str(fit).split())
    assert [fit.reach(value) for value in (1, 8, 11, 12)] == ["inside", "inside", "outside", "far"]


def test_the_other_line_keeps_the_lags_that_were_asked_for():
    x, y, _ = noisy(8, 200)
    other = ll.fit(x, y, errors="newey-west", lags=11).x_on_y()
    assert (other.lags, other.slope_se) == (11, ll.fit(y, x, errors="newey-west", lags=11).slope_se)
