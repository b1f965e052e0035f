"""Marks for the functions that compiled loops use. They wait here, so that a warm start never imports numba."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

# Each function that numba has yet to be told of, and how it is to be compiled.
UNTOLD: list[tuple[Any, str]] = []


def inner(function: Function) -> Function:
    """A function that is compiled into its callers."""
    UNTOLD.append((function, "inlined"))
    return function


def called(function: Function) -> Function:
    """Like `inner`, but not inlined: one copy of a long function compiles much sooner than several."""
    UNTOLD.append((function, "called"))
    return function


def intrinsic(definer: Callable[..., Any], plain: Callable[..., Any] | None = None) -> Any:
    """As numba's: `definer` takes a context and the arguments' types, and gives a signature and an emitter.

    `plain` does the same when Python runs the loop.
    """

    @wraps(definer)
    def operation(*values: Any) -> Any:
        if plain is None:
            raise TypeError(f"{definer.__name__} exists only in compiled code")
        return plain(*values)

    UNTOLD.append((operation, "intrinsic"))
    return operation
