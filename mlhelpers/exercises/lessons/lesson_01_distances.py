"""Lesson 01."""

import numpy as np
lazy from matplotlib.axes import Axes

from mlhelpers.exercises.adapters import read_points, with_axes
from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler, generate_query_and_points
from mlhelpers.utils.arrays import Floats


def _generate_wallpaper_case(draw: InputSampler) -> Case:
    pattern = draw.numbers(draw.randint(1, 4))
    return pattern, draw.randint(1, 5), len(pattern) * draw.randint(1, 4)


@register_exercise(
    cases=[
        (np.array([1, 2]), 1, 2),
        (np.array([1, 2]), 3, 4),
        (np.array([7, 8, 9]), 2, 9),
        (np.array([5]), 4, 3),
    ],
    generator=_generate_wallpaper_case,
    mistakes={
        "`reps` counts copies of the whole pattern, not columns. How many copies fill one row?": (
            lambda pattern, rows, columns: np.tile(pattern, (rows, columns))
        ),
        "The two numbers in `reps` are the wrong way round: copies downwards come first.": (
            lambda pattern, rows, columns: np.tile(pattern, (columns // len(pattern), rows))
        ),
        "`/` gives a float such as 3.0, but `np.tile` needs whole numbers. Divide with `//`.": (
            lambda pattern, rows, columns: np.tile(pattern, (rows, columns / len(pattern)))
        ),
        "One number for `reps` makes a single long row. Give two: (copies down, copies across).": (
            lambda pattern, rows, columns: np.tile(pattern, columns // len(pattern))
        ),
        "The rows are right, but each holds only one copy of the pattern.": (
            lambda pattern, rows, columns: np.tile(pattern, (rows, 1))
        ),
    },
    hints=[
        "If the pattern has 2 numbers and a row has 6 columns, how many copies go across?",
        "`reps` is (copies down, copies across). One copy is one row high and `len(pattern)` columns wide.",
    ],
)
def wallpaper(pattern: Floats, rows: int, columns: int) -> Floats:
    """The pattern is one row high, so it takes `rows` copies downwards. Each copy across fills
    `len(pattern)` columns."""
    return np.tile(pattern, (rows, columns // len(pattern)))


@register_exercise(
    cases=[
        (np.array([0, 0]), np.array([[3, 4]])),
        (np.array([1, 1]), np.array([[2, 0], [1, 1], [-2, 5]])),
        (np.array([1.0, 0.5, 2.0]), np.array([[0.0, 0.0, 0.0], [4.0, -1.5, 2.5]])),
    ],
    generator=generate_query_and_points,
    mistakes={
        "You added along the wrong axis, and got one total for each column. We want one for each row.": (
            lambda query, points: np.abs(points - query).sum(axis=0)
        ),
        "You added up all the differences of all the rows. Give the sum an `axis`, so that each row keeps its own.": (
            lambda query, points: np.abs(points - query).sum()
        ),
        "Differences in opposite directions cancel out. Take `np.abs` of each difference before you add.": (
            lambda query, points: (points - query).sum(axis=1)
        ),
        "`np.abs` comes too late: the differences have already cancelled. Take it before you add.": (
            lambda query, points: np.abs((points - query).sum(axis=1))
        ),
        "Your code works only for four rows. Use `len(points)`, or let broadcasting do the tiling.": (
            lambda query, points: np.abs(np.tile(query, (4, 1)) - points).sum(axis=1)
        ),
        "That is the straight line. A taxi needs no squares and no root.": (
            lambda query, points: np.linalg.norm(points - query, axis=1)
        ),
    },
    hints=[
        "Start from the differences, `points - query`. What job did squaring do, that something else must do now?",
        "Two steps remain: `np.abs`, then a sum that leaves one number for each row.",
    ],
)
def city_block(query: Floats, points: Floats) -> Floats:
    """`np.abs` stops differences from cancelling, as squaring did. Nothing was squared, so no root is needed. This
    is also called the Manhattan distance."""
    return np.abs(points - query).sum(axis=1)


@register_exercise(
    cases=[
        (np.array([[0, 0], [6, 8]]),),
        (np.array([[0, 0], [0, 3], [6, 0]]),),
        (np.array([[1.0, 2.0, 9.0], [3.0, 2.0, 1.0], [0.5, 7.0, 4.0], [2.0, 2.0, 2.0]]),),
    ],
    generator=lambda draw: (draw.numbers(draw.size, draw.randint(2, 4)),),
    mistakes={
        "Your centre is a single number, the mean of everything. It needs one mean for each column.": (
            lambda points: np.linalg.norm(points - points.mean(), axis=1)
        ),
        "These are the squares of the distances. One step is missing.": (
            lambda points: np.square(from_centre(points))
        ),
        "The centre is right, but the last sum runs along the wrong axis. We want one distance for each row.": (
            lambda points: np.linalg.norm(points - points.mean(axis=0), axis=0)
        ),
        "The centre was averaged along the wrong axis. It needs one mean for each column, so axis 0 must go.": (
            lambda points: np.linalg.norm(points - points.mean(axis=1), axis=1)
        ),
    },
    hints=[
        "The centre is a point, so it has one number for each column. Which axis has to disappear?",
        "`points.mean(axis=0)` is the centre. Now treat it as the query.",
    ],
)
def from_centre(points: Floats) -> Floats:
    """Both axes get a turn. Averaging along axis 0 removes the rows and leaves one point. Adding along axis 1
    removes the columns and leaves one distance for each row."""
    centre = points.mean(axis=0)
    return np.sqrt(((points - centre) ** 2).sum(axis=1))


@register_exercise(
    cases=[(np.array([[1, 30], [2, 50], [4, 40]]),), (np.array([[0, 5], [2, 9]]),)],
    generator=lambda draw: (draw.numbers(draw.size + 1, draw.randint(2, 4)),),
    buggy_version=lambda points: points.max(axis=1) - points.min(axis=1),
    mistakes={
        "That is one range for the whole array. Each feature needs its own.": np.ptp,
        "Those are the largest values. A range is the largest minus the smallest.": lambda points: points.max(
            axis=0
        ),
    },
    hints=[
        "Count the numbers that come back. Is there one for each column?",
        "The axis that you name disappears.",
    ],
)
def compute_ranges(points: Floats) -> Floats:
    """We want one number for each column, so the rows must disappear, and that is axis 0. With as many rows as
    columns, even the shape would not have warned you."""
    return points.max(axis=0) - points.min(axis=0)


@register_exercise(
    cases=[(np.array([1, 0]), np.array([[0, 2], [3, 4]]))],
    generator=lambda draw: (draw.numbers(2), draw.numbers(draw.size + 1, 2)),
    count=30,
    adapter=with_axes(read_points),
    mistakes={
        "Those are the points themselves. Subtract the query first.": lambda ax, query, points: (
            plot_differences(ax, 0 * query, points)
        ),
        "The two columns are swapped. Column 0 goes across.": lambda ax, query, points: plot_differences(
            ax, query[::-1], points[:, ::-1]
        ),
        "The signs are reversed. Use `points - query`.": lambda ax, query, points: plot_differences(
            ax, -query, -points
        ),
    },
    hints=[
        "`differences[:, 0]` is column 0 of an array.",
        "Call `ax.scatter`, `ax.set_xlabel` and `ax.set_ylabel`.",
    ],
)
def plot_differences(ax: Axes, query: Floats, points: Floats) -> None:
    """Subtracting moves the query to (0, 0) and keeps the shape of the cloud, so no distance changes."""
    differences = points - query
    ax.scatter(differences[:, 0], differences[:, 1])
    ax.set_xlabel("difference in feature 0")
    ax.set_ylabel("difference in feature 1")
