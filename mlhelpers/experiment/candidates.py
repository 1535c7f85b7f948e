"""The models that an experiment compares, each adapted to its metric."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from mlhelpers.experiment.metrics import BalancedAccuracy, MeanAbsoluteError, Metric
from mlhelpers.model_selection.evaluation import clone_model
from mlhelpers.models.bayes import NaiveBayes
from mlhelpers.models.forest import RandomForest, RandomForestRegressor
from mlhelpers.models.neighbours.model import KNearestNeighbors, KNearestNeighborsRegressor
from mlhelpers.models.tree.model import DecisionTree, DecisionTreeRegressor
from mlhelpers.utils.arrays import Floats, Values

K = 5
KNN, FOREST = "scaled kNN", "random forest"


class Predictions(NamedTuple):
    y_pred: Values
    probabilities: Floats  # the model's own, for the predicted class; 1 if it gives none


@dataclass(frozen=True, eq=False)
class CandidateModel:
    estimator: Any
    metric: Metric
    latest_dates: dict[str, pd.Timestamp] = field(default_factory=dict)
    class_counts: pd.Series | None = None

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        """Return a fitted copy."""
        (estimator := clone_model(self.estimator)).fit(X, y)
        latest_dates = {name: X[name].max() for name, dtype in X.dtypes.items() if dtype.kind == "M"}
        counts = y.value_counts() if isinstance(self.metric, BalancedAccuracy) else None
        return replace(self, estimator=estimator, latest_dates=latest_dates, class_counts=counts)

    def predict(self, X: pd.DataFrame) -> Predictions:
        X = self._clip_dates(X)
        if isinstance(self.metric, MeanAbsoluteError) or not hasattr(self.estimator, "predict_proba"):
            return Predictions(np.ravel(self.estimator.predict(X)), np.ones(len(X)))
        probabilities, classes = (
            np.asarray(self.estimator.predict_proba(X)),
            np.asarray(self.estimator.classes_),
        )
        if self.class_counts is not None and isinstance(self.metric, BalancedAccuracy):
            # Dividing by the prior maximizes the mean recall. A tie goes to the more common class.
            counts = self.class_counts.reindex(classes).to_numpy()
            counts = np.where(np.isin(classes, self.metric.scored_classes), counts, counts.max())
            codes = (probabilities / counts ** (1 - 1e-9)).argmax(axis=1)
        else:
            codes = probabilities.argmax(axis=1)
            is_tie = np.isclose(probabilities, probabilities.max(axis=1, keepdims=True)).sum(axis=1) > 1
            if is_tie.any():  # each model has its own rule
                codes[is_tie] = pd.Index(classes).get_indexer(self.estimator.predict(X[is_tie]))
        return Predictions(classes[codes], probabilities[np.arange(len(X)), codes])

    def _clip_dates(self, X: pd.DataFrame) -> pd.DataFrame:
        """Replace a later date with the latest known one. Far ahead, it would dominate kNN and naive Bayes."""
        X = X.copy(deep=False) if self.latest_dates else X
        for name, latest in self.latest_dates.items():
            if X[name].dtype.kind == "M":
                X[name] = X[name].mask(X[name] > latest, latest)
        return X


def create_candidates(
    metric: Metric, n_samples: int, n_features: int, n_trees: int
) -> dict[str, CandidateModel]:
    """Return the built-in models for training sets of at least `n_samples`. The simplest is first, and wins a tie."""
    estimators: dict[str, Any]
    if isinstance(metric, MeanAbsoluteError):
        estimators = {
            "regression tree": DecisionTreeRegressor(min_samples_leaf=max(1, round(n_samples**0.5 / 4))),
            KNN: KNearestNeighborsRegressor(min(K, n_samples), scale="range"),
            FOREST: RandomForestRegressor(n_trees, min(n_features, max(6, n_features // 3))),
        }
    else:
        estimators = {
            "pruned tree": DecisionTree("gain_ratio", prune=True),
            "naive Bayes": NaiveBayes(),
            KNN: KNearestNeighbors(min(K, n_samples), scale="range"),
            FOREST: RandomForest(n_trees),
        }
    return {name: CandidateModel(estimator, metric) for name, estimator in estimators.items()}
