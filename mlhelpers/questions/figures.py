"""The figures that questions ask students to read. Each alt text lists the values that its figure shows."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from mlhelpers import plot
from mlhelpers.plot.figures import Chart, Renderable, create_axes, encode_png, finish_figure, use_course_style
from mlhelpers.plot.markers import add_class_legend, assign_label_styles, draw_markers
from mlhelpers.plot.style import QUERY_STYLE


def encode_figure(figure: Renderable) -> bytes:
    return encode_png(figure.image().quantize(dither=Image.Dither.NONE))


@use_course_style
def draw_grid_points(labels: Mapping[tuple[int, int], str], query: tuple[int, int], size: int) -> Chart:
    """Draw points with integer coordinates from 0 to `size`, on a grid from which distances can be counted."""
    ax = create_axes(4.9, 4.1)
    (x, y), classes = np.array(list(labels)).T, np.array(list(labels.values()))
    styles = assign_label_styles(classes)
    draw_markers(ax, x, y, classes, styles, ms=12)
    add_class_legend(ax, styles, ax.plot(*query, label="query", **QUERY_STYLE))
    limits, ticks = (-0.5, size + 0.5), range(size + 1)
    ax.set(xlabel="feature 1", ylabel="feature 2", xlim=limits, ylim=limits, xticks=ticks, yticks=ticks)
    ax.set_aspect("equal")
    ax.grid(color="#cccccc")
    return finish_figure(ax, "")


@use_course_style
def draw_accuracy_curves(x_label: str, x_values: Sequence[int], curves: Mapping[str, Sequence[int]]) -> Chart:
    """Draw `curves` of percentages at evenly spaced `x_values`, with a grid line every 5 points."""
    table: dict[str, Any] = {x_label: list(map(str, x_values)), **curves}
    ax = create_axes(5.4, 3.6)
    figure = plot.lines(pd.DataFrame(table), x_label, "accuracy (%)", ax=ax)
    ax.set_yticks(range(min(map(min, curves.values())) // 5 * 5, 101, 5))
    ax.grid(color="#cccccc")
    return figure


def draw_confusion_matrix(counts: Sequence[Sequence[int]], classes: Sequence[str]) -> Chart:
    return plot.confusion_matrix(pd.DataFrame(counts, classes, classes))
