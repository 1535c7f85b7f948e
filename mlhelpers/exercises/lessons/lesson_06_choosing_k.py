"""Lesson 06."""

import numpy as np
lazy from matplotlib.axes import Axes

import mlhelpers as ml
from mlhelpers.exercises.adapters import read_named_lines, with_axes
from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler
from mlhelpers.utils.arrays import Floats, Values


def _generate_pooled_case(draw: InputSampler) -> Case:
    sizes = draw.some([1, 2, 3, 4, 5, 10, 49, 50, 100], 1 + draw.size // 2)
    return [draw.randint(0, size) / size for size in sizes], sizes


@register_exercise(
    cases=[([1.0, 0.5], [2, 2]), ([1.0, 0.5], [1, 4]), ([0.9, 0.6, 0.75], [10, 5, 20])],
    generator=_generate_pooled_case,
    mistakes={
        "That is the plain mean. A fold with more examples must count for more.": (
            lambda accuracies, sizes: sum(accuracies) / len(sizes)
        ),
        "`int` rounds down, and in the computer 0.58 × 50 is a little less than 29. Leave it out.": (
            lambda accuracies, sizes: sum(int(a * size) for a, size in zip(accuracies, sizes)) / sum(sizes)
        ),
        "That is the number of right predictions. Divide by the number of examples.": (
            lambda accuracies, sizes: pooled(accuracies, sizes) * sum(sizes)
        ),
    },
    hints=[
        "How many examples did each fold get right?",
        "Add up accuracy × size, and divide by all the examples.",
    ],
)
def pooled(accuracies: list[float], sizes: list[int]) -> float:
    """We turn each proportion back into a count, and then make one proportion of all the counts. With equal folds, that
    is the plain mean."""
    n_correct = sum([accuracy * size for accuracy, size in zip(accuracies, sizes)])
    return n_correct / sum(sizes)


def _generate_smoothest_good_k_case(draw: InputSampler) -> Case:
    # Eighths are exact in the computer, so a score that is on the margin is not lost to rounding.
    scores = [eighths / 8 for eighths in draw.some(range(1, 9), draw.size)]
    ks = draw.sample(range(1, 10 + 3 * draw.size, 2), draw.size)
    return ks, scores, draw.choice([0, 0.05, 0.125, 0.125, 0.2, 0.25, 0.5])


@register_exercise(
    cases=[
        ([1, 5, 25], [0.8, 0.9, 0.89], 0.02),
        ([1, 5, 25], [0.8, 0.9, 0.7], 0.02),
        ([5, 1], [0.5, 0.75], 0.25),
        ([1, 3, 9, 27, 81], [0.88, 0.9, 0.8, 0.87, 0.6], 0.05),
    ],
    generator=_generate_smoothest_good_k_case,
    mistakes={
        "That k has the best score. We want the largest k that is nearly as good.": (
            lambda ks, scores, margin: ks[scores.index(max(scores))]
        ),
        "You kept only the best score. Every k within `margin` of it is good enough.": (
            lambda ks, scores, margin: smoothest_good_k(ks, scores, 0)
        ),
        "That is the smallest of the good ones. The largest is the smoothest.": (
            lambda ks, scores, margin: min(k for k, score in zip(ks, scores) if score >= max(scores) - margin)
        ),
    },
    hints=[
        "First find the lowest score that you would accept.",
        "List every k that reaches it, then pick from that list.",
    ],
)
def smoothest_good_k(ks: list[int], scores: list[float], margin: float) -> int:
    """When several values of k are equally good as far as we can measure, the smoothest depends least on
    single examples."""
    good = []
    for k, score in zip(ks, scores):
        if score >= max(scores) - margin:
            good.append(k)
    return max(good)


@register_exercise(
    cases=[(["A", "A", "A"], 2), (["A", "B", "A", "B"], 2), (list("BAACABABBA"), 3)],
    generator=lambda draw: (draw.labels(draw.size + draw.randint(0, 4)), draw.randint(2, 5)),
    mistakes={
        "You dealt the examples without looking at their classes. Each class needs its own counter.": (
            lambda labels, n_folds: [index % n_folds for index in range(len(labels))]
        ),
        "The folds are numbered from 0, so the first example of each class goes to fold 0.": (
            lambda labels, n_folds: [(fold + 1) % n_folds for fold in deal(labels, n_folds)]
        ),
    },
    hints=[
        "An example's fold depends on how many examples of its class came before it.",
        "Keep a tally as you go, and use `%`.",
    ],
)
def deal(labels: list[str], n_folds: int) -> list[int]:
    """The tally of lesson 03 says how many of this class we have dealt, and `%` makes that go round the folds."""
    counts = {}
    result = []
    for label in labels:
        result.append(counts.get(label, 0) % n_folds)
        counts[label] = counts.get(label, 0) + 1
    return result


def _generate_tune_and_test_case(draw: InputSampler) -> Case:
    sizes = 5 + draw.size // 3, 3, 4
    return tuple(array for size in sizes for array in (draw.measurements(size, 1), draw.binary_labels(size)))


@register_exercise(
    cases=[
        (
            np.array([[1], [2], [4], [7], [9]]),
            np.array(list("ABAAB")),
            np.array([[2.2], [8.5]]),
            np.array(list("AA")),
            np.array([[2.1], [8.8]]),
            np.array(list("BB")),
        )
    ],
    generator=_generate_tune_and_test_case,
    count=100,
    buggy_version=lambda *sets: tune_and_test(*sets[:2], *sets[4:], *sets[4:]),
    mistakes={
        "Now the validation set both chooses k and reports the score. Report on the test set.": lambda *sets: (
            tune_and_test(*sets[:4], *sets[2:4])
        ),
        "Now the training set chooses k, and it prefers k = 1. Choose on the validation set.": lambda *sets: (
            tune_and_test(*sets[:2], *sets[:2], *sets[4:])
        ),
    },
    hints=[
        "Two of the six inputs are never used. What are they for?",
        "The test set should appear only once, after k is chosen.",
    ],
)
def tune_and_test(
    X_train: Floats, y_train: Values, X_val: Floats, y_val: Values, X_test: Floats, y_test: Values
) -> list[float]:
    """The given code chose k on the test set, and so reported the best of three test scores. The correct score is
    often lower, which is why nobody goes looking for this bug."""
    best_k, best_score = 1, -1.0
    for k in [1, 3, 5]:
        score = ml.KNearestNeighbors(k=k).fit(X_train, y_train).score(X_val, y_val)
        if score > best_score:
            best_k, best_score = k, score
    model = ml.KNearestNeighbors(k=best_k).fit(X_train, y_train)
    return [best_k, model.score(X_test, y_test)]


def _generate_plot_error_rates_case(draw: InputSampler) -> Case:
    ks = np.array(sorted(draw.sample(range(1, 30, 2), 2 + draw.size // 3)))
    return ks, draw.measurements(len(ks)) / 10, draw.measurements(len(ks)) / 10


@register_exercise(
    cases=[(np.array([1, 5]), np.array([1.0, 0.9]), np.array([0.75, 0.8]))],
    generator=_generate_plot_error_rates_case,
    count=30,
    adapter=with_axes(read_named_lines),
    mistakes={
        "Those are the accuracies. The misclassification rate is 1 minus the accuracy.": lambda ax, ks, first, second: (
            plot_error_rates(ax, ks, 1 - first, 1 - second)
        ),
        "The names of the two lines are swapped.": lambda ax, ks, first, second: plot_error_rates(
            ax, ks, second, first
        ),
    },
    hints=[
        "Call `ax.plot` once for each line, with a `label`.",
        "The labels appear only after `ax.legend()`.",
    ],
)
def plot_error_rates(ax: Axes, ks: Floats, train_scores: Floats, validation_scores: Floats) -> None:
    """This is the validation curve upside down, as most textbooks draw it. The best k is at the bottom of a valley."""
    ax.plot(ks, 1 - train_scores, label="training")
    ax.plot(ks, 1 - validation_scores, label="validation")
    ax.set_xlabel("k")
    ax.set_ylabel("misclassification rate")
    ax.legend()
