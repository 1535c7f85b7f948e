"""Entropy, Gini impurity, information gain and gain ratio. Each function is its lesson's formula.

The trees use the faster forms in `tree.criteria`.
"""

from typing import Any

import numpy as np
import pandas as pd

from mlhelpers.models.tree.criteria import TOLERANCE, Entropy
from mlhelpers.models.tree.growing import TreeBuilder, TreeParameters
from mlhelpers.preprocessing.encoded_dataset import EncodedDataset
from mlhelpers.preprocessing.targets import encode_labels
from mlhelpers.utils.arrays import Floats, Ints


def compute_entropy(counts: Ints) -> Floats:
    """Return the entropy in bits of each row of class counts: (..., n_classes) -> (...).

    >>> compute_entropy(np.array([[7, 7], [14, 0]]))
    array([1., 0.])
    """
    proportions = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    information_contents = np.log2(1 / np.where(proportions > 0, proportions, 1))
    return (proportions * information_contents).sum(axis=-1)


def entropy(labels: Any) -> float:
    """Return the entropy of `labels` in bits (lesson 08).

    Parameters
    ----------
    labels : list, array or Series
        The labels themselves, not their counts. An empty group has entropy 0.

    Examples
    --------
    >>> entropy(["red", "red", "green", "blue"])
    1.5
    """
    return float(compute_entropy(_count_classes(labels)))


def gini(labels: Any) -> float:
    """Return the Gini impurity: the probability that two labels drawn at random, with replacement, differ.

    Parameters
    ----------
    labels : list, array or Series
        The labels themselves, not their counts.

    Examples
    --------
    >>> gini(["red", "red", "green", "blue"])
    0.625
    """
    counts = _count_classes(labels)
    proportions = counts / counts.sum()
    return float((proportions * (1 - proportions)).sum())


def information_gain(column: Any, labels: Any) -> float:
    """Return the decrease in the entropy of `labels`, in bits, from a split on `column` (lesson 09).

    Parameters
    ----------
    column : list, array or Series
        A categorical feature gets a branch for each category, and a numeric one is split at its best threshold.
    labels : list, array or Series
        Paired with the column by position.

    Examples
    --------
    >>> information_gain(["dry", "dry", "wet", "wet"], ["go", "go", "stay", "stay"])
    1.0
    """
    return _compute_gain(_count_classes_by_branch(column, labels))


def gain_ratio(column: Any, labels: Any) -> float:
    """Return the information gain divided by the split information: the entropy of the branches' sizes.

    The parameters are those of `information_gain`. A numeric feature is split where the gain is highest.

    Examples
    --------
    >>> gain_ratio(["Mon", "Tue", "Wed", "Thu"], ["go", "go", "stay", "stay"])
    0.5
    """
    counts = _count_classes_by_branch(column, labels)
    gain = _compute_gain(counts)
    return gain / float(compute_entropy(counts.sum(axis=1))) if gain else 0.0


def _compute_gain(counts: Ints) -> float:
    """`counts` has a row for each branch, and a column for each class."""
    parent_entropy = compute_entropy(counts.sum(axis=0))
    proportions = counts.sum(axis=1) / counts.sum()
    child_entropy = (proportions * compute_entropy(counts)).sum()
    return float(parent_entropy - child_entropy) if parent_entropy - child_entropy > TOLERANCE else 0.0


def _count_classes(labels: Any) -> Ints:
    return np.bincount(encode_labels(labels)[1])


def _count_classes_by_branch(column: Any, labels: Any) -> Ints:
    if np.ndim(column) != 1:
        raise ValueError(f"column must be 1-D, such as X['outlook'], got shape {np.shape(column)}.")
    dataset = EncodedDataset.from_labels(pd.Series(column).to_frame(), labels)
    if dataset.schema.is_numeric[0]:  # a decision stump finds the best threshold
        stump = TreeBuilder(dataset, Entropy(dataset), TreeParameters(max_depth=1)).grow(
            [np.arange(len(column))]
        )
        return stump.statistics[stump.depth_slices[-1]]
    branches = dataset.X[:, 0].astype(np.intp)
    counts = np.zeros((branches.max() + 1, len(dataset.classes)), dtype=np.intp)
    np.add.at(counts, (branches, dataset.y), 1)
    return counts
