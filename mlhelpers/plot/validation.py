"""Figures of cross-validation and model selection."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from mlhelpers.plot.figures import Chart, create_axes, finish_figure, use_course_style
from mlhelpers.plot.markers import add_legend_above
from mlhelpers.plot.primitives import DARK, LIGHT, create_canvas, draw_boxes, draw_text
from mlhelpers.plot.style import BLUE, GREY, INK, PALE, format_percent


@use_course_style
def folds(count: int, ax: Axes | None = None) -> Chart:
    """Draw the training and validation folds of each round of cross-validation, beside the unused test set.

    Examples
    --------
    >>> folds(3).alt
    'In each of 3 rounds another fold validates, and the others train. No round uses the test set.'
    """
    ax = create_canvas(ax, 2.4 + 2.4 * count + 3.2, 0, count)
    is_validation = np.eye(count, dtype=bool)
    draw_boxes(
        ax,
        2.4,
        0,
        np.where(is_validation, "validate", "train"),
        np.where(is_validation, DARK, LIGHT),
        width=2.4,
    )
    draw_boxes(ax, 2.9 + 2.4 * count, 0, [["test: unused"]] * count, PALE, width=2.9)
    for index in range(count):
        draw_text(ax, 2.1, index + 0.5, f"round {index + 1}", ha="right")
    rounds = f"In each of {count} rounds another fold validates, and the others train."
    return finish_figure(ax, f"{rounds} No round uses the test set.")


@use_course_style
def validation_curve(curve: pd.DataFrame, name: str, at: Any = None, ax: Axes | None = None) -> Chart:
    """Draw the result of `ml.validation_curve`, with its values evenly spaced and the value `at` marked.

    The band reaches one standard deviation of the folds' scores to each side of their mean.

    Examples
    --------
    >>> validation_curve(pd.DataFrame({"value": [1], "train_accuracy": [1], "accuracy": [0.8]}), "k").alt
    'Accuracy against k. Validation is best at 1, with 80.0%. Training goes from 100.0% to 100.0%.'
    """
    ax = ax or create_axes(6.8, 4)
    by_value = curve.groupby(curve["value"].map(str), sort=False)
    train, mean, std = (
        by_value["train_accuracy"].mean(),
        by_value["accuracy"].mean(),
        by_value["accuracy"].std(),
    )
    positions = np.arange(len(mean))
    ax.fill_between(positions, mean - std, np.minimum(mean + std, 1), color=BLUE, alpha=0.13, lw=0)
    handles: list[Artist] = [
        *ax.plot(positions, train, "--", color=INK, lw=2, label="training"),
        *ax.plot(positions, mean, "o-", color=BLUE, lw=2, ms=4, label="validation"),
    ]
    if at is not None:
        ax.axvline(mean.index.get_loc(str(at)), color=GREY, lw=5, alpha=0.35)
    tick_step = 1 + int(len(mean) / ax.figure.bbox.width * ax.figure.dpi / 1.9)
    ax.set_xticks(positions[::tick_step], mean.index[::tick_step])
    ax.set(xlabel=name, ylabel="accuracy")
    ax.yaxis.set_major_formatter(format_percent)
    ax.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])
    add_legend_above(ax, handles, handle_length=1.6)
    best = f"Validation is best at {mean.idxmax()}, with {mean.max():.1%}"
    return finish_figure(
        ax,
        f"Accuracy against {name}. {best}. Training goes from {train.iloc[0]:.1%} to {train.iloc[-1]:.1%}.",
    )


@use_course_style
def nearest_rows(groups: Any, nearest: Any, ax: Axes | None = None) -> Chart:
    """Plot each sample's index against that of its nearest training sample, marking those in the same group.

    Examples
    --------
    >>> nearest_rows(["Ann", "Ann", "Bo"], nearest=[1, 0, 1]).alt
    'For 2 of the 3 examples, the nearest training example has the same group.'
    """
    ax = ax or create_axes(5, 4.1)
    name, groups, nearest = getattr(groups, "name", None) or "group", np.asarray(groups), np.asarray(nearest)
    rows, is_same_group = np.arange(len(groups)), groups[nearest] == groups
    handles: list[Artist] = [
        *ax.plot(
            rows[is_same_group], nearest[is_same_group], "o", color=BLUE, ms=4.5, mew=0, label=f"same {name}"
        ),
        *ax.plot(
            rows[~is_same_group], nearest[~is_same_group], "x", color=INK, ms=4.5, label=f"another {name}"
        ),
    ]
    limits = -0.03 * len(rows), 1.03 * len(rows)
    ax.set(xlabel="test example", ylabel="its nearest training example", xlim=limits, ylim=limits)
    ax.locator_params(nbins=5, steps=[1, 2, 5, 10])
    add_legend_above(ax, handles)
    return finish_figure(
        ax,
        f"For {is_same_group.sum()} of the {len(rows)} examples, the nearest training example has the same {name}.",
    )
