"""Lesson 02."""

import numpy as np

import mlhelpers as ml
from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler
from mlhelpers.utils.arrays import Floats, Ints, Values


def _generate_farthest_case(draw: InputSampler) -> Case:
    distances = np.array(draw.sample(range(20), draw.size)) / draw.choice([1, 2, 10])
    return distances, draw.randint(1, draw.size)


@register_exercise(
    cases=[
        (np.array([5, 9, 7]), 1),
        (np.array([20, 40, 10, 30]), 2),
        (np.array([0.4, 0.1, 0.9, 0.2, 0.7]), 5),
    ],
    generator=_generate_farthest_case,
    mistakes={
        "Those are the distances themselves. Return their indices.": lambda distances, k: np.sort(distances)[
            ::-1
        ][:k],
        "You have the right indices, but the farthest must come first.": lambda distances, k: np.argsort(
            distances
        )[-k:],
        "Those are the nearest. The farthest are at the other end.": lambda distances, k: np.argsort(
            distances
        )[:k],
    },
    hints=[
        "`argsort` puts the smallest first. You could reverse its result, or change what you give it.",
        "Which item of `-distances` is the smallest? Or try `[::-1]`, which reverses an array.",
    ],
)
def farthest(distances: Floats, k: int) -> Ints:
    """A minus sign makes the largest distance the smallest number, and leaves everything at its index."""
    return np.argsort(-distances)[:k]


@register_exercise(
    cases=[
        (np.array([30, 10, 20]),),
        (np.array([7, 7, 2]),),
        (np.array([0.5, 0.9, 0.1, 0.7, 0.3]),),
        (np.array([2, 1, 2, 1, 0, 2, 1, 0, 0, 2, 1, 1, 2, 0, 2, 1, 0, 2, 1, 0]),),
    ],
    generator=lambda draw: (draw.numbers(draw.size * draw.choice([1, 1, 3])),),
    mistakes={
        "Those are indices, not ranks. `argsort` says which item has each rank; we want each item's rank.": (
            lambda values: np.argsort(values, kind="stable")
        ),
        'Those are indices, not ranks. Also remember `kind="stable"`.': np.argsort,
        "Your ranks start at 1. Here the smallest value has rank 0.": lambda values: np.add(ranks(values), 1),
        "Equal values got the same rank. Here the earlier one gets the lower rank.": (
            lambda values: np.sort(values).searchsorted(values)
        ),
        'Equal values changed places. Sort `values` with `np.argsort(values, kind="stable")`.': lambda values: (
            np.argsort(np.argsort(values))
        ),
    },
    hints=[
        "If `order[0]` is 3, then the item at index 3 has rank 0. What does `order[1]` tell you?",
        "Make `result = [0] * len(values)`. For each rank, store that rank at index `order[rank]`.",
    ],
)
def ranks(values: Floats) -> list[int]:
    """`order` leads from a rank to an index, and we follow every arrow backwards. A second `argsort` does
    the same in one step: `np.argsort(order)`."""
    order = np.argsort(values, kind="stable")
    result = [0] * len(values)
    for rank in range(len(values)):
        result[order[rank]] = rank
    return result


def _find_nth_nearest(points: Floats, n: int) -> list[int]:
    return [np.argsort(np.linalg.norm(points - point, axis=1), kind="stable")[n] for point in points]


@register_exercise(
    cases=[
        (np.array([[0, 0], [1, 0], [5, 0]]),),
        (np.array([[1, 1], [4, 4], [1, 1]]),),
        (np.array([[0, 0], [2, 2], [3, 0], [-3, 1], [0, 4], [9, 9]]),),
        (np.array([[index % 3, 0] for index in range(20)]),),
    ],
    generator=lambda draw: (draw.numbers(2 + draw.size // 2, draw.randint(1, 3)),),
    count=200,
    mistakes={
        'Equally near rows changed places. Ask for `kind="stable"`.': lambda points: [
            np.where(np.arange(len(points)) == row, np.inf, ml.distances(point, points)).argsort()[0]
            for row, point in enumerate(points)
        ],
        "Every row found itself, at distance 0. It must be left out.": lambda points: _find_nth_nearest(
            points, 0
        ),
        "You skipped the first item of the order. But when two rows are on the same spot, the first item may "
        "be the twin, and the second the row itself.": lambda points: _find_nth_nearest(points, 1),
    },
    hints=[
        "Loop over the indices. Each row takes a turn as the query of `ml.distances`.",
        "A row is at distance 0 from itself, and so is its twin. Leave it out by index, not by distance.",
        "Before sorting, write `distances[row] = np.inf`. That is infinity, larger than any number.",
    ],
)
def nearest_other(points: Floats) -> list[int]:
    """Moving the row itself infinitely far away removes it, while every other row keeps its index. Deleting
    it would shift the indices of all the rows after it."""
    result = []
    for row in range(len(points)):
        distances = ml.distances(points[row], points)
        distances[row] = np.inf
        result.append(np.argsort(distances, kind="stable")[0])
    return result


def _generate_find_nearest_labels_case(draw: InputSampler) -> Case:
    distances, k = _generate_farthest_case(draw)
    return distances, np.array(draw.labels(len(distances))), k


@register_exercise(
    cases=[(np.array([9, 2, 5]), np.array(["A", "B", "C"]), 2), (np.array([4, 1]), np.array(["A", "B"]), 1)],
    generator=_generate_find_nearest_labels_case,
    buggy_version=lambda distances, labels, k: labels[:k],
    mistakes={
        "The slice comes before the sort. Sort first.": lambda distances, labels, k: labels[
            np.argsort(distances[:k])
        ],
        "Those are the indices. Use them to pick from `labels`.": lambda distances, labels, k: np.argsort(
            distances
        )[:k],
    },
    hints=[
        "Print `nearest` for a few different inputs. What do you notice?",
        "What is the `argsort` of a sorted array?",
    ],
)
def find_nearest_labels(distances: Floats, labels: Values, k: int) -> Values:
    """The first line sorted the distances and left the labels behind. The `argsort` of a sorted array is always
    0, 1, 2..., so the function returned the first k labels, whatever the distances were."""
    nearest = np.argsort(distances)[:k]
    return labels[nearest]
