"""Split a dataset into a training set and a test set."""

import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from mlhelpers.preprocessing.targets import check_same_length, encode_labels
from mlhelpers.utils.arrays import Bools, Ints, compute_starts


def train_test_split(
    X: Any,
    y: Any,
    train_size: float | None = None,
    shuffle: bool = True,
    stratify: Any = False,
    random_state: int | None = 0,
    *,
    test_size: float | None = None,
) -> tuple[Any, Any, Any, Any]:
    """Split `X` and `y` into a training set and a test set.

    Parameters
    ----------
    X, y : DataFrame and Series, arrays or lists
        Paired by position. The results have the same types.
    train_size : float or int, optional
        A fraction, which is rounded down to whole samples, or a number of samples. By default, all that
        `test_size` leaves, or 0.75 if that is not given either.
    shuffle : bool, default True
        Draw the training set at random. Otherwise it is the first samples.
    stratify : bool or array-like of shape (n_samples,), default False
        Keep the proportions of these labels in both sets. True stands for `y`.
    random_state : int or None, default 0
        The seed. None gives another shuffle in each call.
    test_size : float or int, optional
        A fraction, which is rounded up, or a number of samples. By default, all that `train_size` leaves.

    Returns
    -------
    X_train, X_test, y_train, y_test

    Examples
    --------
    >>> train_test_split([[1], [2], [3]], ["a", "b", "c"], test_size=1, shuffle=False)
    ([[1], [2]], [[3]], ['a', 'b'], ['c'])
    """
    check_same_length(len(X), n_samples := len(y))
    n_test = 0 if test_size is None else _count_samples("test_size", test_size, n_samples, math.ceil)
    if train_size is None and n_test:
        n_train = n_samples - n_test
    else:
        n_train = _count_samples(
            "train_size", 0.75 if train_size is None else train_size, n_samples, math.floor
        )
    if n_train + n_test > n_samples:
        raise ValueError(
            f"train_size={train_size!r} and test_size={test_size!r} need {n_train + n_test:,} samples, "
            f"but n_samples={n_samples:,}."
        )
    if stratify is None or isinstance(stratify, bool | np.bool_):
        strata = encode_labels(y)[1] if stratify else np.zeros(n_samples, dtype=np.intp)
    else:
        check_same_length(n_samples, len(strata := encode_labels(stratify)[1]))

    order = np.random.default_rng(random_state).permutation(n_samples) if shuffle else np.arange(n_samples)
    is_train = _select_stratified(strata[order], n_train)
    train, test = order[is_train], order[~is_train]
    if 0 < n_test < len(test):
        test = test[_select_stratified(strata[test], n_test)]
    return take_rows(X, train), take_rows(X, test), take_rows(y, train), take_rows(y, test)


def take_rows(data: Any, indices: Ints) -> Any:
    """Select rows by position from a DataFrame, a Series, an array or a list."""
    if isinstance(data, pd.DataFrame | pd.Series):
        return data.iloc[indices]
    return data[indices] if hasattr(data, "shape") else [data[index] for index in indices]


def _count_samples(name: str, size: Any, n_samples: int, round_count: Callable[[float], int]) -> int:
    count = 0
    if isinstance(size, Integral):
        count = int(size)
    elif isinstance(size, Real) and 0 < float(size) < 1:
        count = round_count(round(float(size) * n_samples, 6))  # 0.29 * 100 is 28.999...
    if not 0 < count < n_samples:
        raise ValueError(
            f"{name}={size!r} does not leave rows for both training and testing, with n_samples={n_samples:,}. "
            f"Give a fraction between 0 and 1, or an integer below {n_samples:,}."
        )
    return count


def _select_stratified(strata: Ints, count: int) -> Bools:
    """Return a mask of `count` samples: the first of each stratum, in proportion to the stratum's size.

    The quotas are rounded by the largest remainders. The last lines replace this loop:

        for stratum in strata:
            mask.append(seen[stratum] < quotas[stratum])
            seen[stratum] += 1
    """
    sizes = np.bincount(strata)
    if len(sizes) == 1:
        return np.arange(len(strata)) < count
    quotas, remainders = np.divmod(sizes * count, len(strata))
    quotas[np.argsort(-remainders, kind="stable")[: count - quotas.sum()]] += 1
    index_in_stratum = np.argsort(np.argsort(strata, kind="stable")) - compute_starts(sizes)[strata]
    return index_in_stratum < quotas[strata]
