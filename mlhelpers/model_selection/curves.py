"""Cross-validation, validation curves and learning curves."""

from collections.abc import Iterable
from itertools import product
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from mlhelpers.model_selection.evaluation import Evaluation, show_progress
from mlhelpers.model_selection.folds import encode_groups, resolve_splits
from mlhelpers.model_selection.scorers import Scoring
from mlhelpers.models.base import Estimator
from mlhelpers.models.neighbours.model import BaseNeighbours
from mlhelpers.preprocessing.encoded_dataset import TrainTestIndices
from mlhelpers.utils.arrays import Floats, Ints
from mlhelpers.utils.validation import check_integer, reject_unsupported_parameters


@reject_unsupported_parameters(
    estimator="Use model.", return_train_score="validation_curve gives training scores."
)
def cross_validate(
    model: Any,
    X: Any,
    y: Any,
    cv: Any = 10,
    random_state: int | None = 0,
    *,
    groups: Any = None,
    scoring: Scoring = None,
) -> Floats:
    """Split the samples into folds, and score the model on each fold after training on all the others.

    Parameters
    ----------
    model : anything with `fit` and `predict`
        It is cloned, and never modified.
    X, y : DataFrame and Series, arrays or lists
    cv : int, a fold number for each row, a scikit-learn splitter, or (train, test) pairs of indices
        Given a number of folds, the rows are shuffled, and each fold gets the same proportion of every class.
    random_state : int or None
        The seed of the shuffle. The same seed gives every model the same folds.
    groups : Series, array or list, optional
        What each row belongs to, such as its patient. No group is then in two folds.
    scoring : function of (y_true, y_pred), or a scikit-learn name such as "balanced_accuracy"
        By default the model's own `score`: accuracy for classification, and R² for regression.

    Returns
    -------
    The score on each fold.

    Examples
    --------
    >>> import mlhelpers as ml
    >>> cross_validate(ml.DecisionTree(), [["a"], ["b"]] * 3, [0, 1] * 3, cv=3)
    array([1., 1., 1.])
    """
    evaluation = Evaluation(model, X, y, scoring)
    splits = resolve_splits(X, y, cv, random_state, groups, stratify=not evaluation.scorer.is_regression)
    return np.array(
        [score for (score,) in show_progress(evaluation.score_splits(splits), len(splits), model)]
    )


@reject_unsupported_parameters(estimator="Use model.", param_name="Use name.", param_range="Use values.")
def validation_curve(
    model: Any,
    X: Any,
    y: Any,
    name: str,
    values: Iterable[Any],
    cv: Any = 10,
    random_state: int | None = 0,
    *,
    groups: Any = None,
    scoring: Scoring = None,
) -> pd.DataFrame:
    """Cross-validate a model with each of several values for one parameter, on the same folds.

    `name` is the parameter, such as "k" or "max_depth". The other parameters are those of `cross_validate`.

    Returns
    -------
    DataFrame with the columns `value`, `fold`, `train_accuracy` and `accuracy`. With any other metric, the last two
    are called `train_score` and `score`.

    Examples
    --------
    >>> import mlhelpers as ml
    >>> validation_curve(ml.DecisionTree(), [["a"], ["b"]] * 2, [0, 1] * 2, "max_depth", [0, 1], cv=2)
       value  fold  train_accuracy  accuracy
    0      0     0             0.5       0.5
    1      0     1             0.5       0.5
    2      1     0             1.0       1.0
    3      1     1             1.0       1.0
    """
    evaluation = Evaluation(model, X, y, scoring, return_train_score=True)
    if not (values := list(values)):
        raise ValueError(f"values must hold at least one value of {name}, got none.")
    splits = resolve_splits(X, y, cv, random_state, groups, stratify=not evaluation.scorer.is_regression)
    scores, results = (
        np.empty((len(values), len(splits), 2)),
        evaluation.score_parameter_values(splits, name, values),
    )
    for value_index, fold, fold_scores in show_progress(results, len(values) * len(splits), model):
        scores[value_index, fold] = fold_scores
    score_name = "accuracy" if evaluation.scorer.is_accuracy else "score"
    curve = pd.DataFrame(scores.reshape(-1, 2), columns=[f"train_{score_name}", score_name])
    curve.insert(0, "fold", list(range(len(splits))) * len(values))
    # pandas would turn [1, None] into [1.0, NaN], and those could not be used as parameter values again.
    dtype = None if len(set(map(type, values))) == 1 else object
    curve.insert(0, "value", pd.Series(values, dtype=dtype).repeat(len(splits)).reset_index(drop=True))
    return curve


@reject_unsupported_parameters(estimator="Use model.", train_sizes="Use sizes, with numbers of samples.")
def learning_curve(
    model: Any,
    X: Any,
    y: Any,
    sizes: Iterable[int] | None = None,
    shuffle: bool = True,
    repeats: int = 1,
    random_state: int | None = 0,
    *,
    cv: Any = None,
    groups: Any = None,
    scoring: Scoring = None,
) -> pd.DataFrame:
    """Train on the first `size` rows and test on all the rest, for each size (lesson 14).

    Parameters
    ----------
    model : anything with `fit` and `predict`
        It is cloned, and never modified.
    X, y : DataFrame and Series, arrays or lists
    sizes : integers, optional
        By default, up to 20 sizes from 5 rows, or the fewest that the model can use, to nine tenths of the samples.
    shuffle : bool
        Shuffle the rows first: once for each repeat, not for each size.
    repeats : int
        How many shuffles to try.
    random_state : int or None
        The seed. The first repeat has the order that `train_test_split` has with the same seed.
    cv : as in `cross_validate`, optional
        Test on each fold, and train on `size` of the rows outside it. Each fold then counts as a repeat.
    groups : Series, array or list, optional
        The rows are taken a group at a time, and tested only if none of their group was trained on.
    scoring : as in `cross_validate`

    Returns
    -------
    DataFrame with the columns `size`, `repeat` and `accuracy`. With any other metric, the last is called `score`.

    Examples
    --------
    >>> import mlhelpers as ml
    >>> learning_curve(ml.DecisionTree(), [["a"], ["b"], ["a"], ["b"]], [0, 1, 0, 1], [1, 2], shuffle=False)
       size  repeat  accuracy
    0     1       0  0.333333
    1     2       0  1.000000
    """
    evaluation = Evaluation(model, X, y, scoring)
    check_integer("repeats", repeats, 1)
    rng, group_codes = np.random.default_rng(random_state), encode_groups(groups, len(y))

    def order_samples(rows: Ints) -> Ints:
        if groups is None:
            return rows[rng.permutation(len(rows))] if shuffle else rows
        codes = pd.factorize(group_codes[rows])[0]
        return rows[np.argsort(rng.permutation(codes.max() + 1)[codes] if shuffle else codes, kind="stable")]

    if cv is None:
        orders, tests = [order_samples(np.arange(len(y))) for _ in range(repeats)], []
        max_size = min(int(np.sum(group_codes != group_codes[order[-1]])) for order in orders)
    else:
        splits = (
            resolve_splits(X, y, cv, random_state, groups, stratify=not evaluation.scorer.is_regression)
            * repeats
        )
        orders, tests = [order_samples(split.train) for split in splits], [split.test for split in splits]
        max_size = min(map(len, orders))

    def create_split(repeat: int, size: int) -> TrainTestIndices:
        train, rest = orders[repeat][:size], orders[repeat][size:]
        if tests:
            return TrainTestIndices(train, tests[repeat])
        return TrainTestIndices(
            train, rest if groups is None else rest[group_codes[rest] != group_codes[train[-1]]]
        )

    k = _get_n_neighbors(model)
    if sizes is None:
        min_test_size = 2 if evaluation.scorer.is_regression else 1  # R² needs 2 samples
        largest = max(k, min(max_size, len(y) * 9 // 10, len(y) - min_test_size))
        sizes = np.unique(np.geomspace(max(k, min(5, largest)), largest, 20).round().astype(int)).tolist()
        while len(sizes) > 1 and not _can_score(
            evaluation, [create_split(repeat, sizes[0]) for repeat in range(len(orders))]
        ):
            del sizes[0]
    curve = pd.DataFrame(
        product(range(len(orders)), _check_sizes(sizes, max_size, k)), columns=["repeat", "size"]
    )
    results = evaluation.score_splits(map(create_split, curve["repeat"], curve["size"], strict=True))
    scores = [score for (score,) in show_progress(results, len(curve), model)]
    return curve[["size", "repeat"]].assign(
        **{"accuracy" if evaluation.scorer.is_accuracy else "score": scores}
    )


def _get_n_neighbors(model: Any) -> int:
    """Return the k of a kNN model, ours or scikit-learn's, even inside a pipeline."""
    parts = [model, *model.get_params().values()] if hasattr(model, "get_params") else [model]
    ks = [part.k if isinstance(part, BaseNeighbours) else getattr(part, "n_neighbors", 1) for part in parts]
    return max([1, *(int(k) for k in ks if isinstance(k, Integral))])


def _can_score(evaluation: Evaluation, splits: list[TrainTestIndices]) -> bool:
    """Return whether the model fits and scores on `splits`. Some reject very few samples, or a single class."""
    if isinstance(evaluation.model, Estimator) and evaluation.scorer.metric:
        return True
    try:
        list(evaluation.score_splits(splits))
    except ValueError, IndexError:
        return False
    return True


def _check_sizes(sizes: Iterable[int], max_size: int, k: int) -> list[int]:
    if not (sizes := list(sizes)):
        raise ValueError("sizes must hold at least one size, got none.")
    for size in sizes:
        check_integer("size", size, 1)
        if size < k:
            raise ValueError(f"A size of {size} is too few training rows for k={k}. Start the sizes at {k}.")
        if size > max_size:
            raise ValueError(
                f"size must be <= {max_size:,}, the samples outside the test set, got size={size:,}."
            )
    return sizes
