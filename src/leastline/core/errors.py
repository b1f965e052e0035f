"""The one exception that bad input raises."""


class InputError(ValueError):
    """The input cannot be used. The message says what is wrong, where, and what to try."""

    __module__ = "leastline"


class BadValue(Exception):
    """One value is unusable. Whoever knows the rows and names turns this into an `InputError`."""

    def __init__(self, role: str, position: int, problem: str) -> None:
        super().__init__(role, position, problem)
        self.role, self.position, self.problem = role, position, problem
