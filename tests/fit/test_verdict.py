"""One kind of errors for all that a person reads, and the rate at which it errs."""

import json
import pickle
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import signal, stats

import leastline as ll
from leastline.analysis.checks.diagnostics import KINDS
from leastline.analysis.checks.verdict import judge
from leastline.inputs.sample import is_scattered


def drifting(shape, rho, seed=0):
    shocks = np.random.default_rng(seed).standard_normal((*shape[:-1], shape[-1] + 100))
    return signal.lfilter([1], [1, -rho], shocks)[..., 100:]


def rejected(x, y):
    x = np.broadcast_to(x, y.shape)
    found, run = judge(x, y), x - x.mean(1, keepdims=True)
    t = (run * y).sum(1) / (run * run).sum(1) / np.sqrt(found.variances[1])
    return np.mean(2 * stats.t.sf(abs(t), found.df) < 0.05)


def kinds(fit):
    return {warning.kind for warning in fit.warnings} - {"weak"}


@pytest.mark.parametrize(
    ("n", "rho", "most"), [(12, 0, 0.065), (120, 0, 0.065), (90, 0.5, 0.1), (90, 0.85, 0.1), (400, 0.85, 0.1)]
)
def test_a_zero_slope_is_seldom_called_real(n, rho, most):
    assert 0.03 < rejected(np.arange(n * 1.0), drifting((2000, n), rho)) <= most


def test_random_walks_are_seldom_related_and_a_real_trend_is_found():
    steps = np.arange(120.0)
    assert rejected(drifting((2000, 120), 1), drifting((2000, 120), 1, 1)) <= 0.15
    assert rejected(steps, steps / 20 + drifting((2000, 120), 0.8)) >= 0.8


def test_slow_drift_under_noise_is_allowed_for():
    assert rejected(np.arange(600.0), drifting((500, 600), 0.9) + 2.3 * drifting((500, 600), 0, 1)) <= 0.1


@pytest.mark.parametrize("n", [8, 30, 150])
def test_clean_data_with_lognormal_x_is_seldom_warned(n):
    found = judge(np.exp(drifting((2000, n), 0)), drifting((2000, n), 0, 1)).diagnosis
    assert np.any([found.found(kind) for kind in KINDS], 0).mean() <= 0.05


def test_many_series_get_the_verdicts_of_single_fits():
    rng = np.random.default_rng(1)
    x, weights = rng.integers(0, 40, (40, 60)) * 1.0, rng.uniform(1, 2, (40, 60))
    y = drifting((40, 60), 0) * np.where(rng.random((40, 1)) < 0.4, 1 + x, 1) + 9 * (
        rng.random((40, 60)) < 0.01
    )
    y += drifting((40, 60), 0.8, 1) * (rng.random((40, 1)) < 0.4) + x * x / 50 * (rng.random((40, 1)) < 0.3)
    found = judge(x, y, weights)
    assert set(found.errors) == {"classic", "hc3", "ar1"}
    for at in range(40):
        fit = ll.fit(x[at], y[at], weights=weights[at], errors="auto")
        assert (fit.errors, fit.slope_se**2) == (found.errors[at], approx(found.variances[1, at]))
        assert kinds(fit) == {kind for kind in KINDS if found.diagnosis.found(kind)[at]}


def test_a_long_series_has_the_true_error_whatever_its_order_or_batches(tmp_path):
    n, rho = 300_000, 0.9
    x, y = np.arange(n * 1.0), drifting((n,), rho)
    fit, shuffled = ll.fit(x, y, errors="auto"), np.random.default_rng(0).permutation(n)
    assert (fit.errors, fit.slope_se) == ("ar1", approx((12 / n**3) ** 0.5 / (1 - rho), rel=0.15))
    assert fit.slope_se**2 == approx(judge(x, y[None]).variances[1, 0])
    assert ll.fit(x[shuffled], y[shuffled], errors="auto").slope_se == approx(fit.slope_se, rel=0.02)
    pd.DataFrame({"x": x, "y": y}).to_parquet(tmp_path / "long.parquet", row_group_size=70_000)
    assert ll.fit(tmp_path / "long.parquet", errors="auto").slope_se == approx(fit.slope_se)
    stream = ll.fit(zip(np.split(x, 5), np.split(y, 5), strict=True), errors="auto")
    assert stream.slope_se >= fit.slope_se and "AR(1) from the sample" in str(stream)


def test_a_brief_drift_is_found_in_a_million_shuffled_dates():
    times, y = np.arange(10**6).astype("datetime64[m]"), drifting((10**6,), 0.3)
    order = np.random.default_rng(0).permutation(10**6)
    in_order, shuffled = (ll.fit(times[rows], y[rows], errors="auto") for rows in (slice(None), order))
    assert (shuffled.errors, shuffled.p_value) == ("ar1", approx(in_order.p_value))


def test_times_of_day_are_shown_as_such():
    said = ll.fit(["09:00", "10:00", "12:00"], [10, 14, 23]).summary(at="10:30")
    assert "from 09:00 to 12:00" in said and "10:30" in said


@pytest.fixture
def drift(tmp_path):
    steps = np.arange(80)
    table = pd.DataFrame({"t": steps, "y": (steps / 60 + drifting((80,), 0.9, 3)).round(2)})
    table.to_csv(tmp_path / "drift.csv", index=False)
    return table


def test_attributes_are_classic_and_what_is_read_is_not(drift):
    plain, auto, classic = (ll.fit(drift, errors=errors) for errors in (None, "auto", "classic"))
    assert (plain.errors, plain.slope_se) == ("classic", approx(stats.linregress(drift.t, drift.y).stderr))
    assert auto.errors == "ar1" and auto.slope_se > 2 * plain.slope_se
    asked = {"at": 5, "inverse": 0, "test": {"slope": 0}, "anova": True}
    assert plain.summary(**asked) == auto.summary(**asked) != classic.summary(**asked)
    assert plain.image("svg") == auto.image("svg") != classic.image("svg")
    assert plain.p_value == plain.to_dict()["p_value"] == classic.p_value
    assert "AR(1)" not in str(classic) and "errors='auto'" in str(classic)
    assert pickle.loads(pickle.dumps(plain)).summary() == plain.summary()


def test_every_answer_follows_the_one_verdict(drift, command):
    words = ("fit", "drift.csv", "--test", "slope=0", "--anova", "--at", "90", "--compare", "drift.csv")
    assert len(set(re.findall(r"(?:interval.*|t\(.*), p = ([\d.e-]*\d)", command(*words)[1]))) == 1
    got, classic = (json.loads(command(*words, "--json", *more)[1]) for more in ((), ("--errors", "classic")))
    assert got["p_value"] == got["test"]["p_value"] == got["anova"]["regression"]["p_value"]
    assert (got["errors"], got["errors_reason"]) == ("ar1", "the residuals drift together")
    assert got["classic"]["p_value"] == classic["p_value"] < got["p_value"] == classic["robust"]["p_value"]
    assert got["compare"]["se"] == approx(got["slope_se"] * 2**0.5)
    assert np.ptp(got["predictions"][0]["mean_interval"]) > 2 * np.ptp(
        classic["predictions"][0]["mean_interval"]
    )


@pytest.mark.parametrize("errors", ["auto", "ar1", "newey-west"])
@pytest.mark.parametrize("repeats", [1, 3])
def test_dated_rows_may_come_in_any_order(errors, repeats):
    dates = pd.date_range("2001-01-01", periods=100).to_numpy().repeat(repeats)
    y = drifting((100,), 0.8).repeat(repeats) + drifting((dates.size,), 0, 1) / 3
    x, order = drifting((dates.size,), 0.9, 2), np.random.default_rng(0).permutation(dates.size)
    for names in (("date", "y"), ("x", "y")):
        table = pd.DataFrame({"date": dates, "x": x, "y": y})
        first, *others = (
            ll.fit(*names, data=rows, errors=errors) for rows in (table, table.iloc[order], table[::-1])
        )
        assert first.errors != "classic" and [each.p_value for each in others] == approx([first.p_value] * 2)


def test_drift_is_sought_down_the_rows_and_along_x_but_not_down_a_ranking():
    x, y = drifting((200,), 0), drifting((200,), 0.8, 1)
    assert "down the rows" in str(ll.fit(x, y))
    assert "in order of x" in str(ll.fit(x, y[np.argsort(np.argsort(x))]))
    y = x + drifting((200,), 0, 2)
    assert kinds(ll.fit(x[np.argsort(-y)], -np.sort(-y))) == set()
    levels = np.arange(5.0).repeat(20)
    assert kinds(ll.fit(levels, np.sort(drifting((5, 20), 0, 4)).ravel() - 9 * levels)) == set()


def test_random_walks_are_offered_their_changes():
    table = pd.DataFrame({"oil price": drifting((150,), 1), "fares": drifting((150,), 1, 1), "t": range(150)})
    (warning,) = (
        each for each in ll.fit("oil price", "fares", data=table).warnings if each.kind == "spurious"
    )
    changes = ll.fit(data=table, **{remedy.option: remedy.value for remedy in warning.problem.remedies})
    assert changes.slope == approx(np.polyfit(*np.diff(table.to_numpy()[:, :2].T), 1)[0]) and not kinds(
        changes
    )
    assert "spurious" not in kinds(ll.fit("t", "fares", data=table))


X = np.arange(1.0, 13)


@pytest.mark.parametrize(
    ("y", "model"),
    [
        (X**0.5, "power"),
        (1.4**X, "exp"),
        (np.log(X) - 1, "log"),
        (3 - 9 / X, "reciprocal"),
        (-((X - 5) ** 2), None),
    ],
)
def test_a_curve_is_advised_only_after_it_is_tried(y, model):
    (warning,) = (each for each in ll.fit(X, y.round(3)).warnings if each.kind == "curved")
    assert [remedy.value for remedy in warning.problem.remedies] == [model] * bool(model)


def test_lack_of_fit_is_the_comparison_with_a_mean_for_each_x():
    x, weights = np.arange(7.0).repeat(3), np.random.default_rng(0).uniform(1, 3, 21)
    y = x + np.sin(2 * x) + drifting((21,), 0) / 5
    line, means = (
        sm.WLS(y, each, weights).fit() for each in (sm.add_constant(x), x[:, None] == np.arange(7))
    )
    fit = ll.fit(x, y, weights=weights)
    found = fit.lack_of_fit
    assert (found.f, found.p_value, found.df) == approx(means.compare_f_test(line), rel=1e-9)
    assert "lack-of-fit" in kinds(fit) and "Pure error" in fit.summary(anova=True)
    assert ll.fit(X, X**2).lack_of_fit is None and ll.fit(x, x * x).lack_of_fit.f is None
    assert ll.fit(x, y, freq=[2] * 21).lack_of_fit == approx(ll.fit(x.repeat(2), y.repeat(2)).lack_of_fit)


def test_a_low_r2_is_stated_but_is_no_fault():
    x = drifting((50,), 0)
    fit = ll.fit(x, x / 3 + drifting((50,), 0, 1))
    assert [warning.kind for warning in fit.warnings] == ["weak"]
    assert "!" not in fit.summary(at=0) and "go by the intervals" in fit.summary(at=0)


def test_a_tiny_chance_and_a_senseless_intercept_are_not_spelt_out():
    x = np.arange(20.0, 120)
    said = str(ll.fit(x, 3 * x - 50 + drifting((100,), 0)))
    assert "p < 1e-15" in said and "When x is 0" not in said


def test_a_line_from_sums_says_that_nothing_was_checked():
    assert "no rows were checked" in " ".join(str(ll.fit(ll.Sums.of(X, X**2))).split())


def test_missing_dates_do_not_make_a_few_dates_look_scattered():
    times = np.random.default_rng(0).choice([1.0, 2.0, 3.0, 4.0, np.nan, np.nan], 1000)
    assert not is_scattered(times)
    assert is_scattered(times + np.random.default_rng(1).random(1000))
