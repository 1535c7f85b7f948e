"""The data that an experiment produces."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from mlhelpers.datasets.dataset import Dataset
from mlhelpers.experiment.candidates import CandidateModel
from mlhelpers.experiment.evaluation import Evaluation
from mlhelpers.experiment.leakage import LeakageTest
from mlhelpers.experiment.metrics import MeanAbsoluteError, Metric
from mlhelpers.experiment.strategies import FoldType
from mlhelpers.models.tree.model import BaseDecisionTree, DecisionTree, DecisionTreeRegressor


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    table: Dataset
    X: pd.DataFrame  # every row and column of `table`, in a canonical order
    y: pd.Series
    is_task_inferred: bool
    excluded: frozendict[str, str]  # each feature that no model gets, with the reason
    evaluations: frozendict[FoldType, Evaluation]  # the first is the headline, and one is shuffled
    leakage_tests: tuple[LeakageTest, ...]
    _final_models: dict[tuple[str, ...], CandidateModel] = field(default_factory=dict, init=False)

    @property
    def headline(self) -> Evaluation:
        return next(iter(self.evaluations.values()))

    @property
    def measure(self) -> Metric:
        """The metric. Its `name` is "accuracy", "balanced accuracy" or "mean absolute error"."""
        return self.headline.validator.metric

    @property
    def is_regression(self) -> bool:
        return isinstance(self.measure, MeanAbsoluteError)

    @property
    def scores(self) -> dict[str, float]:
        """Each model's score on held-out rows."""
        return dict(self.headline.scores)

    @property
    def baseline(self) -> float:
        """The score of the best constant prediction."""
        return self.headline.baseline

    @property
    def best(self) -> str:
        """The name of the model with the best score."""
        return self.headline.best

    @property
    def winner(self) -> str | None:
        """`best`, if it clearly beats the baseline, and otherwise None."""
        return self.headline.winner

    @property
    def importances(self) -> pd.Series:
        """How much worse the best model scores when each feature is shuffled. The most useful comes first."""
        return self.headline.importances.copy()

    @property
    def model(self) -> Any:
        """The best model, fitted to every row on first use. Its input is `summary["columns"]`, in `table`'s order."""
        return self.fit_final_model(self.headline).estimator

    @property
    def summary(self) -> dict[str, Any]:
        """What the command writes into summary.json."""
        validator, ranked = self.headline.validator, self.importances.index.tolist()
        return {
            "task": "amounts" if self.is_regression else "classes",
            "folds": validator.strategy.fold_type.value,
            "by": validator.strategy.column,
            "measure": self.measure.name,
            "baseline": self.baseline,
            "scores": self.scores,
            "winner": self.winner,
            "tied": self.headline.tied if self.winner else [],
            "left_out": [name for name in self.X.columns.tolist() if name not in validator.X],
            "columns": ranked + [name for name in validator.X.columns.tolist() if name not in ranked],
            "other_folds": [
                {"folds": fold_type.value, "by": other.validator.strategy.column}
                | {"baseline": other.baseline, "scores": dict(other.scores), "winner": other.winner}
                for fold_type, other in list(self.evaluations.items())[1:]
            ],
        }

    @cached_property
    def small_tree(self) -> BaseDecisionTree:
        """A binary tree of depth 3 at most, for the report."""
        X, y = self.headline.validator.X, self.headline.validator.y
        leaf_size = max(1, len(y) // 100)
        if self.is_regression:
            return DecisionTreeRegressor(3, min_samples_leaf=leaf_size).fit(X, y)
        should_prune = self.measure.name == "accuracy"
        return DecisionTree(max_depth=3, prune=should_prune, min_samples_leaf=leaf_size, binary=True).fit(
            X, y
        )

    def fit_final_model(self, evaluation: Evaluation) -> CandidateModel:
        """Return the best model of `evaluation`, fitted once to every row, even if it was tested on a subsample."""
        features = evaluation.validator.X.columns
        if (key := (evaluation.best, *features)) not in self._final_models:
            self._final_models[key] = evaluation.candidates[evaluation.best].fit(self.X[features], self.y)
        return self._final_models[key]
