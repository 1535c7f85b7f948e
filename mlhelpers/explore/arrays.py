"""Explorers of NumPy's `tile` and `argsort`."""

from typing import Any

import numpy as np

from mlhelpers import plot
from mlhelpers.explore.explorer import Explorer, ExplorerOutput, create_slider


def tile(pattern: Any) -> Explorer:
    """Choose the `reps` of `np.tile` for a short row of numbers, and see the array and its shape.

    Examples
    --------
    >>> tile([1, 2]).caption
    'np.tile(pattern, (2, 1)) has shape (2, 2).'
    """
    pattern = np.array(pattern)

    def draw(layers: int, row_reps: int, column_reps: int) -> ExplorerOutput:
        reps = (row_reps, column_reps) if layers == 1 else (layers, row_reps, column_reps)
        return ExplorerOutput(
            [plot.tiling(pattern, reps)],
            f"np.tile(pattern, {reps}) has shape {np.tile(pattern, reps).shape}.",
        )

    return Explorer(
        draw,
        create_slider("layers", 1, 1, 2),
        create_slider("down", 2, 1, 4),
        create_slider("across", 1, 1, 3),
    )


def argsort(values: Any) -> Explorer:
    """Find the smallest value that is left, one step at a time, and record its index.

    Examples
    --------
    >>> argsort([30, 10, 20]).caption
    'The smallest value left is 10. It stands at index 1, so argsort writes down 1.'
    """
    values = np.array(values)
    order = np.argsort(values, kind="stable")

    def draw(steps: int) -> ExplorerOutput:
        caption = "Nothing is chosen yet. Where is the smallest value?"
        if steps:
            index = order[steps - 1]
            caption = (
                f"The smallest value left is {values[index]}. "
                f"It stands at index {index}, so argsort writes down {index}."
            )
        return ExplorerOutput([plot.sorting(values, steps)], caption)

    return Explorer(draw, create_slider("steps", 1, 0, len(values)))
