"""Explorers of regression models with one feature."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
lazy from sklearn.ensemble import GradientBoostingRegressor

from mlhelpers import plot
from mlhelpers.explore.explorer import Explorer, ExplorerOutput, PrerenderedFigure, create_selection_slider
from mlhelpers.model_selection.curves import validation_curve
from mlhelpers.models.neighbours.model import KNearestNeighborsRegressor
from mlhelpers.models.tree.model import DecisionTreeRegressor
from mlhelpers.plot.figures import create_axes
from mlhelpers.utils.validation import check_choice

MODELS: dict[str, Any] = {"max_depth": DecisionTreeRegressor, "k": KNearestNeighborsRegressor}


def staircase(X: Any, y: Any, name: str, values: Sequence[int]) -> Explorer:
    """Change a regression tree's `"max_depth"` or kNN's `"k"`, and see its predictions beside its errors.

    Examples
    --------
    >>> staircase([[n] for n in range(20)], [0] * 10 + [8] * 10, "max_depth", [0, 1]).caption[:48]
    'With max_depth=0, the mean absolute error is 3.9'
    """
    check_choice("name", name, MODELS)
    X, y = deepcopy(X), deepcopy(y)
    curve = validation_curve(MODELS[name](), X, y, name, values, scoring="neg_mean_absolute_error")
    means = -curve.groupby("value", sort=False).mean()
    errors = pd.DataFrame(
        {name: [*map(str, values)], "validation": [*means["score"]], "training": [*means["train_score"]]}
    )
    models = {value: MODELS[name](**{name: value}).fit(X, y) for value in values}
    prerendered = {
        value: PrerenderedFigure(plot.amounts(X, y, {f"{name}={value}": model}, ax=create_axes(4.7, 3.5)))
        for value, model in models.items()
    }

    def draw(value: int) -> ExplorerOutput:
        validation_error, training_error = (
            _format_error(means.loc[value, part]) for part in ("score", "train_score")
        )
        chart = plot.lines(errors, name, "mean absolute error", at=str(value), ax=create_axes(3.9, 3.5))
        return ExplorerOutput(
            [prerendered[value], chart],
            f"With {name}={value}, the mean absolute error is {training_error} on the training set, "
            f"and {validation_error} in cross-validation.",
        )

    return Explorer(draw, create_selection_slider(name, values, values[0]))


def refits(
    samples: Sequence[tuple[Any, Any]], X: pd.DataFrame, truth: Any, name: str, values: Sequence[int]
) -> Explorer:
    """Change `"k"` or `"max_depth"`, train on each sample, and split the error on `X` into bias and variance.

    Examples
    --------
    >>> X = pd.DataFrame({"x": [0, 1]})
    >>> refits([(X, [0, 2]), (X, [2, 4])], X, [1, 3], "k", [1, 2]).caption
    'With k=1, the squared bias is 0.00 and the variance is 1.00. Together: 1.00.'
    """
    check_choice("name", name, MODELS)
    prerendered, decompositions = {}, {}
    for value in values:
        predictions = np.array([MODELS[name](**{name: value}).fit(*sample).predict(X) for sample in samples])
        prerendered[value] = PrerenderedFigure(plot.refits(X, predictions, truth, create_axes(4.7, 3.5)))
        decompositions[value] = (
            np.mean((predictions.mean(axis=0) - truth) ** 2),
            predictions.var(axis=0).mean(),
        )
    table = pd.DataFrame(
        [(str(value), bias + variance, bias, variance) for value, (bias, variance) in decompositions.items()],
        columns=[name, "sum", "bias²", "variance"],
    )

    def draw(value: int) -> ExplorerOutput:
        bias, variance = decompositions[value]
        return ExplorerOutput(
            [
                prerendered[value],
                plot.lines(table, name, "squared error", at=str(value), ax=create_axes(4.3, 3.5)),
            ],
            f"With {name}={value}, the squared bias is {bias:.2f} and the variance is {variance:.2f}. "
            f"Together: {bias + variance:.2f}.",
        )

    return Explorer(draw, create_selection_slider(name, values, values[0]))


def boosting(
    X: pd.DataFrame, y: pd.Series, rounds: Sequence[int], depth: int = 1, rate: float = 0.1
) -> Explorer:
    """Add trees to scikit-learn's gradient boosting, and see their sum beside the residuals that are left.

    Examples
    --------
    >>> boosting(pd.DataFrame({"x": [0, 1]}), pd.Series([0, 8]), [1, 2], rate=0.5).caption
    'After 1 tree, the residuals of the training set have a mean absolute size of 2.'
    """
    X, y = X.copy(), y.copy()
    booster = GradientBoostingRegressor(n_estimators=max(rounds), max_depth=depth, learning_rate=rate).fit(
        X, y
    )
    limit = 1.05 * (y - y.mean()).abs().max()

    def create_predictor(count: int) -> Callable[[pd.DataFrame], Any]:
        def predict(rows: pd.DataFrame) -> Any:
            return next(islice(booster.staged_predict(rows), count - 1, None)) if count else y.mean()

        return predict

    def draw(count: int) -> ExplorerOutput:
        residuals = (y - create_predictor(count)(X)).rename("residual")
        trees, ax = "1 tree" if count == 1 else f"{count} trees", create_axes(4.3, 3.5)
        figures = [
            plot.amounts(X, y, {f"mean + {trees}": create_predictor(count)}, ax=create_axes(4.5, 3.5)),
            plot.amounts(X, residuals, {"no error": 0}, ax=ax),
        ]
        ax.set_ylim(-limit, limit)
        size = _format_error(residuals.abs().mean())
        return ExplorerOutput(
            figures,
            f"After {trees}, the residuals of the training set have a mean absolute size of {size}.",
        )

    return Explorer(draw, create_selection_slider("trees", rounds, rounds[0]))


def _format_error(error: float) -> str:
    return f"{error:,.0f}" if error >= 100 else f"{error:.3g}"
