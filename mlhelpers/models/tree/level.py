"""The training samples during growth: ranked once, and then partitioned into the nodes of each level."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from mlhelpers.preprocessing.encoded_dataset import EncodedDataset
from mlhelpers.preprocessing.features import CategoricalFeature
from mlhelpers.utils.arrays import (
    Floats,
    Ints,
    Segments,
    Values,
    compute_starts,
    concatenate_ranges,
    find_unique_with_inverse,
    slice_evenly,
    sort_with_order,
)


class Level(Segments):
    """The nodes at one depth. Their samples are concatenated in one array, with a segment for each node.

    A sample that a bootstrap draws twice is listed once, with a weight of 2, which saves a third of the work.

    >>> level = Level.from_roots([np.array([0, 1, 2]), np.array([1, 4, 4])])
    >>> level.samples, level.weights, level.lengths, level.sizes
    (array([0, 1, 2, 1, 4]), array([1, 1, 1, 1, 2]), array([3, 2]), array([3, 3]))
    """

    def __init__(self, samples: Ints, weights: Ints | None, lengths: Ints) -> None:
        super().__init__(lengths)
        self.samples = samples  # row indices in the training set
        self.weights = weights  # None if each is 1
        self.n_nodes = len(lengths)
        self.sizes = (
            lengths if weights is None else self.sum(weights)
        )  # unlike `lengths`, these count repeats

    @classmethod
    def from_roots(cls, training_sets: Sequence[Ints]) -> Self:
        """Return a root for each array of row indices, with `np.unique(indices, return_counts=True)` as its samples."""
        indices, n_roots = np.concatenate(training_sets), len(training_sets)
        row_starts = np.arange(n_roots + 1) * (indices.max() + 1)
        counts = np.bincount(indices + row_starts[:-1].repeat([len(each) for each in training_sets]))
        present = (counts > 0).nonzero()[0]
        lengths = np.diff(present.searchsorted(row_starts))
        weights = counts.take(present) if len(present) < len(indices) else None
        return cls(present - row_starts[:-1].repeat(lengths), weights, lengths)

    def compute_means(self, values: Values) -> Floats:
        return self.sum(values if self.weights is None else values * self.weights) / self.sizes

    def select_nodes(self, nodes: Ints) -> Level:
        return self.select_samples(
            concatenate_ranges(self.starts[nodes], self.lengths[nodes]), self.lengths[nodes]
        )

    def select_samples(self, indices: Ints | slice, lengths: Ints) -> Level:
        """Return the samples at `indices` as nodes of these `lengths`."""
        return Level(self.samples[indices], None if self.weights is None else self.weights[indices], lengths)

    def assign_children(self, node_ids: Ints, branches: Ints) -> Assignment:
        """Send each sample down its branch. The children are numbered by parent, and then by branch. This replaces:

            children = sorted({(node_ids[node], branch) for node, branch in zip(segment_ids, branches)})
            child_ids = [children.index((node_ids[node], branch)) for node, branch in zip(segment_ids, branches)]

        >>> level = Level.from_roots([np.array([0, 1, 2]), np.array([5, 6])])
        >>> children = level.assign_children(np.array([8, 9]), branches=np.array([1, 0, 1, 0, 2]))
        >>> children.node_ids, children.parents, children.branches
        (array([1, 0, 1, 2, 3]), array([8, 8, 9, 9]), array([0, 1, 0, 2]))
        >>> children.gather_level(nodes=np.array([3, 1])).samples
        array([6, 0, 2])
        """
        n_branches = int(branches.max()) + 1
        keys = self.broadcast(node_ids * n_branches) + branches
        child_keys, child_ids, lengths = find_unique_with_inverse(
            keys, (int(node_ids.max()) + 1) * n_branches
        )
        return Assignment(self, child_ids, lengths, *np.divmod(child_keys, n_branches))


class Assignment(NamedTuple):
    """The node that each sample of `source` belongs to, at the next depth."""

    source: Level
    node_ids: Ints  # for each sample
    lengths: Ints  # for each node, as are the next two
    parents: Ints
    branches: Ints

    def gather_level(self, nodes: Ints) -> Level:
        """Return the level of `nodes`, whose samples are `[*samples[node_ids == node] for node in nodes]`."""
        new_ids = np.full(len(self.lengths), -1)
        new_ids[nodes] = np.arange(len(nodes))
        keys = new_ids.take(self.node_ids)
        kept = (keys >= 0).nonzero()[0]
        return self.source.select_samples(kept.take(sort_with_order(keys.take(kept))[1]), self.lengths[nodes])


class FeatureRanks:
    """The rank of each element of `X` among its feature's distinct values. The last rank is reserved for missing.

    >>> ranks = FeatureRanks(EncodedDataset.from_labels([[7.5, "b"], [2, "a"], [None, "a"], [7.5, "c"]], list("xyxy")))
    >>> ranks.table.tolist(), ranks.n_values.tolist()
    ([[1, 0, 2, 1], [1, 0, 0, 2]], [3, 4])
    >>> ranks.get_values(features=np.array([0, 0]), ranks=np.array([1, 2]))
    array([7.5, nan])
    """

    def __init__(self, dataset: EncodedDataset) -> None:
        columns, self.is_numeric = dataset.X.T, dataset.schema.is_numeric
        table = np.empty(columns.shape, dtype=np.uint32)  # (n_features, n_samples)
        values: dict[int, Values] = {}
        for index, feature in enumerate(dataset.schema.features):
            if isinstance(feature, CategoricalFeature):
                values[index] = feature.codes_in_sorted_order
                table[index] = values[index].argsort().take(columns[index].astype(np.intp))
        numeric = self.is_numeric.nonzero()[0]
        for block in slice_evenly(len(numeric), columns.shape[1]):
            table[numeric[block]], distinct_values = _rank_values(columns[numeric[block]])
            values.update(zip(numeric[block].tolist(), distinct_values, strict=True))
        values_by_feature = [values[index] for index in range(len(columns))]
        self.n_values = np.array([len(distinct) for distinct in values_by_feature])
        self.table: Ints = table.astype(
            np.min_scalar_type(self.n_values.max()), copy=False
        )  # to fit the cache
        has_missing = self.is_numeric & (table.max(axis=1) == self.n_values - 1)
        self.missing_rank = np.where(has_missing, self.n_values - 1, -1)
        self._values, self._starts = (
            np.concatenate(values_by_feature, dtype=float),
            compute_starts(self.n_values),
        )

    def gather_ranks(self, features: Ints, level: Level) -> Ints:
        """Return each sample's rank in its node's candidate features: (n_candidates, n_nodes) -> (..., n_samples).

        This is `table[features[candidate, node_of_sample], sample]` for each candidate and sample.
        If all the nodes have the same candidates, `features` may have the shape (n_candidates, 1).
        """
        first, count = int(features[0, 0]), len(features)
        if features.shape[1] == 1 and features[:, 0].tolist() == [*range(first, first + count)]:
            return self.table[first : first + count].take(level.samples, axis=1)
        offsets = features * self.table.shape[1]
        return self.table.take(
            (offsets if features.shape[1] == 1 else level.broadcast(offsets)) + level.samples
        )

    def get_values(self, features: Ints, ranks: Ints, level: Level | None = None) -> Floats:
        """Return the number, or the category's code, that has each of `ranks` in its feature.

        With `level`, there is a feature for each node and a rank for each sample.
        """
        starts = self._starts.take(features)
        return self._values.take((starts if level is None else level.broadcast(starts)) + ranks)


def _rank_values(columns: Floats) -> tuple[Ints, list[Floats]]:
    """Return the ranks in each row of `columns`, and its distinct values followed by NaN. This replaces:

    for column in columns:
        distinct, ranks = np.unique(column, return_inverse=True)
        distinct = [*distinct[~np.isnan(distinct)], np.nan]
    """
    columns = np.ascontiguousarray(np.fmin(columns, np.inf))  # NaN becomes infinity, which equals itself
    with np.errstate(invalid="ignore"):
        as_bytes = columns.astype(np.uint8)  # values such as pixels can have a radix sort, four times as fast
    order = (
        as_bytes.argsort(axis=1, kind="stable") if (as_bytes == columns).all() else columns.argsort(axis=1)
    )
    order += np.arange(len(columns))[:, None] * columns.shape[1]
    ordered, is_first = columns.take(order), np.ones(columns.shape, dtype=bool)
    is_first[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    ranks = np.empty(columns.shape, dtype=np.uint32)
    ranks.ravel()[order] = is_first.cumsum(axis=1, dtype=np.uint32) - 1
    is_first &= ordered < np.inf
    return ranks, [np.concatenate([row[mask], [np.nan]]) for row, mask in zip(ordered, is_first, strict=True)]
