"""Figures of a model's scores."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from mlhelpers.plot.figures import Chart, create_axes, finish_figure, use_course_style
from mlhelpers.plot.markers import add_legend_above
from mlhelpers.plot.style import (
    BLUE,
    GREY,
    INK,
    LINE_STYLES,
    RED,
    SKY,
    format_number,
    format_percent,
    lighten_colour,
)


@use_course_style
def confusion_matrix(matrix: pd.DataFrame, ax: Axes | None = None) -> Chart:
    """Draw the result of `ml.confusion_matrix`, with correct predictions in blue and errors in red.

    Examples
    --------
    >>> confusion_matrix(pd.DataFrame([[3, 1], [0, 2]], ["A", "B"], ["A", "B"])).alt
    'Confusion matrix with 5 of 6 right. Errors: 1 A called B.'
    """
    counts, names = matrix.to_numpy(), [str(name) for name in matrix.index]
    ax = ax or create_axes(2.2 + 0.8 * len(names), 1.5 + 0.55 * len(names))
    colours, errors = np.ones((*counts.shape, 3)), []
    for (row, column), count in np.ndenumerate(counts):
        opacity = 0.15 + 0.6 * np.sqrt(count / counts.max()) if count else 0.04
        colours[row, column] = to_rgb(
            lighten_colour(SKY if row == column else RED if count else GREY, opacity)
        )
        ax.text(
            column, row, f"{count:,}", ha="center", va="center", color=INK if count else GREY, in_layout=False
        )
        if count and row != column:
            errors.append(f"{count:,} {names[row]} called {names[column]}")
    edges = np.arange(len(names) + 1) - 0.5
    ax.pcolormesh(edges, edges, colours, edgecolor="white", lw=1)
    ax.set_xticks(range(len(names)), names, rotation=45 if max(map(len, names)) > 10 else 0)
    ax.set_yticks(range(len(names)), names)
    ax.set(xlabel="predicted class", ylabel="true class", ylim=(edges[-1], edges[0]))
    ax.xaxis.set_label_position("top")
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    score = f"{counts.trace():,} of {counts.sum():,} right"
    return finish_figure(ax, f"Confusion matrix with {score}. Errors: {'; '.join(errors) or 'none'}.")


@use_course_style
def learning_curve(
    curves: pd.DataFrame | Mapping[str, pd.DataFrame],
    baseline: float | None = None,
    log: bool = False,
    ax: Axes | None = None,
    measure: str | None = None,
) -> Chart:
    """Draw one result of `ml.learning_curve`, or a dictionary of them by name.

    The line is the mean of the repeats, and a band covers them all. `log` spreads out the small sizes.
    `measure` names the score on the axis, if it is not the accuracy.

    Examples
    --------
    >>> learning_curve(pd.DataFrame({"size": [5, 50], "accuracy": [0.6, 0.9]})).alt
    'Accuracy against training set size. model: 60.0% at 5, 90.0% at 50.'
    """
    ax = ax or create_axes(7.2, 4.2)
    named = {"model": curves} if isinstance(curves, pd.DataFrame) else curves
    column = "accuracy" if all("accuracy" in curve for curve in named.values()) else "score"
    measure = measure or column
    is_fraction = measure.endswith("accuracy")
    handles: list[Artist] = []
    descriptions = []
    for (name, curve), (colour, dashes) in zip(named.items(), cycle(LINE_STYLES)):
        scores = curve.groupby("size")[column].agg(["min", "mean", "max"])
        if len(curve) > len(scores):  # with no repeats, there is no band
            ax.fill_between(scores.index, scores["min"], scores["max"], color=colour, alpha=0.15, lw=0)
        # Dashes are unreadable on a long, jagged line, so those lines differ in colour and width.
        style: dict[str, Any] = {"ls": dashes, "lw": 2} if len(scores) < 100 else {"lw": 1.3 + (not handles)}
        handles += ax.plot(scores["mean"], color=colour, label=name, marker="o" * (len(scores) == 1), **style)
        examples = scores["mean"].iloc[sorted({0, len(scores) // 2, len(scores) - 1})]
        texts = examples.map("{:.1%}".format if is_fraction else format_number)
        descriptions.append(f"{name}: " + ", ".join(f"{score} at {size:,}" for size, score in texts.items()))
    if baseline is not None:
        handles.append(ax.axhline(baseline, color=GREY, ls=":", label="baseline"))
    ax.set(
        xlabel="size of the training set",
        ylabel=f"{measure} on held-out examples",
        xscale="log" if log else "linear",
    )
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    ax.xaxis.set_minor_formatter(NullFormatter())  # a short logarithmic axis would label them with TeX source
    if log and ax.get_xlim()[1] < 100 * ax.get_xlim()[0]:
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    if is_fraction:
        ax.set_ylim(max(ax.get_ylim()[0], -0.02), min(ax.get_ylim()[1], 1.02))
        ax.yaxis.set_major_formatter(format_percent)
    else:
        ax.yaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    ax.grid()
    add_legend_above(ax, handles, handle_length=2)
    return finish_figure(ax, f"{measure.capitalize()} against training set size. {'. '.join(descriptions)}.")


@use_course_style
def spread(scores: Mapping[str, Any], baseline: float | None = None, ax: Axes | None = None) -> Chart:
    """Draw each method's accuracies as a row of dots, with a bar at their mean.

    Examples
    --------
    >>> spread({"tree": [0.8, 0.9]}).alt
    'Accuracies as dots. tree: mean 85.0%, from 80.0% to 90.0%.'
    """
    ax = ax or create_axes(7.2, 1.3 + 0.6 * len(scores))
    handles: list[Artist] = []
    descriptions = []
    for index, (name, values) in enumerate(scores.items()):
        values = np.atleast_1d(values)
        offsets = np.linspace(-0.22, 0.22, len(values)) * (len(values) > 1)
        handles = [
            *ax.plot(values, index + offsets, "o", color=BLUE, alpha=0.5, mew=0, label="one test"),
            *ax.plot(values.mean(), index, "|", color=INK, ms=19, mew=2, label="mean"),
        ]
        descriptions.append(
            f"{name}: mean {values.mean():.1%}, from {values.min():.1%} to {values.max():.1%}"
        )
    if baseline is not None:
        handles.append(ax.axvline(baseline, color=GREY, ls=":", label="baseline"))
    ax.set_yticks(range(len(scores)), [str(name) for name in scores])
    ax.set(xlabel="accuracy on held-out examples", ylim=(len(scores) - 0.5, -0.5))
    ax.xaxis.set_major_formatter(format_percent)
    ax.locator_params(axis="x", nbins=6, steps=[1, 2, 5, 10])
    ax.grid(axis="x")
    add_legend_above(ax, handles)
    return finish_figure(ax, f"Accuracies as dots. {'. '.join(descriptions)}.")


@use_course_style
def lines(table: pd.DataFrame, across: str, axis: str, at: Any = None, ax: Axes | None = None) -> Chart:
    """Draw a line for each column of `table`, against the column `across`. `axis` names the vertical axis.

    `at` marks a value on the horizontal one.

    Examples
    --------
    >>> lines(pd.DataFrame({"rules": [1, 2], "missed": [9, 4]}), "rules", "mushrooms").alt
    'Lines of mushrooms. From left to right: rules 1 to 2, missed 9 to 4.'
    """
    ax = ax or create_axes(6.6, 3.9)
    handles: list[Artist] = []
    for (name, values), (colour, dashes) in zip(table.set_index(across).items(), cycle(LINE_STYLES)):
        handles += ax.plot(
            values, color=colour, ls=dashes, lw=2, marker="o" * (len(table) < 25), ms=5, label=str(name)
        )
    if at is not None:
        ax.axvline(at, color=GREY, lw=5, alpha=0.35)
    ax.set(xlabel=across, ylabel=axis)
    ax.locator_params("y" if table[across].dtype == "str" else "both", nbins=5, steps=[1, 2, 5, 10])
    ax.grid()
    add_legend_above(ax, handles, handle_length=2.4 if len(handles) < 3 else 1.6)
    description = ", ".join(
        f"{name} {format_number(v.iloc[0])} to {format_number(v.iloc[-1])}" for name, v in table.items()
    )
    return finish_figure(ax, f"Lines of {axis}. From left to right: {description}.")


@use_course_style
def timings(table: pd.DataFrame, across: str, ax: Axes | None = None) -> Chart:
    """Draw `lines` of milliseconds, on logarithmic axes.

    Examples
    --------
    >>> timings(pd.DataFrame({"rows": [1, 2], "loop": [3, 6]}), "rows").alt
    'The time that each method took on this computer, against rows: loop.'
    """
    ax = ax or create_axes(6.6, 4.2)
    lines(table, across, "milliseconds", ax=ax)
    ax.set(xscale="log", yscale="log")
    ax.set_xticks(table[across], [f"{size:,}" for size in table[across]])
    ax.yaxis.set_major_formatter(lambda time, _: f"{time:,g}")
    ax.minorticks_off()
    methods = ", ".join(table.columns.drop(across))
    return finish_figure(ax, f"The time that each method took on this computer, against {across}: {methods}.")
