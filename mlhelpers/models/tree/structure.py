"""A fitted tree, stored as parallel arrays. Prediction, pruning, text export and figures all read it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from mlhelpers.utils.arrays import Bools, Floats, Ints, Values, compute_starts

LEAF = -1  # the feature index of a node that has no split
MISSING_BRANCH = 2  # a numeric split has the branches 0 (at most the threshold), 1 (above it) and this one
MAX_BRANCHES = 1 << 31


def compute_branches(values: Floats, thresholds: Floats, is_numeric: Bools) -> Ints:
    """Return the branch that each of `values` takes at its split. This replaces, for each value:

        if is_numeric:
            branch = MISSING_BRANCH if isnan(value) else value > threshold
        elif isnan(threshold):  # a multiway split
            branch = value
        else:  # one category, whose code is `threshold`, against the rest
            branch = value != threshold

    >>> compute_branches(np.array([70, 80, np.nan]), np.full(3, 75), is_numeric=np.full(3, True))
    array([0, 1, 2])
    """
    if not is_numeric.any():  # a tree's categorical splits are all multiway, or all binary
        return (values if np.isnan(thresholds[:1]).any() else values != thresholds).astype(np.intp)
    branches = (values > thresholds).astype(np.intp)
    branches[np.isnan(values)] = MISSING_BRANCH
    if len(others := (~is_numeric).nonzero()[0]):
        branches[others] = compute_branches(values[others], thresholds[others], is_numeric[others])
    return branches


class NodeArrays(NamedTuple):
    """The nodes at one depth. The fields are those of `Tree`, but `parents` are indices into the previous depth."""

    parents: Ints
    branches: Ints
    sizes: Ints
    statistics: Values
    features: Ints
    is_numeric: Bools
    lower: Floats
    upper: Floats
    gains: Floats

    @classmethod
    def from_leaves(cls, parents: Ints, branches: Ints, sizes: Ints, statistics: Values) -> Self:
        n = len(parents)
        return cls(
            parents, branches, sizes, statistics, np.full(n, LEAF), np.zeros(n, dtype=bool), *np.zeros((3, n))
        )

    def set_splits(
        self, nodes: Ints, features: Ints, is_numeric: Bools, lower: Floats, upper: Floats, gains: Floats
    ) -> None:
        """Turn the leaves `nodes` into internal nodes."""
        self.features[nodes], self.is_numeric[nodes], self.gains[nodes] = features, is_numeric, gains
        self.lower[nodes], self.upper[nodes] = lower, upper


@dataclass(frozen=True, eq=False)
class Tree:
    """Element i of each array describes node i.

    Nodes are numbered breadth first, and siblings in the order of their branches. There may be several roots: the
    trees of a forest or of a learning curve are grown and stored together.
    """

    depths: Ints
    parents: Ints  # -1 for a root
    branches: Ints  # which branch of its parent leads to the node
    sizes: Ints  # the number of training samples
    statistics: Values  # (n_nodes, n_statistics): their class counts, or the sum of their targets
    features: Ints  # the index of the split's feature, or LEAF
    is_numeric: Bools  # whether that feature is numeric
    lower: Floats  # the highest value that went left; or the code of a category; or NaN for a multiway split
    upper: Floats  # the lowest value that went right
    gains: Floats  # the split's decrease in impurity

    @classmethod
    def from_depths(cls, depth_arrays: Sequence[NodeArrays]) -> Self:
        parents, *other_fields = map(np.concatenate, zip(*depth_arrays, strict=True))
        lengths = np.array([len(arrays.parents) for arrays in depth_arrays])
        depths = np.arange(len(depth_arrays)).repeat(lengths)
        return cls(
            depths, np.where(depths > 0, parents + compute_starts(lengths)[depths - 1], -1), *other_fields
        )

    @classmethod
    def from_trees(cls, trees: Sequence[Tree]) -> Self:
        """Return one structure that has the roots of all `trees`."""
        lengths = np.array([len(tree.parents) for tree in trees])
        joined = cls(
            *(np.concatenate([getattr(tree, field.name) for tree in trees]) for field in fields(cls))
        )
        joined = replace(joined, parents=joined.parents + compute_starts(lengths).repeat(lengths))
        return joined._select_nodes(joined.depths.argsort(kind="stable"))

    def remove_subtrees(self, becomes_leaf: Bools) -> Self:
        """Return a new tree in which the nodes of the mask `becomes_leaf` have no descendants. This replaces:

        kept = [node for node in nodes if not any(becomes_leaf[ancestor] for ancestor in node.ancestors)]
        """
        is_kept = np.ones(len(self.parents), dtype=bool)
        for nodes in self.depth_slices[1:]:
            is_kept[nodes] = is_kept[self.parents[nodes]] & ~becomes_leaf[self.parents[nodes]]
        pruned = replace(self, features=np.where(becomes_leaf, LEAF, self.features))
        return pruned._select_nodes(is_kept.nonzero()[0])

    def extract_tree(self, root: int) -> Self:
        """Return the tree of `root`. The children of a range of nodes are themselves a range, at the next depth."""
        ranges = [range(root, root + 1)]
        while children := range(*self.parents.searchsorted([ranges[-1].start, ranges[-1].stop])):
            ranges.append(children)
        return self._select_nodes(np.concatenate(ranges))

    def _select_nodes(self, nodes: Ints) -> Self:
        """Return a tree of `nodes`, renumbered in that order."""
        new_indices = np.full(len(self.parents), -1)
        new_indices[nodes] = np.arange(len(nodes))
        selected = type(self)(*(getattr(self, field.name).take(nodes, axis=0) for field in fields(self)))
        return replace(selected, parents=np.where(selected.depths > 0, new_indices[selected.parents], -1))

    @cached_property
    def depth_slices(self) -> list[slice]:
        """The node indices at each depth."""
        bounds = self.depths.searchsorted(np.arange(self.depths[-1] + 2)).tolist()
        return [slice(start, stop) for start, stop in pairwise(bounds)]

    @property
    def n_roots(self) -> int:
        return self.depth_slices[0].stop

    @cached_property
    def thresholds(self) -> Floats:
        """The threshold of a numeric split is the midpoint of `lower` and `upper`. Any other node has `lower`."""
        # Halving first keeps 1e308 and 1.7e308 from overflowing. The midpoint of two adjacent floats can still
        # round up to `upper`, which would send both samples left; and there is none if `upper` is missing.
        midpoints = self.lower / 2 + self.upper / 2
        is_valid = self.is_numeric & (self.lower <= midpoints) & (midpoints < self.upper)
        return np.where(is_valid, midpoints, self.lower)

    @cached_property
    def majority_classes(self) -> Ints:
        """Each node's most frequent class. `argmax` breaks a tie in favour of the class that sorts first."""
        return self.statistics.argmax(axis=1)

    def compute_values(self, nodes: Ints) -> Values:
        """Return the class probabilities or the mean target of `nodes`: shape (len(nodes), n_statistics)."""
        return self.statistics.take(nodes, axis=0) / self.sizes.take(nodes)[:, None]

    @cached_property
    def means(self) -> Values:
        """Each node's mean target, in a regression tree."""
        return self.statistics[:, 0] / self.sizes

    @cached_property
    def range_of_means(self) -> float:
        return float(np.ptp(self.means))

    @cached_property
    def leaf_counts(self) -> Ints:
        """The number of leaves in each node's subtree: `1 if node.is_leaf else sum(leaf_counts[node.children])`."""
        counts = (self.features == LEAF).astype(np.intp)
        for nodes in reversed(self.depth_slices[1:]):
            np.add.at(counts, self.parents[nodes], counts[nodes].copy())
        return counts

    def get_children(self, node: int) -> range:
        return range(*self.parents.searchsorted([node, node + 1]))

    def compute_feature_importances(self, n_features: int) -> Values:
        """Return the impurity-based importances, normalized within each tree. This replaces:

        for tree in trees:
            for node in tree.internal_nodes:
                importances[node.feature] += node.gain * node.size / sum(n.gain * n.size for n in tree)
        """
        roots = np.arange(len(self.parents))
        for nodes in self.depth_slices[1:]:
            roots[nodes] = roots[self.parents[nodes]]
        has_gain = (self.features != LEAF) & (self.gains > 1e-12)
        roots, decreases = roots[has_gain], self.gains[has_gain] * self.sizes[has_gain]
        return np.bincount(
            self.features[has_gain], decreases / np.bincount(roots, decreases)[roots], n_features
        )

    def apply(self, X: Floats) -> Ints:
        """Return the node at which each sample ends, in a tree that has one root."""
        return self.apply_from_roots(X, np.arange(len(X)), np.zeros(len(X), dtype=np.intp))

    def apply_from_roots(self, X: Floats, samples: Ints, roots: Ints) -> Ints:
        """Return the node at which each sample ends: a leaf, or a split with no branch for its value. This replaces:

        for sample, node in zip(samples, roots):
            while node.feature != LEAF and (branch := compute_branch(X[sample], node)) in node.children:
                node = node.children[branch]
            results.append(node)
        """
        results, flat_X = roots.copy(), X.ravel()
        active = (self.features.take(roots) != LEAF).nonzero()[0]
        nodes: Values = roots.take(active)
        row_starts = samples.take(active) * X.shape[1]
        features = self.features.take(nodes)
        while len(active):
            values = flat_X.take(row_starts + features)
            branches = compute_branches(values, self.thresholds.take(nodes), self.is_numeric.take(nodes))
            children: Values = self._find_children(nodes, branches)
            results[active] = children
            features = self.features.take(children)
            kept = ((children != nodes) & (features != LEAF)).nonzero()[0]
            active, nodes = active.take(kept), children.take(kept)
            row_starts, features = row_starts.take(kept), features.take(kept)
        return results

    def _find_children(self, nodes: Ints, branches: Ints) -> Ints:
        """Return `[node.children.get(branch, node) for node, branch in zip(nodes, branches)]`."""
        keys = nodes * MAX_BRANCHES + branches
        # Branch 1 is usually the second child. If an earlier branch is absent, a binary search finds the key.
        children = self._first_children.take(nodes) + branches
        if len(misses := (self._keys.take(children, mode="clip") != keys).nonzero()[0]):
            matches = self._keys.searchsorted(keys[misses])
            exists = self._keys.take(matches) == keys[misses]
            children[misses] = np.where(exists, matches, nodes[misses])
        return children

    @cached_property
    def _keys(self) -> Ints:
        """Each node's parent and branch as one integer, in ascending order, and then one that matches nothing."""
        return np.append(self.parents * MAX_BRANCHES + self.branches, np.iinfo(np.int64).max)

    @cached_property
    def _first_children(self) -> Ints:
        n_children = np.bincount(self.parents[self.n_roots :], minlength=len(self.parents))
        return self.n_roots + compute_starts(n_children)
