"""Primitives for diagrams: blank axes, boxes that hold values, text and arrows."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.patches import Rectangle

from mlhelpers.plot.figures import create_axes
from mlhelpers.plot.style import BLUE, SKY, format_number, lighten_colour

BOX_WIDTH = 1.4  # a box is this many times as wide as it is high
BOX_HEIGHT_INCHES = 0.42
LIGHT, DARK = lighten_colour(SKY, 0.22), lighten_colour(SKY, 0.65)
ARROW = {"arrowstyle": "-|>", "color": BLUE, "lw": 1.5, "shrinkA": 0, "shrinkB": 0}


def create_canvas(ax: Axes | None, width: float, top: float, bottom: float) -> Axes:
    """Return blank axes whose unit is the height of a box, with y increasing downwards."""
    ax = ax or create_axes((width + 0.6) * BOX_HEIGHT_INCHES, (bottom - top + 0.4) * BOX_HEIGHT_INCHES)
    ax.set(xlim=(-0.2, width + 0.2), ylim=(bottom + 0.1, top - 0.1))
    ax.set_axis_off()
    return ax


def draw_boxes(
    ax: Axes, left: float, top: float, values: Any, colours: Any = LIGHT, width: float = BOX_WIDTH
) -> None:
    grid = np.atleast_2d(values)
    corners = [(left + column * width, top + row) for row, column in np.ndindex(grid.shape)]
    face_colours = np.broadcast_to(colours, grid.shape).ravel()
    ax.add_collection(
        PatchCollection(
            [Rectangle(corner, width, 1) for corner in corners], fc=face_colours, ec="white", lw=2
        )
    )
    for (x, y), value in zip(corners, grid.flat, strict=True):
        draw_text(ax, x + width / 2, y + 0.52, format_number(value))


def draw_text(ax: Axes, x: float, y: float, text: str, ha: str = "center", **style: Any) -> None:
    ax.text(x, y, text, in_layout=False, ha=ha, va="center", **style)
