"""Validate the values of a user's arguments."""

from collections.abc import Callable, Collection
from functools import wraps
from numbers import Integral
from typing import Any


def check_integer(name: str, value: Any, minimum: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be an integer >= {minimum}, got {name}={value!r}.")


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    if value not in list(choices):
        raise ValueError(f"{name}={value!r} is not known. Choose from {', '.join(map(repr, choices))}.")


def reject_unsupported_parameters[**Parameters, Result](
    **advice: str,
) -> Callable[[Callable[Parameters, Result]], Callable[Parameters, Result]]:
    """Make a function reject each keyword in `advice` with that advice, in place of Python's bare TypeError.

    >>> reject_unsupported_parameters(n_neighbors="Use k.")(lambda k: k)(n_neighbors=3)
    Traceback (most recent call last):
    TypeError: There is no parameter 'n_neighbors' here. Use k.
    """

    def decorate(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
        @wraps(function)
        def check_and_call(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
            if name := next(filter(advice.__contains__, kwargs), None):
                raise TypeError(f"There is no parameter {name!r} here. {advice[name]}")
            return function(*args, **kwargs)

        return check_and_call

    return decorate
