"""Lesson 07."""

import numpy as np
lazy from matplotlib.axes import Axes

import mlhelpers as ml
from mlhelpers.exercises.adapters import read_histogram, with_axes
from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler, has_ties
from mlhelpers.utils.arrays import Floats, Ints


def _generate_mirror_case(draw: InputSampler) -> Case:
    width, height = draw.randint(1, 5), 1 + draw.size // 3
    return np.array(draw.choices(range(10), k=width * height)), width


@register_exercise(
    cases=[(np.array([1, 2, 3, 4]), 2), (np.array([0, 5, 9, 1, 0, 7]), 3), (np.arange(12), 4)],
    generator=_generate_mirror_case,
    mistakes={
        "That turns the picture half round, so it is also upside down.": lambda pixels, width: pixels[::-1],
        "That is upside down. Reverse the columns, not the rows.": (
            lambda pixels, width: pixels.reshape(-1, width)[::-1].ravel()
        ),
        "The picture is right. Now make it one flat row again, with `reshape(-1)`.": (
            lambda pixels, width: pixels.reshape(-1, width)[:, ::-1]
        ),
    },
    hints=[
        "Give the row its two axes back with `reshape`.",
        "`picture[:, ::-1]` takes all the rows, and the columns backwards.",
    ],
)
def mirror(pixels: Floats, width: int) -> Floats:
    """We unfold the row, reverse one axis and fold it up again. To kNN the result is an unrelated picture."""
    return pixels.reshape(-1, width)[:, ::-1].reshape(-1)


def _generate_all_hamming_case(draw: InputSampler) -> Case:
    queries = draw.randint(1, 3)
    rows = draw.numbers(queries + 1 + draw.size // 2, draw.randint(1, 4))
    return rows[:queries], rows[queries:]


@register_exercise(
    cases=[
        (np.array([[0, 0]]), np.array([[0, 5], [3, 4]])),
        (np.array([[1, 2, 3], [0, 2, 0]]), np.array([[1, 2, 3], [1, 0, 0], [4, 4, 4], [0, 2, 3]])),
    ],
    generator=_generate_all_hamming_case,
    mistakes={
        "Rows and columns are swapped: each query needs a row.": lambda queries, points: all_hamming(
            points, queries
        ),
        "You counted the columns that agree.": lambda queries, points: (
            queries.shape[1] - all_hamming(queries, points)
        ),
    },
    hints=[
        "`!=` broadcasts just as `-` does.",
        "Compare `queries[:, None]` with `points`, and sum away the last axis.",
    ],
)
def all_hamming(queries: Floats, points: Floats) -> Ints:
    """The comparison has the shape (queries, points, columns), and summing along axis 2 counts its Trues."""
    return (queries[:, None] != points).sum(axis=2)


def _generate_distance_to_box_case(draw: InputSampler) -> Case:
    query, corner, opposite = draw.numbers(3, 1 + draw.size // 2)
    query = draw.choice([query, query.astype(int)])
    return query, np.minimum(corner, opposite), np.maximum(corner, opposite)


@register_exercise(
    cases=[
        (np.array([0, 0]), np.array([3, 4]), np.array([9, 9])),
        (np.array([5, 0]), np.array([3, 4]), np.array([9, 9])),
        (np.array([5, 5]), np.array([3, 4]), np.array([9, 9])),
        (np.array([12, 1, 0]), np.array([0, 0, 4]), np.array([9, 2, 5])),
    ],
    generator=_generate_distance_to_box_case,
    mistakes={
        "That is the distance to the corner `low`. The nearest spot may be on a side, or the query inside.": (
            lambda query, low, high: np.linalg.norm(query - low)
        ),
        "That is the distance to the box's centre. We want its nearest spot.": (
            lambda query, low, high: np.linalg.norm(query - (low + high) / 2)
        ),
    },
    hints=[
        "Take one column at a time. The difference is 0 if the query lies between `low` and `high` there.",
        "`np.maximum(a, b)` and `np.minimum(a, b)` compare item by item. Use them to move the query into the box.",
    ],
)
def distance_to_box(query: Floats, low: Floats, high: Floats) -> float:
    """Moving the query into range in each column gives the box's nearest spot. If even that is farther than
    our best row so far, the whole box can be skipped."""
    nearest = np.minimum(np.maximum(query, low), high)
    return np.sqrt(((query - nearest) ** 2).sum())


def _generate_plot_distances_case(draw: InputSampler) -> Case | None:
    query, points = draw.measurements(2), draw.measurements(draw.size + 4, 2)
    distances = ml.distances(query, points)
    return None if has_ties([*distances, *np.histogram_bin_edges(distances, 4)[1:-1]]) else (query, points)


@register_exercise(
    cases=[(np.array([0, 0]), np.array([[0, 1], [0, 2], [0, 6], [9, 0]]))],
    generator=_generate_plot_distances_case,
    count=30,
    adapter=with_axes(read_histogram),
    mistakes={
        "That is Matplotlib's default of ten bins. Pass `bins=4`.": lambda ax, query, points: (
            ax.hist(ml.distances(query, points)),
            ax.set(xlabel="x", ylabel="y"),
        ),
        "Those are the distances from (0, 0). Measure them from the query.": lambda ax, query, points: (
            plot_distances(ax, 0 * query, points)
        ),
    },
    hints=[
        "A histogram takes the raw values, and does the counting itself.",
        "Call `ax.hist(values, bins=4)`, and label both axes.",
    ],
)
def plot_distances(ax: Axes, query: Floats, points: Floats) -> None:
    """`ax.hist` cuts the range of the values into equal bins and counts each. `ax.bar` would need the counts."""
    ax.hist(ml.distances(query, points), bins=4)
    ax.set_xlabel("distance from the query")
    ax.set_ylabel("number of points")
