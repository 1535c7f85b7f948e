"""Turn the neighbours' labels into a majority vote, or their numeric targets into a mean."""

from typing import Any

import numpy as np

from mlhelpers.models.neighbours.search import RELATIVE_TOLERANCE, Neighbours
from mlhelpers.preprocessing.targets import as_labels
from mlhelpers.utils.arrays import Floats, Ints


def vote(labels: Any, weights: Any = None) -> Any:
    """Return the label with the most votes (lesson 03). A tie goes to the label that occurs first.

    The models use `count_votes`, which knows the distances and so can break a tie in a better way.

    Parameters
    ----------
    labels : list, array or Series
    weights : list, array or Series, optional
        The weight of each vote. By default they are all 1.

    Examples
    --------
    >>> vote(["A", "B", "B"]), vote(["A", "B", "B"], weights=[5, 1, 1])
    ('B', 'A')
    """
    labels = as_labels(labels).tolist()
    weights = np.ones(len(labels)) if weights is None else np.asarray(weights, dtype=float)
    if not labels:
        raise ValueError("labels must contain at least 1 element, got 0.")
    if weights.shape != (len(labels),) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError(
            f"weights must be {len(labels)} finite numbers >= 0, one for each label, got {weights}."
        )
    totals: dict[Any, float] = {}
    for label, weight in zip(labels, weights.tolist(), strict=True):
        totals[label] = totals.get(label, 0) + weight
    min_winning_total = max(totals.values()) * (1 - RELATIVE_TOLERANCE)
    return next(label for label, total in totals.items() if total >= min_winning_total)


def sort_voters(labels: Any, distances: Any) -> list[Any]:
    """Return `labels` from the nearest to the farthest, and in sorted order where the distances are equal.

    `vote` then breaks a draw as the model does, whatever the order of the training set.

    Examples
    --------
    >>> sort_voters(["B", "C", "A"], [0.8, 0.5, 0.8])
    ['C', 'A', 'B']
    """
    return [label for _, label in sorted(zip(distances, np.asarray(labels).tolist(), strict=True))]


def compute_uniform_weights(neighbours: Neighbours) -> Floats:
    return np.ones(len(neighbours.samples))


def compute_distance_weights(neighbours: Neighbours) -> Floats:
    """Return weights proportional to 1 / distance. If a neighbour is at distance 0, all the farther ones get 0."""
    distances, weights = neighbours.distances, compute_uniform_weights(neighbours)
    nearest = distances[neighbours.starts][neighbours.queries]
    return np.divide(nearest, distances, out=weights, where=distances > nearest)


WEIGHT_FUNCTIONS = {"uniform": compute_uniform_weights, "distance": compute_distance_weights}


def count_votes(neighbours: Neighbours, y: Ints, weights: Floats, n_classes: int) -> tuple[Ints, Floats]:
    """Return each query's winning class and class probabilities.

    Tie-breaking: among the classes with the most votes, the one with the nearest neighbour wins, and then the first.
    Values within `RELATIVE_TOLERANCE` tie. For each query, this replaces:

        for sample, distance, weight in neighbours:
            totals[y[sample]] += weight
            nearest[y[sample]] = min(nearest[y[sample]], distance)
        winner = min(classes, key=lambda label: (-totals[label], nearest[label], label))
    """
    n_queries = len(neighbours.starts)
    bins = y.take(neighbours.samples) * n_queries + neighbours.queries  # one for each class and query
    totals = np.bincount(bins, weights, minlength=n_classes * n_queries).reshape(n_classes, n_queries)
    nearest = np.full(totals.size, np.inf)
    np.minimum.at(nearest, bins, neighbours.distances)

    is_leading = totals >= totals.max(axis=0) * (1 - RELATIVE_TOLERANCE)
    nearest = np.where(is_leading, nearest.reshape(totals.shape), np.inf)
    is_winning = is_leading & (nearest <= nearest.min(axis=0) * (1 + RELATIVE_TOLERANCE))
    return is_winning.argmax(axis=0), (totals / totals.sum(axis=0)).T


def average_targets(neighbours: Neighbours, y: Floats, weights: Floats) -> Floats:
    """Return `np.average(y[samples], weights=weights)` over each query's neighbours."""
    weighted_sums = np.add.reduceat(weights * y[neighbours.samples], neighbours.starts)
    return weighted_sums / np.add.reduceat(weights, neighbours.starts)
