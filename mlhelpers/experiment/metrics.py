"""The three metrics, and a paired t-test of the difference between two models' scores."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from mlhelpers.utils.arrays import Floats, Ints, Values
from mlhelpers.utils.text import format_significant

MIN_CLASS_SIZE = 5  # with fewer samples, a class's recall would be mostly noise
RARE_CLASS_RATIO = 1 / 5  # of the size of the largest class


class Metric(ABC):
    name: str
    baseline_description: str  # the best constant prediction for this metric
    sign = 1  # -1 if lower is better

    @abstractmethod
    def compute_terms(self, y_true: Values, y_pred: Values) -> Floats:
        """Return each sample's contribution to the score."""

    def score(self, y_true: Values, y_pred: Values) -> float:
        return float(self.compute_terms(y_true, y_pred).sum())

    def format_score(self, score: float) -> str:
        return f"{score:.1%}"

    def estimate_variance(self, differences: Floats, y_true: Values, y_pred: Values, clusters: Ints) -> float:
        """Return the cluster-robust variance of the sum of `differences`."""
        sums = np.bincount(clusters, differences - differences.mean())
        return float((sums**2).sum() * len(sums) / max(len(sums) - 1, 1))


class Accuracy(Metric):
    name, baseline_description = "accuracy", "always guessing the most common class"

    def compute_terms(self, y_true: Values, y_pred: Values) -> Floats:
        return (y_true == y_pred) / len(y_true)


class BalancedAccuracy(Metric):
    """The mean of the classes' recalls, so that a rare class counts as much as a common one."""

    name, baseline_description = "balanced accuracy", Accuracy.baseline_description

    def __init__(self, scored_classes: Values) -> None:
        self.scored_classes = scored_classes  # those with at least MIN_CLASS_SIZE samples

    def compute_terms(self, y_true: Values, y_pred: Values) -> Floats:
        return (y_true == y_pred) * self._compute_weights(y_true)

    def estimate_variance(self, differences: Floats, y_true: Values, y_pred: Values, clusters: Ints) -> float:
        """A few rare samples that all happen to be correct show no variance, so that of guessing is the minimum."""
        centred = differences - pd.Series(differences).groupby(y_true).transform("mean").to_numpy()
        rates = pd.Series(y_true).map(pd.Series(y_pred).value_counts(normalize=True)).fillna(0).to_numpy()
        guessing_variance = float((self._compute_weights(y_true) ** 2 * rates * (1 - rates)).sum())
        return max(super().estimate_variance(centred, y_true, y_pred, clusters), guessing_variance)

    def _compute_weights(self, y_true: Values) -> Floats:
        codes, classes = pd.factorize(y_true)
        is_scored = np.isin(classes, self.scored_classes)
        return (is_scored / np.bincount(codes) / max(is_scored.sum(), 1))[codes]


class MeanAbsoluteError(Metric):
    name, baseline_description, sign = "mean absolute error", "always guessing the median", -1

    def compute_terms(self, y_true: Values, y_pred: Values) -> Floats:
        return np.abs(y_true - y_pred) / len(y_true)

    def format_score(self, score: float) -> str:
        return f"{score:,.0f}" if 100 <= abs(score) < 1e15 else format_significant(score, 3)


def select_classification_metric(y: pd.Series) -> Metric:
    counts = y.value_counts().loc[lambda counts: counts >= MIN_CLASS_SIZE]
    if len(counts) and counts.min() < RARE_CLASS_RATIO * counts.max():
        return BalancedAccuracy(np.asarray(counts.index))
    return Accuracy()


class ScoreDifference(NamedTuple):
    """How much better one set of predictions scored than another, on the same samples."""

    value: float
    standard_error: float
    degrees_of_freedom: int

    @classmethod
    def from_predictions(
        cls, metric: Metric, y_true: Values, first: Values, second: Values, clusters: Ints, inflation: float
    ) -> ScoreDifference:
        """`inflation` multiplies the variance, since folds that share training samples are correlated."""
        differences = metric.sign * (
            metric.compute_terms(y_true, first) - metric.compute_terms(y_true, second)
        )
        clusters, uniques = pd.factorize(clusters)
        variance = inflation * metric.estimate_variance(differences, y_true, first, clusters)
        return cls(float(differences.sum()), variance**0.5, len(uniques) - 1)

    def is_significant(self, n_comparisons: int = 1) -> bool:
        """Test one-sidedly at the 5% level, with the Bonferroni correction for `n_comparisons`."""
        if self.degrees_of_freedom < 1:
            return False
        critical_value = stdtrit(self.degrees_of_freedom, 1 - 0.05 / n_comparisons)
        return bool(self.value > max(critical_value * self.standard_error, 0))
