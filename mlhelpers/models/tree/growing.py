"""Grow a tree: choose the best split, and repeat in each child.

Lesson 10's `grow` calls itself for each node. This splits all the nodes at one depth together, so that NumPy loops
over the nodes and Python only over the depths. Several trees can grow together, as several roots.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlhelpers.models.tree.criteria import TOLERANCE, Criterion
from mlhelpers.models.tree.level import Assignment, FeatureRanks, Level
from mlhelpers.models.tree.splits import (
    CandidateSplits,
    build_histograms,
    find_binary_splits,
    find_multiway_splits,
)
from mlhelpers.models.tree.structure import NodeArrays, Tree, compute_branches
from mlhelpers.preprocessing.encoded_dataset import EncodedDataset
from mlhelpers.utils.arrays import (
    Bools,
    Floats,
    Ints,
    Values,
    raise_mmap_threshold,
    slice_by_cost,
    slice_evenly,
)
from mlhelpers.utils.parallel import map_in_threads
from mlhelpers.utils.validation import check_choice, check_integer

ELEMENTS_PER_TASK = 1 << 17  # few enough for the processor's cache, and enough to keep a thread busy


@dataclass(frozen=True)
class TreeParameters:
    """The stopping rules, and whether categorical features get binary splits."""

    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    binary: bool = False

    def __post_init__(self) -> None:
        if self.max_depth is not None:
            check_integer("max_depth", self.max_depth, 0)
        check_integer("min_samples_split", self.min_samples_split, 2)
        check_integer("min_samples_leaf", self.min_samples_leaf, 1)
        check_choice("binary", self.binary, [False, True])


class FeatureSampler(NamedTuple):
    """In a forest, each node draws `max_features` candidate features at random."""

    max_features: int
    rng: np.random.Generator


class BestSplits(NamedTuple):
    """The best split of each node."""

    features: Ints
    ranks: Ints  # of the highest value that goes left, or of the category that does
    gains: Floats  # -inf if the node has no valid split


class TreeBuilder:
    def __init__(self, dataset: EncodedDataset, criterion: Criterion, parameters: TreeParameters) -> None:
        raise_mmap_threshold()
        self.targets, self.ranks = dataset.y, FeatureRanks(dataset)
        self.n_statistics, self.criterion, self.parameters = len(dataset.classes) or 1, criterion, parameters
        self.all_features = np.arange(dataset.X.shape[1])[:, None]

    def grow(self, training_sets: Sequence[Ints], sampler: FeatureSampler | None = None) -> Tree:
        """Grow one tree on each array of row indices.

        A level holds the samples that are still being split. `leaves` records that depth's nodes for the finished
        tree, and `nodes` are the indices in it of those that get a split.
        """
        level, depth_arrays = Level.from_roots(training_sets), list[NodeArrays]()
        no_parents = np.full(level.n_nodes, -1)
        assignment = Assignment(level, level.segment_ids, level.lengths, no_parents, no_parents)
        while True:
            leaves, is_impure = self._create_leaves(assignment)
            nodes = self._find_splittable_nodes(
                leaves, is_impure, assignment.lengths, depth=len(depth_arrays)
            )
            depth_arrays.append(leaves)
            if not len(nodes):
                break

            level = assignment.gather_level(nodes)
            best_splits = (
                self._choose_splits_on_random_features(level, sampler)
                if sampler
                else self._choose_splits(level, self.all_features)
            )
            valid = (best_splits.gains > -np.inf).nonzero()[0]
            if not len(valid):
                break
            if len(valid) < len(nodes):
                level, nodes = level.select_nodes(valid), nodes[valid]
                best_splits = BestSplits._make(field[valid] for field in best_splits)

            assignment = level.assign_children(nodes, self._apply_splits(best_splits, level, leaves, nodes))
        return Tree.from_depths(depth_arrays)

    def _create_leaves(self, assignment: Assignment) -> tuple[NodeArrays, Bools]:
        """Return the nodes as leaves, with their class counts or sums of targets, and whether each is impure."""
        level, node_ids, lengths, parents, branches = assignment
        targets, n_nodes = self.targets.take(level.samples), len(lengths)
        (sizes,), sums = self.criterion.sum_statistics(targets, level.weights, node_ids[None], n_nodes)
        statistics = np.zeros((n_nodes, self.n_statistics), dtype=float if sums.dtype == float else np.int32)
        statistics[:, : len(sums)] = sums[:, 0].T  # the last classes may be absent
        is_impure = self.criterion.find_impure_nodes(sizes, sums[:, 0], targets, node_ids)
        return NodeArrays.from_leaves(parents, branches, sizes, statistics), is_impure

    def _find_splittable_nodes(self, leaves: NodeArrays, is_impure: Bools, lengths: Ints, depth: int) -> Ints:
        """Return the impure nodes that no rule stops, smallest first so that similar ones share a task."""
        is_large = leaves.sizes >= self.parameters.min_samples_split
        nodes = (is_impure & is_large & (depth != self.parameters.max_depth)).nonzero()[0]
        return nodes[lengths[nodes].argsort(kind="stable")]

    def _apply_splits(self, best_splits: BestSplits, level: Level, leaves: NodeArrays, nodes: Ints) -> Ints:
        """Store each node's split in `leaves`, and return each sample's branch.

        A threshold is stored as the two values on either side of it. `Tree.thresholds` takes their midpoint.
        For a numeric split, this replaces:

            lower = the value whose rank is the split's
            upper = min(value for value in node if value > lower)
            branches = [compute_branch(value) for value in node]
        """
        is_numeric = self.ranks.is_numeric[best_splits.features]
        lower = self.ranks.get_values(best_splits.features, best_splits.ranks)
        if not self.parameters.binary:
            lower[~is_numeric] = np.nan  # a multiway split
        (ranks,) = self.ranks.gather_ranks(best_splits.features[None], level)
        values = self.ranks.get_values(best_splits.features, ranks, level)
        branches = compute_branches(values, level.broadcast(lower), level.broadcast(is_numeric))
        upper = np.full(len(nodes), np.inf)
        if is_numeric.any():
            # Unsigned subtraction wraps around for the ranks that go left, so the minimum is the next rank.
            rank_offsets = ranks - level.broadcast((best_splits.ranks + 1).astype(ranks.dtype))
            next_ranks = best_splits.ranks + 1 + np.minimum.reduceat(rank_offsets, level.starts)
            has_right = is_numeric & (next_ranks < self.ranks.n_values[best_splits.features] - 1)
            upper[has_right] = self.ranks.get_values(best_splits.features[has_right], next_ranks[has_right])
        leaves.set_splits(nodes, best_splits.features, is_numeric, lower, upper, best_splits.gains)
        return branches

    def _choose_splits_on_random_features(self, level: Level, sampler: FeatureSampler) -> BestSplits:
        """Draw each node's candidate features. This replaces, for each node:

        for candidates in batched(rng.permutation(n_features), max_features):
            if split := choose_split(node, candidates):
                break
        """
        # A permutation for each node would be slow with many features, so the nodes share a few hundred.
        n_features, n_permutations, max_features = (
            len(self.all_features),
            min(level.n_nodes, 256),
            sampler.max_features,
        )
        permutations = sampler.rng.permuted(np.tile(np.arange(n_features), (n_permutations, 1)), axis=1).T
        permutation_ids = np.arange(level.n_nodes) % n_permutations
        best_splits = self._choose_splits(level, permutations[:max_features, permutation_ids])
        for start in range(max_features, n_features, max_features):
            if not len(unsplit := np.flatnonzero(best_splits.gains == -np.inf)):
                break
            retry = self._choose_splits(
                level.select_nodes(unsplit),
                permutations[start : start + max_features, permutation_ids[unsplit]],
            )
            for field, values in zip(best_splits, retry, strict=True):
                field[unsplit] = values
        return best_splits

    def _choose_splits(self, level: Level, features: Ints) -> BestSplits:
        """Choose the first of each node's best candidate features, even at zero gain, which XOR needs.

        For each node, this replaces:

            gains = [(cost(node) - find_best_split(node, feature).cost) / node.size for feature in candidates]
            best = next(index for index, gain in enumerate(gains) if gain >= max(gains) - tolerance)
        """
        targets, tolerances, gain_units = self.criterion.normalize_targets(
            self.targets.take(level.samples), level
        )
        node_totals = self.criterion.sum_statistics(
            targets, level.weights, level.segment_ids[None], level.n_nodes
        )
        splits = self._find_splits(level, features, targets, tolerances * level.sizes)
        gains = (
            self.criterion.compute_cost(*node_totals) - splits.costs
        ) / level.sizes  # (n_candidates, n_nodes)
        scores = (
            _compute_gain_ratios(gains, splits.split_information) if self.criterion.uses_gain_ratio else gains
        )
        candidates = (scores >= scores.max(axis=0) - tolerances).argmax(axis=0)  # the first True
        best = candidates, np.arange(level.n_nodes)
        best_features = features[best] if features.shape[1] > 1 else features[candidates, 0]
        return BestSplits(best_features, splits.ranks[best], gains[best] * gain_units)

    def _find_splits(
        self, level: Level, features: Ints, targets: Values, tolerances: Floats
    ) -> CandidateSplits:
        """Find the best split on every candidate feature of every node. A large level runs on all the cores."""
        ranks, criterion, min_samples_leaf = self.ranks, self.criterion, self.parameters.min_samples_leaf
        is_binary, shape = (
            ranks.is_numeric[features[:, 0]] | self.parameters.binary,
            (len(features), level.n_nodes),
        )
        splits = CandidateSplits(np.empty(shape), np.empty(shape, dtype=np.intp), np.empty(shape))

        def run_task(task: tuple[Ints, slice]) -> None:
            candidates, nodes = task
            lengths, start = level.lengths[nodes], level.starts[nodes.start]
            samples = slice(start, start + lengths.sum())
            selected = features[candidates, nodes] if features.shape[1] > 1 else features[candidates]
            histograms = build_histograms(
                ranks, selected, level.select_samples(samples, lengths), targets[samples], criterion
            )
            if is_binary[candidates[0]]:
                is_numeric, missing_rank = ranks.is_numeric[selected], ranks.missing_rank[selected]
                result = find_binary_splits(
                    histograms, is_numeric, missing_rank, criterion, min_samples_leaf, tolerances[nodes]
                )
            else:
                result = find_multiway_splits(histograms, criterion, min_samples_leaf)
            for field, values in zip(splits, result, strict=True):
                field[candidates, nodes] = values

        tasks = self._plan_tasks(level, is_binary)
        list(map_in_threads(run_task, tasks, use_threads=len(tasks) > 2))
        return splits

    def _plan_tasks(self, level: Level, is_binary: Bools) -> list[tuple[Ints, slice]]:
        """Return (candidates, nodes) pairs, each of one kind of split, and of a bounded size in memory."""
        n_bins = np.minimum(level.lengths, self.ranks.n_values.max())
        n_statistics = np.minimum(level.lengths, self.n_statistics)
        # The unit is the time to sort one sample. Counting it takes 1/4 of that, a bin 3/4, and each statistic 1/5.
        work = (level.lengths + n_bins * (3 + n_statistics * 4 // 5)) // 4 + 1
        return [
            (candidates[block], nodes)
            for nodes in slice_by_cost(work, ELEMENTS_PER_TASK // 4)
            for candidates in (is_binary.nonzero()[0], (~is_binary).nonzero()[0])
            for block in slice_evenly(len(candidates), int(work[nodes].sum()), ELEMENTS_PER_TASK)
        ]


def _compute_gain_ratios(gains: Floats, split_information: Floats) -> Floats:
    """Return `gain / split_information if gain >= mean(valid gains of the node) else -inf` for each candidate.

    A very uneven split has a high ratio for almost no gain, which is why it needs the average gain (lesson 11).
    """
    is_valid = gains > -np.inf
    average = gains.sum(axis=0, where=is_valid) / np.maximum(is_valid.sum(axis=0), 1)
    is_eligible = is_valid & (gains >= average - TOLERANCE)
    return np.divide(gains, split_information, out=np.full(gains.shape, -np.inf), where=is_eligible)
