"""The base classes of the models, which implement scikit-learn's estimator protocol."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from copy import copy
from inspect import signature
from typing import Any, Self

import numpy as np
lazy from sklearn.exceptions import DataConversionWarning, NotFittedError, UndefinedMetricWarning
lazy from sklearn.utils import ClassifierTags, InputTags, RegressorTags, Tags, TargetTags

from mlhelpers.preprocessing.encoded_dataset import EncodedDataset, TrainTestIndices
from mlhelpers.preprocessing.schema import Schema
from mlhelpers.preprocessing.targets import (
    as_numeric_targets,
    check_same_length,
    compare_labels,
    is_continuous,
)
from mlhelpers.utils.arrays import Floats, Ints, Values

# What to do instead, for the parameters of scikit-learn's estimators that ours do not have.
SKLEARN_PARAMETERS = {
    "n_neighbors": "The number of neighbours is called k.",
    "algorithm": "The fastest exact search is chosen for you.",
    "n_jobs": "Large jobs use every core automatically.",
    "ccp_alpha": "To prune a tree, use prune=True or tree.pruned(X_val, y_val).",
    "oob_score": "A forest always has oob_score_.",
    "categorical_features": "Columns of text, booleans and pandas categoricals are categorical automatically.",
}


class Estimator(ABC):
    """Validates and encodes `X` and `y`, so that each subclass works only with numeric arrays."""

    schema_: Schema

    @abstractmethod
    def _encode_dataset(self, X: Any, y: Any) -> EncodedDataset:
        """Validate and encode a training set."""

    @abstractmethod
    def _fit(self, dataset: EncodedDataset) -> None:
        """Validate the parameters, and only then replace the fitted state."""

    @abstractmethod
    def _predict(self, X: Floats) -> Values:
        """Return each sample's class index or predicted target."""

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the model to a training set, and return it.

        Parameters
        ----------
        X : DataFrame, array or list of rows
            The features: shape (n_samples, n_features).
        y : Series, array or list
            The labels or numeric targets, paired with the rows of `X` by position.
        """
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        dataset = self._encode_dataset(X, y)
        if hasattr(y, "__array__") and np.asarray(y).ndim == 2:
            message = (
                "A column-vector y was passed when a 1d array was expected. Pass a Series, or y.ravel()."
            )
            warnings.warn(message, DataConversionWarning, stacklevel=2)
        self._fit(dataset)
        self.schema_, self._classes = dataset.schema, dataset.classes
        self.n_features_in_ = len(dataset.schema.features)
        names = [feature.name for feature in dataset.schema.features]
        vars(self).pop("feature_names_in_", None)
        if all(isinstance(name, str) for name in names):
            self.feature_names_in_ = np.array(names, dtype=object)
        return self

    @abstractmethod
    def explain(self, row: Any) -> str:
        """Return the reasons for the prediction for one `row`: a list, a dictionary or a Series."""

    def predict(self, X: Any) -> Values:
        """Return the prediction for each row of `X`."""
        y_pred = self._predict(self._encode_features(X))
        return self._classes[y_pred] if isinstance(self, Classifier) else y_pred

    def _predict_test_sets(
        self, dataset: EncodedDataset, splits: Iterable[TrainTestIndices]
    ) -> Iterator[Values]:
        """Yield the encoded predictions for each split's test set, after fitting a copy to its training set.

        Cross-validation and curves use this, so that they encode the dataset only once.
        """
        for split in splits:
            clone = copy(self)
            clone._fit(dataset.take(split.train))
            yield clone._predict(dataset.X[split.test])

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters by name."""
        return {name: getattr(self, name) for name in signature(type(self)).parameters}

    def set_params(self, **parameters: Any) -> Self:
        """Set parameters. They take effect at the next `fit`."""
        valid_names = list(self.get_params())
        for name in parameters:
            if name not in valid_names:
                raise ValueError(
                    f"Invalid parameter {name!r} for estimator {self!r}. Valid parameters are: {valid_names}. "
                    f"{SKLEARN_PARAMETERS.get(name, '')}".rstrip()
                )
        vars(self).update(parameters)
        return self

    def __sklearn_tags__(self) -> Any:
        """Return the estimator tags. Only scikit-learn calls this, so its lazy import costs nothing otherwise."""
        target, inputs = TargetTags(required=True), InputTags(allow_nan=True, string=True)
        if isinstance(self, Classifier):
            return Tags("classifier", target, classifier_tags=ClassifierTags(), input_tags=inputs)
        return Tags("regressor", target, regressor_tags=RegressorTags(), input_tags=inputs)

    def __repr__(self) -> str:
        defaults = signature(type(self)).parameters
        changed = [f"{n}={v!r}" for n, v in self.get_params().items() if repr(v) != repr(defaults[n].default)]
        return f"{type(self).__name__}({', '.join(changed)})"

    def _encode_features(self, X: Any) -> Floats:
        self._check_is_fitted()
        return self.schema_.encode(X, type(self).__name__)

    def _check_is_fitted(self) -> None:
        if not hasattr(self, "schema_"):
            raise NotFittedError(
                f"This {type(self).__name__} instance is not fitted yet. Call fit(X, y) first."
            )


class Classifier(Estimator):
    """A model that predicts a class."""

    @abstractmethod
    def _predict_proba(self, X: Floats) -> Floats:
        """Return the class probabilities: shape (n_samples, n_classes)."""

    @property
    def classes_(self) -> Values:
        """The classes, sorted."""
        self._check_is_fitted()
        return self._classes

    def predict_proba(self, X: Any) -> Floats:
        """Return the class probabilities: shape (n_samples, n_classes), in the order of `classes_`."""
        return self._predict_proba(self._encode_features(X))

    def score(self, X: Any, y: Any) -> float:
        """Return the accuracy: the fraction of samples whose label is predicted correctly."""
        return float(compare_labels(y, self.predict(X)).mean())

    def _encode_dataset(self, X: Any, y: Any) -> EncodedDataset:
        dataset = EncodedDataset.from_labels(X, y)
        if len(dataset.classes) > 20 and is_continuous(y):
            raise ValueError(
                f"The {len(dataset.y):,} labels are {len(dataset.classes):,} different numbers, so they "
                "look continuous, and this model predicts classes. Use a regressor: ml.DecisionTreeRegressor, "
                "ml.KNearestNeighborsRegressor or ml.RandomForestRegressor. If they are classes, give them as text."
            )
        return dataset

    def _predict(self, X: Floats) -> Values:
        return find_best_classes(self._predict_proba(X))


class Regressor(Estimator):
    """A model that predicts a numeric target."""

    def score(self, X: Any, y: Any) -> float:
        """Return R²: 1 for perfect predictions, 0 for predicting the mean of `y`, and below 0 for anything worse."""
        y_true, y_pred = as_numeric_targets(y), self.predict(X)
        check_same_length(len(y_pred), len(y_true))
        if len(y_true) < 2:
            warnings.warn("R² is undefined for fewer than 2 samples.", UndefinedMetricWarning, stacklevel=2)
        return compute_r2(y_true, y_pred)

    def _encode_dataset(self, X: Any, y: Any) -> EncodedDataset:
        return EncodedDataset.from_numeric_targets(X, y)


def compute_r2(y_true: Floats, y_pred: Floats) -> float:
    """Return 1 − Σ(y_true − y_pred)² / Σ(y_true − mean)², or NaN for one sample.

    As in scikit-learn, a constant `y_true` scores 1 if it is predicted exactly, and otherwise 0.
    """
    if len(y_true) < 2:
        return float("nan")
    residual, total = ((y_true - y_pred) ** 2).sum(), ((y_true - y_true.mean()) ** 2).sum()
    return float(1 - residual / total if total else residual == 0)


def find_best_classes(probabilities: Floats) -> Ints:
    """Return the index of each row's most probable class. Within 1e-12 it is a tie, and the first wins."""
    return (probabilities >= probabilities.max(axis=1, keepdims=True) - 1e-12).argmax(axis=1)
