"""Split criteria. Each defines the statistics to sum over samples, and the impurity of a group with those sums.

The statistics of many groups form one array of shape (n_statistics, n_groups). With the classes no and yes:

    sizes        [5, 4]
    statistics  [[3, 0],      the first group has 3 no and 2 yes,
                 [2, 4]]      and the second has 4 yes

A group's *cost* is its impurity times its size. So the costs of a split's branches add up, and

    gain = (cost of the node − costs of its branches) / size of the node

To add a classification criterion, subclass `ClassCriterion`, write its `compute_cost` as `Gini` does, and add it to
`CRITERIA`. `DecisionTree(criterion="its name")` then uses it.
"""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from mlhelpers.models.tree.level import Level
from mlhelpers.preprocessing.encoded_dataset import EncodedDataset
from mlhelpers.utils.arrays import Bools, Floats, Ints, Values

TOLERANCE = 1e-12  # gains that differ by less than this are equal


class NormalizedTargets(NamedTuple):
    targets: Ints
    tolerances: Floats  # for each node, the largest difference between two gains that counts as a tie
    gain_units: Floats | int  # for each node, the factor that converts a gain back to the tree's common unit


class Criterion(ABC):
    uses_gain_ratio = False  # whether features are compared by gain ratio rather than by gain

    @abstractmethod
    def compute_cost(self, sizes: Ints, statistics: Values) -> Floats:
        """Return impurity × size for each group, and 0 for an empty one: (n_statistics, ...) -> (...)."""

    @abstractmethod
    def gather_statistics(self, targets: Values, weights: Ints | None, order: Ints) -> Values:
        """Return the statistics of the samples at the indices `order`: shape (n_statistics, *order.shape)."""

    @abstractmethod
    def sum_statistics(
        self, targets: Values, weights: Ints | None, bins: Ints, n_bins: int, offsets: Ints | int = 0
    ) -> tuple[Ints, Values]:
        """Return each bin's size and statistics: (n_features, n_samples) -> ([n_statistics,] n_features, n_bins).

        This replaces:

            for feature, sample in np.ndindex(bins.shape):
                bin = bins[feature, sample] + offsets[sample]
                sizes[feature, bin] += weights[sample]
                statistics[:, feature, bin] += weights[sample] * statistics_of(targets[sample])
        """

    @abstractmethod
    def find_impure_nodes(self, sizes: Ints, statistics: Values, targets: Values, node_ids: Ints) -> Bools:
        """Return `[len(set(targets[node_ids == node])) > 1 for node in range(len(sizes))]`."""

    @abstractmethod
    def normalize_targets(self, targets: Values, level: Level) -> NormalizedTargets:
        """Return the integer targets with which to split the nodes of `level`."""


class ClassCriterion(Criterion):
    """The statistics are the class counts.

    `statistics[0]` may be another class in each node, so a cost must not depend on the order of the classes.
    """

    def __init__(self, dataset: EncodedDataset) -> None:
        self.n_classes = len(dataset.classes)

    def gather_statistics(self, targets: Values, weights: Ints | None, order: Ints) -> Values:
        one_hot = np.equal.outer(np.arange(targets.max() + 1), targets)
        return (one_hot * (1 if weights is None else weights)).take(order, axis=1)

    def sum_statistics(
        self, targets: Values, weights: Ints | None, bins: Ints, n_bins: int, offsets: Ints | int = 0
    ) -> tuple[Ints, Values]:
        shape = targets.max() + 1, len(bins), n_bins
        flat_indices = _flatten_bins(bins, n_bins, offsets + targets * (len(bins) * n_bins))
        counts = _sum_at(flat_indices, weights, shape)
        return counts.sum(axis=0), counts

    def find_impure_nodes(self, sizes: Ints, statistics: Values, targets: Values, node_ids: Ints) -> Bools:
        return statistics.max(axis=0) < sizes

    def normalize_targets(self, targets: Values, level: Level) -> NormalizedTargets:
        """A deep node has few of the classes, so renumber them, if there are over 4, to shorten its statistics:

        for node in nodes:
            targets[node] = np.unique(targets[node], return_inverse=True).inverse_indices
        """
        if self.n_classes > 4:
            pairs = level.segment_ids * self.n_classes + targets
            is_present = np.zeros(level.n_nodes * self.n_classes, dtype=bool)
            is_present[pairs] = True
            targets = is_present.reshape(level.n_nodes, -1).cumsum(axis=1).take(pairs) - 1
        return NormalizedTargets(targets, np.full(level.n_nodes, TOLERANCE), 1)


class Gini(ClassCriterion):
    """For n samples with class counts c,  n × Gini impurity = n × (1 − Σ (c/n)²) = n − Σ c² / n."""

    def compute_cost(self, sizes: Ints, statistics: Values) -> Floats:
        return sizes - (statistics**2).sum(axis=0) / np.maximum(sizes, 1)


class Entropy(ClassCriterion):
    """For n samples with class counts c,  n × entropy = n × Σ (c/n) log2(n/c) = n log2 n − Σ c log2 c."""

    def __init__(self, dataset: EncodedDataset) -> None:
        super().__init__(dataset)
        # A lookup is faster than a logarithm.
        self.n_log_n = compute_n_log_n(np.arange(len(dataset.y) + 1))

    def compute_cost(self, sizes: Ints, statistics: Values) -> Floats:
        sum_c_log_c = self.n_log_n.take(statistics[0])
        for counts in statistics[1:]:
            sum_c_log_c += self.n_log_n.take(counts)
        return np.subtract(self.n_log_n.take(sizes), sum_c_log_c, out=sum_c_log_c)


class GainRatio(Entropy):
    uses_gain_ratio = True


CRITERIA: dict[str, type[ClassCriterion]] = {
    "gain": Entropy,
    "entropy": Entropy,
    "gain_ratio": GainRatio,
    "gini": Gini,
}


class SquaredError(Criterion):
    """The only statistic is the sum s. Around their mean, n targets y have a squared error of Σ y² − s² / n.

    No split changes Σ y², so that term cancels in every gain, and the cost omits it.
    """

    def __init__(self, dataset: EncodedDataset) -> None:
        self.target_range = float(np.ptp(dataset.y)) or 1.0
        self.negative_reciprocals = -1 / np.maximum(np.arange(len(dataset.y) + 1), 1)

    def compute_cost(self, sizes: Ints, statistics: Values) -> Floats:
        costs = np.square(statistics[0], dtype=float)
        costs *= self.negative_reciprocals.take(sizes)
        return costs

    def gather_statistics(self, targets: Values, weights: Ints | None, order: Ints) -> Values:
        return (targets if weights is None else targets * weights).take(order)[None]

    def sum_statistics(
        self, targets: Values, weights: Ints | None, bins: Ints, n_bins: int, offsets: Ints | int = 0
    ) -> tuple[Ints, Values]:
        flat_indices, shape = _flatten_bins(bins, n_bins, offsets), (len(bins), n_bins)
        sums = _sum_at(flat_indices, targets if weights is None else targets * weights, shape)
        return _sum_at(flat_indices, weights, shape), sums[None]

    def find_impure_nodes(self, sizes: Ints, statistics: Values, targets: Values, node_ids: Ints) -> Bools:
        representatives, is_impure = np.empty(len(sizes)), np.zeros(len(sizes), dtype=bool)
        representatives[node_ids] = targets
        is_impure[node_ids.compress(targets != representatives.take(node_ids))] = True
        return is_impure

    def normalize_targets(self, targets: Values, level: Level) -> NormalizedTargets:
        """Centre each node's targets, to avoid catastrophic cancellation in the gains.

        Then scale each node so that its absolute values sum to at most 2**61, and round. That keeps the precision
        of a float, and sums of integers are exact and several times as fast. For each node:

            step = targets.std() * size / 2**61
            targets = round((targets - targets.mean()) / step)
        """
        means = level.compute_means(targets)
        centred = (targets - level.broadcast(means)) / self.target_range
        deviations = np.sqrt(level.compute_means(centred**2))
        rounding_errors = 2 * np.spacing(np.abs(means)) / self.target_range  # of the targets themselves
        quantization_steps = (
            np.maximum(deviations, 1e-150) * level.sizes / 2.0**61
        )  # mean |y| is at most the deviation
        tolerances = (deviations / quantization_steps) * (
            (TOLERANCE * deviations + rounding_errors) / quantization_steps
        )
        return NormalizedTargets(
            np.rint(centred / level.broadcast(quantization_steps)).astype(np.int64),
            tolerances,
            quantization_steps**2,
        )


def compute_n_log_n(n: Values) -> Floats:
    """Return n × log2(n), which is 0 for n = 0."""
    return n * np.log2(np.maximum(n, 1))


def _flatten_bins(bins: Ints, n_bins: int, offsets: Ints | int) -> Ints:
    """Return the flat index of each (feature, bin + offset) in an array of shape (n_features, n_bins)."""
    flat_indices = np.add(bins, offsets, dtype=np.intp)
    if len(bins) > 1:
        flat_indices += np.arange(0, len(bins) * n_bins, n_bins)[:, None]
    return flat_indices


def _sum_at(flat_indices: Ints, values: Values | None, shape: tuple[int, ...]) -> Values:
    """Add each sample's value, or 1 if `values` is None, at its flat indices in an array of zeros.

    >>> _sum_at(np.array([[0, 1, 0], [2, 2, 3]]), np.array([10, 20, 30]), shape=(2, 2)).tolist()
    [[40, 20], [30, 30]]
    """
    if values is None:
        return np.bincount(flat_indices.ravel(), minlength=math.prod(shape)).reshape(shape)
    sums = np.zeros(shape, dtype=values.dtype)
    addends = values[None].repeat(len(flat_indices), axis=0)
    np.add.at(sums.ravel(), flat_indices.ravel(), addends.ravel())  # np.bincount would round large integers
    return sums
