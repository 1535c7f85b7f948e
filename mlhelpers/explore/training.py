"""Explorers of how the choice of the training set affects a model."""

from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd

from mlhelpers import plot
from mlhelpers.explore.explorer import (
    Explorer,
    ExplorerOutput,
    create_checkbox,
    create_dropdown,
    create_slider,
)
from mlhelpers.model_selection.metrics import accuracy, confusion_matrix
from mlhelpers.model_selection.splits import take_rows, train_test_split
from mlhelpers.models.neighbours.model import KNearestNeighbors
from mlhelpers.models.tree.model import DecisionTree
from mlhelpers.plot.figures import create_axes
from mlhelpers.preprocessing.targets import as_labels


def examples(X: Any, y: Any) -> Explorer:
    """Show a tree of depth 2 more and more samples with two numeric features, and watch it rewrite its rules.

    Examples
    --------
    >>> print(examples([[0, 0], [2, 0]], ["A", "B"]).caption)
    The rules learned from 2 examples:
    if column 0 <= 1 then A (1 A)
    if column 0 > 1 then B (1 B)
    """
    X, y = deepcopy(X), deepcopy(y)
    order = np.random.default_rng(0).permutation(len(y))

    def draw(count: int) -> ExplorerOutput:
        training_set = take_rows(X, order[:count]), take_rows(y, order[:count])
        model = DecisionTree(max_depth=2).fit(*training_set)
        figure = plot.regions(model, *training_set, within=X, ax=create_axes(6.4, 4))
        heading = f"The rules learned from {count} example{'s' * (count > 1)}:"
        return ExplorerOutput([figure], "\n".join([heading, *model.rules()]))

    longest_rule = max(DecisionTree(max_depth=2).fit(X, y).rules(), key=len)
    largest = ExplorerOutput([], "\n".join(["The heading", *[longest_rule] * 4]))
    return Explorer(draw, create_slider("examples", min(4, len(y)), 1, len(y)), largest=[largest])


def training_rows(model: Any, X: Any, y: Any, size: int) -> Explorer:
    """Choose how many samples a model trains on, and whether to shuffle them, and see which errors it makes.

    Examples
    --------
    >>> training_rows(DecisionTree(), [["a"], ["b"], ["a"]], ["A", "B", "A"], size=2).caption
    'Trained on the first 2 rows, the model gets 100.0% of the other 1 right.'
    """
    model, X, y = deepcopy(model), deepcopy(X), deepcopy(y)

    def draw(size: int, shuffle: bool) -> ExplorerOutput:
        train, test, y_train, y_test = train_test_split(np.arange(len(y)), y, size, shuffle)
        model.fit(take_rows(X, train), y_train)
        y_pred = model.predict(take_rows(X, test))
        figures = [
            plot.row_order(y, train, ax=create_axes(4.4, 3.1)),
            plot.confusion_matrix(confusion_matrix(y_test, y_pred), ax=create_axes(3.8, 3.1)),
        ]
        description = f"{size:,} rows drawn at random" if shuffle else f"the first {size:,} rows"
        score = f"{accuracy(y_test, y_pred):.1%} of the other {len(test):,}"
        return ExplorerOutput(figures, f"Trained on {description}, the model gets {score} right.")

    step = 10 if size % 10 == 0 else 1
    return Explorer(
        draw,
        create_slider("training rows", size, step, (len(y) - 1) // step * step, step),
        create_checkbox("shuffle"),
    )


def folds(X: Any, y: Any, groups: Any) -> Explorer:
    """Shuffle the rows into folds, or keep each group together, and see each test sample's nearest neighbour.

    Examples
    --------
    >>> folds([[0], [1], [7], [8]], list("AABB"), ["Ann", "Ann", "Bo", "Bo"]).caption
    'The nearest training example has the same group for 100% of the examples. The accuracy is 100.0%.'
    """
    X, y, groups = deepcopy(X), as_labels(y).copy(), pd.Series(groups, copy=True)
    name, rows = groups.name or "group", np.arange(len(y))
    assignments = {
        "shuffled": np.random.default_rng(0).permutation(len(y)) % 10,
        f"grouped by {name}": pd.factorize(groups)[0] % 40,  # up to 40 groups get a fold each
    }
    nearest = {strategy: rows.copy() for strategy in assignments}
    for strategy, fold_indices in assignments.items():
        for fold in np.unique(fold_indices):
            train, test = rows[fold_indices != fold], rows[fold_indices == fold]
            model = KNearestNeighbors(k=1, scale="range").fit(take_rows(X, train), y[train])
            nearest[strategy][test] = train[model.kneighbors(take_rows(X, test))[1][:, 0]]

    def draw(strategy: str) -> ExplorerOutput:
        indices = nearest[strategy]
        figures = [
            plot.nearest_rows(groups, indices, ax=create_axes(4.7, 3.7)),
            plot.confusion_matrix(confusion_matrix(y, y[indices]), ax=create_axes(4.1, 3.1)),
        ]
        same_group_fraction = np.mean(groups.to_numpy()[indices] == groups)
        return ExplorerOutput(
            figures,
            f"The nearest training example has the same {name} for {same_group_fraction:.0%} of the examples. "
            f"The accuracy is {accuracy(y, y[indices]):.1%}.",
        )

    return Explorer(draw, create_dropdown("folds", assignments, "shuffled"))
