"""Lesson 21."""

import numpy as np

from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler
from mlhelpers.utils.arrays import Floats


@register_exercise(
    cases=[(8, 0.5, 2), (100, 0.1, 0), (-16, 0.25, 3)],
    generator=lambda draw: (draw.randint(-20, 40), draw.choice([0.1, 0.25, 0.5, 0.75, 1]), draw.size - 1),
    mistakes={
        "Each tree removes a proportion of what is left, not of the first residual.": (
            lambda residual, learning_rate, n_rounds: residual * (1 - learning_rate * n_rounds)
        ),
        "`learning_rate` is the proportion that a round removes. The rest of the residual stays.": (
            lambda residual, learning_rate, n_rounds: residual * learning_rate**n_rounds
        ),
        "That is how much was corrected. Return what is left.": (
            lambda residual, learning_rate, n_rounds: residual - left_over(residual, learning_rate, n_rounds)
        ),
    },
    hints=[
        "What is left after one round?",
        "Repeat that step `n_rounds` times, each time on the new residual.",
    ],
)
def left_over(residual: float, learning_rate: float, n_rounds: int) -> float:
    """Each round multiplies the residual by 1 - learning_rate. So a smaller rate needs more trees: with small rates,
    half the rate needs about twice as many."""
    for _ in range(n_rounds):
        residual = residual - learning_rate * residual
    return residual


def _generate_stages_case(draw: InputSampler) -> Case:
    corrections = draw.numbers(1 + draw.size // 2, draw.randint(1, 4))
    return draw.randint(-3, 20) / 2, corrections, draw.choice([0.1, 0.25, 0.5, 1])


@register_exercise(
    cases=[(4, np.array([[-2, 2], [2, 4]]), 0.5), (1, np.array([[10, 20, 30]]), 0.1)],
    generator=_generate_stages_case,
    mistakes={
        "Each row of your result has only one tree in it. Keep the earlier corrections too.": (
            lambda start, corrections, learning_rate: start + learning_rate * corrections
        ),
        "You left out the rate.": lambda start, corrections, learning_rate: stages(start, corrections, 1),
        "You left out the initial prediction.": lambda start, corrections, learning_rate: stages(
            0, corrections, learning_rate
        ),
        "Every row of your result is the last stage. `+=` changes one array, so build a new one each round.": (
            lambda start, corrections, learning_rate: (
                [stages(start, corrections, learning_rate)[-1]] * len(corrections)
            )
        ),
    },
    hints=[
        "`for correction in corrections` gives one tree's predictions at a time.",
        "Keep the running predictions in a variable, and append them to a list after each tree.",
    ],
)
def stages(start: float, corrections: Floats, learning_rate: float) -> list[Floats]:
    """A model with 500 trees contains all the smaller models, so one training run scores every number of trees.
    This is what `staged_predict` does."""
    y_pred, result = start, []
    for correction in corrections:
        y_pred = y_pred + learning_rate * correction
        result.append(y_pred)
    return result


def _generate_stop_early_case(draw: InputSampler) -> Case:
    errors = [
        draw.randint(0, 5) + (draw.size - index) // 2 for index in range(draw.size + draw.randint(0, 3))
    ]
    return [(error + 2) / 2 for error in errors], draw.randint(1, 4)


@register_exercise(
    cases=[([9, 7, 8, 8, 5], 2), ([9, 7, 8, 8, 5], 3), ([4, 4, 3], 1), ([5, 6, 4, 7, 3], 2)],
    generator=_generate_stop_early_case,
    mistakes={
        "You never stopped. Errors after the stop are never seen.": (
            lambda errors, patience: stop_early(errors, len(errors))
        ),
        "That is an index, which counts from 0. Return a number of trees.": (
            lambda errors, patience: stop_early(errors, patience) - 1
        ),
        "You waited one round too long.": lambda errors, patience: stop_early(errors, patience + 1),
        "An error that only equals the lowest so far is not below it.": lambda errors, patience: stop_early(
            [error - index / 1e6 for index, error in enumerate(errors)], patience
        ),
    },
    hints=[
        "Go through the errors in order, and remember how many trees had the lowest so far.",
        "How many rounds ago was that? When that number reaches `patience`, leave the loop with `break`.",
    ],
)
def stop_early(errors: list[float], patience: int) -> int:
    """A validation curve has small bumps, so stopping at the first rise would stop too soon. Patience lets training
    pass over them, at the price of a few trees that are thrown away."""
    best = 1
    for trees in range(1, len(errors) + 1):
        if errors[trees - 1] < errors[best - 1]:
            best = trees
        if trees - best == patience:
            break
    return best
