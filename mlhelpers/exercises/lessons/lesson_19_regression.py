"""Lesson 19."""

import numpy as np
lazy from matplotlib.axes import Axes

from mlhelpers.exercises.adapters import read_points, with_axes
from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler
from mlhelpers.utils.arrays import Floats


@register_exercise(
    cases=[(np.array([5, 3]), np.array([3, 4])), (np.array([1, 2, 9]), np.array([4, 2, 3]))],
    generator=lambda draw: tuple(np.abs(draw.numbers(2, draw.size))),
    mistakes={
        "That is the mean absolute error. A day with too many bicycles turns nobody away.": (
            lambda y_true, y_pred: np.abs(y_true - y_pred).mean()
        ),
        "Spare bicycles on one day cancelled the shortage on another. Count such a day as 0.": (
            lambda y_true, y_pred: (y_true - y_pred).mean()
        ),
        "Those are the spare bicycles. Subtract the other way round.": (
            lambda y_true, y_pred: shortage(y_pred, y_true)
        ),
        "Divide by all the days, including those with no shortage.": (
            lambda y_true, y_pred: (y_true - y_pred)[y_true > y_pred].sum() / (y_true > y_pred).sum()
        ),
        "That is the total. Divide it by the number of days.": (
            lambda y_true, y_pred: shortage(y_true, y_pred) * len(y_true)
        ),
    },
    hints=[
        "`y_true - y_pred` is positive on the days that we were short.",
        "Add up only the positive errors, but divide by the number of all the days.",
    ],
)
def shortage(y_true: Floats, y_pred: Floats) -> np.floating:
    """Like a missed mushroom and a wasted one, too few and too many need not cost the same."""
    errors = y_true - y_pred
    return errors[errors > 0].sum() / len(errors)


@register_exercise(
    cases=[(np.array([1, 2, 30]),), (np.array([8, 4]),), (np.array([9, 1, 2, 100, 3]),)],
    generator=lambda draw: (draw.numbers(draw.size),),
    mistakes={
        "That is the mean, which is best for the squared error. It need not be one of the target values.": np.mean,
        "That constant has the lowest squared error. Use the absolute error.": (
            lambda y: min(sorted(y), key=lambda constant: ((y - constant) ** 2).sum())
        ),
        "Of equally good constants, you kept the first in the list. Return the smallest.": (
            lambda y: min(y, key=lambda constant: np.abs(y - constant).sum())
        ),
        "Of equally good constants, you kept the highest.": lambda y: -best_guess(-y),
        "Nearly! With an even number of target values, take the lower of the two in the middle.": np.median,
    },
    hints=[
        "Try each target value as the constant, and measure `np.abs(y - constant).mean()`.",
        "Go through them from low to high, and keep the first that has the lowest error.",
    ],
)
def best_guess(y: Floats) -> float:
    """The winner is always the median. Moving the prediction towards the side with more target values helps
    more of them than it harms, however far away they are. So one wild target value cannot drag it along."""
    errors = {}
    for constant in sorted(y):
        errors[constant] = np.abs(y - constant).mean()
    return min(errors, key=errors.get)


def _generate_reduction_from_sums_case(draw: InputSampler) -> Case:
    return (
        draw.randint(1, draw.size),
        draw.randint(-9, 40) / 2,
        draw.randint(1, draw.size),
        draw.randint(0, 30),
    )


@register_exercise(
    cases=[(3, 6, 3, 18), (1, 4, 1, 4), (1, 0, 3, 12)],
    generator=_generate_reduction_from_sums_case,
    mistakes={
        "Weight each branch by its proportion of the examples.": lambda n_left, sum_left, n_right, sum_right: (
            np.mean(
                (
                    np.array([sum_left / n_left, sum_right / n_right])
                    - (sum_left + sum_right) / (n_left + n_right)
                )
                ** 2
            )
        ),
        "The mean of all the examples is not the mean of the two means, unless the branches are of one size.": (
            lambda n_left, sum_left, n_right, sum_right: ((sum_left / n_left - sum_right / n_right) / 2) ** 2
        ),
        "That is the fall in the total squared error. Divide it by the number of examples.": (
            lambda n_left, sum_left, n_right, sum_right: (
                (n_left + n_right) * reduction_from_sums(n_left, sum_left, n_right, sum_right)
            )
        ),
    },
    hints=[
        "You can find three means: that of each branch, and that of all the examples.",
        "Imagine that every example were replaced by its branch's mean. What would the variance of those examples be?",
    ],
)
def reduction_from_sums(n_left: int, sum_left: float, n_right: int, sum_right: float) -> float:
    """A split is good when it moves the branches' means far from the parent's. Since only counts and sums are
    needed, the finished model can score every threshold from running totals."""
    n_samples = n_left + n_right
    mean = (sum_left + sum_right) / n_samples
    left = n_left * (sum_left / n_left - mean) ** 2
    right = n_right * (sum_right / n_right - mean) ** 2
    return (left + right) / n_samples


@register_exercise(
    cases=[(np.array([5, 3, 9]), np.array([4, 4, 6]))],
    generator=lambda draw: tuple(draw.measurements(2, draw.size + 1)),
    count=30,
    adapter=with_axes(read_points),
    mistakes={
        "The signs are reversed. A residual is `y_true - y_pred`.": lambda ax, y_true, y_pred: plot_residuals(
            ax, 2 * y_pred - y_true, y_pred
        ),
        "The true values go across in your plot. Put the predictions there.": lambda ax, y_true, y_pred: (
            plot_residuals(ax, 2 * y_true - y_pred, y_true)
        ),
    },
    hints=["`ax.scatter` takes the horizontal values first.", "The vertical values are `y_true - y_pred`."],
)
def plot_residuals(ax: Axes, y_true: Floats, y_pred: Floats) -> None:
    """A good model leaves a level band around 0. A slope or a curve is a pattern that it has missed."""
    ax.scatter(y_pred, y_true - y_pred)
    ax.set_xlabel("prediction")
    ax.set_ylabel("residual")
