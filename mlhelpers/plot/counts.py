"""Bar charts, histograms and other figures of counts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch

from mlhelpers.plot.figures import Chart, create_axes, finish_figure, use_course_style
from mlhelpers.plot.markers import add_legend_above, assign_label_styles, draw_markers, format_label_counts
from mlhelpers.plot.style import BLUE, GREY, INK, SKY, format_number, lighten_colour
from mlhelpers.preprocessing.targets import as_labels


@use_course_style
def bars(
    values: Mapping[Any, float] | pd.Series, axis: str, highlight: Any = (), ax: Axes | None = None
) -> Chart:
    """Draw one bar for each name, along an axis called `axis`. The names listed in `highlight` stand out.

    Examples
    --------
    >>> bars({"tea": 2, "coffee": 3}, "cups").alt
    'Bar chart of cups: tea 2; coffee 3.'
    """
    series = pd.Series(values, dtype=float)
    ax = ax or create_axes(6, 0.9 + 0.34 * len(series))
    colours = [BLUE if name in list(highlight) else lighten_colour(SKY, 0.7) for name in series.index]
    container = ax.barh(range(len(series)), series, color=colours)
    ax.bar_label(container, [format_number(value) for value in series], padding=4, annotation_clip=False)
    ax.set_yticks(range(len(series)), [str(name) for name in series.index])
    left = series.min() - 0.25 * series.abs().max() if series.min() < 0 else 0  # with room for its number
    ax.set(
        xlabel=axis, ylim=(len(series) - 0.4, -0.6), xlim=(left, 1.02 * max(series.max(), 0) or (left == 0))
    )
    ax.tick_params(axis="y", length=0)
    ax.locator_params(axis="x", steps=[1, 2, 5, 10])
    description = "; ".join(f"{name} {format_number(value)}" for name, value in series.items())
    return finish_figure(ax, f"Bar chart of {axis}: {description}.")


@use_course_style
def tally(labels: Any, among: Any = None, ax: Axes | None = None) -> Chart:
    """Draw a stack of markers for each class. Each class in `among` gets a column, even if it is absent.

    Examples
    --------
    >>> tally(["A", "B", "B"]).alt
    'Piles of markers: 1 A, 2 B.'
    """
    styles, votes = assign_label_styles(labels, among), as_labels(labels)
    ax = ax or create_axes(1.4 + 1.1 * len(styles), 2.8)
    positions = {label: index for index, label in enumerate(styles)}
    heights = pd.Series(votes).groupby(votes).cumcount().to_numpy() + 1
    top = max(4, heights.max(initial=0))
    draw_markers(
        ax, np.array([positions[vote] for vote in votes]), heights, votes, styles, ms=min(19, 140 / top)
    )
    ax.set_xticks(range(len(styles)), [str(label) for label in styles])
    ax.set(xlim=(-0.6, len(styles) - 0.4), ylim=(0.4, top + 0.6), ylabel="count")
    ax.set_yticks(range(1, top + 1, 1 + top // 6))
    ax.grid(axis="y")
    return finish_figure(ax, f"Piles of markers: {format_label_counts(votes) or 'none yet'}.")


@use_course_style
def ballots(labels: Any, counted: int, ax: Axes | None = None) -> Chart:
    """Draw a list of votes, with an arrow at the last one counted and the rest still pale.

    Examples
    --------
    >>> ballots(["A", "B", "B"], counted=2).alt
    'A list of 3 votes, of which 2 are counted.'
    """
    ax = ax or create_axes(2.6, 3)
    styles, labels = assign_label_styles(labels), as_labels(labels)
    for index, label in enumerate(labels):
        alpha = 1 if index < counted else 0.35
        draw_markers(ax, np.array([1]), np.array([index]), labels[[index]], styles, ms=13, alpha=alpha)
        ax.text(1.5, index, str(label), va="center", color=INK if index < counted else GREY)
    if counted:
        ax.text(0, counted - 1, "→", va="center", size=17)
    ax.set(xlim=(-0.2, 5), ylim=(len(labels) - 0.4, -0.6))
    ax.set_axis_off()
    return finish_figure(ax, f"A list of {len(labels)} votes, of which {counted} are counted.")


@use_course_style
def row_order(labels: Any, training: Any, ax: Axes | None = None) -> Chart:
    """Draw the row indices of each class, in colour for the training set and in grey for the test set.

    `training` holds the indices of the training rows.

    Examples
    --------
    >>> row_order(["A", "A", "B"], training=[0, 1]).alt
    'One tick for each example, in file order. Training set: 2 A. Test set: 1 B.'
    """
    styles, labels = assign_label_styles(labels), as_labels(labels)
    ax = ax or create_axes(7.6, 1.5 + 0.45 * len(styles))
    is_training = np.isin(np.arange(len(labels)), training)
    for index, (label, class_style) in enumerate(styles.items()):
        for mask, colour, offset in (
            (is_training, class_style.colour, -0.38),
            (~is_training, to_rgba("#aaaaaa"), 0.02),
        ):
            rows = (mask & (labels == label)).nonzero()[0]
            # One line with NaN gaps draws much faster than a line for each row.
            y = np.tile([index + offset, index + offset + 0.36, np.nan], len(rows))
            ax.plot(
                rows.repeat(3), y, color=colour, lw=min(3, 400 / len(labels) + 0.2), solid_capstyle="butt"
            )
    ax.set_yticks(range(len(styles)), [str(label) for label in styles])
    ax.set(xlabel="position in the file", xlim=(-1, len(labels)), ylim=(len(styles) - 0.5, -0.5))
    ax.locator_params(axis="x", nbins=5)
    add_legend_above(
        ax, [Patch(visible=False, label="in colour: training set;  in grey: test set")], handle_length=0
    )
    training_counts, test_counts = (format_label_counts(labels[mask]) for mask in (is_training, ~is_training))
    description = f"Training set: {training_counts}. Test set: {test_counts}."
    return finish_figure(ax, f"One tick for each example, in file order. {description}")


@use_course_style
def histogram(values: Any, axis: str, ax: Axes | None = None) -> Chart:
    """Draw a histogram of `values`, with 40 bins that start at 0.

    Examples
    --------
    >>> histogram([1, 2, 4], "distance").alt
    'Histogram of distance, from 1.00 to 4.00.'
    """
    ax = ax or create_axes(6, 3.2)
    values = np.asarray(values)
    ax.stairs(*np.histogram(values, 40, (0, values.max() * 1.05)), fill=True, color=SKY)
    ax.set(xlabel=axis, ylabel="count", xlim=(0, values.max() * 1.05))
    ax.locator_params(nbins=4)
    return finish_figure(ax, f"Histogram of {axis}, from {values.min():.2f} to {values.max():.2f}.")
