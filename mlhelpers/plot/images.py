"""Figures of samples that are images."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlhelpers.plot.figures import Chart, create_axes, finish_figure, use_course_style


@use_course_style
def digits(pixels: Any, titles: Any, ax: Axes | None = None) -> Chart:
    """Draw rows of 64 pixel values as 8 × 8 images, side by side.

    Examples
    --------
    >>> digits([[0] * 64], ["blank"]).alt
    'Handwritten digits, titled: blank.'
    """
    images = np.asarray(pixels, dtype=float).reshape(-1, 8, 8)
    ax = ax or create_axes(width := min(7.8, 2.3 * len(images)), 0.6 + 0.9 * width / len(images))
    for index, (image, title) in enumerate(zip(images, titles, strict=True)):
        ax.imshow(image, "Greys", vmin=-1, vmax=16, extent=(10 * index, 10 * index + 8, 8, 0))
        ax.text(10 * index + 4, -0.7, str(title), ha="center")
    ax.set(xlim=(-1, 10 * len(images) - 1), ylim=(8, -2.5))
    ax.set_axis_off()
    return finish_figure(ax, f"Handwritten digits, titled: {', '.join(map(str, titles))}.")
