"""The one exception that bad input raises."""


class InputError(ValueError):
    """The input cannot be used. The message says what is wrong, where, and what to try."""

    __module__ = "leastline"
