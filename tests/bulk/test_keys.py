"""Keys of every ordinary kind give the same groups, in sorted order, with the keyless rows last."""

import datetime as dt
from collections import Counter
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import leastline as ll

# Three groups, met in the order second, third, first; their slopes are 1, 2 and 3.
PLACES = [1, 2, 0] * 4
X = np.arange(12.0)
Y = X * (np.array(PLACES) + 1)
DAYS = [dt.date(1999, 12, 31), dt.date(2024, 2, 29)]
LABELS = {
    "integers": [-5, 0, 3],
    "sparse": [-(2**63) + 1, 7, 2**63 - 1],
    "huge with none": [2**53, 2**53 + 1, None],
    "floats": [-0.5, 2.25, None],
    "text": [
        "",
        "a long label that differs only at its end é",
        "a long label that differs only at its end ü",
    ],
    "text with none": ["a", "b", None],
    "booleans": [False, True, None],
    "dates": [*DAYS, None],
    "times": [dt.datetime(2020, 1, 1, 5), dt.datetime(2020, 1, 1, 6), None],
    "zoned": [dt.datetime(2020, 1, day, tzinfo=dt.UTC) for day in (1, 2)] + [None],
    "decimals": [Decimal("1.5"), Decimal("10.5"), None],
}
HOLDERS = {
    "list": list,
    "numpy": np.array,
    "pandas": lambda keys: pd.Series(pd.array(keys)),
    "pandas objects": lambda keys: pd.Series(keys, dtype=object),
    "pandas categories": lambda keys: pd.Series(pd.array(keys)).astype("category"),
    "pandas on arrow": lambda keys: pa.array(keys).to_pandas(types_mapper=pd.ArrowDtype),
    "polars": pl.Series,
    "arrow": pa.array,
    "arrow chunks": lambda keys: pa.chunked_array([keys[:5], keys[5:]]),
    "arrow dictionary": lambda keys: pa.chunked_array(
        [pa.array(k).dictionary_encode() for k in (keys[:5], keys[5:])]
    ),
}


def plain(keys):
    return [None if pd.isna(key) else key.item() if isinstance(key, np.generic) else key for key in keys]


@pytest.mark.parametrize("holder", HOLDERS)
def test_every_kind_of_key(holder, path):
    for kind, labels in LABELS.items():
        fits = ll.fit_groups(X, Y, by=HOLDERS[holder]([labels[place] for place in PLACES]))
        assert plain(fits.keys) == labels, kind
        assert fits.slope == pytest.approx([1, 2, 3]), kind
        assert all(len(fits.to_frame(library=name)) == 3 for name in ("pandas", "polars", "pyarrow")), kind
        assert len(str(fits).splitlines()) > 5 and len(fits.record()["keys"]) == 3


@pytest.mark.parametrize(
    "labels",
    [
        np.array([-128, 0, 127], "i1"),
        np.array([1, 2, 3], "u8"),
        np.array([0, 2**63, 2**64 - 1], "u8"),
        np.array([1, 2, 3], ">i4"),
        np.array([1, 2, np.nan], "f4"),
        np.array(["2020-01", "2020-02", "NaT"], "M8[M]"),
        np.array([1, 2, "NaT"], "m8[ns]"),
        np.array([b"a", b"ab", b"abc"]),
        np.array(["a", "ab", "b"], np.dtypes.StringDType()),
    ],
    ids=str,
)
def test_numpy_types(labels, path):
    fits = ll.fit_groups(X, Y, by=labels[PLACES])
    assert plain(fits.keys) == plain(labels)
    assert fits.slope == pytest.approx([1, 2, 3])
    assert len(fits.to_frame(library="polars")) == 3


def test_every_way_of_being_missing_is_one_group_and_both_zeros_are_one(path):
    assert ll.fit_groups(X[:6], Y[:6], by=["a", None, float("nan"), pd.NA, pd.NaT, np.nan]).n.tolist() == [
        1,
        5,
    ]
    assert ll.fit_groups(X[:4], Y[:4], by=np.array([0.0, -0.0, np.nan, -np.nan])).n.tolist() == [2, 2]


def test_categories_keep_their_own_order_and_unused_ones_are_left_out(path):
    levels = ["low", "unused", "medium", "high"]
    keys = [["low", "medium", "high"][place] for place in PLACES]
    for by in (pd.Categorical(keys, levels, ordered=True), pl.Series(keys, dtype=pl.Enum(levels))):
        assert ll.fit_groups(X, Y, by=by).keys.tolist() == ["low", "medium", "high"]
    partly = pl.Series([None, "z", "b", "skipped", "a"], dtype=pl.Categorical).gather([0, 2, 4] * 4)
    assert ll.fit_groups(X, Y, by=partly).keys.tolist() == ["a", "b", None]
    assert ll.fit_groups(X[:2], Y[:2], by=pl.Series([None, None], dtype=pl.Enum([]))).n.tolist() == [2]
    assert ll.fit_groups(X, Y, by=pl.Series(keys, dtype=pl.Categorical)).slope == pytest.approx([3, 1, 2])


def test_several_keys(path):
    table = pd.DataFrame(
        {"x": X, "y": Y, "site": np.array(["a", "a", None])[PLACES], "n": np.array([2, 10, 1])[PLACES]}
    )
    for fits in (
        ll.fit_groups("x", "y", by=["site", "n"], data=table),
        ll.fit_groups("x", "y", by=["site", table.n], data=table),
        ll.fit_groups(table.x, table.y, by=[table.site, table.n]),
        ll.fit_groups(table, by=("site", "n")),
    ):
        assert fits.keys.tolist() == [("a", 2), ("a", 10), (None, 1)]
        assert fits.slope == pytest.approx([1, 2, 3])
        assert list(fits.to_frame("slope")) == ["site", "n", "slope"]
        assert list(fits.to_frame())[:3] == ["site", "n_key", "n"]


def test_tuples_and_mixed_kinds_are_keys_too(path):
    for labels in ([(1, "a"), (1, "b"), (2, "a")], [1, "1", "b"]):
        fits = ll.fit_groups(X, Y, by=[labels[place] for place in PLACES])
        assert fits.keys.tolist() == labels
        assert fits.to_frame(library="polars")["slope"].to_list() == pytest.approx([1, 2, 3])


@pytest.mark.parametrize("form", ["dense", "sparse", "text", "polars text", "two"])
def test_many_groups_across_threads_agree_with_polars(form):
    random = np.random.default_rng(3)
    x, y, codes = *random.normal(size=(2, 200_000)), random.integers(0, 20_000, 200_000)
    text = np.strings.zfill(codes.astype("U5"), 5)
    by = {
        "dense": codes,
        "sparse": codes * 10**9,
        "text": text,
        "polars text": pl.Series(text),
        "two": [codes // 100, codes % 100],
    }
    table = pl.DataFrame({"x": x, "y": y, "key": codes}).group_by("key")
    expected = table.agg(slope=pl.cov("x", "y") / pl.var("x"), n=pl.len()).sort("key")
    fits = ll.fit_groups(x, y, by=by[form])
    np.testing.assert_array_equal(fits.n, expected["n"])
    np.testing.assert_allclose(fits.slope, expected["slope"], 1e-8)


def test_an_arrow_stream_from_duckdb():
    query = "select i::double as x, (i % 3 + 1) * i as y, nullif('k' || i % 3, 'k2') as key from range(3000000) t(i)"
    with duckdb.connect() as database:
        fits = ll.fit_groups("x", "y", by="key", data=database.sql(query))
        assert ll.fit("x", "y", data=database.sql(query)).n == 3_000_000
    assert fits.keys.tolist() == ["k0", "k1", None]
    assert fits.slope == pytest.approx([1, 2, 3], rel=1e-12)
    assert fits.slope_se.max() < 1e-12


def test_batches_may_differ_in_the_types_of_their_keys_and_times():
    days = np.array(["2020-01-01", "2020-01-02"], "M8[D]")
    batches = [
        {"x": days, "y": [0, 1], "key": np.array([1, 1])},
        {"x": days[:0], "y": [], "key": []},
        {"x": (days + 2).astype("M8[ns]"), "y": [2.0, Decimal(3)], "key": np.array([1.0, np.nan])},
        {"x": [None], "y": [1], "key": [None]},
    ]
    fits = ll.fit_groups("x", "y", by="key", data=iter(batches))
    assert (fits.keys.tolist(), fits.n.tolist(), fits.dropped.tolist()) == ([1, None], [3, 1], [0, 1])
    assert fits.slope[0] == pytest.approx(1, rel=1e-14)


@pytest.mark.parametrize("longest", [0, 7, 8, 9, 15, 16, 40])
@pytest.mark.parametrize("kind", [pa.string(), pa.large_string()])
def test_texts_of_every_length_stay_apart(longest, kind):
    names = sorted({("a" * size + end)[:longest] for size in range(41) for end in ("", "b", "\0")})
    places = np.random.default_rng(0).integers(0, len(names), 9000)
    whole = pa.array(["unused", *(names[place] for place in places)], kind)[1:]
    for keys in (pa.chunked_array([whole[:4001], whole[:0], whole[4001:]]), whole.to_pandas()):
        fits = ll.fit_groups(np.arange(9000), np.ones(9000), by=keys)
        assert fits.keys.tolist() == names and fits.n.tolist() == np.bincount(places).tolist()


def test_groups_by_the_million():
    random = np.random.default_rng(0)
    keys, (x, y) = random.integers(-200_000, 300_000, 2_200_000), random.normal(size=(2, 2_200_000))
    fits = ll.fit_groups(x, y, by=keys)
    distinct, counts = np.unique(keys, return_counts=True)
    assert (fits.keys == distinct).all() and (fits.n == counts).all()
    for place in np.flatnonzero(counts > 3)[[0, 150_000, -1]]:
        one = ll.fit(x[keys == distinct[place]], y[keys == distinct[place]])
        assert (fits.slope[place], fits.slope_se[place]) == pytest.approx((one.slope, one.slope_se))


@pytest.mark.parametrize("longest", [3, 9, 30])
def test_many_texts_sort_as_python_sorts_them(longest):
    random = np.random.default_rng(longest)
    letters = ["\0", " ", "a", "b", "Z", "é", "\ud800", "\uffff", "😀"]
    names = [
        "".join(letters[at] for at in random.integers(0, len(letters), length))
        for length in random.integers(0, longest + 1, 30_000)
    ]
    names += [f"site {number}" for number in range(15_000)]
    fits = ll.fit_groups(*random.normal(size=(2, len(names))), by=names)
    assert fits.keys.tolist() == sorted(set(names))
    assert dict(zip(fits.keys, fits.n, strict=True)) == Counter(names)
