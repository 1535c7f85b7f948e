"""Convert a fitted scikit-learn decision tree into our structure, so that it is drawn in the same way."""

from typing import Any

import numpy as np
import pandas as pd

from mlhelpers.models.tree.node import Node
from mlhelpers.models.tree.structure import LEAF, Tree
from mlhelpers.preprocessing.features import NumericFeature
from mlhelpers.preprocessing.schema import Schema, wrap_sample


def convert_sklearn_tree(model: Any, row: Any = None) -> tuple[Node, Node | None]:
    """Return the root of `model`, and the leaf at which scikit-learn puts `row`, if that is given."""
    source = model.tree_
    if source.n_outputs != 1 or np.any(model.is_categorical_):
        raise ValueError(
            "A scikit-learn tree can be drawn only with one target and no categorical_features. "
            "Encode the categories with OneHotEncoder, or fit an ml.DecisionTree."
        )
    # scikit-learn numbers the nodes depth first, and we number them breadth first.
    order, parents, branches = [0], [-1], [-1]
    left_children, right_children = source.children_left.tolist(), source.children_right.tolist()
    for index, node in enumerate(order):
        if left_children[node] >= 0:
            order += left_children[node], right_children[node]
            parents += index, index
            branches += 0, 1

    classes, sizes = getattr(model, "classes_", np.array([])).tolist(), source.n_node_samples[order]
    statistics = (
        source.value[order, 0] * (source.weighted_n_node_samples[order] if classes else sizes)[:, None]
    )
    if classes:  # the counts are fractional if the samples had weights
        statistics = (
            statistics.round().astype(int) if np.allclose(statistics, statistics.round()) else statistics
        )
    # scikit-learn compares in float32, so any text that is this close to a threshold stands for it.
    thresholds = source.threshold[order]
    tolerances = np.abs(np.spacing(thresholds.astype(np.float32))).astype(float)
    is_split = source.children_left[order] >= 0
    tree = Tree(
        depths=source.compute_node_depths()[order] - 1,
        parents=np.array(parents),
        branches=np.array(branches),
        sizes=sizes,
        statistics=statistics,
        features=np.where(is_split, source.feature[order], LEAF),
        is_numeric=is_split,
        lower=thresholds - np.nan_to_num(tolerances),
        upper=thresholds + np.nan_to_num(tolerances),
        gains=np.zeros(len(order)),
    )
    has_names = hasattr(model, "feature_names_in_")
    names = model.feature_names_in_.tolist() if has_names else range(model.n_features_in_)
    schema = Schema(tuple(map(NumericFeature, names)), has_names)
    root = Node(tree, schema, classes, 0)
    if row is None:
        return root, None
    X = schema.encode(wrap_sample(row))
    return root, root.get_node(
        order.index(model.apply(pd.DataFrame(X, columns=names) if has_names else X)[0])
    )
