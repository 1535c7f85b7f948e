"""Lesson 05."""

from typing import Any

import numpy as np
lazy from sklearn.neighbors import KNeighborsClassifier
lazy from sklearn.pipeline import make_pipeline
lazy from sklearn.preprocessing import StandardScaler

from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler, generate_query_and_points, has_ties
from mlhelpers.utils.arrays import Floats, Values


@register_exercise(
    cases=[(np.array([0, 0]), np.array([[3, 4]])), (np.array([1, 1]), np.array([[2, -6], [1, 1], [9, 5]]))],
    generator=generate_query_and_points,
    mistakes={
        "A difference of -7 is wider than a difference of 1. Take `np.abs` first.": lambda query, points: (
            points - query
        ).max(axis=1),
        "That is the widest difference in the whole array. Give `max` an `axis`, so that each point keeps its own.": (
            lambda query, points: np.abs(points - query).max()
        ),
        "That is the widest difference in each feature. We want one for each point.": (
            lambda query, points: np.abs(points - query).max(axis=0)
        ),
    },
    hints=[
        "Start from the differences, with their minus signs removed.",
        "Arrays have a `.max`, and it takes an `axis`.",
    ],
)
def widest_gap(query: Floats, points: Floats) -> Floats:
    """It is the Manhattan distance with `max` in the place of `sum`. No power is needed, so nothing can overflow."""
    return np.abs(points - query).max(axis=1)


def _generate_standardise_case(draw: InputSampler) -> Case | None:
    columns = draw.randint(1, 3)
    X_train = draw.numbers(draw.size + 1, columns)
    if (X_train == X_train[0]).all(axis=0).any():
        return None  # a column with no spread cannot be standardised
    return X_train, draw.numbers(draw.randint(1, 3), columns)


@register_exercise(
    cases=[
        (np.array([[1.0], [3.0]]), np.array([[2.0], [6.0]])),
        (np.array([[40.0, 3000], [44, 5000], [48, 4600]]), np.array([[41.0, 6000], [50, 3100]])),
    ],
    generator=_generate_standardise_case,
    mistakes={
        "The mean and the standard deviation came from the test set. Learn both from the training set.": (
            lambda X_train, X_test: standardise(X_test, X_test)
        ),
        "All the features shared one mean and one standard deviation. Each needs its own: use `axis=0`.": (
            lambda X_train, X_test: (X_test - X_train.mean()) / X_train.std()
        ),
        "You scaled the training set. Return the test set.": lambda X_train, X_test: standardise(
            X_train, X_train
        ),
    },
    hints=[
        "Work out two small arrays from `X_train` alone, each with one number for each feature.",
        "Broadcasting does the rest.",
    ],
)
def standardise(X_train: Floats, X_test: Floats) -> Floats:
    """The test set is only ever transformed. It has no say in the mean or the standard deviation."""
    return (X_test - X_train.mean(axis=0)) / X_train.std(axis=0)


def _generate_mixed_distance_case(draw: InputSampler) -> Case:
    ranges = draw.choices([None, None, None, 0.5, 1, 4, 10, 20], k=1 + draw.size // 2)

    def sample_bird() -> list[Any]:
        return [
            "".join(draw.choice(["Dream", "Biscoe"]))
            if width is None
            else draw.choice([0, 1, 2, 2.5, 7, 7.5])
            for width in ranges
        ]

    return sample_bird(), sample_bird(), ranges


@register_exercise(
    cases=[
        (["Dream"], ["Biscoe"], [None]),
        ([40], [50], [20]),
        ([50, "Dream", 3000], [45, "Dream", 4800], [20, None, 3600]),
        (["male", 190, "Dream"], ["female", 205, "Biscoe"], [None, 60, None]),
    ],
    generator=_generate_mixed_distance_case,
    mistakes={
        "Differences in opposite directions cancel. Use `abs`.": lambda a, b, ranges: sum(
            x != y if width is None else (x - y) / width for x, y, width in zip(a, b, ranges)
        ),
        "The numbers were not scaled. Divide each difference by its feature's range.": (
            lambda a, b, ranges: mixed_distance(a, b, [width and 1 for width in ranges])
        ),
    },
    hints=[
        "`zip(a, b, ranges)` gives one feature at a time.",
        "`if width is None:` separates the categorical features from the numeric ones.",
    ],
)
def mixed_distance(a: list[Any], b: list[Any], ranges: list[Any]) -> float:
    """After scaling, every feature adds between 0 and 1, so a different island counts as much as the widest
    possible difference in a number. The finished model does this with `scale="range"` and the Manhattan metric."""
    total = 0.0
    for x, y, width in zip(a, b, ranges):
        if width is None:
            total += x != y
        else:
            total += abs(x - y) / width
    return total


def _generate_predict_standardised_case(draw: InputSampler) -> Case | None:
    X_train, X_test = (draw.measurements(count, 2) * [1, 100] for count in (draw.size + 5, 4))
    if has_ties(np.abs((X_test[:, None] - X_train) / X_train.std(axis=0)).sum(axis=2)):
        return None
    return X_train, draw.binary_labels(len(X_train)), X_test


def _predict_nearest(X_train: Floats, y_train: Values, X_test: Floats, p: int = 1) -> Values:
    return KNeighborsClassifier(3, p=p).fit(X_train, y_train).predict(X_test)


@register_exercise(
    cases=[
        (
            np.array([[1.0, 100], [2, 900], [8, 200], [9, 300], [1, 700]]),
            np.array(list("AABBA")),
            np.array([[1.0, 260], [9, 800]]),
        )
    ],
    generator=_generate_predict_standardised_case,
    count=100,
    mistakes={
        "The features were not scaled. Put a `StandardScaler()` before the model.": _predict_nearest,
        'That is the Euclidean distance. Pass `metric="manhattan"`.': lambda X_train, y_train, X_test: (
            _predict_nearest(standardise(X_train, X_train), y_train, standardise(X_train, X_test), p=2)
        ),
        "The test set got a scaler of its own. Use the training set's.": lambda X_train, y_train, X_test: (
            _predict_nearest(standardise(X_train, X_train), y_train, standardise(X_test, X_test))
        ),
    },
    hints=[
        "Start from the lesson's pipeline, and change each of its two steps.",
        "The model takes `n_neighbors` and `metric`.",
    ],
)
def predict_standardised(X_train: Floats, y_train: Values, X_test: Floats) -> Values:
    """A pipeline fits its scaler during `fit` and only applies it during `predict`, so the test set cannot
    affect the scaling."""
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(n_neighbors=3, metric="manhattan"))
    return model.fit(X_train, y_train).predict(X_test)
