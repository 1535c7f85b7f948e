"""Out-of-fold predictions, their scores, and the differences between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mlhelpers.experiment.candidates import CandidateModel, Predictions, create_candidates
from mlhelpers.experiment.metrics import MeanAbsoluteError, Metric, ScoreDifference
from mlhelpers.experiment.strategies import CVStrategy, FoldType
from mlhelpers.preprocessing.encoded_dataset import TrainTestIndices
from mlhelpers.utils.arrays import Ints, Values

INSPECTED_SAMPLES = 2000  # the held-out samples that importances and simulations need
# Shared training samples leave a stable model's variance as it is, and about double an unstable one's. This is the
# midpoint, and benchmarks/verdicts.py checks that noise then gets a winner less than one time in twenty.
VARIANCE_INFLATION = 1.5


@dataclass(frozen=True, eq=False)
class CrossValidator:
    """One dataset, one metric and one set of folds. For classification, `y` is a categorical."""

    X: pd.DataFrame
    y: pd.Series
    metric: Metric
    strategy: CVStrategy
    splits: list[TrainTestIndices]

    @cached_property
    def test_indices(self) -> Ints:
        """The tested samples, fold by fold. Out-of-fold predictions are in this order."""
        return np.concatenate([split.test for split in self.splits])

    @cached_property
    def y_true(self) -> Values:
        return np.asarray(self.y)[self.test_indices]

    @cached_property
    def fold_ids(self) -> Ints:
        return np.arange(len(self.splits)).repeat([len(split.test) for split in self.splits])

    @property
    def inspected_splits(self) -> list[TrainTestIndices]:
        """The first splits, with `INSPECTED_SAMPLES` test samples if there are that many."""
        return self.splits[: self.fold_ids[:INSPECTED_SAMPLES][-1] + 1]

    @cached_property
    def baseline_predictions(self) -> Values:
        """The median of each training set, or the class that is most common among the tested samples.

        A fold's own training majority would be biased: with balanced classes, it is the test set's minority.
        """
        if isinstance(self.metric, MeanAbsoluteError):
            return np.array([self.y.iloc[split.train].median() for split in self.splits])[self.fold_ids]
        codes, classes = pd.factorize(self.y_true)
        return classes[np.full(len(codes), np.bincount(codes).argmax())]

    def create_candidates(self, n_trees: int) -> dict[str, CandidateModel]:
        n_samples = min(len(split.train) for split in self.splits)
        return create_candidates(self.metric, n_samples, self.X.shape[1], n_trees)

    def fit_split(self, candidate: CandidateModel, split: TrainTestIndices) -> CandidateModel:
        return candidate.fit(self.X.iloc[split.train], self.y.iloc[split.train])

    def predict_out_of_fold(self, candidate: CandidateModel) -> tuple[Predictions, list[CandidateModel]]:
        """Return the predictions, and the fitted models of `inspected_splits`."""
        parts, models = [], []
        for fold, split in enumerate(self.splits):
            parts.append((model := self.fit_split(candidate, split)).predict(self.X.iloc[split.test]))
            if fold < len(self.inspected_splits):
                models.append(model)
        return concatenate_predictions(parts), models

    def score(self, y_pred: Values) -> float:
        return self.metric.score(self.y_true, y_pred)

    def compute_difference(self, first: Values, second: Values) -> ScoreDifference:
        if self.strategy.fold_type == FoldType.FORWARD:
            # Nearby samples are correlated, but no fold trains on a later one's samples.
            clusters, inflation = self.fold_ids, 1.0
        else:
            clusters, inflation = self.strategy.keys[self.test_indices], VARIANCE_INFLATION
        return ScoreDifference.from_predictions(self.metric, self.y_true, first, second, clusters, inflation)


def concatenate_predictions(parts: Sequence[Predictions]) -> Predictions:
    return Predictions(*map(np.concatenate, zip(*parts, strict=True)))
