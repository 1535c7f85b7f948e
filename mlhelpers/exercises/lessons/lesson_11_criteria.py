"""Lesson 11."""

from math import log2

import pandas as pd

import mlhelpers as ml
from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler


def _split_letters(text: str) -> pd.Series:
    return pd.Series(list(text))


@register_exercise(
    cases=[(0.5, [4, 4]), (0.5, [1, 1, 1, 1]), (0.2, [1, 7]), (0.0, [9])],
    generator=lambda draw: (draw.randint(0, 10) / 20, draw.some(range(1, 10), 1 + draw.size // 2)),
    mistakes={
        "You treated the sizes as labels. Each is already the count of one branch.": (
            lambda gain, sizes: gain / ml.entropy(sizes) if len(sizes) > 1 else 0
        ),
        "You divided by the number of branches. Divide by the entropy of their proportions.": lambda gain, sizes: (
            gain / len(sizes) if len(sizes) > 1 else 0
        ),
        "With one branch the split entropy is 0. Return 0 before you divide.": (
            lambda gain, sizes: gain / sum(size / sum(sizes) * log2(sum(sizes) / size) for size in sizes)
        ),
    },
    hints=[
        "The split entropy treats each branch as a class.",
        "It is the sum of proportion × log2(1 / proportion) over the branches.",
    ],
)
def ratio_from_sizes(gain: float, sizes: list[int]) -> float:
    """The split entropy depends only on how the examples are divided, never on their labels."""
    if len(sizes) == 1:
        return 0
    split_entropy = sum([size / sum(sizes) * log2(sum(sizes) / size) for size in sizes])
    return gain / split_entropy


@register_exercise(
    cases=[
        (_split_letters("ab"), _split_letters("yn")),
        (_split_letters("aaab"), _split_letters("yynn")),
        (_split_letters("aabbbcc"), _split_letters("xyzzxyy")),
    ],
    generator=lambda draw: (pd.Series(draw.some("abcd", draw.size)), pd.Series(draw.labels(draw.size))),
    count=200,
    mistakes={
        "That is the gain in entropy. Use `ml.gini` before and after.": ml.information_gain,
        "That is a plain mean of the branches. Weight each by its proportion of the examples.": (
            lambda column, labels: ml.gini(labels) - labels.groupby(column).agg(ml.gini).mean()
        ),
    },
    hints=[
        "It has the same shape as `gain` in lesson 09.",
        "Loop over `labels.groupby(column)`, with `ml.gini` for `entropy`.",
    ],
)
def gini_gain(column: pd.Series, labels: pd.Series) -> float:
    """Only the measure has changed. The weights and the subtraction are those of lesson 09."""
    after = 0.0
    for _, branch in labels.groupby(column):
        after += len(branch) / len(labels) * ml.gini(branch)
    return ml.gini(labels) - after


def _generate_pair_gain_case(draw: InputSampler) -> Case:
    rows = draw.size + 1
    words = ["a", "ab", "b", "bc", "c"]
    return draw.some(words, rows), draw.some(words, rows), draw.some("xyz", rows)


@register_exercise(
    cases=[
        (["u", "u", "d", "d"], ["u", "d", "u", "d"], ["off", "on", "on", "off"]),
        (["u", "d"], ["u", "d"], ["on", "off"]),
        (["a", "ab", "a", "ab", "a"], ["bc", "c", "c", "c", "bc"], ["x", "y", "x", "y", "x"]),
        (list("aabbccab"), list("ppqpqqqp"), list("xyxxyyxx")),
    ],
    generator=_generate_pair_gain_case,
    count=200,
    mistakes={
        "Gains do not add up: together, two features can tell more than their sum, or less.": (
            lambda first, second, labels: (
                ml.information_gain(first, labels) + ml.information_gain(second, labels)
            )
        ),
        'Joining the words directly makes "a" + "bc" the same as "ab" + "c". Put something between them.': (
            lambda first, second, labels: ml.information_gain([a + b for a, b in zip(first, second)], labels)
        ),
    },
    hints=[
        "Using both features is like using one feature whose value has two parts.",
        'Make a new feature, such as "u/d".',
    ],
)
def pair_gain(first: list[str], second: list[str], labels: list[str]) -> float:
    """Each combination of values becomes one category. A tree could look ahead like this, but with 100
    features it would have 4,950 pairs to try at every node."""
    both = [f"{a}/{b}" for a, b in zip(first, second)]
    return ml.information_gain(both, labels)
