"""Groups, windows and series against the exact single fit, on data chosen to break plain sums."""

import io
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import polars as pl
import pyarrow as pa
import pytest

import leastline as ll
from leastline.analysis.many import STATISTICS
from leastline.core.kernel import calling
from leastline.core.line import Line
from leastline.core.rounding import root

KINDS = [
    "plain", "offset", "spikes", "first is a spike", "gaps", "flat", "near perfect", "perfect", "nanoseconds",
    "wide integers", "huge", "tiny", "mixed sizes", "weights", "tiny first weight", "wild weights", "repeats",
]  # fmt: skip


def awkward(kind, size, seed=0):
    random = np.random.default_rng([seed, KINDS.index(kind)])
    x, w = random.normal(size=size), None
    y = 0.7 * x + random.normal(size=size)
    some = random.random(size) < 0.03
    if kind == "offset":
        x, y = x + 1e12, y - 3e13
    elif kind == "spikes":
        y[some], x[np.roll(some, 5)] = 1e15, -1e18
    elif kind == "first is a spike":
        x[:7], y[:7] = 1e9, -1e14
    elif kind == "gaps":
        x[some], y[random.random(size) < 0.3], y[size // 3 : size // 2] = np.nan, np.nan, np.nan
    elif kind == "flat":
        x[: size // 3], y[size // 4 : size // 2], y[-size // 4 :] = 0.1, 0.7, 0.0
    elif kind == "near perfect":
        x = x + 1e3
        y = 3.3 * x + 10.0 ** -random.integers(3, 11) * random.normal(size=size)
    elif kind == "perfect":
        x = np.arange(size, dtype=float)
        y = 2 * x + 1
    elif kind == "nanoseconds":
        x = 1_700_000_000_000_000_001 + np.cumsum(random.integers(0, 4, size))
    elif kind == "wide integers":
        x, y = random.integers(-(2**63) + 1, 2**63 - 1, size), 2**62 + random.integers(0, 9, size)
    elif kind == "huge":
        x, y = x * 1e160, y * 1e170
    elif kind == "tiny":
        x, y = x * 1e-170, y * 1e-165
        x[0] = y[0] = 0
    elif kind == "mixed sizes":
        y = np.where(some, 1e200, y * 1e-170)
    elif kind == "weights":
        w = np.where(some, 0, random.random(size))
        w[3] = np.nan
    elif kind == "tiny first weight":
        x[:7], y[:7], w = 1e8, 1e9, np.r_[[1e-22] * 7, np.ones(size - 7)]
    elif kind == "wild weights":
        w = 10.0 ** random.uniform(-40, 40, size)
    elif kind == "repeats":
        x, y = random.choice([0.1, 0.3], size), random.choice([0.7, 1.1], size)
    return x, y, w


def close(got, exact, allowed):
    return math.isfinite(got) and abs(Fraction(got) - exact) <= allowed + abs(exact) / 10**15 + Fraction(
        5e-324
    )


def check(fits, at, x, y, w, least=2):
    """The accuracy contract, for one line."""
    sums = ll.Sums.of(x, y, weights=w)
    got = {name: getattr(fits, name)[at] for name in ("slope", "intercept", "r2", "slope_se", "intercept_se")}
    assert (fits.n[at], fits.dropped[at]) == (sums.n, sums.dropped)
    line = Line(sums.moments)
    if sums.n < least or not line.cxx:
        assert np.isnan(list(got.values())).all()
        return
    scale, reach = root(line.syy / line.sxx), abs(line.mean_x) + root(line.sxx / line.total_weight)
    assert close(got["slope"], line.slope, scale / 10**10)
    assert close(got["intercept"], line.intercept, scale * reach / 10**10)
    assert np.isnan(got["r2"]) if line.r2 is None else close(got["r2"], line.r2, 1e-10) and got["r2"] <= 1
    if sums.n == 2:
        assert np.isnan([got["slope_se"], got["intercept_se"], fits.p_value[at]]).all()
        return
    for name, variance, unit in (
        ("slope_se", line.slope_variance, 1),
        ("intercept_se", line.intercept_variance, reach),
    ):
        assert close(got[name], root(variance), max(root(variance) / 10**8, scale * unit / 10**12)), name


def cut(columns, rows):
    return [None if column is None else column[rows] for column in columns]


@pytest.mark.parametrize("kind", KINDS)
def test_groups(kind, path):
    x, y, w = columns = awkward(kind, 3000)
    for keys in (np.arange(3000) % 7, np.arange(3000) // 700, np.sqrt(np.arange(3000) / 2).astype(int)):
        fits = ll.fit_groups(x, y, by=keys, weights=w)
        for at, key in enumerate(fits.keys):
            check(fits, at, *cut(columns, keys == key))


@pytest.mark.parametrize("kind", KINDS)
def test_windows(kind, path):
    x, y, w = columns = awkward(kind, 900)
    for window, step in ((3, 5), (20, 7), (300, 23), ("expanding", 29)):
        fits = ll.rolling(x, y, window, weights=w, min_pairs=2)
        for row in [*range(12), *range(12, 900, step)]:
            start = 0 if window == "expanding" else max(0, row - window + 1)
            check(fits, row, *cut(columns, slice(start, row + 1)))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("order", "CF")
def test_series(kind, order, path):
    x, y, w = awkward(kind, 1101)
    grid = np.stack([y, y[::-1], np.roll(y, 400), np.full_like(y, y[-1])], axis=1).copy(order)
    for rows in (slice(None), slice(10)):
        shared = cut([x, w], rows)
        fits = ll.fit_many(shared[0], grid[rows].copy(order), weights=shared[1])
        for at in range(4):
            check(fits, at, shared[0], grid[rows, at], shared[1])


@pytest.mark.parametrize("kind", ["first is a spike", "repeats", "near perfect", "gaps", "nanoseconds"])
def test_long_data_across_chunks_and_threads(kind):
    x, y, _ = columns = awkward(kind, size := 300_000)
    keys = np.arange(size) % 2
    fits = ll.fit_groups(x, y, by=keys)
    check(fits, 1, *cut(columns, keys == 1))
    check(ll.fit_many(x, np.c_[y, y]), 1, *columns)
    for window in (250, 40_000, size):
        fits = ll.rolling(x, y, window, min_pairs=2)
        for row in (32_767, 32_768, 32_769, 150_000, 150_001, size - 1):
            check(fits, row, *cut(columns, slice(max(0, row - window + 1), row + 1)))


@pytest.mark.parametrize("kind", KINDS)
def test_streamed_groups(kind):
    x, y, w = columns = awkward(kind, 2000)
    table = {"x": x, "y": y, "key": np.arange(2000) // 3 % 5, "w": np.ones(2000) if w is None else w}
    batches = ({name: values[at : at + 170] for name, values in table.items()} for at in range(0, 2000, 170))
    fits = ll.fit_groups("x", "y", by="key", data=batches, weights=None if w is None else "w")
    for key in range(5):
        check(fits, key, *cut(columns, table["key"] == key))


@pytest.mark.parametrize("kind", ["plain", "gaps", "weights", "spikes"])
def test_windows_of_time_within_groups(kind, path):
    x, y, w = columns = awkward(kind, 600)
    random = np.random.default_rng(5)
    times = np.datetime64("2020-01-01T00") + np.cumsum(random.integers(0, 9, 600) ** 2)
    times[[0, 77, 78]] = np.datetime64("NaT")
    keys = random.integers(0, 3, 600)
    fits = ll.rolling(x, y, "10d", on=times, by=keys, weights=w, min_pairs=3)
    for row in np.flatnonzero(~np.isnat(times))[::3]:
        inside = (
            (keys == keys[row]) & (times > times[row] - np.timedelta64(10, "D")) & (np.arange(600) <= row)
        )
        check(fits, row, *cut(columns, inside), least=3)
    assert fits.n[77] == 0 and np.isnan(fits.slope[77])


@pytest.mark.parametrize("kind", KINDS)
def test_python_gives_the_bits_of_the_compiled_loops(kind, compiled, monkeypatch):
    """A first run on a machine does not wait for the compiler, and must not differ from the next."""
    x, y, w = awkward(kind, 700)
    if x.dtype.kind == "f":
        x[650] = np.inf
    rows = np.arange(700)
    times = np.datetime64("2020-01-01T00") + np.cumsum(rows % 5)
    names = np.array([f"shop {n}" for n in rows % 9])
    typed = pl.DataFrame({"x": x, "y": y, "key": rows % 3}).write_csv()
    scaled = [
        {"x": [Decimal(n * n).scaleb(-places) for n in range(99)], "y": y[:99], "key": rows[:99] % 2}
        for places in (1, 4)
    ]

    def results():
        table = {"x": x, "y": y, "key": rows % 2}
        batches = (
            {name: values[at : at + 300] for name, values in table.items()} for at in range(0, 700, 300)
        )
        each = [
            ll.fit_groups(x, y, by=keys, weights=w)
            for keys in (
                rows % 2,
                rows // 3 * 10**9,
                names,
                [names, rows % 2],
                pl.Series(names),
                pa.array(names),
            )
        ]
        each += [ll.rolling(x, y, window, weights=w, min_pairs=2) for window in (4, 300)]
        each += [
            ll.rolling(x, y, "2d", on=times, by=rows % 2),
            ll.fit_groups("x", "y", by="key", data=batches),
        ]
        each += [ll.fit_groups("x", "y", by="key", data=data) for data in (io.StringIO(typed), iter(scaled))]
        return [repr(getattr(fits, name).tolist()) for fits in each for name in STATISTICS]

    expected = results()
    monkeypatch.setattr(calling, "_entries", {})
    monkeypatch.setattr(calling, "is_worth", lambda *_: False)
    assert results() == expected
    assert not [loop for loop, _ in calling._entries if "bulk" in loop.__module__]


def test_small_inputs_have_the_bits_of_the_single_fit():
    x, y, _ = awkward("offset", 40)
    fits, fit = ll.rolling(x, y, 9), ll.fit(x[-9:], y[-9:])
    assert (fits.slope[-1], fits.intercept[-1], fits.r2[-1]) == (fit.slope, fit.intercept, fit.r2)


def test_every_name_matches_the_single_fit(path):
    x, y, w = awkward("weights", 300)
    dates = np.datetime64("2001-01-01") + (x * 900).astype(int)
    for across, options, at in (
        (x, {}, 2),
        (dates, {"per": "year"}, "2003-04-05"),
        (abs(x), {"model": "log"}, 3),
    ):
        fit, fits = (
            ll.fit(across, y, weights=w, **options),
            ll.fit_groups(across, y, by=[0] * 300, weights=w, **options),
        )
        for name in STATISTICS:
            assert getattr(fits, name)[0] == pytest.approx(getattr(fit, name), rel=1e-9, abs=0), name
        assert np.ravel(fits.slope_interval(0.9)) == pytest.approx(fit.slope_interval(0.9))
        assert np.ravel(fits.intercept_interval()) == pytest.approx(fit.intercept_interval())
        assert fits.predict(at)[0] == pytest.approx(fit.predict(at))


@pytest.mark.parametrize("rows, noise", [(3000, 0.7), (3000, 1e-3), (40, 1e-9), (3000, 20)])
def test_p_values_of_many_lines_below_the_double_range(rows, noise):
    x = np.random.default_rng(1).normal(size=rows)
    grid = x[:, None] + noise * np.random.default_rng(2).normal(size=(rows, 400))
    fits, fit = ll.fit_many(x, grid), ll.fit(x, grid[:, 9])
    assert fits.log10_p_value[9] == pytest.approx(fit.log10_p_value, rel=1e-8)
    assert fits.p_value[9] == pytest.approx(fit.p_value, rel=1e-6, abs=0)


def test_an_infinity_spoils_only_its_own_lines(path):
    x, y = np.arange(12.0), np.arange(12.0) ** 2
    y[4] = np.inf
    assert np.isnan(ll.rolling(x, y, 3).slope).tolist() == [row in (0, 1, 4, 5, 6) for row in range(12)]
    for fits in (ll.fit_groups(x, y, by=x // 4), ll.fit_many(x[:4], y.reshape(3, 4), axis=1)):
        assert fits.n.tolist() == [4, 4, 4]
        assert np.isnan(fits.slope).tolist() == np.isnan(fits.p_value).tolist() == [False, True, False]


@pytest.mark.parametrize("size", [300, 120_000])
@pytest.mark.parametrize("call", ["groups", "windows", "series"])
def test_errors_never_come_from_changed_data(call, size, compiled):
    x, y, _ = awkward("near perfect", size)
    fit = {
        "groups": lambda: ll.fit_groups(x, y, by=np.arange(size) % 3),
        "windows": lambda: ll.rolling(x, y, 30),
        "series": lambda: ll.fit_many(x, y[:, None]),
    }[call]
    expected, fits = fit().slope_se, fit()
    y[size // 2] += 1
    if size == 300:
        np.testing.assert_array_equal(fits.slope_se, expected)
    else:
        with pytest.raises(ll.InputError, match="has changed"):
            _ = fits.slope_se


def test_subnormal_spreads_give_the_right_line_or_none():
    x, y = np.random.default_rng(0).integers(0, 50, (2, 60_000)) * 5e-324
    slopes = [
        ll.fit_groups(x, y, by=np.arange(x.size) // 10).slope[0],
        ll.rolling(x, y, window=10).slope[9],
        ll.fit_many(x[:10], y.reshape(-1, 10), axis=1).slope[0],
    ]
    assert all(np.isnan(slope) or slope == pytest.approx(ll.fit(x[:10], y[:10]).slope) for slope in slopes)


@pytest.mark.parametrize("shape", [(2, 9000), (7, 5000), (9, 17), (1025, 3), (5000, 2)])
@pytest.mark.parametrize("kind", ["f4", "f8"])
@pytest.mark.parametrize("order", "CF")
def test_series_with_no_gaps_of_any_shape(shape, kind, order, compiled):
    random = np.random.default_rng(0)
    x, grid = 1e9 + random.normal(size=shape[0]), (300 + random.normal(size=shape)).astype(kind, order)
    grid[:, 0] = 7
    fits = ll.fit_many(x, grid)
    for at in (0, shape[1] // 2, shape[1] - 1):
        check(fits, at, x, grid[:, at], None)
