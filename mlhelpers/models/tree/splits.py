"""Find the best split of each node on each candidate feature: the best threshold, or the best category.

Take one node, and a feature of temperatures. First sort its values into bins, each with its class counts:

    value            64    65    70    80
    no, yes          0 1   1 0   0 2   2 0       `build_histograms`

A threshold lies between two adjacent values. The left child gets a cumulative sum, and the right child the rest:

    split after      64    65    70
    left             0 1   1 1   1 3             `find_binary_splits`
    right            3 2   2 2   2 0
    size × entropy   4.9   6.0   3.2             The lowest wins, so the threshold is midway between 70 and 80.

For a one-vs-rest split of a categorical feature, the left child is one bin. In a multiway split, each bin is
a child.

The code does this for many nodes and features at once. The nodes' bins are concatenated along the last axis, and the
axis before it runs over the candidate features. In a single tree all the nodes have the same candidates, so with four
features, `features` is [[0], [1], [2], [3]]. In a forest it has a column for each node.
"""

from typing import NamedTuple

import numpy as np

from mlhelpers.models.tree.criteria import Criterion, compute_n_log_n
from mlhelpers.models.tree.level import FeatureRanks, Level
from mlhelpers.utils.arrays import Bools, Floats, Ints, Segments, Values


class Histograms(NamedTuple):
    """An array here has a single row if it is the same for every candidate."""

    nodes: Segments  # which bins belong to which node
    keys: Ints  # (n_candidates, n_bins): node index × n_ranks + the rank of the bin's value
    n_ranks: int
    is_last_of_value: Bools  # whether the bin is the last nonempty one that has its value
    sizes: Ints
    statistics: Values  # (n_statistics, n_candidates, n_bins)


class CandidateSplits(NamedTuple):
    """The best split on each candidate feature of each node: (n_candidates, n_nodes)."""

    costs: Floats  # summed over its children; infinite if no split is valid
    ranks: Ints  # of the highest value that goes left, or of the category that does
    split_information: Floats  # the entropy of the children's sizes, if the criterion is the gain ratio


def build_histograms(
    feature_ranks: FeatureRanks, features: Ints, level: Level, targets: Values, criterion: Criterion
) -> Histograms:
    """Sort each node's samples into bins by the value of each candidate feature.

    A node whose samples have the ranks 2, 0, 2 can be binned in two ways:

        a bin for each possible value      ranks 0 1 2    sizes 1 0 2    faster if the feature has few values
        a bin for each sample, sorted      ranks 0 2 2    sizes 1 1 1    faster if it has many
    """
    n_ranks, n_samples = int(feature_ranks.n_values[features].max()), len(level.samples)
    ranks = feature_ranks.gather_ranks(features, level)
    if (n_bins := level.n_nodes * n_ranks) <= 2 * n_samples:
        if len(ranks) > 1 and n_ranks <= 16 and 2 * n_bins * n_ranks <= n_samples:
            sizes, statistics = _bin_feature_pairs(ranks, n_ranks, level, targets, criterion)
        else:
            offsets = level.broadcast(np.arange(0, n_bins, n_ranks))
            sizes, statistics = criterion.sum_statistics(targets, level.weights, ranks, n_bins, offsets)
        nodes = Segments(np.full(level.n_nodes, n_ranks))
        return Histograms(nodes, np.arange(n_bins)[None], n_ranks, sizes > 0, sizes, statistics)

    keys, order = level.sort(ranks, n_ranks)
    is_last_of_value = np.ones(keys.shape, dtype=bool)
    np.not_equal(keys[:, :-1], keys[:, 1:], out=is_last_of_value[:, :-1])
    weights = np.ones((1, n_samples), dtype=np.intp) if level.weights is None else level.weights.take(order)
    if feature_ranks.is_numeric[features].all():
        statistics = criterion.gather_statistics(targets, level.weights, order)
        return Histograms(level, keys, n_ranks, is_last_of_value, weights, statistics)
    # A category needs all its samples in one bin, so they move to the first: the sizes 1 1 1 become 1 2 0.
    first_bins = np.maximum.accumulate(np.roll(is_last_of_value, 1, axis=1) * np.arange(n_samples), axis=1)
    bins = np.empty_like(order)
    np.put_along_axis(bins, order, first_bins, axis=1)
    sizes, statistics = criterion.sum_statistics(targets, level.weights, bins, n_samples)
    return Histograms(level, keys, n_ranks, sizes > 0, sizes, statistics)


def _bin_feature_pairs(
    ranks: Ints, n_ranks: int, level: Level, targets: Values, criterion: Criterion
) -> tuple[Ints, Values]:
    """Return the sizes and statistics of a bin for each value, with one pass over the samples for every two features.

    The pass fills a contingency table, whose row and column sums are the two histograms:

        first feature     0 0 1 1          1 1 | 2
        second feature    0 1 1 1          0 2 | 2
                                           ---
                                           1 3
    """
    n_pairs, table_size = (
        (len(ranks) + 1) // 2,
        n_ranks**2,
    )  # with an odd count, the middle feature is in two pairs
    pairs = ranks[:n_pairs] * n_ranks + ranks[-n_pairs:]
    offsets = level.broadcast(np.arange(level.n_nodes) * table_size)
    sizes, statistics = criterion.sum_statistics(
        targets, level.weights, pairs, level.n_nodes * table_size, offsets
    )

    def sum_margins(tables: Values) -> Values:
        tables = tables.reshape(*tables.shape[:-1], level.n_nodes, n_ranks, n_ranks)
        first, second = np.einsum("...ij->...i", tables), np.einsum("...ij->...j", tables)
        margins = np.concatenate([first, second[..., len(ranks) % 2 :, :, :]], axis=-3)
        return margins.reshape(*margins.shape[:-2], -1)

    return sum_margins(sizes), sum_margins(statistics)


def find_binary_splits(
    histograms: Histograms,
    is_numeric: Bools,
    missing_rank: Ints,
    criterion: Criterion,
    min_samples_leaf: int,
    tolerances: Floats,
) -> CandidateSplits:
    """Find the best threshold of each numeric feature, and the best single category of each categorical one.

    Among equal splits, the lowest value wins. Apart from missing values and the gain ratio, this replaces:

        for candidate, node in product(candidates, nodes):
            for bin in node.bins:
                left = sum(node.bins[: bin + 1]) if is_numeric[candidate] else node.bins[bin]
                right = sum(node.bins) - left
                if ends_value[bin] and min(left.size, right.size) >= min_samples_leaf:
                    costs[bin] = compute_cost(left) + compute_cost(right)
            best[candidate, node] = the first bin with costs[bin] <= min(costs) + tolerances[node]
    """
    nodes, keys, n_ranks, is_valid, sizes, statistics = histograms

    # Missing numbers get a third child, which is the same for every threshold.
    missing_size: Ints = np.zeros((1, 1), dtype=np.intp)
    missing_cost: Floats = np.zeros((1, 1))
    if has_missing := missing_rank.max() >= 0:
        is_missing = keys == nodes.broadcast(np.arange(len(nodes.lengths)) * n_ranks + missing_rank)
        missing_size = nodes.sum(sizes * is_missing)
        missing_cost = criterion.compute_cost(missing_size, nodes.sum(statistics * is_missing))
        sizes, statistics, is_valid = sizes * ~is_missing, statistics * ~is_missing, is_valid & ~is_missing

    def compute_left_and_right_sums(values: Values) -> tuple[Values, Values]:
        # Without missing values, a node's total is the same for every candidate.
        totals = nodes.sum(values if has_missing else values[..., :1, :])
        if not is_numeric.any():
            return values, nodes.broadcast(totals) - values
        left: Values = nodes.cumsum(values, totals)
        if not is_numeric.all():
            left = np.where(
                is_numeric if is_numeric.shape[1] == 1 else nodes.broadcast(is_numeric), left, values
            )
        return left, nodes.broadcast(totals) - left

    (left_size, right_size), (left, right) = (
        compute_left_and_right_sums(sizes),
        compute_left_and_right_sums(statistics),
    )
    costs = criterion.compute_cost(left_size, left).astype(float, copy=False)
    costs += criterion.compute_cost(right_size, right)

    if has_missing:
        n_large_children = (left_size >= min_samples_leaf).astype(int) + (right_size >= min_samples_leaf)
        n_large_children = n_large_children + nodes.broadcast(missing_size >= min_samples_leaf)
        has_one_value = nodes.broadcast(nodes.sum(is_valid) == 1)  # only then may the right child be empty
        is_valid = is_valid & (n_large_children >= 2) & ((right_size > 0) | has_one_value)
    else:
        is_valid = is_valid & (left_size >= min_samples_leaf) & (right_size >= min_samples_leaf)
    np.put(costs, np.flatnonzero(~is_valid), np.inf)

    best = nodes.argmin(costs, tolerances)

    def take_best(values: Values) -> Values:
        return values.take(best if len(values) > 1 else best % values.size)

    split_information: Floats = np.zeros(best.shape)
    if criterion.uses_gain_ratio:
        child_sizes = np.array(np.broadcast_arrays(take_best(left_size), take_best(right_size), missing_size))
        split_information = _compute_split_information(
            child_sizes.sum(axis=0), compute_n_log_n(child_sizes).sum(axis=0)
        )
    ranks = take_best(keys) - np.arange(best.shape[1]) * n_ranks
    return CandidateSplits(costs.take(best) + missing_cost, ranks, split_information)


def find_multiway_splits(
    histograms: Histograms, criterion: Criterion, min_samples_leaf: int
) -> CandidateSplits:
    """Score the split that has a child for each category. For each candidate and node, this replaces:

    if sum(bin.size >= min_samples_leaf for bin in node.bins) >= 2:
        cost = sum(compute_cost(bin) for bin in node.bins)
    """
    nodes, sizes = histograms.nodes, histograms.sizes
    is_valid = nodes.sum(sizes >= min_samples_leaf) >= 2
    costs = np.where(is_valid, nodes.sum(criterion.compute_cost(sizes, histograms.statistics)), np.inf)
    split_information: Floats = np.zeros(costs.shape)
    if criterion.uses_gain_ratio:
        split_information = _compute_split_information(nodes.sum(sizes), nodes.sum(compute_n_log_n(sizes)))
    return CandidateSplits(costs, np.zeros(costs.shape, dtype=np.intp), split_information)


def _compute_split_information(n: Values, sum_c_log_c: Values) -> Floats:
    return (compute_n_log_n(n) - sum_c_log_c) / n
