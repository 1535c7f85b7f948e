"""Figures of regression models with one feature."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import StrMethodFormatter

from mlhelpers.plot.figures import Chart, create_axes, finish_figure, use_course_style
from mlhelpers.plot.markers import add_legend_above
from mlhelpers.plot.style import BLUE, GREY, INK, LINE_STYLES, RED, SKY
from mlhelpers.preprocessing.features import format_feature_name
from mlhelpers.preprocessing.schema import as_frame
from mlhelpers.utils.arrays import Floats
from mlhelpers.utils.text import format_significant


@use_course_style
def amounts(
    X: Any,
    y: Any,
    models: Mapping[str, Any] | None = None,
    errors: bool = False,
    span: tuple[float, float] | None = None,
    ax: Axes | None = None,
) -> Chart:
    """Draw a scatter plot of `y` against the one feature in `X`, and a line for each model's predictions.

    A model may be anything with `predict`, a function of `X`, or a single number. `errors` draws the residuals of
    the first model, and `span` is the range of the feature to show.

    Examples
    --------
    >>> amounts([[1], [3]], [10, 20], {"mean": 15}).alt
    'Scatter plot of target against column 0, with 2 examples. The line for mean goes from 15 to 15.'
    """
    X, name = as_frame(X), str(getattr(y, "name", None) or "target")
    if X.shape[1] != 1:
        raise ValueError(f"X must have exactly one feature for this figure, got {X.shape[1]}.")
    ax = ax or create_axes(6.6, 3.5)
    x, y, is_small = X.iloc[:, 0].to_numpy(), np.asarray(y, dtype=float), len(X) < 30
    margin = (x.max() - x.min()) / 30
    lower, upper = span or (x.min() - margin, x.max() + margin)
    grid = pd.DataFrame(np.linspace(lower, upper, 500), columns=X.columns)
    ax.plot(
        x,
        y,
        "o",
        color=GREY,
        ms=8 if is_small else 3.5,
        alpha=1 if len(x) < 100 else 0.4,
        mew=0,
        zorder=2.5 if len(x) < 100 else 1,
    )
    handles: list[Artist] = []
    descriptions = [
        f"Scatter plot of {name} against {format_feature_name(X.columns[0])}, with {len(x):,} examples."
    ]
    for (label, model), (colour, dashes) in zip((models or {}).items(), cycle(LINE_STYLES)):
        line = _predict_line(model, grid)
        if errors and not handles:
            ax.vlines(x, y, _predict_line(model, X), color=RED, lw=2.5 if is_small else 0.5)
        handles += ax.plot(grid.iloc[:, 0], line, color=colour, ls=dashes, lw=2.2, label=label)
        descriptions.append(
            f"The line for {label} goes from {format_significant(line[0], 3)} to {format_significant(line[-1], 3)}."
        )
    if handles:
        add_legend_above(
            ax, handles + [Line2D([], [], color=RED, lw=2.5, label="error")] * errors, handle_length=2
        )
    ax.set(xlabel=format_feature_name(X.columns[0]), ylabel=name)
    ax.locator_params(nbins=6, steps=[1, 2, 5, 10])
    ax.yaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    return finish_figure(ax, " ".join(descriptions))


@use_course_style
def refits(X: pd.DataFrame, answers: Any, truth: Any, ax: Axes | None = None) -> Chart:
    """Draw one model fitted to many training sets: the first 20 fits, the mean fit, and the true function.

    `answers` holds the predictions, with shape (n_training_sets, len(X)).

    Examples
    --------
    >>> refits(pd.DataFrame({"x": [0, 1]}), [[0, 1], [2, 1]], truth=[0, 1]).alt
    'Lines of 2 fits against x. Their mean is at most 1 from the truth, and their standard deviation at most 1.'
    """
    ax = ax or create_axes(6.6, 3.5)
    x, answers, name = X.iloc[:, 0].to_numpy(), np.asarray(answers), getattr(truth, "name", None)
    ax.add_collection(LineCollection([np.c_[x, line] for line in answers[:20]], color=SKY, lw=0.8, alpha=0.6))
    handles: list[Artist] = [
        Line2D([], [], color=SKY, lw=1, label="one fit"),
        *ax.plot(x, answers.mean(axis=0), color=BLUE, lw=3, label="mean fit"),
        *ax.plot(x, truth, "--", color=INK, lw=2, label="truth"),
    ]
    margin = 0.6 * np.ptp(
        np.asarray(truth)
    )  # the same for every model, so that their figures can be compared
    ax.set(
        xlabel=format_feature_name(X.columns[0]),
        ylabel=name or "prediction",
        ylim=(min(truth) - margin, max(truth) + margin),
    )
    add_legend_above(ax, handles, handle_length=1.5)
    max_bias = format_significant(np.abs(answers.mean(axis=0) - truth).max(), 2)
    max_std = format_significant(answers.std(axis=0).max(), 2)
    return finish_figure(
        ax,
        f"Lines of {len(answers)} fits against {format_feature_name(X.columns[0])}. "
        f"Their mean is at most {max_bias} from the truth, and their standard deviation at most {max_std}.",
    )


def _predict_line(model: Any, X: pd.DataFrame) -> Floats:
    predictor = getattr(model, "predict", model)
    return np.broadcast_to(
        np.asarray(predictor(X) if callable(predictor) else predictor, dtype=float), len(X)
    )
