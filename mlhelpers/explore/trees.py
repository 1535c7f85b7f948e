"""Explorers of how a tree grows and how it predicts."""

from collections.abc import Container, Mapping
from copy import deepcopy
from itertools import pairwise
from typing import Any

import numpy as np

from mlhelpers import plot
from mlhelpers.explore.explorer import (
    MAX_MEASURED_OUTPUTS,
    Explorer,
    ExplorerOutput,
    create_dropdown,
    create_slider,
)
from mlhelpers.models.impurity import information_gain
from mlhelpers.models.tree.formatting import format_condition, format_samples
from mlhelpers.models.tree.model import DecisionTree
from mlhelpers.models.tree.node import Node
from mlhelpers.plot.figures import Renderable, create_axes
from mlhelpers.plot.trees import MAX_PATH_LENGTH, draw_diagram
from mlhelpers.preprocessing.features import CategoricalFeature, format_feature_name
from mlhelpers.preprocessing.schema import as_frame
from mlhelpers.preprocessing.targets import as_labels


def growth(X: Any, y: Any) -> Explorer:
    """Grow a tree on a small dataset one node at a time, in the order of lesson 10's recursion.

    Examples
    --------
    >>> growth([["dry"], ["wet"]], ["yes", "no"]).caption
    'All examples: 1 no, 1 yes. The labels are mixed, and column 0 gains most.'
    """
    X, y = as_frame(deepcopy(X)), as_labels(y).copy()
    model = DecisionTree().fit(X, y)
    nodes = list(model.root_.walk())
    end_nodes = model.tree_.apply(model.schema_.encode(X))

    def draw(step: int) -> ExplorerOutput:
        visited, node = nodes[:step], nodes[step - 1]
        pending = {child for parent in visited for child in parent.children.values()} - set(visited)
        rows = np.isin(end_nodes, [descendant.index for descendant in node.walk()])
        gains = {name: information_gain(column[rows], y[rows]) for name, column in X.items()}
        figures: list[Renderable] = [
            plot.bars(gains, "gain here (bits)", [node.feature], ax=create_axes(3, 2.8)),
            draw_diagram(model.root_, {*visited, *pending}, [node], pending),
        ]
        conditions = " and ".join(format_condition(ancestor) for ancestor in node.path[1:])
        if not node.is_leaf:
            outcome = f"The labels are mixed, and {format_feature_name(node.feature)} gains most."
        else:
            reason = "The labels agree" if len(set(y[rows])) == 1 else "No feature separates these examples"
            outcome = f"{reason}, so this is a leaf that says {node.label}."
        return ExplorerOutput(
            figures,
            f"{f'Examples where {conditions}' if conditions else 'All examples'}: {format_samples(node)}. {outcome}",
        )

    return Explorer(
        draw,
        create_slider("node", 1, 1, len(nodes)),
        largest=[draw(step) for step in range(1, len(nodes) + 1)[-MAX_MEASURED_OUTPUTS:]],
    )


def path(model: DecisionTree, row: Any) -> Explorer:
    """Change the feature values of one `row`, and follow its decision path down a fitted tree.

    There is a menu for each categorical feature that the tree splits on.

    Examples
    --------
    >>> print(path(DecisionTree().fit([["dry"], ["wet"]], ["yes", "no"]), ["wet"]).caption)
    column 0 is wet
    so predict no (training examples here: 1 no)
    """
    model = deepcopy(model)
    start = model.schema_.to_record(row)
    features = {
        node.feature: node.split_feature
        for node in model.root_.walk()
        if isinstance(node.split_feature, CategoricalFeature)
    }

    def draw(*values: Any) -> ExplorerOutput:
        changed = start | dict(zip(features, values, strict=True))
        nodes = model.find_node(changed).path[: MAX_PATH_LENGTH + 1]
        visible = {*nodes, *(child for node in nodes for child in node.children.values())}
        return ExplorerOutput([draw_diagram(model.root_, visible, nodes)], model.explain(changed))

    choices = {name: dict.fromkeys([*feature.categories, start[name]]) for name, feature in features.items()}
    # A figure's size depends on the last split that the path reaches, and the deepest splits give the largest.
    splits = sorted((node for node in model.root_.walk() if not node.is_leaf), key=lambda node: -node.depth)
    records = [start | _find_values_to_reach(node, choices) for node in splits[:MAX_MEASURED_OUTPUTS]]
    return Explorer(
        draw,
        *(create_dropdown(str(name), values, start[name]) for name, values in choices.items()),
        largest=[draw(*(record[name] for name in features)) for record in records],
    )


def _find_values_to_reach(node: Node, choices: Mapping[Any, Container[Any]]) -> dict[Any, Any]:
    """Return the categories among `choices` that lead to `node`."""
    return {
        parent.feature: key
        for parent, next_node in pairwise(node.path)
        for key, child in parent.children.items()
        if child == next_node and key in choices.get(parent.feature, ())
    }
