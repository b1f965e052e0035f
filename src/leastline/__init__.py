"""The least-squares line that shows its work and is right to the last digit."""

from importlib import import_module
from typing import TYPE_CHECKING

from leastline.core.errors import InputError

if TYPE_CHECKING:
    from leastline.fits import Fits as Fits
    from leastline.fitting import fit as fit
    from leastline.hypotheses import compare as compare
    from leastline.many import fit_groups as fit_groups
    from leastline.many import fit_many as fit_many
    from leastline.many import rolling as rolling
    from leastline.result import Fit as Fit
    from leastline.solution import Solution as Solution
    from leastline.solving import choices as choices
    from leastline.solving import solve as solve
    from leastline.sums import Sums as Sums
    from leastline.worksheets import Worksheet as Worksheet
    from leastline.worksheets import practice as practice
    from leastline.worksheets import worksheet as worksheet

__version__ = "0.1.0"

# Each name loads on first use, so that a five-row fit does not pay for the rest.
_HOMES = {
    "fit": "fitting",
    "Fit": "result",
    "Sums": "sums",
    "compare": "hypotheses",
    "fit_groups": "many",
    "rolling": "many",
    "fit_many": "many",
    "Fits": "fits",
    "solve": "solving",
    "choices": "solving",
    "Solution": "solution",
    "worksheet": "worksheets",
    "practice": "worksheets",
    "Worksheet": "worksheets",
}
__all__ = ["InputError"]
__all__ += _HOMES


def __dir__() -> list[str]:
    return sorted(__all__)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'leastline' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"leastline.{_HOMES[name]}"), name)
        return value
