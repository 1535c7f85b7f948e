"""Lesson 22."""

import numpy as np
lazy from matplotlib.axes import Axes

from mlhelpers.exercises.adapters import read_named_lines, with_axes
from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler
from mlhelpers.utils.arrays import Bools, Floats, Ints


def _generate_balanced_accuracy_case(draw: InputSampler) -> Case | None:
    classes = draw.choice([2, 2, 3, 4])
    counts = np.array(draw.choices([0, 0, 1, 2, 3, 5, 40], k=classes**2)).reshape(classes, classes)
    return (counts,) if counts.sum(axis=1).all() else None


@register_exercise(
    cases=[
        (np.array([[97, 0], [3, 0]]),),
        (np.array([[6, 2], [1, 1]]),),
        (np.array([[1, 0, 0], [1, 1, 0], [0, 3, 1]]),),
    ],
    generator=_generate_balanced_accuracy_case,
    mistakes={
        "That is the plain accuracy, in which a large class counts for more.": (
            lambda counts: counts.trace() / counts.sum()
        ),
        "That is the sum of the recalls. Take their mean.": lambda counts: (
            balanced_accuracy(counts) * len(counts)
        ),
        "There may be more than two classes.": lambda counts: balanced_accuracy(counts) * len(counts) / 2,
    },
    hints=[
        "A class's recall comes from its own row: `counts[i, i]` out of `counts[i].sum()`.",
        "Find that for every class, and take the mean.",
    ],
)
def balanced_accuracy(counts: Ints) -> float:
    """Each class counts equally, however rare it is. Always predicting one class scores 1 / the number of classes.
    `ml.compare` uses this measure when a class is rare."""
    recalls = []
    for i in range(len(counts)):
        recalls.append(counts[i, i] / counts[i].sum())
    return sum(recalls) / len(recalls)


def _generate_top_precision_case(draw: InputSampler) -> Case:
    rows = draw.size + 1
    return draw.mask(rows), np.array(draw.some(range(9), rows)) / 8, draw.randint(1, rows)


@register_exercise(
    cases=[
        (np.array([True, False, True]), np.array([0.9, 0.8, 0.1]), 2),
        (np.array([False, True, True]), np.array([0.5, 0.5, 0.2]), 1),
    ],
    generator=_generate_top_precision_case,
    mistakes={
        "Those are the lowest probabilities. The most suspicious examples have the highest.": (
            lambda y_true, y_score, n: top_precision(y_true, -y_score, n)
        ),
        "Of equal probabilities, you took the later example. Reversing a sorted list reverses its ties too.": (
            lambda y_true, y_score, n: top_precision(y_true[::-1], y_score[::-1], n)
        ),
        "That is the number of positive examples. Return their proportion.": (
            lambda y_true, y_score, n: top_precision(y_true, y_score, n) * n
        ),
    },
    hints=[
        "Lesson 02 ranked examples from low to high. What happens to the order if you negate the probabilities?",
        'Use `kind="stable"`, keep the first n indices, and look them up in `y_true`.',
    ],
)
def top_precision(y_true: Bools, y_score: Floats, n: int) -> float:
    """This is called precision at n. When the budget is fixed, you need no threshold, and only the order matters."""
    order = np.argsort(-y_score, kind="stable")
    return y_true[order[:n]].mean()


def _generate_area_under_case(draw: InputSampler) -> Case:
    xs, ys = ([0, *sorted(eighths / 8 for eighths in draw.some(range(9), draw.size - 1)), 1] for _ in "xy")
    return xs, ys


@register_exercise(
    cases=[([0, 0.5, 1], [0, 1, 1]), ([0, 1], [0, 1]), ([0, 0, 0.25, 1], [0, 0.5, 0.75, 1])],
    generator=_generate_area_under_case,
    mistakes={
        "You used the height at the right of each strip. Use the mean of its two heights.": (
            lambda rates, recalls: np.diff(rates) @ recalls[1:]
        ),
        "You used the height at the left of each strip. Use the mean of its two heights.": (
            lambda rates, recalls: np.diff(rates) @ recalls[:-1]
        ),
        "That is the area above the curve. The rates give the widths, and the recalls the heights.": (
            lambda rates, recalls: 1 - area_under(rates, recalls)
        ),
    },
    hints=[
        "Cut the area into upright strips, one between each two neighbouring points.",
        "A strip with a sloping top has the area: width × the mean of its two heights.",
    ],
)
def area_under(rates: list[float], recalls: list[float]) -> float:
    """A strip's width stands for some negative examples, and its height for the positive examples that beat them. Its
    sloping top comes from equal probabilities, which count as half. So adding up strips is counting pairs."""
    area = 0.0
    for i in range(1, len(rates)):
        area += (rates[i] - rates[i - 1]) * (recalls[i] + recalls[i - 1]) / 2
    return area


def _generate_plot_precision_and_recall_case(draw: InputSampler) -> Case:
    y_score = np.array([*draw.choices(range(8), k=draw.size + 2), 8]) / 8
    return (
        draw.binary_labels(len(y_score)) == "A",
        y_score,
        [eighths / 8 for eighths in sorted(draw.sample(range(8), 3))],
    )


@register_exercise(
    cases=[(np.array([True, False, True]), np.array([0.9, 0.5, 0.25]), [0.1, 0.25, 0.6])],
    generator=_generate_plot_precision_and_recall_case,
    count=30,
    adapter=with_axes(read_named_lines),
    mistakes={
        "A score exactly at the threshold is not above it: use `>`.": lambda ax, y_true, y_score, thresholds: (
            plot_precision_and_recall(ax, y_true, y_score + 1e-9, thresholds)
        ),
        "The positive class is where `y_true` is True.": lambda ax, y_true, y_score, thresholds: (
            plot_precision_and_recall(ax, ~y_true, y_score, thresholds)
        ),
    },
    hints=[
        "For each threshold, `y_score > threshold` is the mask of positive predictions.",
        "Fill two lists, draw each with a `label`, and call `ax.legend()`.",
    ],
)
def plot_precision_and_recall(ax: Axes, y_true: Bools, y_score: Floats, thresholds: list[float]) -> None:
    """As the threshold rises, recall can only fall. Precision usually rises, but it can dip."""
    precisions = [y_true[y_score > threshold].mean() for threshold in thresholds]
    recalls = [(y_score[y_true] > threshold).mean() for threshold in thresholds]
    ax.plot(thresholds, precisions, label="precision")
    ax.plot(thresholds, recalls, label="recall")
    ax.set_xlabel("threshold")
    ax.set_ylabel("score")
    ax.legend()
