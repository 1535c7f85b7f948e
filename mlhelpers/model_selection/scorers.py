"""Resolve the `scoring` argument. This is the only module that looks at its type or value."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from inspect import signature
from typing import Any

import numpy as np
lazy from sklearn.metrics import accuracy_score, brier_score_loss, get_scorer, log_loss

from mlhelpers.model_selection.metrics import accuracy
from mlhelpers.models.base import Estimator, Regressor, compute_r2
from mlhelpers.preprocessing.targets import as_labels, encode_labels, is_continuous
from mlhelpers.utils.arrays import Values

type Metric = Callable[[Values, Values], float]  # of (y_true, y_pred)
type Scoring = str | Callable[..., float] | None


@dataclass(frozen=True)
class Scorer:
    """A measure of a fitted model on a test set.

    Attributes
    ----------
    score_model : callable of (model, X, y)
    metric : callable of (y_true, y_pred), or None
        The same measure, if the predictions alone determine it.
    is_accuracy : bool
    is_regression : bool
        Whether the model predicts a numeric target.
    """

    score_model: Callable[[Any, Any, Any], float]
    metric: Metric | None
    is_accuracy: bool
    is_regression: bool


def resolve_scorer(scoring: Scoring, model: Any, y: Any) -> Scorer:
    """Return the scorer that `scoring` stands for, for `model` and the targets `y` of the whole dataset."""
    if not (scoring is None or isinstance(scoring, str) or callable(scoring)):
        raise TypeError(f"scoring must be a name or a function of (y_true, y_pred), got {scoring!r}.")
    estimator_type = get_estimator_type(model)
    is_regression = estimator_type == "regressor" if estimator_type else is_continuous(y)
    is_accuracy = not is_regression if scoring is None else _is_accuracy(scoring)
    if is_accuracy and estimator_type == "regressor":
        raise ValueError(
            f"scoring={scoring!r} counts exact matches, but {type(model).__name__} is a regressor. "
            'Use scoring="r2" or "neg_mean_absolute_error".'
        )

    if is_accuracy or scoring is None or scoring == "r2":
        metric: Metric = _compute_accuracy if is_accuracy else _compute_defined_r2
    elif (
        isinstance(scoring, str)
        or type(scoring).__module__.startswith("sklearn.metrics")
        or _takes_estimator(scoring)
    ):
        return Scorer(partial(_apply_sklearn_scorer, scoring, y), None, False, is_regression)
    else:
        metric = scoring

    def score_model(fitted: Any, X: Any, y_true: Any) -> float:
        if scoring is None and hasattr(fitted, "score"):
            if estimator_type == "regressor":
                _check_r2_is_defined(y_true)
            return float(fitted.score(X, y_true))
        return float(metric(as_labels(y_true), as_labels(fitted.predict(X))))

    return Scorer(score_model, metric, is_accuracy, is_regression)


def get_estimator_type(model: Any) -> str | None:
    if isinstance(model, Estimator):
        return "regressor" if isinstance(model, Regressor) else "classifier"
    return model.__sklearn_tags__().estimator_type if hasattr(model, "__sklearn_tags__") else None


def _takes_estimator(scoring: Any) -> bool:
    """Return whether `scoring` needs three arguments, as scikit-learn's `scorer(estimator, X, y)` does."""
    try:
        parameters = signature(scoring).parameters.values()
    except ValueError:  # some built-in functions have no signature
        return False
    return sum(p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in parameters) == 3


def _is_accuracy(scoring: Scoring) -> bool:
    """Return whether `scoring` is accuracy. A function can be scikit-learn's only if that is already imported."""
    return scoring in ("accuracy", accuracy) or (
        "sklearn.metrics" in sys.modules and scoring is accuracy_score
    )


def _compute_accuracy(y_true: Values, y_pred: Values) -> float:
    if y_pred.dtype.kind == "f" and (y_pred % 1).any():
        raise ValueError(
            "y_pred has non-integer values, which accuracy would count as wrong. For regression, "
            'pass scoring="r2" or a function of (y_true, y_pred).'
        )
    return accuracy(y_true, y_pred)


def _compute_defined_r2(y_true: Values, y_pred: Values) -> float:
    _check_r2_is_defined(y_true)
    return compute_r2(y_true.astype(float), y_pred)


def _check_r2_is_defined(y_true: Any) -> None:
    if len(y_true) < 2:
        raise ValueError(
            "R² is undefined for a set of 1 sample. Use larger folds or sizes, "
            'or scoring="neg_mean_absolute_error".'
        )


def _apply_sklearn_scorer(scoring: Any, all_targets: Any, fitted: Any, X: Any, y_true: Any) -> float:
    if scoring in ("neg_log_loss", "neg_brier_score"):
        # A rare class may be absent from the test set or from the training set, so list the dataset's classes.
        classes = encode_labels(all_targets)[0]
        probabilities = np.zeros((len(X), len(classes)))
        probabilities[:, classes.searchsorted(fitted.classes_)] = fitted.predict_proba(X)
        compute_loss = log_loss if scoring == "neg_log_loss" else brier_score_loss
        codes = classes.searchsorted(as_labels(y_true))
        return -float(compute_loss(codes, probabilities, labels=np.arange(len(classes))))
    score = float(get_scorer(scoring)(fitted, X, y_true))
    if np.isnan(score):
        class_count = len(set(as_labels(y_true).tolist()))
        raise ValueError(
            f"scoring={scoring!r} is undefined for a test set with n_samples={len(X)} and {class_count} distinct "
            "target value(s). Use fewer folds, or another scoring."
        )
    return score
