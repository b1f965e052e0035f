"""Keys of any kind become whole-number codes, and each code's label."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import numpy as np

from leastline.bulk.kernel.keys import HASH_COST, agree, number, pack_texts
from leastline.bulk.shapes import Array
from leastline.core.kernel.calling import call
from leastline.core.problems import InputError
from leastline.core.records import record
from leastline.inputs.memory.arrays import library
from leastline.inputs.memory.keys import ByRow
from leastline.inputs.memory.values import MISSING_TYPES

# Up to this many keys, sorting them is quicker than loading the kernel that hashes them.
SORTED_KEYS = 100_000
DENSE_SLOTS = 1024
FEWEST_PACKED, MOST_WORDS = 10_000, 6
NEVER_NAN = {str, int, bool, type(None)}
STRETCH = 1 << 17


@record
class Coded:
    """Row i has the labels at `codes[i] - first`, one array a key. Labels may repeat, or go unused."""

    codes: Array
    labels: list[Array]
    first: int = 0

    @property
    def size(self) -> int:
        return len(self.labels[0])

    @property
    def slots(self) -> Array:
        return np.subtract(self.codes, self.first, dtype=np.int64)


def key_column(keys: Any, name: str = "by") -> Any:
    """The keys as something that has a length and that `part` can slice."""
    if library(keys) == "narwhals":
        keys = keys.to_native()
    if library(keys) in ("polars", "pyarrow", "pandas") or isinstance(keys, list | ByRow):
        return keys
    if isinstance(keys, np.ma.MaskedArray):
        return keys.tolist()
    if hasattr(keys, "__array__") and np.ndim(keys) == 1:
        return np.asarray(keys)
    if isinstance(keys, str):
        raise InputError(f"{name} is the text {keys[:60]!r}. To name a column, also give data=.")
    if hasattr(keys, "__array__") or not isinstance(keys, Iterable) or isinstance(keys, Set | Mapping):
        raise InputError(f"{name} must hold one key a row. For several keys, give a list of such columns.")
    return list(keys)


def part(keys: Any, start: int, stop: int) -> Any:
    return getattr(keys, "iloc", keys)[start:stop]


def category_order(keys: Any) -> list[Any] | None:
    """The order that a categorical gives its own values, such as low, medium, high."""
    if isinstance(keys, ByRow):
        return list(keys.labels) if keys.is_ordered else None
    dtype: Any = getattr(keys, "dtype", None)
    return list(dtype.categories) if type(dtype).__name__ in ("CategoricalDtype", "Enum") else None


def encode(columns: Sequence[Any], small: bool = False) -> Coded:
    """With `small`, no kernel is loaded."""
    coded = _encode(columns[0], small)
    for column in columns[1:]:
        other = _encode(column, small)
        pairs = _from_array(coded.slots * other.size + other.slots, small)
        mine, theirs = np.divmod(pairs.labels[0], other.size)
        coded = replace(pairs, labels=[*(labels[mine] for labels in coded.labels), other.labels[0][theirs]])
    return coded


def _encode(keys: Any, small: bool) -> Coded:
    if not len(keys):
        return Coded(np.zeros(0, np.int64), [np.zeros(0, object)])
    if isinstance(keys, ByRow):
        return Coded(keys.slots, [keys.labels])
    if isinstance(keys, np.ndarray):
        return _from_array(keys, small)
    reader = {"pandas": _from_pandas, "polars": _from_polars, "pyarrow": _from_arrow}.get(library(keys))
    return reader(keys, small) if reader else _from_objects(keys)


def _from_array(keys: Array, small: bool) -> Coded:
    kind = keys.dtype.kind
    if kind in "OTV":
        return _from_objects(keys.tolist())
    if bounds := _dense(keys, len(keys) // 2):
        return Coded(keys, [np.arange(bounds[0], bounds[1] + 1).astype(keys.dtype, copy=False)], bounds[0])
    if small or not keys.itemsize:
        labels, codes = np.unique(keys, return_inverse=True)
    else:
        codes, firsts = number(keys)
        labels = keys[firsts]
    return Coded(codes, [labels.astype(object) if kind in "US" else labels])


def _dense(keys: Array, most: int) -> tuple[int, int] | None:
    """The least and greatest of integers that are close enough together to be their own codes."""
    if keys.dtype.kind not in "iu" or not keys.size:
        return None
    # A stretch at a time, so that the second look finds it in the cache.
    low, high, most = int(keys[0]), int(keys[0]), max(DENSE_SLOTS, most)
    for start in range(0, len(keys), STRETCH):
        stretch = keys[start : start + STRETCH]
        low, high = min(low, int(stretch.min())), max(high, int(stretch.max()))
        if high - low > most or high >= 1 << 62:
            return None
    return low, high


def _from_objects(keys: Sequence[Any]) -> Coded:
    compared = comparable(keys)
    try:
        distinct = dict.fromkeys(keys) if compared is keys else dict(zip(compared, keys, strict=True))
    except TypeError as error:
        raise InputError(f"A key cannot be used ({error}). Give numbers, text, dates or tuples.") from None
    places = dict(zip(distinct, itertools.count()))
    codes = np.fromiter(map(places.__getitem__, compared), np.int64, len(keys))
    return Coded(codes, [as_objects(distinct if compared is keys else distinct.values())])


def comparable(labels: Sequence[Any]) -> Sequence[Any]:
    """Python compares times of one zone by their clocks, which show an hour twice when they go back."""
    if not isinstance(next((label for label in labels if label is not None), None), datetime):
        return labels
    return [each.astimezone(UTC) if isinstance(each, datetime) and each.tzinfo else each for each in labels]


def as_objects(labels: Collection[Any]) -> Array:
    """With None for every way of being missing."""
    if not set(map(type, labels)) <= NEVER_NAN:
        labels = [None if _is_missing(label) else label for label in labels]
    return np.fromiter(labels, object, len(labels))


def _is_missing(label: Any) -> bool:
    return bool(type(label).__name__ in MISSING_TYPES or label != label)


def _from_pandas(keys: Any, small: bool) -> Coded:
    if library(keys.dtype) == "numpy" and keys.dtype != object:
        return _from_array(np.asarray(keys), small)
    values = getattr(keys, "array", keys)
    if getattr(keys.dtype, "storage", None) == "pyarrow" and "string" in type(keys.dtype).__name__.lower():
        return _from_arrow(sys.modules["pyarrow"].array(values), small)
    if hasattr(values, "categories"):
        codes, labels = values.codes, values.categories
    else:
        codes, labels = sys.modules["pandas"].factorize(keys)
    labels = np.asarray(labels if library(labels.dtype) == "numpy" else labels.astype(object))
    if codes.min() >= 0:
        return Coded(codes, [labels])
    gap = np.array([None]).astype(labels.dtype if labels.dtype.kind in "fMm" else object)
    return Coded(codes, [np.concatenate([gap, labels.astype(gap.dtype)])], -1)


def _from_polars(keys: Any, small: bool) -> Coded:
    polars, dtype = sys.modules["polars"], keys.dtype
    if dtype == polars.String and not small:
        return _from_polars_text(keys)
    physical = keys.to_physical()
    if (
        physical.dtype.is_float()
        or dtype in (polars.Date, polars.Duration)
        or (dtype == polars.Datetime and not dtype.time_zone)
    ):
        return _from_array(keys.to_numpy(), small)
    if not physical.dtype.is_integer() or physical.dtype in (polars.Int128, polars.UInt128):
        return _from_objects(keys.to_list())
    if keys.null_count():
        coded = encode([physical.fill_null(0).to_numpy(), keys.is_null().to_numpy().view("u1")], small)
        labels = np.where(coded.labels[1], np.array(None), coded.labels[0])
    else:
        coded = _from_array(physical.to_numpy(), small)
        labels = coded.labels[0]
    if dtype in (polars.Categorical, polars.Enum):
        names = dtype.categories.to_list() if dtype == polars.Enum else dtype.categories
        labels = np.fromiter((None if code is None else names[code] for code in labels.tolist()), object)
    elif not dtype.is_integer():
        distinct = keys.unique()
        meaning = dict(zip(distinct.to_physical().to_list(), distinct.to_list(), strict=True))
        if dtype == polars.Time or getattr(dtype, "time_unit", None) == "ns":
            # Python's times end at the microsecond, so finer ones are known by their text.
            fine = distinct.filter(distinct.to_physical() % 1000 != 0)
            meaning.update(zip(fine.to_physical().to_list(), fine.dt.to_string().to_list(), strict=True))
        labels = np.fromiter(map(meaning.get, labels.tolist()), object)
    return replace(coded, labels=[labels])


def _from_polars_text(keys: Any) -> Coded:
    """Texts count as equal if two independent 64-bit hashes both are, which is thrice as quick as comparing."""
    codes, firsts = number(keys.hash(1).to_numpy())
    if not agree(keys.hash(2).to_numpy(), codes, firsts):
        return _from_objects(keys.to_list())
    return Coded(codes, [keys.gather(firsts).to_numpy()])


def _from_arrow(keys: Any, small: bool) -> Coded:
    types, kind = sys.modules["pyarrow"].types, keys.type
    plain_time = types.is_date(kind) or types.is_duration(kind) or (types.is_timestamp(kind) and not kind.tz)
    if plain_time or types.is_floating(kind) or (types.is_integer(kind) and not keys.null_count):
        return _from_array(np.asarray(keys), small)
    if types.is_nested(kind) or types.is_null(kind):
        return _from_objects(keys.to_pylist())
    is_text = (types.is_string(kind) or types.is_large_string(kind)) and not (keys.null_count or small)
    if is_text and (short := _from_short_texts(keys, "i4" if types.is_string(kind) else "i8")):
        return short
    coded = keys.dictionary_encode()
    coded = coded.combine_chunks() if hasattr(coded, "chunks") else coded
    labels, codes = coded.dictionary.to_pylist(), coded.indices
    if codes.null_count:
        codes = codes.cast("int64").fill_null(len(labels))
        labels.append(None)
    return Coded(codes.to_numpy(), [as_objects(labels)])


def _from_short_texts(keys: Any, offset_kind: str) -> Coded | None:
    """Twice as quick as Arrow's own dictionary, if every text fits two words."""
    words, start = np.empty((len(keys), 2), np.uint64), 0
    for chunk in filter(len, getattr(keys, "chunks", [keys])):
        _, offsets, text = chunk.buffers()
        ends = np.frombuffer(offsets, offset_kind, len(chunk) + 1, chunk.offset * int(offset_kind[1]))
        given = np.require(ends, None, "A"), np.frombuffer(text or b"", np.uint8)
        if not call(
            pack_texts, given, (words[start : (start := start + len(chunk))],), 4 * HASH_COST * len(chunk)
        ):
            return None
    codes, firsts = number(words.view("V16").reshape(-1))
    return Coded(codes, [np.asarray(keys.take(firsts), object)])


def ranked(labels: Sequence[Array], orders: Sequence[list[Any] | None] = ()) -> tuple[Array, list[Array]]:
    """Each slot's place among the distinct labels, and those labels: sorted, with a missing one last."""
    ranks = np.zeros(len(labels[0]), np.int64)
    for place, column in enumerate(labels):
        own = _ranks(column, orders[place] if orders else None)
        ranks = np.unique(ranks * len(own) + own, return_inverse=True)[1] if place else own
    chosen = np.zeros(ranks.max(initial=-1) + 1, np.int64)
    chosen[ranks] = np.arange(len(ranks))
    return ranks, [column[chosen] for column in labels]


def _ranks(labels: Array, order: list[Any] | None) -> Array:
    if order is None and (bounds := _dense(labels, 4 * len(labels))):
        slots, seen = (
            np.subtract(labels, bounds[0], dtype=np.int64),
            np.zeros(bounds[1] - bounds[0] + 1, np.int64),
        )
        seen[slots] = 1
        seen[0] = 0
        return np.cumsum(seen, out=seen)[slots]
    if labels.dtype != object and order is None:
        return np.unique(labels, return_inverse=True)[1]
    if order is None and (words := _text_words(labels)):
        return ranked(words)[0]
    values = as_objects(labels.tolist() if labels.dtype == object else list(labels)).tolist()
    values = comparable(values)
    rank = dict.fromkeys(values, 0)
    distinct = [label for label in rank if label is not None]
    places = {label: place for place, label in enumerate(order or ())}
    try:
        distinct.sort(key=(lambda label: places.get(label, len(places))) if places else None)
    except TypeError:
        distinct.sort(key=lambda label: (type(label).__name__, str(label)))
    rank.update(zip([*distinct, None], itertools.count()))
    return np.fromiter(map(rank.__getitem__, values), np.int64, len(values))


def _text_words(labels: Array) -> list[Array]:
    """Many short texts as columns of integers, which sort as the texts do and far sooner. Nothing for all else."""
    if len(labels) < FEWEST_PACKED or set(map(type, values := labels.tolist())) != {str}:
        return []
    texts = [value.encode("utf-8", "surrogatepass") for value in values]
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    if (width := int(lengths.max()) // 8 + 1) > MOST_WORDS:
        return []
    words = np.array(texts, f"S{8 * width}").view(">u8").reshape(-1, width)
    # The padding is NULs, so only their lengths part texts that end in them.
    return [*words.T.astype(np.uint64, order="C"), lengths]


def concatenated(parts: Sequence[Array]) -> Array:
    """Labels from several batches, never forced into one type that would make two of them equal."""
    filled = [labels for labels in parts if len(labels)] or list(parts[:1])
    if len({labels.dtype.kind for labels in filled}) > 1:
        filled = [as_objects(labels.tolist()) for labels in filled]
    return np.concatenate(filled)


def tidy(labels: Array, from_text: bool = False) -> Array:
    """Whole numbers and floats in arrays of their own type. A file's "7" is a number, but its "007" is not."""
    if labels.dtype != object:
        return labels
    values = labels.tolist()
    try:
        if from_text and all(label is None or str(int(label)) == label for label in values):
            values = [label and int(label) for label in values]
    except ValueError:
        return labels
    kinds = set(map(type, values))
    typed = np.array(values) if kinds in ({int}, {float}, {bool}) else None
    exact = typed is not None and (kinds != {int} or typed.dtype.kind != "f")
    return typed if typed is not None and exact else np.fromiter(values, object)


def numeric_order(labels: Array) -> list[Any] | None:
    """For a file's labels that all read as numbers, their order as numbers."""
    try:
        return (
            sorted((label for label in labels if type(label) is str), key=lambda text: (float(text), text))
            or None
        )
    except ValueError:
        return None


def in_order(labels: list[Array], orders: list[Any], from_text: bool) -> tuple[Array, list[Array]]:
    """`ranked`, with the labels in their final form."""
    labels = [tidy(column, from_text) for column in labels]
    if from_text:
        orders = [order or numeric_order(column) for order, column in zip(orders, labels, strict=True)]
    return ranked(labels, orders)
