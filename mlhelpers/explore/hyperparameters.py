"""Explorers of one hyperparameter of a model, beside its training and validation scores."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

from mlhelpers import plot
from mlhelpers.explore.explorer import Explorer, ExplorerOutput, PrerenderedFigure, create_selection_slider
from mlhelpers.model_selection.curves import validation_curve
from mlhelpers.models.forest import RandomForest
from mlhelpers.models.neighbours.model import KNearestNeighbors
from mlhelpers.models.tree.model import DecisionTree
from mlhelpers.plot.figures import Renderable, create_axes


def k(X: Any, y: Any, values: Sequence[int]) -> Explorer:
    """Change k, and see the decision regions of kNN on two numeric features, scaled by their range.

    Examples
    --------
    >>> k([[n, n] for n in range(20)], ["A"] * 10 + ["B"] * 10, [1, 3]).caption[:41]
    'With k=1: 100.0% on the training set, and'
    """
    return _create_explorer(KNearestNeighbors(scale="range"), X, y, "k", values, _plot_regions)


def depth(X: Any, y: Any, values: Sequence[int]) -> Explorer:
    """Change the depth limit, and see the whole tree.

    Examples
    --------
    >>> depth([["a"], ["b"]] * 10, ["A", "B"] * 10, [0, 1]).caption
    'With max_depth=0: 50.0% on the training set, and 50.0% in cross-validation.'
    """
    return _create_explorer(
        DecisionTree(), X, y, "max_depth", values, lambda tree, *_: plot.skeleton(tree, create_axes(4.6, 3.8))
    )


def forest(X: Any, y: Any, values: Sequence[int]) -> Explorer:
    """Change the number of trees, and see a forest's decision regions on two numeric features.

    Examples
    --------
    >>> forest([[n, n] for n in range(20)], ["A"] * 10 + ["B"] * 10, [1, 3]).caption[:20]
    'With n_estimators=1:'
    """
    return _create_explorer(RandomForest(), X, y, "n_estimators", values, _plot_regions)


def _plot_regions(model: Any, X: Any, y: Any) -> Renderable:
    return plot.regions(model, X, y, ax=create_axes(4.6, 3.8))


def _create_explorer(
    model: Any, X: Any, y: Any, name: str, values: Sequence[int], plot_model: Callable[..., Renderable]
) -> Explorer:
    curve = validation_curve(model, X, y, name, values)
    prerendered = {
        value: PrerenderedFigure(plot_model(deepcopy(model).set_params(**{name: value}).fit(X, y), X, y))
        for value in values
    }
    means = curve.groupby("value").mean()

    def draw(value: int) -> ExplorerOutput:
        train, validation = means.loc[value, ["train_accuracy", "accuracy"]]
        caption = (
            f"With {name}={value}: {train:.1%} on the training set, and {validation:.1%} in cross-validation."
        )
        return ExplorerOutput(
            [prerendered[value], plot.validation_curve(curve, name, value, create_axes(3.7, 3.8))], caption
        )

    return Explorer(draw, create_selection_slider(name, values, values[0]))
