"""Arrays and tables drawn as boxes with their values inside."""

from collections.abc import Mapping, Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mlhelpers.plot.figures import Chart, finish_figure, use_course_style
from mlhelpers.plot.markers import assign_label_styles
from mlhelpers.plot.primitives import ARROW, BOX_WIDTH, DARK, LIGHT, create_canvas, draw_boxes, draw_text
from mlhelpers.plot.style import BLUE, GREY, PALE, format_number, lighten_colour
from mlhelpers.utils.arrays import Values


@use_course_style
def arrays(named: Mapping[str, Any], signs: Sequence[str] = (), ax: Axes | None = None) -> Chart:
    """Draw small arrays side by side, each with its name and shape, and one of `signs` between each two.

    Examples
    --------
    >>> arrays({"a": [1, 2], "b": [3, 4], "sum": [4, 6]}, ["+", "="]).alt
    'Boxes of numbers: a [1, 2] + b [3, 4] = sum [4, 6].'
    """
    grids = {name: np.asarray(values) for name, values in named.items()}
    widths = [max(grid.shape[-1] * BOX_WIDTH, 0.27 * len(name), 2.6) for name, grid in grids.items()]
    height = max(len(np.atleast_2d(grid)) for grid in grids.values())
    ax, left, descriptions = create_canvas(ax, sum(widths) + 1.2 * (len(widths) - 1), -1, height + 1), 0.0, []
    for (name, grid), width, sign in zip(grids.items(), widths, chain(signs, repeat("")), strict=False):
        top = (height - len(np.atleast_2d(grid))) / 2
        draw_boxes(ax, left + (width - grid.shape[-1] * BOX_WIDTH) / 2, top, grid)
        draw_text(ax, left + width / 2, -0.5, name, weight="bold")
        draw_text(ax, left + width / 2, height + 0.55, f"shape {grid.shape}", color=GREY)
        draw_text(ax, left + width + 0.6, height / 2, sign, size=17)
        left += width + 1.2
        descriptions.append(f"{name} {_format_array(grid)} {sign}".strip())
    return finish_figure(ax, f"Boxes of numbers: {' '.join(descriptions)}.")


@use_course_style
def aligned(named: Mapping[str, Any], highlight: Any = (), ax: Axes | None = None) -> Chart:
    """Draw arrays of the same length one under another, with the indices in `highlight` (or a mask) darker.

    Examples
    --------
    >>> aligned({"names": ["Ada", "Ben"], "minutes": [11, 56]}).alt
    'Arrays lined up by index: names [Ada, Ben]; minutes [11, 56].'
    """
    rows = {name: np.asarray(values) for name, values in named.items()}
    length, left = len(next(iter(rows.values()))), 0.25 * max(map(len, ["index", *rows])) + 0.5
    ax = create_canvas(ax, left + length * BOX_WIDTH, -0.8, len(rows))
    colours = np.full(length, LIGHT)
    colours[list(highlight)] = DARK
    _draw_indices(ax, left, length)
    for top, (name, values) in enumerate(rows.items()):
        draw_text(ax, left - 0.3, top + 0.5, name, ha="right")
        draw_boxes(ax, left, top, values, colours)
    description = "; ".join(f"{name} {_format_array(values)}" for name, values in rows.items())
    return finish_figure(ax, f"Arrays lined up by index: {description}.")


@use_course_style
def tiling(pattern: Any, reps: tuple[int, ...], ax: Axes | None = None) -> Chart:
    """Draw the result of `np.tile` on a row of numbers, with the copies shaded like a chessboard.

    Examples
    --------
    >>> tiling([1, 2], (2, 1)).alt
    '2 copies of [1, 2] make an array of shape (2, 2).'
    """
    tiled = np.tile(pattern, reps)
    layers = tiled.reshape(-1, *np.atleast_2d(tiled).shape[-2:])
    rows, columns = np.indices(layers.shape[1:])
    colours = np.where((rows + columns // len(pattern)) % 2, LIGHT, DARK)
    width = layers.shape[2] * BOX_WIDTH + 0.8
    ax = create_canvas(ax, max(17.6, len(layers) * width - 0.8), -1, max(4, layers.shape[1]))
    for index, layer in enumerate(layers):
        draw_boxes(ax, index * width, 0, layer, colours)
        name = f"layer {index}" if tiled.ndim > 2 else f"shape {tiled.shape}"
        draw_text(ax, index * width, -0.5, name, ha="left", color=GREY)
    copies = f"{np.prod(reps)} copies of {_format_array(np.asarray(pattern))}"
    return finish_figure(ax, f"{copies} make an array of shape {tiled.shape}.")


@use_course_style
def axis_sums(array: Any, ax: Axes | None = None) -> Chart:
    """Draw a 2-D array with its sums along each axis.

    Examples
    --------
    >>> axis_sums([[1, 2], [3, 4]]).alt
    'Adding down, along axis 0, gives [4, 6]. Adding across, along axis 1, gives [3, 7].'
    """
    grid = np.asarray(array)
    rows, right = len(grid), grid.shape[1] * BOX_WIDTH
    ax = create_canvas(ax, right + 9.4, -0.2, rows + 2.4)
    draw_boxes(ax, 0, 0, grid)
    draw_boxes(ax, right + 1.4, 0, grid.sum(axis=1)[:, None], DARK)
    draw_boxes(ax, 0, rows + 1.2, grid.sum(axis=0), DARK)
    for y in np.arange(rows) + 0.5:
        ax.annotate("", (right + 1.3, y), (right + 0.1, y), arrowprops=ARROW)
    for x in (np.arange(grid.shape[1]) + 0.5) * BOX_WIDTH:
        ax.annotate("", (x, rows + 1.1), (x, rows + 0.1), arrowprops=ARROW)
    draw_text(ax, right + 3.2, rows / 2, "sum(axis=1) adds across:\none total for each row", ha="left")
    draw_text(ax, right + 0.4, rows + 1.7, "sum(axis=0) adds down:\none total for each column", ha="left")
    down, across = _format_array(grid.sum(axis=0)), _format_array(grid.sum(axis=1))
    return finish_figure(
        ax, f"Adding down, along axis 0, gives {down}. Adding across, along axis 1, gives {across}."
    )


@use_course_style
def sorting(values: Any, steps: int | None = None, ax: Axes | None = None) -> Chart:
    """Draw an arrow from each value to its sorted position, above `argsort`. With `steps`, only that many are drawn.

    Examples
    --------
    >>> sorting([30, 10, 20], steps=2).alt
    'Arrows lead from the values [30, 10, 20] to sorted order. Their indices so far: [1, 2].'
    """
    values = np.asarray(values)
    order, indices = np.argsort(values, kind="stable")[:steps], np.arange(len(values))
    ax = create_canvas(ax, 3.6 + len(values) * BOX_WIDTH, -0.8, 6)
    for y, name in (0.5, "value"), (4.3, "sorted value"), (5.4, "argsort"):
        draw_text(ax, 3.3, y, name, ha="right")
    _draw_indices(ax, 3.6, len(values))
    draw_boxes(ax, 3.6, 0, values, np.where(np.isin(indices, order), PALE if steps else LIGHT, LIGHT))
    blanks = [""] * (len(values) - len(order))
    draw_boxes(ax, 3.6, 3.8, [*map(format_number, values[order]), *blanks])
    draw_boxes(ax, 3.6, 4.9, [*map(str, order), *blanks], DARK)
    for index, source in enumerate(order):
        arrow = (
            ARROW if steps is None or index == steps - 1 else ARROW | {"color": lighten_colour(GREY), "lw": 1}
        )
        ax.annotate(
            "",
            (3.6 + (index + 0.5) * BOX_WIDTH, 3.75),
            (3.6 + (source + 0.5) * BOX_WIDTH, 1.05),
            arrowprops=arrow,
        )
    alt = f"Arrows lead from the values {_format_array(values)} to sorted order. "
    alt += f"Their indices so far: {_format_array(order)}."
    return finish_figure(ax, alt)


@use_course_style
def table(X: pd.DataFrame, y: pd.Series, ax: Axes | None = None) -> Chart:
    """Draw a few samples, with their features and their label annotated.

    Examples
    --------
    >>> table(pd.DataFrame({"size": [1, 2]}), pd.Series(["A", "B"], name="kind")).alt
    'A table of 2 examples. The features are size; the label is kind.'
    """
    names, column_width, left = [*map(str, X.columns), str(y.name)], 4.4, 3.6
    right = left + X.shape[1] * column_width
    ax = create_canvas(ax, right + 0.4 + column_width, -2.2, len(X) + 0.1)
    draw_boxes(ax, left, 0, X.to_numpy(object), width=column_width)
    styles = assign_label_styles(y)
    colours = [[lighten_colour(styles[label].colour)] for label in y]
    draw_boxes(ax, right + 0.4, 0, y.to_numpy(object)[:, None], colours, width=column_width)
    for index, name in enumerate(names):
        draw_text(ax, left + (index + 0.5) * column_width + 0.4 * (index == X.shape[1]), -0.45, name)
    for start, end, text in (
        (left, right, "features: what we know"),
        (right + 0.4, right + 0.4 + column_width, "label"),
    ):
        ax.plot([start, start, end, end], [-0.9, -1.15, -1.15, -0.9], color=BLUE)
        draw_text(ax, (start + end) / 2, -1.65, text, weight="bold")
    draw_text(ax, left - 0.2, 0.5, "an example →", ha="right")
    alt = f"A table of {len(X)} examples. The features are {', '.join(names[:-1])}; the label is {names[-1]}."
    return finish_figure(ax, alt)


def _draw_indices(ax: Axes, left: float, count: int) -> None:
    draw_text(ax, left - 0.3, -0.4, "index", ha="right", color=GREY)
    for index in range(count):
        draw_text(ax, left + (index + 0.5) * BOX_WIDTH, -0.4, str(index), color=GREY)


def _format_array(values: Values) -> str:
    return f"[{', '.join(map(format_number if values.ndim == 1 else _format_array, values))}]"
