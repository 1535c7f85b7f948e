"""Every candidate model cross-validated with one strategy, and what follows about the best."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mlhelpers.experiment.candidates import FOREST, CandidateModel, Predictions
from mlhelpers.experiment.cross_validation import INSPECTED_SAMPLES, CrossValidator
from mlhelpers.experiment.metrics import MeanAbsoluteError
from mlhelpers.models.tree.model import DecisionTree, DecisionTreeRegressor
from mlhelpers.preprocessing.encoded_dataset import TrainTestIndices

MAX_RANKED_FEATURES = 50


@dataclass(frozen=True, eq=False)
class Evaluation:
    validator: CrossValidator
    candidates: dict[str, CandidateModel]
    predictions: dict[str, Predictions]  # out of fold
    ranked_features: list[str]  # those whose importance is measured

    @cached_property
    def scores(self) -> frozendict[str, float]:
        return frozendict(
            {name: self.validator.score(result.y_pred) for name, result in self.predictions.items()}
        )

    @cached_property
    def baseline(self) -> float:
        return self.validator.score(self.validator.baseline_predictions)

    @cached_property
    def best(self) -> str:
        return max(
            self.scores, key=lambda name: float(f"{self.validator.metric.sign * self.scores[name]:.12g}")
        )

    @cached_property
    def winner(self) -> str | None:
        """The best model, if it is significantly better than the baseline."""
        y_pred, baseline = self.predictions[self.best].y_pred, self.validator.baseline_predictions
        is_better = self.validator.compute_difference(y_pred, baseline).is_significant(len(self.scores))
        return self.best if is_better else None

    @property
    def tied(self) -> list[str]:
        """The other models that are not significantly worse than the best."""
        best = self.predictions[self.best].y_pred
        return [
            name
            for name, other in self.predictions.items()
            if name != self.best
            and not self.validator.compute_difference(best, other.y_pred).is_significant()
        ]

    @cached_property
    def fold_models(self) -> list[CandidateModel]:
        """The best model, fitted on each of the validator's `inspected_splits`."""
        return [
            self.validator.fit_split(self.candidates[self.best], split)
            for split in self.validator.inspected_splits
        ]

    def __getstate__(self) -> dict[str, Any]:
        """Omit the fold models from a pickle. They are large, and can be fitted again."""
        return {name: value for name, value in vars(self).items() if name != "fold_models"}

    @cached_property
    def importances(self) -> pd.Series:
        """The permutation importances of the best model on held-out samples, in descending order. This replaces:

            for feature in features:
                importance = score(X_test) - score(X_test with feature drawn at random from X[feature])

        A fold may have only a few samples, which is why the values are drawn from the whole column.
        """
        validator, features, rng = self.validator, self.ranked_features, np.random.default_rng(0)
        X, metric, splits = validator.X, validator.metric, validator.inspected_splits
        tests = [split.test[:INSPECTED_SAMPLES] for split in splits]
        n_repeats, parts = int(np.clip(INSPECTED_SAMPLES / 2 // sum(map(len, tests)), 1, 10)), []
        for model, test in zip(self.fold_models, tests, strict=True):
            indices = np.tile(
                test, (len(features) + 1, n_repeats)
            )  # a copy for each feature, and an intact one
            copies = X.iloc[indices.ravel()].reset_index(drop=True)
            for index, name in enumerate(features):
                sources = indices.copy()
                sources[index] = rng.integers(len(X), size=indices.shape[1])
                copies[name] = X[name].iloc[sources.ravel()].reset_index(drop=True)
            parts.append(model.predict(copies).y_pred.reshape(indices.shape))
        y_true = np.asarray(validator.y)[np.concatenate([np.tile(test, n_repeats) for test in tests])]
        *permuted, intact = (metric.score(y_true, y_pred) for y_pred in np.hstack(parts))
        return pd.Series(metric.sign * (intact - np.array(permuted)), features).sort_values(
            ascending=False, kind="stable"
        )

    @cached_property
    def strongest_feature(self) -> tuple[str, float]:
        """The feature with which a small tree scores best by itself, and that score."""
        X, y, metric = self.validator.X, self.validator.y, self.validator.metric
        validator = replace(self.validator, splits=self.validator.strategy.create_splits(y, 4))
        if isinstance(metric, MeanAbsoluteError):
            tree = CandidateModel(DecisionTreeRegressor(4, binary=False), metric)
        else:
            tree = CandidateModel(DecisionTree(max_depth=2 + y.nunique().bit_length()), metric)
        scores = {
            name: validator.score(replace(validator, X=X[[name]]).predict_out_of_fold(tree)[0].y_pred)
            for name in self.importances.index
        }
        return max(scores.items(), key=lambda item: metric.sign * item[1])

    @cached_property
    def learning_curve(self) -> pd.DataFrame:
        """The best model's score on the same folds, with a fraction of each training set. It ends at `scores`."""
        validator, rng = self.validator, np.random.default_rng(0)
        orders, points = [rng.permutation(split.train) for split in validator.splits], []
        for divisor in 64, 16, 4:
            if min(map(len, orders)) // divisor < 3:
                continue
            splits = [
                TrainTestIndices(order[: len(order) // divisor], split.test)
                for order, split in zip(orders, validator.splits, strict=True)
            ]
            try:
                predictions, _ = replace(validator, splits=splits).predict_out_of_fold(
                    self.candidates[self.best]
                )
            except ValueError:  # the model needs more samples, or more classes
                continue
            points.append(
                (np.mean([len(split.train) for split in splits]), validator.score(predictions.y_pred))
            )
        points.append((np.mean([*map(len, orders)]), self.scores[self.best]))
        return pd.DataFrame([(round(size), score) for size, score in points], columns=["size", "score"])


def evaluate_candidates(
    validator: CrossValidator,
    candidates: Mapping[str, CandidateModel],
    report_progress: Callable[[str], None],
) -> Evaluation:
    predictions, fold_models, features = {}, {}, validator.X.columns
    for number, (name, candidate) in enumerate(candidates.items(), 1):
        report_progress(
            f"Testing model {number} of {len(candidates)} on folds {validator.strategy.fold_type}: {name}"
        )
        try:
            predictions[name], fold_models[name] = validator.predict_out_of_fold(candidate)
        except Exception as error:
            error.add_note(
                f"This was raised by the model {name!r}, which gets the features as a DataFrame, unencoded."
            )
            raise
    if len(features) > MAX_RANKED_FEATURES and FOREST in fold_models:
        importances = fold_models[FOREST][0].estimator.feature_importances_
        features = features[np.sort(np.argsort(-importances, kind="stable")[:MAX_RANKED_FEATURES])]
    evaluation = Evaluation(validator, dict(candidates), predictions, features.tolist())
    vars(evaluation)["fold_models"] = fold_models[evaluation.best]  # so that they need not be fitted again
    return evaluation
