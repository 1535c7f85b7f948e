"""Choose between classification and regression, and find the features that only identify a row."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from mlhelpers.preprocessing.targets import is_regression_target
from mlhelpers.utils.validation import check_choice

MAX_CLASSES = 100
MIN_SAMPLES = 6
ID_NAME = re.compile(r"(?i:(.*[ _.-])?(id|uuid))|.*[a-z]I[dD]|(?i:id[ _.-].*)")
COUNTER_NAME = re.compile(r"(?i)(.*[ _.-])?(no\.?|nr\.?|num|number|index|row|#|code|key)")
Names = str | Collection[str]


def is_an_amount(target: pd.Series, task: str | None = None) -> bool:
    """Return whether the task is regression: as `task` says, or else by `is_regression_target`.

    Raise ValueError if `target` does not suit that task.
    """
    check_choice("task", task, [None, "classification", "regression"])
    name, n_values = target.name, target.nunique()
    if target.dtype.kind in "mM":
        raise ValueError(
            f"{name!r} holds dates or times, which cannot be predicted here. Choose another `target`."
        )
    if n_values < 2:
        raise ValueError(
            f"Every row has the same {name!r}, so there is nothing to learn. Choose another `target`."
        )
    if len(target) < MIN_SAMPLES:
        raise ValueError(f"An experiment needs at least {MIN_SAMPLES} rows, got {len(target)}.")
    if task == "regression" and target.dtype.kind not in "iufb":
        raise ValueError(
            f"Regression needs a numeric target, but {name!r} is categorical. Change `task` or `target`."
        )
    if task == "regression" or (task is None and is_regression_target(target)):
        return True
    if n_values > MAX_CLASSES or (task is None and n_values > max(10, len(target) / 2)):
        raise ValueError(
            f"{name!r} has {n_values:,} different values in {len(target):,} rows. Classification needs several rows "
            f"of each class, and at most {MAX_CLASSES} classes. Choose another `target`."
        )
    return False


def find_columns(names: Names, X: pd.DataFrame, argument: str) -> list[str]:
    """Return the columns of `X` that `names` stand for, in any letter case."""
    columns: list[Any] = []
    for name in names if pd.api.types.is_list_like(names) else [names]:
        matches = (
            [name] if name in X else [other for other in X if str(other).casefold() == str(name).casefold()]
        )
        if len(matches) != 1:
            raise ValueError(f"`{argument}` names {name!r}, but the columns are {X.columns[:30].tolist()}.")
        columns += matches
    return columns


def find_excluded_features(X: pd.DataFrame, drop: Names, keep: Names) -> dict[str, str]:
    """Return each identifier with the reason, and each feature in `drop` with "". The order of the rows is ignored."""
    kept = find_columns(keep, X, "keep")
    reasons = {name: _explain_identifier(column) for name, column in X.items() if name not in kept}
    excluded = {name: reason for name, reason in reasons.items() if reason}
    excluded |= dict.fromkeys(find_columns(drop, X, "drop"), "")
    # In a sheet that was sorted by class and then numbered, these would give a perfect score.
    serial = [name for name in reasons if name not in excluded and len(X) >= 50 and is_evenly_spaced(X[name])]
    if len(excluded) + len(serial) < X.shape[1]:
        excluded |= dict.fromkeys(serial, "it looks like serial numbers")
    if len(excluded) == X.shape[1]:
        raise ValueError(f"No feature is left to learn from, without {[*excluded][:9]}. Name one in `keep`.")
    return excluded


def _explain_identifier(column: pd.Series) -> str:
    """Return why `column` seems to identify the rows, or "" if it does not."""
    values, name = column.dropna(), str(column.name)
    n_values = values.nunique()
    if n_values < 4 or column.dtype.kind in "mM":
        return ""
    if column.dtype.kind not in "iuf":
        are_names = (values.value_counts() == 1).sum() > 0.8 * len(values)
        return (
            f"with {n_values:,} different values in {len(values):,} rows, it looks like names"
            if are_names
            else ""
        )
    if n_values < 0.9 * len(values) or (values % 1).any():
        return ""
    if ID_NAME.fullmatch(name) or COUNTER_NAME.fullmatch(name):
        return "its name and its values say that it numbers the rows"
    are_row_numbers = values.min() in (0, 1, 2) and values.max() < 1.2 * len(values)
    return "it looks like row numbers" if are_row_numbers else ""


def is_evenly_spaced(column: pd.Series) -> bool:
    """Return whether `column` is like 1001, 1002, 1004: serial numbers, or the levels of a designed experiment."""
    if column.dtype.kind not in "iu" or column.isna().any() or not column.is_unique:
        return False
    steps = np.diff(np.sort(column))
    return bool((steps == steps.min()).mean() >= 0.9)
