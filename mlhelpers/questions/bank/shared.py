"""Calculations and figures that the question types of several lessons use."""

from collections.abc import Mapping, Sequence
from random import Random

import numpy as np

from mlhelpers.models import impurity
from mlhelpers.questions import Figure, format_number, format_table, join_values
from mlhelpers.questions.formatting import format_sum
lazy from mlhelpers.questions.figures import draw_accuracy_curves, draw_confusion_matrix

type Counts = Sequence[int]

# Rounding every proportion, logarithm and product to 2 decimals moves an entropy or a gain by up to this much.
ENTROPY_TOLERANCE = 0.02


def sample_counts(rng: Random, total: int, size: int) -> list[int]:
    """Return `size` positive integers that add up to `total`."""
    bounds = [0, *sorted(rng.sample(range(1, total), size - 1)), total]
    return [bounds[index + 1] - bounds[index] for index in range(size)]


def sample_branches(rng: Random, total: int, branch_count: int) -> list[Counts]:
    """Return the counts of yes and no in each branch of a split of `total` examples."""
    sizes = sample_counts(rng, total, branch_count)
    return [(yes_count := rng.randint(0, size), size - yes_count) for size in sizes]


def sum_branches(branches: Sequence[Counts]) -> list[int]:
    return [sum(column) for column in zip(*branches, strict=True)]


def count_branches(values: Sequence[object], labels: Sequence[str]) -> list[Counts]:
    """Return the counts of yes and no for each different value, in order of first appearance."""
    pairs = list(zip(values, labels, strict=True))
    return [(pairs.count((value, "yes")), pairs.count((value, "no"))) for value in dict.fromkeys(values)]


def compute_entropy(counts: Counts) -> float:
    return float(impurity.compute_entropy(np.array(counts)))


def compute_conditional_entropy(branches: Sequence[Counts]) -> float:
    return sum(sum(counts) * compute_entropy(counts) for counts in branches) / sum(map(sum, branches))


def compute_gain(branches: Sequence[Counts]) -> float:
    return compute_entropy(sum_branches(branches)) - compute_conditional_entropy(branches)


def format_weighted_sum(sizes: Counts, values: Sequence[float]) -> str:
    """Return the terms of a mean of `values` that is weighted by `sizes`.

    >>> format_weighted_sum([2, 6], [0, 0.9183])
    '2/8 × 0 + 6/8 × 0.918'
    """
    pairs = zip(sizes, values, strict=True)
    return format_sum(f"{size}/{sum(sizes)} × {format_number(value)}" for size, value in pairs)


def format_gain(branches: Sequence[Counts]) -> str:
    """Return the calculation of a gain in one line."""
    terms = format_weighted_sum([sum(counts) for counts in branches], list(map(compute_entropy, branches)))
    parent_entropy = compute_entropy(sum_branches(branches))
    return f"{format_number(parent_entropy)} − ({terms}) = {format_number(compute_gain(branches))}"


def format_branches(branches: Sequence[Counts]) -> str:
    return format_table(
        ["Branch", "yes", "no"], [[name, *one] for name, one in zip("ABC", branches, strict=False)]
    )


def create_curves_figure(
    x_label: str, x_values: Sequence[int], curves: Mapping[str, Sequence[int]]
) -> Figure:
    lines = " ".join(f"{name.capitalize()}: {join_values(values)}." for name, values in curves.items())
    alt = f"Accuracy in per cent, where {x_label} is {join_values(x_values)}. {lines}"
    return Figure(alt, lambda: draw_accuracy_curves(x_label, x_values, curves))


def create_confusion_figure(counts: Sequence[Counts], classes: Sequence[str]) -> Figure:
    rows = [
        f"True class {name}: " + join_values(map("{} predicted {}".format, row, classes, strict=True)) + "."
        for name, row in zip(classes, counts, strict=True)
    ]
    return Figure(f"Confusion matrix. {' '.join(rows)}", lambda: draw_confusion_matrix(counts, classes))
