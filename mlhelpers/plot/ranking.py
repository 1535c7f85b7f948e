"""Figures of how well predicted probabilities rank the positive samples above the negative ones."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
lazy from sklearn.metrics import roc_curve

from mlhelpers.plot.figures import Chart, create_axes, finish_figure, use_course_style
from mlhelpers.plot.markers import add_legend_above, assign_label_styles
from mlhelpers.plot.primitives import DARK, LIGHT, create_canvas, draw_boxes, draw_text
from mlhelpers.plot.style import BLUE, GREY, INK, PALE, SKY, format_number, format_percent, lighten_colour
from mlhelpers.preprocessing.targets import as_labels


@use_course_style
def shares(labels: Any, shares: Any, axis: str = "share", ax: Axes | None = None) -> Chart:
    """Draw a normalized histogram of the probabilities `shares` for each class. The usual threshold of 0.5 is marked.

    Examples
    --------
    >>> shares(["A", "A", "B"], [0, 0.2, 0.4]).alt
    'Histograms of the share. A: mean 0.1, highest 0.2. B: mean 0.4, highest 0.4.'
    """
    styles, labels, shares = assign_label_styles(labels), as_labels(labels), np.asarray(shares)
    ax = ax or create_axes(7.2, 1.2 + 1.1 * len(styles))
    by_class = {label: shares[labels == label] for label in styles if (labels == label).any()}
    edges = np.arange(0, max(shares.max(), 0.5) + 0.025, 0.025)
    heights = {label: np.histogram(values, edges)[0] / len(values) for label, values in by_class.items()}
    gap = 1.15 * max(map(max, heights.values()))
    baselines = -gap * np.arange(len(by_class))
    for baseline, (label, height) in zip(baselines, heights.items(), strict=True):
        ax.bar(
            edges[:-1], height, 0.025, baseline, align="edge", color=styles[label].colour, ec="white", lw=0.6
        )
        ax.axhline(baseline, color=GREY, lw=0.8)
    add_legend_above(ax, [ax.axvline(0.5, color=INK, ls="--", label="the usual threshold")], handle_length=2)
    ax.set_yticks(baselines + gap / 3, [str(label) for label in by_class])
    ax.tick_params(axis="y", length=0)
    ax.set(xlabel=axis, ylim=(baselines[-1], gap))
    descriptions = " ".join(
        f"{label}: mean {format_number(values.mean())}, highest {format_number(values.max())}."
        for label, values in by_class.items()
    )
    return finish_figure(ax, f"Histograms of the {axis}. {descriptions}")


@use_course_style
def pairs(positives: Any, negatives: Any, ax: Axes | None = None) -> Chart:
    """Score each positive sample's probability against each negative's: 1 if higher, ½ if equal, and 0 if lower.

    Examples
    --------
    >>> pairs([0.9, 0.4], [0.4]).alt
    'A grid of 2 pairs, which score 1.5 in all.'
    """
    points = (1 + np.sign(np.subtract.outer(positives, negatives))) / 2
    ax = create_canvas(ax, 5.2 + 1.4 * len(negatives), -1.8, len(positives))
    texts = np.select([points == 1, points == 0], ["1", "0"], "½")
    draw_boxes(ax, 5, 0, texts, np.select([points == 1, points == 0], [DARK, PALE], LIGHT), width=1.4)
    for index, probability in enumerate(positives):
        draw_text(ax, 4.7, index + 0.5, format_number(probability), ha="right")
    for index, probability in enumerate(negatives):
        draw_text(ax, 5.7 + 1.4 * index, -0.4, format_number(probability))
    draw_text(ax, 5 + 0.7 * len(negatives), -1.3, "negative examples")
    draw_text(ax, 3.4, len(positives) / 2, "positive examples", ha="right")
    return finish_figure(ax, f"A grid of {points.size} pairs, which score {points.sum():g} in all.")


@use_course_style
def roc(positive: Any, shares: Any, at: float | None = None, ax: Axes | None = None) -> Chart:
    """Draw the ROC curve of the mask `positive` and the probabilities `shares`. `at` marks one threshold on it.

    Examples
    --------
    >>> roc([False, True, True, False], [0.1, 0.2, 0.9, 0.5]).alt
    'ROC curve. The area under it is 0.75.'
    """
    positive, shares = np.asarray(positive, dtype=bool), np.asarray(shares)
    if positive.all() or not positive.any():
        raise ValueError("A ROC curve needs at least one positive row and one negative row.")
    ax = ax or create_axes(4.6, 4.1)
    false_positive_rates, recalls, _ = roc_curve(positive, shares)
    ax.fill_between(false_positive_rates, recalls, color=lighten_colour(SKY, 0.2), lw=0)
    handles: list[Artist] = [
        *ax.plot(false_positive_rates, recalls, color=BLUE, lw=2.5, label="model", clip_on=False),
        *ax.plot([0, 1], [0, 1], ":", color=GREY, lw=2, label="chance"),
    ]
    if at is not None:
        point = (shares[~positive] > at).mean(), (shares[positive] > at).mean()
        ax.plot(*point, "o", color=INK, ms=11, mec="white", clip_on=False, zorder=5)
    ax.set(xlabel="false positive rate", ylabel="recall", xlim=(0, 1), ylim=(0, 1))
    for axis in ax.xaxis, ax.yaxis:
        axis.set_ticks([0, 0.5, 1])
        axis.set_major_formatter(format_percent)
    add_legend_above(ax, handles, handle_length=1.4)
    return finish_figure(
        ax, f"ROC curve. The area under it is {format_number(np.trapezoid(recalls, false_positive_rates))}."
    )
