"""Assertions for the assignments' tests, which accept a list or an array and allow for rounding."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import pandas as pd

from mlhelpers.exercises.values import are_equal, format_value, to_builtin


class ChangedInputError(AssertionError):
    rule = "leaving the inputs unchanged"  # the grader reports this, whichever hidden check found the change


def expect(actual: Any, expected: Any) -> None:
    """Fail, showing both values, unless they agree to within a millionth.

    Examples
    --------
    >>> expect((0.1 + 0.2, "A"), [0.3, "A"])
    """
    if isinstance(actual, pd.DataFrame) and not isinstance(expected, pd.DataFrame | dict):
        actual = actual.to_numpy()
    if not are_equal(expected := to_builtin(expected), actual := to_builtin(actual)):
        raise AssertionError(
            f"\n{format_value('expected', expected, 10)}\n{format_value('but got', actual, 10)}"
        )


def expect_same(function: Callable[..., Any], reference: Callable[..., Any], *inputs: Any) -> None:
    """Fail unless the function answers as the reference does, and leaves its inputs as they were.

    Examples
    --------
    >>> expect_same(sum, lambda numbers: numbers[0] + numbers[1], [2, 3])
    """
    expected, copies = reference(*deepcopy(inputs)), deepcopy(inputs)
    expect(function(*copies), expected)
    if not are_equal(to_builtin(inputs), to_builtin(copies)):
        raise ChangedInputError("The function changed one of its inputs.")
