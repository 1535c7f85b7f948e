"""Lesson 12."""

import numpy as np
lazy from matplotlib.axes import Axes

import mlhelpers as ml
from mlhelpers.exercises.adapters import read_line, with_axes
from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler
from mlhelpers.utils.arrays import Floats, Values


def _generate_branch_sizes_case(draw: InputSampler) -> Case:
    threshold, *values = draw.numbers(draw.size + 1).tolist()
    return np.array([draw.choice([value, value, np.nan]) for value in values], dtype=float), threshold


@register_exercise(
    cases=[
        (np.array([1.0, 5.0]), 3),
        (np.array([3.0, 5.0, 2.0]), 3),
        (np.array([np.nan, 1, 8, np.nan, 9, 7]), 7.5),
    ],
    generator=_generate_branch_sizes_case,
    mistakes={
        "A value equal to the threshold is at most the threshold.": lambda values, threshold: branch_sizes(
            values, threshold - 1e-9
        ),
        "The missing values were also counted as above. They are neither `<=` nor `>`.": lambda values, threshold: [
            (values <= threshold).sum(),
            len(values) - (values <= threshold).sum(),
            np.isnan(values).sum(),
        ],
    },
    hints=[
        "Make three masks, and count each with `.sum()`.",
        "Every comparison with NaN is False, so `np.isnan` has to find them.",
    ],
)
def branch_sizes(values: Floats, threshold: float) -> list[np.integer]:
    """NaN fails both comparisons, so the three masks never overlap and every example is in one."""
    return [(values <= threshold).sum(), (values > threshold).sum(), np.isnan(values).sum()]


def _generate_interval_case(draw: InputSampler) -> Case:
    """The conditions on the path of one example, so that some value satisfies them all."""
    value, *thresholds = draw.numbers(2 + draw.size // 2).tolist()
    return ([("<=" if value <= threshold else ">", threshold) for threshold in thresholds],)


@register_exercise(
    cases=[
        ([("<=", 9), (">", 2)],),
        ([("<=", 9), ("<=", 5), (">", 2)],),
        ([(">", 1), ("<=", 7), (">", 4), ("<=", 8)],),
        ([(">", 4), (">", 1), ("<=", 8)],),
        ([(">", -3)],),
    ],
    generator=_generate_interval_case,
    mistakes={
        "A later limit replaced a tighter one. Keep the higher floor and the lower ceiling.": (
            lambda conditions: [dict(conditions).get(">", -np.inf), dict(conditions).get("<=", np.inf)]
        ),
        "The two ends are swapped: the lower comes first.": lambda conditions: interval(conditions)[::-1],
    },
    hints=[
        "Start with no limits at all: from `-np.inf` to `np.inf`.",
        "Each condition can only move one end inwards.",
    ],
)
def interval(conditions: list[tuple[str, float]]) -> list[float]:
    """However often a path splits on a feature, it ends with one floor and one ceiling. That is why every leaf
    is a box."""
    low, high = -np.inf, np.inf
    for sign, threshold in conditions:
        if sign == ">":
            low = max(low, threshold)
        else:
            high = min(high, threshold)
    return [low, high]


def _generate_useful_cuts_case(draw: InputSampler) -> Case:
    rows, step = draw.size + 1, draw.choice([1, 1, 0.5])
    return [value * step for value in draw.sample(range(-5, 10 + rows), rows)], draw.labels(rows)


@register_exercise(
    cases=[([1, 3], ["A", "B"]), ([1, 2, 4], ["A", "A", "B"]), ([9, 1, 5, 3, 7], ["A", "A", "B", "A", "B"])],
    generator=_generate_useful_cuts_case,
    mistakes={
        "Those are all the midpoints. Keep only those where the label changes.": (
            lambda values, labels: useful_cuts(values, values)
        ),
        "The examples are not in order. Sort the values and their labels together first.": lambda values, labels: [
            (values[i] + values[i + 1]) / 2 for i in range(len(values) - 1) if labels[i] != labels[i + 1]
        ],
    },
    hints=[
        "`sorted(zip(values, labels))` keeps each label with its value.",
        "Then look at each pair of neighbours in that list.",
    ],
)
def useful_cuts(values: list[float], labels: list[str]) -> list[float]:
    """A threshold in the middle of a run of one class can always be improved by moving it to one end of the run.
    The finished model skips such thresholds, which is one reason for its speed."""
    rows = sorted(zip(values, labels))
    thresholds = []
    for index in range(1, len(rows)):
        low, low_label = rows[index - 1]
        high, high_label = rows[index]
        if low_label != high_label:
            thresholds.append((low + high) / 2)
    return thresholds


@register_exercise(
    cases=[(np.array([4, 1, 2, 2]), np.array(["B", "A", "A", "B"]))],
    generator=lambda draw: (
        np.array(draw.sample([0, 3, 9, *draw.choices(range(10), k=draw.size)], draw.size + 3)),
        draw.binary_labels(draw.size + 3),
    ),
    count=30,
    adapter=with_axes(read_line),
    mistakes={
        "The gains are right, but they stand at the values. Draw them at the midpoints.": lambda ax, values, labels: (
            _plot_gains(ax, np.unique(values)[:-1], values, labels)
        ),
        "The values were not sorted. `np.unique` sorts them, and removes repeats.": lambda ax, values, labels: (
            _plot_gains(ax, (values[:-1] + values[1:]) / 2, values, labels)
        ),
    },
    hints=[
        "Make the array of midpoints first, as `best_threshold` does.",
        "Make a list with the gain of each, and give both to `ax.plot`.",
    ],
)
def plot_threshold_gains(ax: Axes, values: Floats, labels: Values) -> None:
    """The tree keeps only the top of this curve. If the top is flat, a slightly different training set could move
    the threshold a long way."""
    distinct = np.unique(values)
    thresholds = (distinct[:-1] + distinct[1:]) / 2
    ax.plot(thresholds, [ml.information_gain(values <= threshold, labels) for threshold in thresholds])
    ax.set_xlabel("threshold")
    ax.set_ylabel("information gain (bits)")


def _plot_gains(ax: Axes, thresholds: Floats, values: Floats, labels: Values) -> None:
    ax.plot(thresholds, [ml.information_gain(values <= threshold, labels) for threshold in thresholds])
    ax.set(xlabel="threshold", ylabel="gain")
