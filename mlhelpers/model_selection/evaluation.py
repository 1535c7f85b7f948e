"""Fit and score a model on many splits of one dataset."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy, deepcopy
from itertools import tee
from typing import Any

import numpy as np
lazy from tqdm import tqdm

from mlhelpers.model_selection.scorers import Scoring, resolve_scorer
from mlhelpers.model_selection.splits import take_rows
from mlhelpers.models.base import Classifier, Estimator, Regressor
from mlhelpers.models.neighbours.model import BaseNeighbours
from mlhelpers.preprocessing.encoded_dataset import EncodedDataset, TrainTestIndices
from mlhelpers.preprocessing.targets import as_labels, check_same_length
from mlhelpers.utils.arrays import Ints, Values
from mlhelpers.utils.validation import check_choice


class Evaluation:
    """A model, a dataset and a scorer. Each split fits a clone, so `model` is never modified."""

    def __init__(
        self, model: Any, X: Any, y: Any, scoring: Scoring, return_train_score: bool = False
    ) -> None:
        check_same_length(len(X), len(y))
        self.model, self.X, self.y, self.y_true = model, X, y, as_labels(y)
        self.scorer, self.return_train_score = resolve_scorer(scoring, model, y), return_train_score

    def score_splits(self, splits: Iterable[TrainTestIndices]) -> Iterator[list[float]]:
        """Yield [test score] for each split, or [training score, test score] with `return_train_score`."""
        if self._can_encode_once():
            dataset, (splits, same_splits) = self.model._encode_dataset(self.X, self.y), tee(splits)
            predictions = self.model._predict_test_sets(dataset, map(self._extend_test_set, splits))
            for split, y_pred in zip(same_splits, predictions, strict=True):
                yield self._score_predictions(y_pred, split, dataset)
            return
        for split in splits:
            model = clone_model(self.model)
            model.fit(take_rows(self.X, split.train), take_rows(self.y, split.train))
            yield [
                self.scorer.score_model(model, take_rows(self.X, indices), take_rows(self.y, indices))
                for indices in self._list_scored_sets(split)
            ]

    def score_parameter_values(
        self, splits: Sequence[TrainTestIndices], name: str, values: Sequence[Any]
    ) -> Iterator[tuple[int, int, list[float]]]:
        """Yield (value index, split index, scores) for each of the `values` of the parameter `name`."""
        if name == "k" and isinstance(self.model, BaseNeighbours) and self._can_encode_once():
            dataset = self.model._encode_dataset(self.X, self.y)
            for split_index, split in enumerate(splits):
                predictions = self.model._predict_for_each_k(dataset, self._extend_test_set(split), values)
                for value_index, y_pred in enumerate(predictions):
                    yield value_index, split_index, self._score_predictions(y_pred, split, dataset)
            return
        for value_index, value in enumerate(values):
            evaluation = copy(self)
            evaluation.model = _clone_with_parameter(self.model, name, value)
            for split_index, scores in enumerate(evaluation.score_splits(splits)):
                yield value_index, split_index, scores

    def _list_scored_sets(self, split: TrainTestIndices) -> list[Ints]:
        return [split.train, split.test] if self.return_train_score else [split.test]

    def _extend_test_set(self, split: TrainTestIndices) -> TrainTestIndices:
        return TrainTestIndices(split.train, np.concatenate(split)) if self.return_train_score else split

    def _can_encode_once(self) -> bool:
        """Whether the scorer needs only predictions, and the model is ours with no overridden method."""
        cls = type(self.model)
        return (
            self.scorer.metric is not None
            and issubclass(cls, Estimator)
            and (cls.fit, cls.predict) == (Estimator.fit, Estimator.predict)
            and getattr(cls, "score", None) in (Classifier.score, Regressor.score)
        )

    def _score_predictions(
        self, encoded_predictions: Values, split: TrainTestIndices, dataset: EncodedDataset
    ) -> list[float]:
        assert self.scorer.metric
        scores, start = list[float](), 0
        for indices in self._list_scored_sets(split):
            y_pred, start = encoded_predictions[start : start + len(indices)], start + len(indices)
            if self.scorer.is_accuracy:  # class codes compare faster than labels
                scores.append(np.count_nonzero(y_pred == dataset.y[indices]) / len(indices))
            else:
                y_pred = y_pred if self.scorer.is_regression else dataset.classes[y_pred]
                scores.append(float(self.scorer.metric(self.y_true[indices], y_pred)))
        return scores


def show_progress[Item](items: Iterable[Item], total: int, model: Any) -> Iterable[Item]:
    """Wrap `items` in a progress bar that appears only in a terminal, after half a second."""
    return tqdm(items, type(model).__name__, total, leave=False, delay=0.5, disable=None)


def clone_model(model: Any) -> Any:
    """Return a copy. scikit-learn's protocol drops the fitted state, which a model with `warm_start` would build on."""
    return model.__sklearn_clone__() if hasattr(model, "__sklearn_clone__") else deepcopy(model)


def _clone_with_parameter(model: Any, name: str, value: Any) -> Any:
    clone = clone_model(model)
    if hasattr(clone, "set_params"):
        clone.set_params(**{name: value})
    else:
        check_choice("parameter", name, vars(clone))
        setattr(clone, name, value)
    return clone
