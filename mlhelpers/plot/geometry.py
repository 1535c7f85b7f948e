"""The unit circles of Minkowski metrics, and the cells of a k-d tree."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Patch, Rectangle

from mlhelpers.plot.figures import Chart, create_axes, finish_figure, use_course_style
from mlhelpers.plot.markers import add_legend_above
from mlhelpers.plot.style import BLUE, GREY, INK, LINE_STYLES, QUERY_STYLE, SKY, lighten_colour
from mlhelpers.utils.arrays import Floats


def compute_unit_circle(p: float) -> Floats:
    """Return points at Minkowski distance 1 from the origin, anticlockwise: shape (n_points, 2)."""
    angles = np.linspace(0, 2 * np.pi, 361)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    return directions / np.linalg.norm(directions, p, axis=1, keepdims=True)


@use_course_style
def circles(powers: Any, ax: Axes | None = None) -> Chart:
    """Draw the unit circle of the Minkowski metric for each of `powers`.

    Examples
    --------
    >>> circles([1, 2]).alt
    'The points at distance 1 for p = 1, 2: a diamond at 1, a circle at 2, and ever nearer a square above that.'
    """
    ax = ax or create_axes(4.8, 4.4)
    handles: list[Artist] = []
    for p, (colour, dashes) in zip(powers, cycle(LINE_STYLES)):
        handles += ax.plot(*compute_unit_circle(p).T, color=colour, ls=dashes, lw=2, label=f"p = {p}")
    ax.plot(0, 0, **QUERY_STYLE)
    ax.set(
        aspect="equal",
        xlabel="difference in feature 0",
        ylabel="difference in feature 1",
        xticks=[-1, 0, 1],
        yticks=[-1, 0, 1],
    )
    add_legend_above(ax, handles, handle_length=1.8)
    shapes = "a diamond at 1, a circle at 2, and ever nearer a square above that"
    return finish_figure(ax, f"The points at distance 1 for p = {', '.join(map(str, powers))}: {shapes}.")


@use_course_style
def kd_boxes(points: Any, query: Any, cuts: int = 4, ax: Axes | None = None) -> Chart:
    """Draw the cells of a k-d tree on two features. Those that could hold the query's nearest neighbour are shaded.

    Examples
    --------
    >>> kd_boxes([[0, 0], [1, 1], [8, 8], [9, 9]], [0.2, 0], cuts=1).alt
    'The circle through the nearest point touches 1 of the 2 boxes, with 2 of the 4 points.'
    """
    ax = ax or create_axes(5, 5)
    points, query = np.asarray(points, dtype=float), np.asarray(query, dtype=float)
    radius = np.linalg.norm(points - query, axis=1).min()
    boxes = [(points.min(axis=0), points.max(axis=0), points)]
    for cut in range(cuts):
        is_cut, halves = np.arange(2) == cut % 2, []
        for lower, upper, members in boxes:
            below = members[:, cut % 2] <= (median := np.median(members[:, cut % 2]))
            halves += [(lower, np.where(is_cut, median, upper), members[below])]
            halves += [(np.where(is_cut, median, lower), upper, members[~below])]
        boxes = [box for box in halves if len(box[2])]
    searched_sizes = []
    for lower, upper, members in boxes:
        if is_searched := np.linalg.norm(query - query.clip(lower, upper)) <= radius:
            searched_sizes.append(len(members))
        ax.add_patch(
            Rectangle(
                tuple(lower), *(upper - lower), fc=lighten_colour(SKY, 0.4 * is_searched), ec=GREY, lw=0.8
            )
        )
    ax.plot(*points.T, ".", color=INK, ms=6)
    ax.add_patch(Circle(tuple(query), radius, fill=False, ec=BLUE, lw=2))
    ax.set(aspect="equal", xlabel="column 0", ylabel="column 1")
    star = ax.plot(*query, label="query", **QUERY_STYLE)
    add_legend_above(ax, [*star, Patch(color=lighten_colour(SKY, 0.4), label="must be searched")])
    description = f"{len(searched_sizes)} of the {len(boxes)} boxes, "
    description += f"with {sum(searched_sizes)} of the {len(points)} points"
    return finish_figure(ax, f"The circle through the nearest point touches {description}.")
