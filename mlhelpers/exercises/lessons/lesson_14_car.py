"""Lesson 14."""

import numpy as np
import pandas as pd
lazy from sklearn.preprocessing import OneHotEncoder

from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler
from mlhelpers.utils.arrays import Floats, Ints


def _generate_never_seen_case(draw: InputSampler) -> Case:
    values = ["low", "med", "high", "vhigh", "small", "big"]
    return draw.some(values, draw.randint(1, draw.size)), draw.some(values, draw.size)


@register_exercise(
    cases=[
        (["high"], ["high", "low"]),
        (["high", "low"], ["low"]),
        (["high"], ["low", "low"]),
        (["vhigh", "high"], ["med", "high", "low", "med"]),
    ],
    generator=_generate_never_seen_case,
    mistakes={
        "Those are in the training set but not the test set. We want it the other way round.": (
            lambda train, test: never_seen(test, train)
        ),
        "A value that only the training set has does no harm. Leave it out.": (
            lambda train, test: sorted(set(train) ^ set(test))
        ),
        "List each value only once.": lambda train, test: sorted(
            value for value in test if value not in train
        ),
        "The right values, but not in alphabetical order.": (
            lambda train, test: sorted(never_seen(train, test), key=test.index)
        ),
    },
    hints=[
        "Go through the test values, and ask of each whether it is `in` the training values.",
        "Before you add a value to your list, check that it is not there already. Sort at the end.",
    ],
)
def never_seen(train: list[str], test: list[str]) -> list[str]:
    """Run on the `buying` column or on the labels, this would have warned us before we trained anything."""
    unseen = []
    for value in test:
        if value not in train and value not in unseen:
            unseen.append(value)
    return sorted(unseen)


def _generate_lead_case(draw: InputSampler) -> Case | None:
    classes = 2 + draw.size // 4
    counts = np.array(draw.some(range(10), classes**2)).reshape(classes, classes)
    return (counts,) if counts.any() else None


@register_exercise(
    cases=[
        (np.array([[6, 0], [2, 2]]),),
        (np.array([[1, 4], [3, 12]]),),
        (np.array([[10, 2, 0], [5, 20, 5], [0, 3, 5]]),),
    ],
    generator=_generate_lead_case,
    mistakes={
        "That is the accuracy. Now take away what always predicting one class would score.": (
            lambda counts: counts.trace() / counts.sum()
        ),
        "You added along the wrong axis, and found the most common prediction. Each true class is a row.": (
            lambda counts: lead(counts.T)
        ),
        "Predicting one class gets its whole row right, not only the cell on the diagonal.": (
            lambda counts: (counts.trace() - counts.max()) / counts.sum()
        ),
    },
    hints=[
        "The correct predictions are `counts[0, 0]`, `counts[1, 1]` and so on. `counts.sum()` is all the examples.",
        "The total of a row is the size of one true class. The majority class is the largest of those.",
    ],
)
def lead(counts: Ints) -> float:
    """Both scores are in the matrix. The diagonal is what the model got right, and the largest row is what
    the baseline would get right. A negative lead means that the baseline wins."""
    n_correct = sum([counts[i, i] for i in range(len(counts))])
    n_majority = counts.sum(axis=1).max()
    return (n_correct - n_majority) / counts.sum()


def _generate_enough_rows_case(draw: InputSampler) -> Case | None:
    sizes = sorted(draw.sample(range(10, 100 + 20 * draw.size, 10), draw.size))
    accuracies = draw.choices([0.5, 0.6, 0.7, 0.75, 0.8, 0.9, 1.0], k=draw.size)
    target = draw.choice([0.6, 0.7, 0.8, 0.85, 0.9])
    return (sizes, accuracies, target) if accuracies[-1] >= target else None


@register_exercise(
    cases=[
        ([10, 20], [0.5, 0.9], 0.8),
        ([10, 20], [0.85, 0.9], 0.8),
        ([10, 20, 30], [0.7, 0.8, 0.9], 0.8),
        ([10, 20, 30, 40], [0.6, 0.9, 0.7, 0.9], 0.8),
        ([10, 20, 30, 40], [0.9, 0.9, 0.7, 0.9], 0.8),
        ([5, 50, 100, 200, 400, 800], [0.91, 0.7, 0.92, 0.89, 0.93, 0.95], 0.9),
    ],
    generator=_generate_enough_rows_case,
    mistakes={
        "That is where the curve first reaches the target, but it falls below it again later.": (
            lambda sizes, accuracies, target: sizes[int(np.argmax(np.array(accuracies) >= target))]
        ),
        "That is an index in the list. Return the size at that index.": (
            lambda sizes, accuracies, target: sizes.index(enough_rows(sizes, accuracies, target))
        ),
        "An accuracy exactly equal to the target is good enough.": (
            lambda sizes, accuracies, target: enough_rows(sizes, accuracies, target + 1e-9)
        ),
    },
    hints=[
        "It is easier from the other end. Start at the largest size, which is known to be good.",
        "Walk backwards while the accuracy is at least the target. `[::-1]` reverses a list.",
    ],
)
def enough_rows(sizes: list[int], accuracies: list[float], target: float) -> int:
    """Walking backwards, the first bad score that we meet is the last dip of the curve. The size that we
    passed just before it is the result."""
    enough = sizes[-1]
    for size, accuracy in zip(sizes[::-1], accuracies[::-1]):
        if accuracy < target:
            break
        enough = size
    return enough


def _generate_encode_test_set_case(draw: InputSampler) -> Case:
    options = {"price": ["low", "med", "high"], "boot": ["small", "big"]}
    return tuple(
        pd.DataFrame({name: draw.choices(values, k=count) for name, values in options.items()})
        for count in (2 + draw.size // 3, draw.randint(1, 3))
    )


@register_exercise(
    cases=[(pd.DataFrame({"price": ["med", "high"]}), pd.DataFrame({"price": ["med", "low"]}))],
    generator=_generate_encode_test_set_case,
    count=60,
    mistakes={
        "The categories came from the test set. Use the training set's.": lambda X_train, X_test: (
            encode_test_set(X_test, X_test)
        ),
        'An unseen category stops the encoder. Pass `handle_unknown="ignore"`.': lambda X_train, X_test: (
            OneHotEncoder().fit(X_train).transform(X_test)
        ),
    },
    hints=[
        "An encoder is used like a scaler: `fit` on one set, `transform` the other.",
        "In its help, read the entry for `handle_unknown`.",
    ],
)
def encode_test_set(X_train: pd.DataFrame, X_test: pd.DataFrame) -> Floats:
    """A model knows its inputs by their index, so the test set must get exactly the training set's columns. The
    result is a sparse matrix, which stores only the ones, and `toarray` writes it out."""
    encoder = OneHotEncoder(handle_unknown="ignore").fit(X_train)
    return encoder.transform(X_test).toarray()
