"""Lesson 09."""

from collections import Counter
from math import log2

import numpy as np
import pandas as pd
lazy from matplotlib.axes import Axes

import mlhelpers as ml
from mlhelpers.exercises.adapters import read_named_bars, with_axes
from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler


def _generate_gain_from_summary_case(draw: InputSampler) -> Case | None:
    sizes = draw.some(range(1, 10), 1 + draw.size // 2)
    entropies = draw.some([0.0, 0.5, 0.81, 0.92, 1.0, 1.5], len(sizes))
    before = draw.choice([0.5, 0.94, 1.0, 1.5, 2.0])
    return (before, sizes, entropies) if before >= np.average(entropies, weights=sizes) else None


@register_exercise(
    cases=[(1.0, [2, 2], [0.0, 0.0]), (1.0, [2, 6], [0.0, 0.92]), (1.5, [10, 5, 25], [1.0, 0.72, 1.2])],
    generator=_generate_gain_from_summary_case,
    mistakes={
        "That is a plain mean of the branches. A branch with more examples must count for more.": (
            lambda before, sizes, entropies: before - np.mean(entropies)
        ),
        "That is the entropy that remains. The gain is how much went away.": (
            lambda before, sizes, entropies: np.average(entropies, weights=sizes)
        ),
        "The weights must be proportions that add up to 1. Divide each size by the total.": (
            lambda before, sizes, entropies: before - np.dot(sizes, entropies)
        ),
    },
    hints=[
        "What proportion of all the examples does each branch hold?",
        "Loop over `zip(sizes, entropies)`, adding up proportion × entropy. Take the result away from `before`.",
    ],
)
def gain_from_summary(before: float, sizes: list[int], entropies: list[float]) -> float:
    """The labels are not needed. A branch enters the gain only through its size and its entropy."""
    after = 0.0
    for size, entropy in zip(sizes, entropies):
        after += size / sum(sizes) * entropy
    return before - after


def _parse_series(text: str) -> pd.Series:
    return pd.Series(text.split())


def _generate_yes_no_gain_case(draw: InputSampler) -> Case | None:
    column = draw.some(["low", "med", "high", "vhigh"], draw.size + 1)
    if len(set(column)) == 1:
        return None  # one of the two branches would be empty
    return pd.Series(column), draw.choice(column), pd.Series(draw.labels(len(column)))


@register_exercise(
    cases=[
        (_parse_series("sunny rainy"), "sunny", _parse_series("yes no")),
        (_parse_series("sunny rainy overcast"), "sunny", _parse_series("no no yes")),
        (_parse_series("hot hot mild cool cool mild hot"), "hot", _parse_series("no no yes yes no yes yes")),
        (_parse_series("hot hot mild cool cool mild hot"), "mild", _parse_series("no no yes yes no yes yes")),
    ],
    generator=_generate_yes_no_gain_case,
    count=200,
    mistakes={
        "You made a branch for every value. This question has two: the value, and all the others together.": (
            lambda column, value, labels: ml.information_gain(column, labels)
        ),
        "That is a plain mean of the two branches. Weight each by its proportion of the examples.": (
            lambda column, value, labels: (
                ml.entropy(labels) - labels.groupby(column == value).agg(ml.entropy).mean()
            )
        ),
        "Only the examples with that value were counted. The others are a branch too.": (
            lambda column, value, labels: ml.entropy(labels) - ml.entropy(labels[column == value])
        ),
    },
    hints=[
        "`column == value` is a mask. It is also a feature in its own right, with the values True and False.",
        "You already have a function that finds the gain of any feature.",
    ],
)
def yes_no_gain(column: pd.Series, value: str, labels: pd.Series) -> float:
    """The answers to the question are a new feature with two values, so the gain that we already have will
    do. Building both branches by hand gives the same number."""
    return ml.information_gain(column == value, labels)


def _choose_feature(X: pd.DataFrame, labels: pd.Series, asked: str, sign: int) -> str:
    return max(X.columns.drop(asked), key=lambda name: sign * ml.information_gain(X[name], labels))


_WEATHER = ml.load_weather()
_VALUES = {
    "sky": ["clear", "grey", "dark"],
    "wind": ["calm", "gale"],
    "day": ["Fri", "Sat", "Sun"],
    "food": ["cake", "soup"],
}
_PICNICS = pd.DataFrame(
    {
        "sky": _parse_series("clear clear grey grey grey"),
        "wind": _parse_series("calm calm calm gale gale"),
        "day": _parse_series("Sat Sun Sat Sat Sun"),
    }
)


def _generate_next_question_case(draw: InputSampler) -> Case | None:
    rows = draw.size + 3
    asked, *others = draw.sample(sorted(_VALUES), draw.randint(3, 4))
    X = {name: draw.choices(_VALUES[name], k=rows) for name in others}
    answer, *rest = draw.sample(_VALUES[asked], 2)
    X[asked] = draw.choices([answer, answer, *rest], k=rows)
    labels = draw.choices(["yes", "no"], k=rows)

    def compute_remaining_bits(name: str) -> float:
        branch = [row for row in zip(X[name], labels, X[asked]) if row[2] == answer]
        sizes = Counter(value for value, _, _ in branch)
        return sum(count * log2(sizes[value] / count) for (value, _, _), count in Counter(branch).items())

    best, second, *_ = sorted(map(compute_remaining_bits, others))
    if second - best < 0.2:
        return None  # the text promises that one column is clearly best
    order = draw.sample(sorted(X), len(X))
    return pd.DataFrame({name: X[name] for name in order}), pd.Series(labels), asked, answer


@register_exercise(
    cases=[
        (_PICNICS, _parse_series("yes no yes no no"), "sky", "clear"),
        (_PICNICS, _parse_series("yes no yes no no"), "sky", "grey"),
        (_WEATHER.data, _WEATHER.target, "outlook", "rainy"),
        (_WEATHER.data, _WEATHER.target, "outlook", "sunny"),
        (_WEATHER.data, _WEATHER.target, "humidity", "high"),
        (_WEATHER.data, _WEATHER.target, "humidity", "normal"),
    ],
    generator=_generate_next_question_case,
    count=200,
    mistakes={
        "You measured the gains on all the examples. Use only the examples in this branch.": (
            lambda X, labels, asked, answer: _choose_feature(X, labels, asked, 1)
        ),
        "`max(gains)` compares the names. Tell it to look at the gains, with `key=gains.get`.": (
            lambda X, labels, asked, answer: max(X.columns.drop(asked))
        ),
        "That is the feature that gains least.": lambda X, labels, asked, answer: _choose_feature(
            X[X[asked] == answer], labels[X[asked] == answer], asked, -1
        ),
        "That is the best gain. Return the name of its feature.": lambda X, labels, asked, answer: (
            ml.information_gain(
                X[next_question(X, labels, asked, answer)][X[asked] == answer],
                labels[X[asked] == answer],
            )
        ),
    },
    hints=[
        "`X[asked] == answer` marks the examples of the branch. Use that mask on the dataset and on the labels.",
        "On those examples, fill a dictionary with the gain of each other feature, and pick the key with most.",
    ],
)
def next_question(X: pd.DataFrame, labels: pd.Series, asked: str, answer: str) -> str:
    """A branch is a smaller dataset, and we choose its feature exactly as we chose the first. Do this again and
    again and you have grown a tree."""
    rows = X[asked] == answer
    gains = {}
    for name in X.columns:
        if name != asked:
            gains[name] = ml.information_gain(X[name][rows], labels[rows])
    return max(gains, key=gains.get)


@register_exercise(
    cases=[(_parse_series("sunny sunny rainy"), _parse_series("yes no yes"))],
    generator=lambda draw: (
        pd.Series(draw.some(["low", "med", "high"], draw.size + 3)),
        pd.Series(draw.labels(draw.size + 3)),
    ),
    count=30,
    adapter=with_axes(read_named_bars),
    mistakes={
        "The two inputs are swapped. Group the labels by the feature.": lambda ax, column, labels: (
            plot_branch_entropies(ax, labels, column)
        ),
        "That is the entropy of the feature's values in each branch. Measure the labels.": lambda ax, column, labels: (
            plot_branch_entropies(ax, column, column)
        ),
    },
    hints=[
        "`labels.groupby(column)` gives each value with its branch.",
        "Collect the values and the entropies in two lists, for `ax.bar`.",
    ],
)
def plot_branch_entropies(ax: Axes, column: pd.Series, labels: pd.Series) -> None:
    """The bars are equally wide, so this chart invites the plain mean. The gain needs the branches' sizes too."""
    values, entropies = [], []
    for value, branch in labels.groupby(column):
        values.append(value)
        entropies.append(ml.entropy(branch))
    ax.bar(values, entropies)
    ax.set_xlabel("branch")
    ax.set_ylabel("entropy (bits)")
