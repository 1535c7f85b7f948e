"""The k-nearest neighbours estimators."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from copy import copy
from typing import Any

import numpy as np

from mlhelpers.models.base import SKLEARN_PARAMETERS, Classifier, Estimator, Regressor
from mlhelpers.models.explanation import select_likeliest_classes, truncate_lines
from mlhelpers.models.neighbours.metric import DistanceMetric
from mlhelpers.models.neighbours.search import RELATIVE_TOLERANCE, Neighbours, NeighbourSearch, QueryResults
from mlhelpers.models.neighbours.voting import WEIGHT_FUNCTIONS, average_targets, count_votes
from mlhelpers.preprocessing.encoded_dataset import EncodedDataset, TrainTestIndices
from mlhelpers.preprocessing.schema import wrap_sample
from mlhelpers.utils.arrays import Floats, Ints, Values
from mlhelpers.utils.text import format_significant
from mlhelpers.utils.validation import check_choice, check_integer, reject_unsupported_parameters


class BaseNeighbours(Estimator):
    """The fitting and neighbour search that the classifier and the regressor share."""

    @reject_unsupported_parameters(**SKLEARN_PARAMETERS)
    def __init__(
        self,
        k: int = 5,
        metric: str = "euclidean",
        p: float = 2,
        weights: str = "uniform",
        scale: str | None = None,
    ) -> None:
        self.k = k
        self.metric = metric
        self.p = p
        self.weights = weights
        self.scale = scale

    def kneighbors(self, X: Any) -> tuple[Floats, Ints]:
        """Return the distances and indices of exactly k training samples for each row of `X`.

        They come nearest first, and in training order where the distances are equal.

        Examples
        --------
        >>> KNearestNeighbors(k=2).fit([[0], [5], [7]], ["a", "b", "c"]).kneighbors([[8]])
        (array([[1., 3.]]), array([[2, 1]]))
        """
        distances, indices = self._map_neighbours(
            self._encode_features(X), lambda neighbours: neighbours.select_exactly(self._k)
        )
        return distances, indices

    def voters(self, X: Any) -> list[Ints]:
        """Return the indices of the training samples that vote on each row of `X`: k, or more if there is a tie.

        Examples
        --------
        >>> KNearestNeighbors(k=1).fit([[0], [5], [7]], ["a", "b", "c"]).voters([[1], [6]])
        [array([0]), array([1, 2])]
        """

        def list_indices(neighbours: Neighbours) -> QueryResults:
            return (np.fromiter(np.split(neighbours.samples, neighbours.starts[1:]), dtype=object),)

        return self._map_neighbours(self._encode_features(X), list_indices)[0].tolist()

    def explain(self, row: Any) -> str:
        """List the neighbours of one `row`, given as a list, a dictionary or a Series, and what they decide.

        Examples
        --------
        >>> print(KNearestNeighbors(k=3).fit([[0], [4], [7], [20]], ["a", "b", "b", "a"]).explain([1]))
        the 3 nearest training rows:
            row 0 at distance 1: a
            row 1 at distance 3: b
            row 2 at distance 6: b
        so predict b (share of the vote: b 66.7%, a 33.3%)
        """
        X = self._encode_features(wrap_sample(row))
        (indices,), (distances,) = self._map_neighbours(
            X, lambda neighbours: (neighbours.samples[None], neighbours.distances[None])
        )
        neighbours = Neighbours(np.zeros(len(indices), dtype=np.intp), indices, distances, np.array([0]))
        weights = self._compute_weights(neighbours)
        lines = [
            f"row {index} at distance {format_significant(distance, 4)}: {self._format_target(self._y[index])}"
            + (f", with {weight / weights.sum():.1%} of the weight" if weights.min() < 1 else "")
            for index, distance, weight in zip(indices, distances, weights, strict=True)
        ]
        heading = (
            f"the {len(lines):,} nearest training rows" if len(lines) > 1 else "the nearest training row"
        )
        ties = f" (k={self._k}, and the last ones are equally near)" if len(lines) > self._k else ""
        return "\n".join(
            [f"{heading}{ties}:", *truncate_lines(lines, "rows"), self._describe_result(neighbours)]
        )

    @abstractmethod
    def _format_target(self, target: Any) -> str: ...

    @abstractmethod
    def _describe_result(self, neighbours: Neighbours) -> str:
        """Return the last line of `explain`, for the `neighbours` of one query."""

    def _predict_for_each_k(
        self, dataset: EncodedDataset, split: TrainTestIndices, ks: Sequence[int]
    ) -> Values:
        """Return each k's predictions on `split`, from one search for the largest: shape (len(ks), n_test_samples)."""
        for k in ks:
            check_integer("k", k, 1)
        model = copy(self).set_params(k=max(ks))
        model._fit(dataset.take(split.train))

        def predict_each(neighbours: Neighbours) -> QueryResults:
            return tuple(model._predict_from_neighbours(neighbours.select_with_ties(k)) for k in ks)

        return np.array(model._map_neighbours(dataset.X[split.test], predict_each))

    def _fit(self, dataset: EncodedDataset) -> None:
        check_integer("k", self.k, 1)
        check_choice("weights", self.weights, WEIGHT_FUNCTIONS)
        if self.k > len(dataset.y):
            raise ValueError(
                f"k must be <= n_samples, got k={self.k} and n_samples={len(dataset.y)}. Lower k or add samples."
            )
        self._search = NeighbourSearch(
            DistanceMetric.from_training_set(dataset.schema, dataset.X, self.metric, self.p, self.scale)
        )
        self._y, self._n_classes = dataset.y, len(dataset.classes)
        self._k, self._compute_weights = int(self.k), WEIGHT_FUNCTIONS[self.weights]

    def _map_neighbours(self, X: Floats, function: Callable[[Neighbours], QueryResults]) -> QueryResults:
        return self._search.map_neighbours(function, X, self._k)

    def _predict(self, X: Floats) -> Values:
        return self._map_neighbours(X, lambda neighbours: (self._predict_from_neighbours(neighbours),))[0]

    @abstractmethod
    def _predict_from_neighbours(self, neighbours: Neighbours) -> Values:
        """Return each query's class index or predicted target."""


class KNearestNeighbors(BaseNeighbours, Classifier):
    """Classify a sample by a majority vote among its k nearest training samples (lesson 04).

    Every sample as near as the k-th votes. A tied vote goes to the class with the nearest neighbour, and then to the
    class that sorts first. So the order of the training set never changes a prediction.

    Parameters
    ----------
    k : int
        The number of neighbours, before ties: scikit-learn's `n_neighbors`.
    metric : {"euclidean", "manhattan", "minkowski", "chebyshev", "hamming"}
        The distance metric. Two categories differ by 0 or 1.
    p : float
        The power of the Minkowski metric.
    weights : {"uniform", "distance"}
        Whether a neighbour's weight is 1, or 1 / distance.
    scale : {None, "range", "standard"}
        Leave each numeric feature as it is, or divide it by its training range or standard deviation.

    Examples
    --------
    >>> model = KNearestNeighbors(k=3).fit([[0, 1], [1, 1], [0, 0], [1, 1]], ["A", "A", "B", "B"])
    >>> model.predict([[1, 0.2]]).tolist()
    ['B']
    """

    def _count_votes(self, neighbours: Neighbours) -> tuple[Ints, Floats]:
        return count_votes(neighbours, self._y, self._compute_weights(neighbours), self._n_classes)

    def _predict_from_neighbours(self, neighbours: Neighbours) -> Values:
        return self._count_votes(neighbours)[0]

    def _predict_proba(self, X: Floats) -> Floats:
        return self._map_neighbours(X, self._count_votes)[1]

    def _format_target(self, target: Any) -> str:
        return str(self._classes[target])

    def _describe_result(self, neighbours: Neighbours) -> str:
        (winner,), (probabilities,) = self._count_votes(neighbours)
        ranked = [code for code in select_likeliest_classes(probabilities, winner) if probabilities[code]]
        summary = ", ".join(f"{self._classes[code]} {probabilities[code]:.1%}" for code in ranked)
        is_tie = len(ranked) > 1 and probabilities[ranked[1]] >= probabilities[winner] * (
            1 - RELATIVE_TOLERANCE
        )
        rule = (
            "; a tie goes to the nearest neighbour, and then to the class that sorts first" if is_tie else ""
        )
        return f"so predict {self._classes[winner]} (share of the vote: {summary}{rule})"


class KNearestNeighborsRegressor(BaseNeighbours, Regressor):
    """Predict a numeric target as the mean of the k nearest training samples.

    The parameters are those of `KNearestNeighbors`, and here too every sample as near as the k-th counts.

    Examples
    --------
    >>> KNearestNeighborsRegressor(k=2).fit([[1], [2], [9]], [10, 20, 90]).predict([[0], [5]])
    array([15., 40.])
    """

    def _predict_from_neighbours(self, neighbours: Neighbours) -> Values:
        return average_targets(neighbours, self._y, self._compute_weights(neighbours))

    def _format_target(self, target: Any) -> str:
        return format_significant(target, 6)

    def _describe_result(self, neighbours: Neighbours) -> str:
        kind = "weighted mean" if self._compute_weights(neighbours).min() < 1 else "mean"
        return (
            f"so predict {self._format_target(self._predict_from_neighbours(neighbours)[0])} (their {kind})"
        )
