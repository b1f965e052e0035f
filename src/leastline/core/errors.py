"""The one exception that bad input raises."""


class InputError(ValueError):
    """The input cannot be used. The message says what is wrong, where, and what to try."""

    __module__ = "leastline"


class BadValue(Exception):
    """One value is unusable. Whoever knows the rows and names turns this into an `InputError`."""

    def __init__(self, role: str, position: int, problem: str) -> None:
        super().__init__(role, position, problem)
        self.role, self.position, self.problem = role, position, problem


def no_rows() -> InputError:
    return InputError("The data holds no rows, and a line needs at least two pairs.")


def data_changed() -> InputError:
    return InputError("The data has changed since the line was fitted. Fit it again, or fit a copy.")


def negative_weight(position: int, value: object) -> BadValue:
    return BadValue("weights", position, f"is {value}, a negative weight. Give 1/variance, or 0 to drop it")
