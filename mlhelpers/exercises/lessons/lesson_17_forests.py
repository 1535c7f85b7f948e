"""Lesson 17."""

from math import comb

import numpy as np

import mlhelpers as ml
from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler
from mlhelpers.utils.arrays import Bools, Values


def _generate_out_of_bag_case(draw: InputSampler) -> Case:
    rows = draw.size + draw.choice([0, 0, 5])
    return (draw.choices(range(rows), k=rows),)


@register_exercise(
    cases=[([0, 0],), ([2, 1, 0],), ([3, 0, 3, 3, 1],), ([1, 1, 1],), ([0, 2, 3, 4, 5, 6, 7, 9, 9, 0],)],
    generator=_generate_out_of_bag_case,
    mistakes={
        "Those examples were drawn. We want the others.": lambda drawn: sorted(set(drawn)),
        "The dataset has as many examples as were drawn, and its last examples may be left out too.": (
            lambda drawn: [row for row in range(max(drawn)) if row not in drawn]
        ),
    },
    hints=["Which indices does the dataset have?", "Keep each of them that is `not in drawn`."],
)
def out_of_bag(drawn: list[int]) -> list[int]:
    """These examples played no part in growing the tree, so they are a fair test set for it."""
    return [row for row in range(len(drawn)) if row not in drawn]


@register_exercise(
    cases=[(0.7, 1), (0.7, 3), (0.4, 5), (0.6, 25)],
    generator=lambda draw: (draw.randint(0, 100) / 100, 2 * draw.randrange(draw.size) + 1),
    mistakes={
        "That is the chance of the smallest majority alone. Larger majorities win too.": (
            lambda p, voters: comb(voters, voters // 2) * p ** (voters // 2 + 1) * (1 - p) ** (voters // 2)
        ),
        "The right voters can be chosen in several ways. Multiply each term by `comb`.": (
            lambda p, voters: sum(p**n * (1 - p) ** (voters - n) for n in range(voters // 2 + 1, voters + 1))
        ),
    },
    hints=[
        "How many voters must be right, at least?",
        "Add up the formula for every n from `voters // 2 + 1` to `voters`.",
    ],
)
def majority_right(p: float, voters: int) -> float:
    """Above one half, more independent voters drive the chance towards 1; below it, towards 0. Real trees repeat
    some of their mistakes, so a forest gains less than this."""
    probability = 0.0
    for n in range(voters // 2 + 1, voters + 1):
        probability += comb(voters, n) * p**n * (1 - p) ** (voters - n)
    return probability


def _parse_grid(*rows: str) -> Values:
    return np.array([list(row) for row in rows])


def _generate_oob_accuracy_case(draw: InputSampler) -> Case | None:
    trees, rows = draw.randint(1, 6), 1 + draw.size // 2
    predictions = np.array(draw.some("ABC", (trees + 1) * rows)).reshape(-1, rows)
    in_bag = draw.mask(trees, rows)
    return None if in_bag.all() else (predictions[1:], in_bag, predictions[0])


@register_exercise(
    cases=[
        (_parse_grid("AB", "BB", "AA"), _parse_grid("10", "00", "11") == "1", np.array(["A", "B"])),
        (_parse_grid("ABA", "AAA"), _parse_grid("101", "011") == "1", np.array(["A", "B", "B"])),
        (
            _parse_grid("AAB", "BAB", "BBA", "ABA"),
            _parse_grid("100", "011", "001", "001") == "1",
            np.array(list("BBA")),
        ),
    ],
    generator=_generate_oob_accuracy_case,
    mistakes={
        "Every tree voted, even on the examples that it grew on.": (
            lambda predictions, in_bag, y_true: oob_accuracy(predictions, np.zeros_like(in_bag), y_true)
        ),
        "The trees that drew the example voted. It is the others that should.": (
            lambda predictions, in_bag, y_true: oob_accuracy(predictions, ~in_bag, y_true)
        ),
    },
    hints=[
        "Take one example at a time. `predictions[:, row]` is what all the trees say of it.",
        "Keep those where `in_bag[:, row]` is False.",
    ],
)
def oob_accuracy(predictions: Values, in_bag: Bools, y_true: Values) -> float:
    """Each example is judged by its own smaller forest, made of the trees that never saw it."""
    results = []
    for row in range(len(y_true)):
        votes = predictions[:, row][~in_bag[:, row]]
        if len(votes) > 0:
            results.append(ml.vote(votes) == y_true[row])
    return sum(results) / len(results)
