"""Figures of one split: its branches, and its information gain."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mlhelpers.models.impurity import entropy
from mlhelpers.plot.figures import Chart, create_axes, finish_figure, use_course_style
from mlhelpers.plot.markers import (
    add_class_legend,
    add_legend_above,
    assign_label_styles,
    draw_markers,
    format_label_counts,
)
from mlhelpers.plot.primitives import ARROW, draw_text
from mlhelpers.plot.style import BLUE, INK, SKY, lighten_colour
from mlhelpers.preprocessing.targets import as_labels, check_same_length
from mlhelpers.utils.arrays import Values

MARKERS_PER_LINE = 5


@use_course_style
def branches(column: Any, labels: Any, question: str | None = None, ax: Axes | None = None) -> Chart:
    """Draw the samples of a small dataset as markers: before a split on `column`, and in each of its branches.

    `question` is the title of the split, by default the name of `column`.

    Examples
    --------
    >>> branches(["dry", "wet", "wet"], ["yes", "yes", "no"]).alt
    'The examples divide into dry (1 yes), wet (1 no, 1 yes).'
    """
    ax = ax or create_axes(6, 3.9)
    groups, styles = _group_labels(column, labels), assign_label_styles(labels)
    n_lines = -(-max(map(len, groups.values())) // MARKERS_PER_LINE)

    def draw_group(rows: Values, centre: float, top: float, per_line: int, step: float) -> None:
        line_indices, column_indices = np.divmod(np.arange(len(rows)), per_line)
        x = centre + (column_indices - (min(len(rows), per_line) - 1) / 2) * step
        draw_markers(ax, x, top + 0.6 * line_indices, np.sort(rows), styles, ms=12)

    all_labels = as_labels(labels)
    draw_group(all_labels, 0.5, 0, len(all_labels), min(0.06, 1 / len(all_labels)))
    draw_text(ax, 0.5, 0.65, f"{entropy(all_labels):.2f} bits")
    box = {"boxstyle": "round,pad=0.35", "fc": lighten_colour(SKY), "ec": BLUE}
    draw_text(ax, 0.5, 1.55, f"{question or getattr(column, 'name', 'column')}?", bbox=box, weight="bold")
    for index, (value, rows) in enumerate(groups.items()):
        centre = (index + 0.5) / len(groups)
        ax.annotate("", (centre, 2.65), (0.5, 1.95), arrowprops=ARROW)
        draw_text(ax, centre, 3, value)
        draw_group(rows, centre, 3.7, MARKERS_PER_LINE, min(0.06, 0.17 / len(groups)))
        draw_text(ax, centre, 3.8 + 0.6 * max(n_lines, 2), f"{entropy(rows):.2f} bits")
    ax.set(xlim=(0, 1), ylim=(4.2 + 0.6 * max(n_lines, 2), -0.4))
    ax.set_axis_off()
    add_class_legend(ax, styles)
    description = ", ".join(f"{value} ({format_label_counts(rows)})" for value, rows in groups.items())
    return finish_figure(ax, f"The examples divide into {description}.")


@use_course_style
def gain_blocks(column: Any, labels: Any, ax: Axes | None = None) -> Chart:
    """Draw a block for each category of `column`, as wide as its fraction of the samples and as high as its entropy.

    Examples
    --------
    >>> gain_blocks(["dry", "wet"], ["yes", "no"]).alt
    'Entropy is 1.000 bits before the split and 0.000 after it: a gain of 1.000.'
    """
    ax = ax or create_axes(6, 3.9)
    groups, before = _group_labels(column, labels), entropy(labels)
    fractions = np.array([len(rows) for rows in groups.values()]) / len(labels)
    heights = np.array([entropy(rows) for rows in groups.values()])
    after, lefts = float(fractions @ heights), fractions.cumsum() - fractions
    ax.bar(lefts, heights, fractions, align="edge", color=lighten_colour(SKY, 0.8), ec="white", lw=1.5)
    ax.hlines(heights, lefts + 0.005, lefts + fractions - 0.005, color=SKY, lw=3, clip_on=False, zorder=3)
    ax.set_xticks(
        lefts + fractions / 2, [f"{value}\n{len(rows)}/{len(labels)}" for value, rows in groups.items()]
    )
    handles = [
        ax.axhline(before, color=INK, lw=1.2, zorder=4, label=f"before: {before:.3f}"),
        ax.axhline(after, color=INK, ls="--", zorder=4, label=f"after: {after:.3f}"),
    ]
    ax.plot([1.03, 1.03], [after, before], color=BLUE, lw=4, solid_capstyle="butt", clip_on=False)
    ax.annotate(
        f"gain\n{abs(before - after):.3f}", (1.06, (before + after) / 2), va="center", annotation_clip=False
    )
    ax.set(xlim=(0, 1), ylim=(0, max(1, before, *heights) * 1.05), ylabel="entropy (bits)")
    ax.locator_params(axis="y", nbins=3)
    add_legend_above(ax, handles, handle_length=1.4)
    alt = f"Entropy is {before:.3f} bits before the split and {after:.3f} after it"
    return finish_figure(ax, f"{alt}: a gain of {abs(before - after):.3f}.")


def _group_labels(column: Any, labels: Any) -> dict[str, Values]:
    labels = as_labels(labels)
    check_same_length(len(column), len(labels))
    codes, values = pd.factorize(pd.Series(column), sort=True, use_na_sentinel=False)
    return {
        "(missing)" if pd.isna(value) else str(value): labels[codes == code]
        for code, value in enumerate(values)
    }
