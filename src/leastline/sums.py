"""Exact sums that can be added in any order, saved, and turned into a line."""

from __future__ import annotations

import sys
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from leastline.core.errors import InputError
from leastline.core.moments import Tally
from leastline.core.units import MODELS, Units, choice, weight_rule
from leastline.inputs.arrays import library
from leastline.inputs.gather import gather
from leastline.inputs.sources import Progress, Source, open_source, reading_from

if TYPE_CHECKING:
    from leastline.inputs.sample import Sample

PLAIN = Units()
CLUSTERS = ("dask", "pyspark")


class State(NamedTuple):
    """A name is None when its column had none."""

    tally: Tally = Tally()
    units: Units = PLAIN
    x_name: str | None = None
    y_name: str | None = None


def open_request(
    x: Any, y: Any, data: Any, weights: Any, freq: Any, per: str | None, model: str, reading: dict[str, Any]
) -> tuple[Source, Units]:
    units = PLAIN
    if weights is not None or per is not None or model != "linear":
        units, weights = asked_units(weights, per, model, data is None and y is not None)
    return open_source(x, y, data, weights, freq, reading_from(reading), chunked=True), units


def state_of(source: Source, units: Units, progress: Progress | None, sample: Sample | None = None) -> State:
    return State(*gather(source, units, progress, sample), source.names.get("x"), source.names.get("y"))


def asked_units(weights: Any, per: str | None, model: str, are_values: bool) -> tuple[Units, Any]:
    """The units, and the weights unless they are a rule. `are_values` says that no column can be named."""
    rule = weight_rule(weights)
    if isinstance(weights, str) and not rule and are_values:
        raise InputError(
            f"weights cannot be {weights!r}. Give values, '1/x', '1/x^2', or a column with data=."
        )
    units = Units(choice("model", model, MODELS), rule or (None if weights is None else "column"), per)
    return units, None if rule else weights


def cluster_is_loaded() -> bool:
    return "dask" in sys.modules or "pyspark" in sys.modules


def sum_on_cluster(x: Any, y: Any, data: Any, *options: Any) -> Sums | None:
    """The sums of a Dask or Spark collection, or None for anything else."""
    if library(x if data is None else data) not in CLUSTERS and library(y) not in CLUSTERS:
        return None
    from leastline.clustered import sums_of

    return sums_of(x, y, data, *options)


class Sums:
    """All that a line needs from its pairs. `Sums()` holds none; `+` merges; `==` compares exactly."""

    __slots__ = ("_state",)

    def __init__(self, state: State = State()) -> None:  # noqa: B008  It is immutable.
        self._state = state

    @classmethod
    def of(
        cls,
        x: Any = None,
        y: Any = None,
        *,
        data: Any = None,
        weights: Any = None,
        freq: Any = None,
        per: str | None = None,
        model: str = "linear",
        progress: Progress | None = None,
        **reading: Any,
    ) -> Sums:
        """Sum the pairs; the arguments are those of `fit`. Any number of pairs will do, even none."""
        if cluster_is_loaded() and (sums := sum_on_cluster(x, y, data, weights, freq, per, model, reading)):
            return sums
        source, units = open_request(x, y, data, weights, freq, per, model, reading)
        return cls(state_of(source, units, progress))

    @property
    def state(self) -> State:
        return self._state

    @property
    def n(self) -> int:
        return self._state.tally.moments.n

    @property
    def dropped(self) -> int:
        return self._state.tally.dropped

    @property
    def names(self) -> tuple[str | None, str | None]:
        return self._state.x_name, self._state.y_name

    @property
    def totals(self) -> dict[str, Fraction]:
        """Σw, Σx, Σy, Σx², Σxy and Σy², each weighted, as sum_w, sum_x and so on."""
        moments = self._state.tally.moments
        return {
            f"sum_{name}": Fraction(getattr(moments, name), moments.scale) for name in moments._fields[2:]
        }

    def __add__(self, other: Sums) -> Sums:
        if not isinstance(other, Sums):
            return NotImplemented
        mine, theirs = self._state, other._state
        tally = mine.tally.plus(theirs.tally)
        if not (self.n and other.n):
            return Sums((mine if self.n else theirs)._replace(tally=tally))
        if mine.units != theirs.units:
            ours, others = _describe(mine.units, theirs.units), _describe(theirs.units, mine.units)
            raise InputError(
                f"Sums with {ours} cannot merge with sums with {others}. Make both the same way."
            )
        if None not in self.names and self.names == other.names[::-1] != other.names:
            raise InputError(
                f"These sums have {mine.x_name!r} and {mine.y_name!r} in opposite roles. Swap one pair."
            )
        names = (a if a == b else None for a, b in zip(self.names, other.names, strict=True))
        return Sums(State(tally, mine.units, *names))

    def __radd__(self, other: int) -> Sums:
        return self if other == 0 else NotImplemented

    def _key(self) -> tuple[object, ...]:
        tally, units = self._state[:2]
        return tally._replace(moments=tally.moments.reduced()), units if self.n else None

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Sums) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return f"<Sums of {self.n:,} pairs, {self.dropped:,} dropped>"

    def to_json(self) -> str:
        from leastline.stored import write_state

        return write_state(self._state)

    @classmethod
    def from_json(cls, text: str | bytes) -> Sums:
        from leastline.stored import read_state

        return cls(read_state(text))


def _describe(units: Units, unlike: Units) -> str:
    if units.model != unlike.model:
        return f"the {units.model} model"
    if units.weighting != unlike.weighting:
        return {None: "no weights", "column": "a column of weights"}.get(
            units.weighting, f"weights of {units.weighting}"
        )
    return (
        f"{'durations' if units.elapsed else 'dates'} per {units.per}" if units.per else "plain numbers as x"
    )
