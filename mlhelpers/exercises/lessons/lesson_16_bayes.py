"""Lesson 16."""

import numpy as np
import pandas as pd

from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler
from mlhelpers.utils.arrays import Bools, Floats


@register_exercise(
    cases=[(0.5, 0.9, 0.1), (0.01, 0.9, 0.1), (0.2, 0.6, 0.05)],
    generator=lambda draw: (draw.randint(1, 99) / 100, draw.randint(1, 10) / 10, draw.randint(1, 10) / 20),
    mistakes={
        "That leaves out how rare the illness is. Multiply each chance by its prior.": (
            lambda prior, if_ill, if_well: if_ill / (if_ill + if_well)
        ),
        "That is the proportion of all people who are ill and test positive. Divide by all who test positive.": (
            lambda prior, if_ill, if_well: prior * if_ill
        ),
    },
    hints=[
        "Imagine 1,000 people. How many are ill and test positive? How many are well and test positive?",
        "Divide the first by both.",
    ],
)
def chance_ill(prior: float, if_ill: float, if_well: float) -> float:
    """With a rare illness, the few false positives among the many who are well can outnumber the true ones. At a
    prior of 0.01, a positive result means only an 8% chance."""
    ill = prior * if_ill
    well = (1 - prior) * if_well
    return ill / (ill + well)


def _generate_smoothed_case(draw: InputSampler) -> Case | None:
    counts = np.array(draw.some(range(7), 1 + draw.size // 2))
    return (counts, draw.choice([0, 0.5, 1, 2, 10])) if counts.any() else None


@register_exercise(
    cases=[(np.array([1, 1]), 0), (np.array([0, 2]), 1), (np.array([0, 2, 3]), 0.5)],
    generator=_generate_smoothed_case,
    mistakes={
        "The proportions do not add up to 1. The total grows by alpha for every value, not just once.": (
            lambda counts, alpha: (counts + alpha) / (counts.sum() + alpha)
        ),
        "Those are the smoothed counts. Turn them into proportions.": lambda counts, alpha: counts + alpha,
        "The pseudocounts belong in the total too.": lambda counts, alpha: (counts + alpha) / counts.sum(),
    },
    hints=["First add the pseudocount to every count.", "Then turn the new counts into proportions."],
)
def smoothed(counts: Floats, alpha: float) -> Floats:
    """Adding first and totalling afterwards makes sure that the proportions add up to 1."""
    padded = counts + alpha
    return padded / padded.sum()


def _generate_overconfidence_case(draw: InputSampler) -> Case | None:
    level, *confidence = [tenths / 10 for tenths in draw.some(range(4, 11), draw.size + 1)]
    return (np.array(confidence), draw.mask(draw.size), level) if max(confidence) >= level else None


@register_exercise(
    cases=[
        (np.array([0.9, 0.9]), np.array([True, False]), 0.8),
        (np.array([0.6, 0.95, 0.99]), np.array([False, True, True]), 0.9),
        (np.array([0.5, 0.8, 0.7, 1.0, 0.9]), np.array([True, False, True, True, True]), 0.8),
    ],
    generator=_generate_overconfidence_case,
    mistakes={
        "Use only the predictions whose confidence is at least `level`, for both means.": (
            lambda confidence, is_correct, level: confidence.mean() - is_correct.mean()
        ),
        "The sign is wrong: an overconfident model gets a positive number.": (
            lambda confidence, is_correct, level: -overconfidence(confidence, is_correct, level)
        ),
        "A confidence of exactly `level` counts too.": lambda confidence, is_correct, level: overconfidence(
            confidence, is_correct, level + 1e-9
        ),
    },
    hints=[
        "Make a mask of the confident predictions.",
        "Use it on both arrays. The mean of a mask is a proportion.",
    ],
)
def overconfidence(confidence: Floats, is_correct: Bools, level: float) -> float:
    """A calibrated model gets about 0 at every level. The check needs only a test set, so it works for any model."""
    is_confident = confidence >= level
    return confidence[is_confident].mean() - is_correct[is_confident].mean()


def _generate_fit_gaussians_case(draw: InputSampler) -> Case:
    return pd.Series(draw.numbers(draw.size + 2)), pd.Series(draw.labels(draw.size + 2))


@register_exercise(
    cases=[(pd.Series([1.0, 3.0, 10.0, 20.0]), pd.Series(list("AABB")))],
    generator=_generate_fit_gaussians_case,
    count=100,
    mistakes={
        "pandas' `std` divides by n - 1 unless you pass `ddof=0`.": lambda values, labels: {
            label: [group.mean(), group.std()] for label, group in values.groupby(labels)
        },
        "That is the variance. Take its square root.": lambda values, labels: {
            label: [mean, std**2] for label, (mean, std) in fit_gaussians(values, labels).items()
        },
    },
    hints=[
        "`values.groupby(labels)` gives each class with its values.",
        "A Series has `.mean()` and `.std(ddof=0)`.",
    ],
)
def fit_gaussians(values: pd.Series, labels: pd.Series) -> dict[str, list[float]]:
    """With the priors, this is all the training that Gaussian naive Bayes needs. pandas divides by n - 1 by default,
    while NumPy and scikit-learn divide by n."""
    parameters = {}
    for label, group in values.groupby(labels):
        parameters[label] = [group.mean(), group.std(ddof=0)]
    return parameters
