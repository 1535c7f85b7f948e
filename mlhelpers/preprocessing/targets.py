"""Validate `y`, and encode it as class indices or as floats."""

from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np
import pandas as pd

from mlhelpers.preprocessing.features import NUMBER_TYPES, factorize
from mlhelpers.utils.arrays import Bools, Floats, Ints, Values

MAX_NUMBERED_CLASSES = 10
MAX_TARGET = 1e150  # its square must fit in a float


def as_labels(labels: Any) -> Values:
    """Return `labels` as a 1-D array, and raise if one is missing. The index of a Series is ignored."""
    if isinstance(labels, str | Mapping | Set) or not (
        isinstance(labels, Iterable) or hasattr(labels, "__array__")
    ):
        raise TypeError(f"Labels must be a sequence with one label per row, got a {type(labels).__name__}.")
    # NumPy alone would turn the list [1, "a"] into ["1", "a"]; pandas keeps each item as it is.
    if not hasattr(labels, "__array__"):
        labels = list(labels)
        if np.str_ in set(map(type, labels)):
            labels = [str(label) if isinstance(label, str) else label for label in labels]
        labels = pd.Series(labels)
    array = np.asarray(labels)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise ValueError(f"The labels have shape {array.shape}, but each row needs exactly one label.")
    if (is_missing := pd.isna(array)).any():
        raise ValueError(
            f"The label of row {is_missing.argmax()} (counting from 0) is missing. Fill it in or drop the row."
        )
    return array


def encode_labels(labels: Any) -> tuple[Values, Ints]:
    """Return the sorted classes, and each label's index in them.

    >>> encode_labels(["yes", "no", "yes"])
    (array(['no', 'yes'], dtype=object), array([1, 0, 1]))
    """
    codes, uniques = factorize(as_labels(labels))
    if uniques.dtype == object and pd.api.types.infer_dtype(uniques) != "string":
        uniques = np.asarray(pd.Series(uniques).infer_objects())
    if (
        uniques.dtype.kind == "f"
        and (fractions := uniques[(uniques != np.trunc(uniques)) | np.isinf(uniques)]).size
    ):
        raise ValueError(
            f"Unknown label type: continuous. Class labels must be text, booleans or integers, got {fractions[0]}. "
            "For a numeric target, use a regressor such as ml.DecisionTreeRegressor, a regression metric, "
            "and no stratification."
        )
    try:
        classes, indices = np.unique(uniques, return_inverse=True)
    except TypeError:
        type_names = " and ".join(sorted({type(label).__name__ for label in uniques}))
        raise TypeError(f"The labels mix {type_names}. Convert them to one type.") from None
    return classes, indices.take(codes)


def is_continuous(labels: Any) -> bool:
    """Return whether `labels` holds fractions, or so many distinct integers that few of them repeat.

    Classes are often numbered from 0 or 1. Such integers count as continuous only if nearly all of them differ.

    >>> is_continuous([0.5, 2]), is_continuous(range(900, 3000, 70)), is_continuous([*range(26)] * 2)
    (True, True, False)
    """
    if isinstance(getattr(labels, "dtype", None), pd.CategoricalDtype):
        return False
    values = as_labels(labels)
    if pd.api.types.infer_dtype(values) not in NUMBER_TYPES:
        return False
    uniques = pd.unique(values).astype(float)
    if (uniques != np.trunc(uniques)).any():
        return True
    are_class_numbers = np.abs(uniques).max(initial=0) <= 2 * len(uniques)
    return len(uniques) > max(20, 0.9 * len(values) if are_class_numbers else min(100, len(values) / 2))


def is_regression_target(y: pd.Series) -> bool:
    """Return whether `y` calls for regression: it is numeric, with fractions or over 10 distinct values.

    `Dataset`, `compare` and lesson 18 choose the task by this rule. A classifier rejects only `is_continuous` labels.

    >>> is_regression_target(pd.Series(range(10))), is_regression_target(pd.Series(range(11)))
    (False, True)
    """
    return y.dtype.kind in "iuf" and bool(y.nunique() > MAX_NUMBERED_CLASSES or (y.dropna() % 1).any())


def as_numeric_targets(y: Any) -> Floats:
    """Return `y` as a new array of finite floats."""
    values = as_labels(y)
    if len(values) and pd.api.types.infer_dtype(values) not in NUMBER_TYPES | {"boolean"}:
        example = next((value for value in values.tolist() if isinstance(value, str)), values[0])
        raise ValueError(
            f"The target {example!r} is not a number, but a regressor needs a numeric y. "
            "To predict classes, use a classifier, such as ml.DecisionTree."
        )
    targets = values.astype(float)
    if (is_too_large := np.abs(targets) > MAX_TARGET).any():
        row = is_too_large.argmax()
        raise ValueError(f"The target of row {row} (counting from 0) is {targets[row]}. The limit is ±1e150.")
    return targets


def check_same_length(n_samples: int, n_labels: int) -> None:
    if n_samples != n_labels:
        raise ValueError(f"X has {n_samples:,} samples, but y has {n_labels:,}. They must be equal.")


def compare_labels(y_true: Any, y_pred: Any) -> Bools:
    """Return `y_true == y_pred`, after checking that the two can be compared."""
    y_true, y_pred = as_labels(y_true), as_labels(y_pred)
    if len(y_true) != len(y_pred) or not len(y_true):
        raise ValueError(
            f"There are {len(y_true):,} true labels and {len(y_pred):,} predictions. "
            "They must have the same length, of at least 1."
        )
    if isinstance(y_true[0], str) != isinstance(y_pred[0], str):
        raise TypeError(
            f"The true labels are like {y_true[:1].tolist()[0]!r} and the predictions like "
            f"{y_pred[:1].tolist()[0]!r}. Text never equals a number: convert them to one type."
        )
    return y_true == y_pred
