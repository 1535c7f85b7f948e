"""Post-pruning: replace a subtree with a leaf wherever the leaf's error is no higher."""

from collections.abc import Callable

import numpy as np
lazy from scipy.special import betaincinv

from mlhelpers.models.tree.structure import LEAF, Tree
from mlhelpers.utils.arrays import Floats, Ints, Values

CONFIDENCE_FACTOR = 0.25


def prune_pessimistically(tree: Tree) -> Tree:
    """Apply C4.5's error-based pruning, which needs no validation set and penalises small leaves most.

    A leaf's estimated error rate is the one at which so few training errors would occur only 25% of the time.
    """
    errors = tree.sizes - tree.statistics.max(axis=1)
    estimates = tree.sizes * betaincinv(errors + 1, tree.sizes - errors, 1 - CONFIDENCE_FACTOR)
    return _prune_bottom_up(tree, estimates, terminal_errors=np.where(tree.features == LEAF, estimates, 0))


def prune_by_validation(tree: Tree, X: Floats, compute_errors: Callable[[Ints, Ints], Values]) -> Tree:
    """Apply reduced-error pruning with the validation set `X`.

    `compute_errors(nodes, samples)` returns each sample's error if its node made the prediction. This replaces:

        for sample in X:
            terminal_errors[path(sample)[-1]] += error(path(sample)[-1], sample)
            for node in path(sample):
                leaf_errors[node] += error(node, sample)
    """
    nodes, samples = tree.apply(X), np.arange(len(X))
    terminal_errors, leaf_errors = np.zeros((2, len(tree.parents)))
    np.add.at(terminal_errors, nodes, compute_errors(nodes, samples))
    while len(samples):
        np.add.at(leaf_errors, nodes, compute_errors(nodes, samples))
        has_parent = tree.depths[nodes] > 0
        nodes, samples = tree.parents[nodes[has_parent]], samples[has_parent]
    return _prune_bottom_up(tree, leaf_errors, terminal_errors)


def _prune_bottom_up(tree: Tree, leaf_errors: Floats, terminal_errors: Floats) -> Tree:
    """`terminal_errors` are those of the samples that end at each node. This replaces:

    def prune(node):
        subtree_error = terminal_errors[node] + sum(prune(child) for child in node.children)
        becomes_leaf[node] = leaf_errors[node] <= subtree_error
        return min(leaf_errors[node], subtree_error)
    """
    subtree_errors, becomes_leaf = terminal_errors.copy(), np.zeros(len(leaf_errors), dtype=bool)
    for nodes in reversed(tree.depth_slices):
        becomes_leaf[nodes] = leaf_errors[nodes] <= subtree_errors[nodes] * (1 + 1e-11)  # for rounding
        if nodes.start:
            np.add.at(
                subtree_errors, tree.parents[nodes], np.minimum(leaf_errors[nodes], subtree_errors[nodes])
            )
    return tree.remove_subtrees(becomes_leaf)
