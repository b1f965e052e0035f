"""The compiled kernel against plain fractions, with data for each of its branches."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import reference

import leastline as ll
from leastline.core.column import Column
from leastline.core.kernel.driver import sum_compiled
from leastline.core.plain import sum_plainly

ROWS = 4200


def spanning(rng, size, span, top=0):
    """Full mantissas whose exponents reach both ends of a span, which is where limbs would lose bits."""
    return rng.choice([-1, 1], size) * np.ldexp(1 + rng.random(size), top - rng.choice([0, span], size))


def sprinkled(rng, values, special, share=0.05):
    return np.where(rng.random(values.size) < share, special, values)


SHAPES = {
    "normal": lambda rng, n: rng.standard_normal(n),
    "offset": lambda rng, n: 1.7e9 + rng.random(n),
    "widest common": lambda rng, n: spanning(rng, n, 24),
    "just too wide": lambda rng, n: spanning(rng, n, 25),
    "widest weighted": lambda rng, n: spanning(rng, n, 16),
    "highest common": lambda rng, n: spanning(rng, n, 15, 249),
    "lowest common": lambda rng, n: spanning(rng, n, 15, -251),
    "all ones": lambda rng, n: np.full(n, np.nextafter(2, 0)),
    "any exponent": lambda rng, n: np.ldexp(rng.uniform(-1, 1, n), rng.integers(-1074, 1024, n)),
    "extremes": lambda rng, n: rng.choice([5e-324, -5e-324, 1.7976931348623157e308, -0.0], n),
    "one spike": lambda rng, n: sprinkled(rng, rng.random(n), 1e200, 0.001),
    "zeros": lambda rng, n: sprinkled(rng, rng.random(n), 0, 0.5) * (np.arange(n) > 2200),
    "gaps": lambda rng, n: sprinkled(rng, rng.standard_normal(n), np.nan),
    "long gap": lambda rng, n: np.where(np.arange(n) < 2200, np.nan, -rng.random(n)),
    "small integers": lambda rng, n: rng.integers(-1000, 1000, n),
    "the ends of int32": lambda rng, n: rng.choice([-(2**31), 2**31 - 1], n),
    "integers that outgrow int32": lambda rng, n: rng.integers(0, 2**31, n) + 2**31 * (np.arange(n) == 3000),
    "integers near 2**53": lambda rng, n: 2**53 + rng.integers(-9, 1, n) + 2 * (np.arange(n) > 3000),
    "any int64": lambda rng, n: np.r_[-(2**63), 2**63 - 1, rng.integers(-(2**63), 2**63, n - 2)],
    "uint64": lambda rng, n: rng.integers(0, 2**64, n, np.uint64),
    "float32": lambda rng, n: rng.standard_normal(n, np.float32),
}
WEIGHTS = {
    "none": lambda rng, n: None,
    "common": lambda rng, n: np.abs(spanning(rng, n, 15)),
    "dropping": lambda rng, n: sprinkled(rng, sprinkled(rng, rng.random(n), -0.0), np.nan),
    "any exponent": lambda rng, n: np.abs(SHAPES["any exponent"](rng, n)),
}


@pytest.fixture(autouse=True)
def kernel():
    return sum_compiled


def same(a, b):
    return a == b


@pytest.mark.parametrize("weighting", WEIGHTS)
@pytest.mark.parametrize("shape", SHAPES)
def test_kernel_gives_the_plain_sums(kernel, shape, weighting):
    rng = np.random.default_rng(list(SHAPES).index(shape))
    x, w = SHAPES[shape](rng, ROWS), WEIGHTS[weighting](rng, ROWS)
    other = SHAPES[rng.choice(list(SHAPES))](rng, ROWS)
    for pair in ((x, SHAPES[shape](rng, ROWS)), (x, other), (other, x)):
        columns = (*map(Column, pair), None if w is None else Column(w), None)
        assert same(kernel(*columns), sum_plainly(*columns))


@pytest.mark.parametrize("shape", SHAPES)
def test_sums_are_those_of_fractions(shape):
    rng = np.random.default_rng(7)
    x, y, w = SHAPES[shape](rng, 2400)[-150:], SHAPES[shape](rng, 2400)[-150:], rng.random(150)
    assert ll.Sums.of(x, y).totals == reference.totals(x, y)
    assert ll.Sums.of(x, y, weights=w).totals == reference.totals(x, y, w)


def test_masked_integers_and_counts(kernel):
    rng = np.random.default_rng(2)
    gaps, y = rng.random(ROWS) < 0.1, Column(rng.random(ROWS))
    for values in (rng.integers(0, 9, ROWS), rng.integers(0, 2**62, ROWS), SHAPES["any int64"](rng, ROWS)):
        for freq in (None, Column(rng.integers(0, 4, ROWS)), Column(rng.integers(0, 4, ROWS), gaps[::-1])):
            assert same(
                kernel(Column(values, gaps), y, None, freq),
                sum_plainly(Column(values, gaps), y, None, freq),
            )


@pytest.mark.parametrize("threads", ["1", "2", "7"])
def test_any_order_split_and_thread_count(threads, monkeypatch):
    rng = np.random.default_rng(3)
    x = np.concatenate([SHAPES[name](rng, 150_000) for name in ("normal", "gaps", "one spike", "zeros")])
    y, order = rng.standard_normal(x.size), rng.permutation(x.size)
    whole = ll.Sums.of(x, y)
    monkeypatch.setenv("LEASTLINE_THREADS", threads)
    cuts = np.sort(rng.integers(0, x.size, 5))
    assert ll.Sums.of(x[order], y[order]) == whole
    assert sum(map(ll.Sums.of, np.split(x, cuts), np.split(y, cuts))) == whole


def test_a_bad_value_deep_in_an_array_is_located():
    x, y = np.arange(700_000.0), np.ones(700_000)
    y[[400_001, 650_000]] = -np.inf
    with pytest.raises(ll.InputError, match="y at index 400001 is infinite"):
        ll.fit(x, y)
    with pytest.raises(ll.InputError, match=r"weights at index 600000 is -1\.0, a negative"):
        ll.fit(x, x, weights=np.where(x == 600_000, -1.0, 1.0))


def test_several_callers_at_once():
    x, y = np.random.default_rng(4).random((2, 600_000))
    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(lambda _: ll.Sums.of(x, y), range(24))) == {ll.Sums.of(x, y)}
