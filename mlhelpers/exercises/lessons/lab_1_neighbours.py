"""Lab 1."""

from collections import Counter

import numpy as np

from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler, has_ties
from mlhelpers.utils.arrays import Floats, Ints, Values


def _generate_two_sets(draw: InputSampler) -> Case:
    points = draw.numbers(draw.size + 3, draw.randint(1, 3))
    split_index = draw.randint(1, 3)
    return points[:split_index], points[split_index:]


@register_exercise(
    cases=[(np.array([[0, 0]]), np.array([[3, 4], [0, 2]]))],
    generator=_generate_two_sets,
    mistakes={
        "Rows and columns are swapped. Each test example needs a row.": lambda X_test, X_train: (
            compute_distance_matrix(X_train, X_test)
        ),
        "Those are the squares of the distances.": lambda X_test, X_train: (
            compute_distance_matrix(X_test, X_train) ** 2
        ),
    },
    hints=[
        "Lesson 01 found the distances from one query to every point.",
        "Do that for each row of `X_test`.",
    ],
)
def compute_distance_matrix(X_test: Floats, X_train: Floats) -> Floats:
    """One loop over the test set, with broadcasting inside it, is fast enough and needs little memory."""
    return np.array([np.sqrt(((X_train - query) ** 2).sum(axis=1)) for query in X_test])


def _generate_find_neighbours_case(draw: InputSampler) -> Case:
    n_train = draw.size * draw.choice([1, 1, 4])
    return np.abs(draw.numbers(draw.randint(1, 3), n_train)), draw.randint(1, n_train)


@register_exercise(
    cases=[(np.array([[5, 2, 7], [1, 1, 0]]), 2)],
    generator=_generate_find_neighbours_case,
    mistakes={
        "Those are the distances. Return their indices.": lambda distances, k: np.sort(distances)[:, :k],
        "The slice kept the first k rows. Keep the first k items of every row.": lambda distances, k: (
            np.argsort(distances, kind="stable")[:k]
        ),
    },
    hints=["Solve it for one row first.", 'For equal distances, `np.argsort` needs `kind="stable"`.'],
)
def find_neighbours(distances: Floats, k: int) -> Ints:
    """Each row is ranked by itself, and a stable sort keeps the lower index first."""
    return np.array([np.argsort(row, kind="stable")[:k] for row in distances])


@register_exercise(
    cases=[(["B", "A", "A"],), (["B", "A", "A", "B"],)],
    generator=lambda draw: (draw.labels(draw.size),),
    mistakes={
        "That is the last class in the alphabet. Compare the counts.": max,
        "A draw went to the alphabet. It goes to the leading class that comes first in `labels`.": lambda labels: (
            find_majority(sorted(labels))
        ),
    },
    hints=[
        "Lesson 03 built this from a dictionary.",
        "A dictionary keeps its keys in the order in which they arrived.",
    ],
)
def find_majority(labels: list[str]) -> str:
    """`most_common` keeps equal counts in their order of arrival, and the labels arrive nearest first."""
    return Counter(labels).most_common()[0][0]


def _generate_predict_knn_case(draw: InputSampler) -> Case | None:
    X_train, X_test = draw.measurements(draw.size + 1, 2), draw.measurements(draw.randint(1, 3), 2)
    if has_ties(compute_distance_matrix(X_test, X_train)):
        return None
    return X_train, np.array(draw.labels(len(X_train))), X_test, draw.randint(1, len(X_train))


@register_exercise(
    cases=[(np.array([[0], [1], [5]]), np.array(["A", "A", "B"]), np.array([[4], [-1]]), 1)],
    generator=_generate_predict_knn_case,
    mistakes={
        "Only the nearest neighbour votes. Pass k on.": lambda X_train, y_train, X_test, k: predict_knn(
            X_train, y_train, X_test, 1
        ),
        "Those are predictions for the training set.": lambda X_train, y_train, X_test, k: predict_knn(
            X_train, y_train, X_train, k
        ),
    },
    hints=[
        "Call your three functions, in the order in which you wrote them.",
        "`y_train[indices]` gives the labels of one row of neighbours.",
    ],
)
def predict_knn(X_train: Floats, y_train: Values, X_test: Floats, k: int) -> list[str]:
    """Measure, rank, vote. There is no training step: the training set is the model."""
    neighbours = find_neighbours(compute_distance_matrix(X_test, X_train), k)
    return [find_majority(list(y_train[indices])) for indices in neighbours]
