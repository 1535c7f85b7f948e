"""Compare and format results, independently of their container type."""

import math
from collections.abc import Iterator, KeysView, Mapping, ValuesView
from numbers import Real
from pprint import pformat
from typing import Any

import numpy as np
import pandas as pd


def to_builtin(value: Any) -> Any:
    """Convert `value` to built-in numbers, lists and dicts. A Series can match a list or a dict, so it is kept."""
    if type(value) in (str, int, float):
        return value
    if isinstance(value, pd.DataFrame):
        return dict(zip(value.columns, value.to_numpy(dtype=object).T.tolist(), strict=True))
    if isinstance(value, np.ndarray | np.generic | pd.Index | pd.api.extensions.ExtensionArray):
        return value.tolist()
    if hasattr(value, "toarray"):  # a sparse matrix, which scikit-learn's encoders return
        return value.toarray().tolist()
    if isinstance(value, Mapping):
        return {to_builtin(key): to_builtin(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range | Iterator | KeysView | ValuesView):
        return [to_builtin(item) for item in value]
    return value


def are_equal(expected: Any, actual: Any, tolerance: float = 1e-6) -> bool:
    """Return whether two results of `to_builtin` are equal, with numbers compared to within `tolerance`."""
    if isinstance(expected, pd.Series):
        return isinstance(actual, pd.Series) and expected.equals(actual)
    if isinstance(actual, pd.Series):
        actual = actual.to_dict() if isinstance(expected, dict) else actual.tolist()
    if isinstance(expected, dict):
        is_comparable = isinstance(actual, dict) and expected.keys() == actual.keys()
        return is_comparable and all(
            are_equal(item, actual[key], tolerance) for key, item in expected.items()
        )
    if isinstance(expected, list):
        is_comparable = isinstance(actual, list) and len(expected) == len(actual)
        return is_comparable and all(
            are_equal(*pair, tolerance) for pair in zip(expected, actual, strict=True)
        )
    if isinstance(expected, Real):
        return isinstance(actual, Real) and (
            math.isclose(actual, expected, abs_tol=tolerance) or (math.isnan(actual) and math.isnan(expected))
        )
    return isinstance(actual, type(expected)) and bool(expected == actual)


def format_value(name: str, value: Any, indent: int) -> str:
    """A name and a value, with the value starting at column `indent` on every line."""
    if isinstance(value, pd.DataFrame):
        text = value.to_string()
    elif isinstance(value, str) and "\n" in value:
        text = value
    else:
        text = pformat(_round_floats(to_builtin(value)), width=84 - indent, compact=True, sort_dicts=False)
    lines = text.splitlines()
    lines = lines if len(lines) <= 16 else [*lines[:15], "..."]
    return name.ljust(indent) + f"\n{' ' * indent}".join(line[:200] for line in lines)


class _Dots:
    def __repr__(self) -> str:
        return "..."  # as the learner typed it, where Python would print "Ellipsis"


def _round_floats(value: Any) -> Any:
    if value is ...:
        return _Dots()
    if isinstance(value, dict):
        return {key: _round_floats(item) for key, item in value.items()}
    if isinstance(value, list | pd.Series):
        return [_round_floats(item) for item in value]
    return round(value, 6) if isinstance(value, float) else value
