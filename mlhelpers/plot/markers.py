"""Draw samples and legends in the colour and marker of each class."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from mlhelpers.plot.style import ClassStyle, assign_styles
from mlhelpers.preprocessing.targets import as_labels, encode_labels
from mlhelpers.utils.arrays import Values

MAX_FULL_SIZE_MARKERS = 800


def list_classes(labels: Any) -> list[Any]:
    """Return the classes in display order: a categorical's own, otherwise sorted."""
    if isinstance(getattr(labels, "dtype", None), pd.CategoricalDtype):
        return labels.dtype.categories.tolist()
    return encode_labels(labels)[0].tolist()


def assign_label_styles(labels: Any, among: Any = None) -> dict[Any, ClassStyle]:
    """Return the style of each class in `labels`, or in `among`. Styles are assigned in sorted order, as in a tree."""
    classes = list_classes(labels if among is None else among)
    styles = assign_styles(sorted(classes))
    return {label: styles[label] for label in classes}


def draw_markers(
    ax: Axes, x: Values, y: Values, labels: Values, styles: Mapping[Any, ClassStyle], **style: Any
) -> None:
    """Draw the marker of its class at each point.

    Many points get smaller markers, and the classes are interleaved, so that the last class does not cover the others.
    """
    scale = min(1, math.sqrt(MAX_FULL_SIZE_MARKERS / max(len(x), 1)))
    style = {"ms": max(7 * scale, 2), "mec": "white", "mew": 0.6 * scale**2, **style}
    pass_count = 1 if scale == 1 else 12
    for offset in range(pass_count):
        for label, class_style in styles.items():
            if not len(rows := np.flatnonzero(labels == label)[offset::pass_count]):
                continue
            ax.plot(
                x[rows], y[rows], linestyle="", marker=class_style.marker, color=class_style.colour, **style
            )


def add_class_legend(ax: Axes, styles: Mapping[Any, ClassStyle], extra: Sequence[Artist] = ()) -> None:
    """Add the legend above the axes, where it hides no data."""
    handles: list[Artist] = [
        Line2D(
            [], [], linestyle="", marker=class_style.marker, color=class_style.colour, ms=9, label=str(label)
        )
        for label, class_style in styles.items()
    ]
    add_legend_above(ax, [*handles, *extra])


def add_legend_above(ax: Axes, handles: Sequence[Artist], handle_length: float = 1.0) -> None:
    names = [str(key.get_label()) for key in handles]
    max_characters = ax.get_position().width * ax.figure.bbox.width / ax.figure.dpi * 11
    widths = [len(name) + 3 + 2 * handle_length for name in names]
    n_columns = len(handles) if sum(widths) <= max_characters else max(1, int(max_characters // max(widths)))
    ax.legend(
        handles,
        names,
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=n_columns,
        handlelength=handle_length,
    )


def format_label_counts(labels: Any) -> str:
    """Return the class counts as text, such as "2 A, 1 B"."""
    counts = Counter(as_labels(labels).tolist())
    return ", ".join(f"{counts[label]:,} {label}" for label in list_classes(labels) if counts[label])
