"""What went wrong or is doubtful, as data. Each front end spells the remedies in its own way."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace
from typing import Any

from leastline.core.records import record


@record
class Remedy:
    """`purpose` follows the word "To". `option` is a Python keyword, and a `value` of None is the user's to give."""

    purpose: str
    option: str
    value: Any = None


@record
class Place:
    """The arguments at fault, or a row as the user numbers it, with its column."""

    fields: tuple[str, ...] = ()
    row: int | None = None
    column: str | None = None


@record
class Problem:
    """`text` is whole sentences that name no option; `values` holds what a program may want of them."""

    code: str
    text: str
    remedies: Sequence[Remedy] = ()
    place: Place = Place()
    values: Mapping[str, Any] = field(default_factory=dict)


@record
class Voice:
    """How one front end offers remedies: spelt out, as buttons, or not at all."""

    spell: Callable[[Remedy], str] | None = None
    buttons: bool = False

    def say(self, text: str, remedies: Sequence[Remedy]) -> str:
        if self.spell is None or not remedies:
            return text
        offers = (f"{remedy.purpose}, use {self.spell(remedy)}" for remedy in remedies)
        return f"{text} To {'; to '.join(offers)}.".lstrip()


# The remedies that Python spells as a call, and not as a keyword.
_CALLS = {
    "rows": "write_rows(path)",
    "save_sums": "Sums.to_json()",
    "output": "to_frame()",
    "names": "choices()",
}


def _keyword(remedy: Remedy) -> str:
    return (
        _CALLS.get(remedy.option) or f"{remedy.option}={'' if remedy.value is None else repr(remedy.value)}"
    )


PYTHON, PAGE, SAVED = Voice(_keyword), Voice(buttons=True), Voice()


class InputError(ValueError):
    """The input cannot be used. The message says what is wrong, where, and what to try; `problem` holds it as data."""

    __module__ = "leastline"

    def __init__(
        self,
        text: str | Problem,
        *remedies: Remedy,
        code: str = "bad-input",
        place: Place | None = None,
        **values: Any,
    ) -> None:
        self.problem = (
            Problem(code, text, remedies, place or Place(), values) if isinstance(text, str) else text
        )
        super().__init__(self.said_in(PYTHON))

    @property
    def fields(self) -> tuple[str, ...]:
        return self.problem.place.fields

    def said_in(self, voice: Voice) -> str:
        return voice.say(self.problem.text, self.problem.remedies)

    def within(self, context: str, place: Place | None = None) -> InputError:
        """The same problem, as met in one file, partition or cell among several."""
        problem = self.problem
        return InputError(replace(problem, text=f"{context}: {problem.text}", place=place or problem.place))

    def __reduce__(self) -> tuple[Any, ...]:
        return InputError, (self.problem,)


class BadValue(Exception):
    """One value is unusable. Whoever knows the rows and names turns this into an `InputError`.

    `fault` completes a sentence about the value, and `advice` is the next one.
    """

    def __init__(self, role: str, position: int, fault: str, advice: str) -> None:
        super().__init__(role, position, fault, advice)
        self.role, self.position, self.fault, self.advice = role, position, fault, advice

    def error(self, subject: str, row: int | None = None) -> InputError:
        place = Place(row=row, column=self.role)
        return InputError(f"{subject} {self.fault}. {self.advice}.", code="bad-value", place=place)


def no_rows() -> InputError:
    return InputError("The data holds no rows, and a line needs at least two pairs.", code="no-rows")


def negative_weight(position: int, value: object) -> BadValue:
    return BadValue("weights", position, f"is {value}, a negative weight", "Give 1/variance, or 0 to drop it")


def require_unchanged(before: Any, after: Any) -> None:
    """A second pass must give the first one's result: equal sums, or equal arrays in which any NaN will do."""
    if not hasattr(before, "dtype"):
        is_same = before == after
    elif is_same := before.shape == after.shape:
        differs = before != after
        is_same = all((each[differs] != each[differs]).all() for each in (before, after))
    if not is_same:
        raise InputError(
            "The data has changed since it was fitted. Fit it again, or fit a copy.", code="data-changed"
        )
