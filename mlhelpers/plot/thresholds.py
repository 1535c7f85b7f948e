"""Draw one numeric feature and a threshold on it."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mlhelpers.plot.figures import Chart, create_axes, finish_figure, use_course_style
from mlhelpers.plot.markers import add_class_legend, assign_label_styles, draw_markers, format_label_counts
from mlhelpers.plot.style import BLUE, format_number
from mlhelpers.preprocessing.targets import as_labels


@use_course_style
def number_line(column: Any, labels: Any, cut: float | None = None, ax: Axes | None = None) -> Chart:
    """Draw each sample as a marker above its value, with equal values stacked, and the threshold `cut` if given.

    Examples
    --------
    >>> number_line([1, 2, 3], ["no", "yes", "yes"], cut=1.5).alt
    'Examples along a line. Up to 1.5: 1 no. Above it: 2 yes.'
    """
    values, styles, classes = np.asarray(column, dtype=float), assign_label_styles(labels), as_labels(labels)
    heights = (
        pd.Series(classes)
        .sort_values(kind="stable")
        .groupby(pd.Series(values))
        .cumcount()
        .sort_index()
        .to_numpy()
    )
    is_small = len(values) < 40
    ax = ax or create_axes(7.2, 2 if is_small else 3.4)
    draw_markers(ax, values, heights, classes, styles, ms=11 if is_small else 5, mew=0)
    ax.set(
        xlabel=getattr(column, "name", None) or "value", yticks=[], ylim=(-0.7, max(2, heights.max()) + 0.7)
    )
    ax.spines["left"].set_visible(False)
    ax.locator_params(axis="x", nbins=6, steps=[1, 2, 5, 10])
    add_class_legend(ax, styles)
    if cut is None:
        return finish_figure(
            ax, f"Examples along a line from {format_number(values.min())} to {format_number(values.max())}."
        )
    ax.axvline(cut, color=BLUE, lw=2)
    description = f"Up to {format_number(cut)}: {format_label_counts(classes[values <= cut])}. "
    description += f"Above it: {format_label_counts(classes[values > cut])}"
    return finish_figure(ax, f"Examples along a line. {description}.")
