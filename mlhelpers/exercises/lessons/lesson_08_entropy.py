"""Lesson 08."""

from collections import Counter
from math import log, log2

import mlhelpers as ml
from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler


def _generate_entropy_of_counts_case(draw: InputSampler) -> Case | None:
    counts = draw.some([0, 0, 0, *range(1, 10)], draw.size)
    return (counts,) if any(counts) else None


@register_exercise(
    cases=[([1, 1],), ([3, 1],), ([4, 0, 4],), ([7],), ([5, 2, 0, 9, 1],)],
    generator=_generate_entropy_of_counts_case,
    mistakes={
        "You used the natural logarithm, `log`. Bits need `log2`.": lambda counts: (
            entropy_of_counts(counts) * log(2)
        ),
        "The sign is wrong. Use `log2(1 / p)`, or `-log2(p)`.": lambda counts: -entropy_of_counts(counts),
        "You treated the numbers as labels. Each is already the count of one class.": ml.entropy,
        "A class with a count of 0 has no surprise to work out. Skip it.": (
            lambda counts: sum(count / sum(counts) * log2(sum(counts) / count) for count in counts)
        ),
        "`log2(0)` does not exist. Skip a class whose count is 0.": (
            lambda counts: -sum(count / sum(counts) * log2(count / sum(counts)) for count in counts)
        ),
    },
    hints=[
        "There is no need for a `Counter`: the counting is done. What do you divide by to get a proportion?",
        "The total is `sum(counts)`. Put the work for one class inside `if count > 0:`.",
    ],
)
def entropy_of_counts(counts: list[int]) -> float:
    """The total is the sum of the counts, not their number. A class that never happens adds nothing, so we
    skip it before it can cause a division by zero."""
    bits = 0.0
    for count in counts:
        if count > 0:
            p = count / sum(counts)
            bits += p * log2(1 / p)
    return bits


@register_exercise(
    cases=[
        (["cat", "dog"],),
        (["cat", "cat"],),
        (["cat", "dog", "fish"],),
        (["cat", "cat", "cat", "dog"],),
        (["cat", "cat", "cat", "cat", "dog", "dog", "fish", "rabbit"],),
    ],
    generator=lambda draw: (draw.some(["cat", "dog", "fish", "rabbit", "bird", "mouse"], draw.size),),
    mistakes={
        "That is the entropy itself. Divide it by the most it could be.": ml.entropy,
        "The most that the entropy can be is log2 of the number of classes, not that number itself.": (
            lambda labels: ml.entropy(labels) / len(set(labels))
        ),
        "The limit depends on the number of classes, not the number of rows.": (
            lambda labels: ml.entropy(labels) / log2(len(labels))
        ),
        "With one class the limit is log2(1) = 0, and we cannot divide by that. Return 0 first.": (
            lambda labels: ml.entropy(labels) / log2(len(set(labels)))
        ),
    },
    hints=[
        "In the explorer, which mix of four classes gave the highest entropy, and how high was it?",
        "`len(Counter(labels))` is the number of classes, and log2 of that is the limit.",
    ],
)
def evenness(labels: list[str]) -> float:
    """Entropy is highest when the classes are equally common, and then it is log2 of their number. Dividing
    by that gives a score that really does stop at 1."""
    classes = len(Counter(labels))
    if classes == 1:
        return 0
    return ml.entropy(labels) / log2(classes)


def _compute_mean_question_count(counts: list[int], max_count: int) -> float:
    return sum(min(index, max_count) * count for index, count in enumerate(counts, 1)) / sum(counts)


@register_exercise(
    cases=[([1, 1],), ([5],), ([1, 1, 2],), ([4, 2, 1, 1],), ([1, 1, 1, 1],), ([2, 9, 4, 1, 4],)],
    generator=lambda draw: (draw.some(range(1, 10), draw.size),),
    mistakes={
        "You also asked about the last class. When only one is left, you already know.": (
            lambda counts: _compute_mean_question_count(sorted(counts, reverse=True), len(counts))
        ),
        "You asked in the order of the list. Ask about the most common class first.": (
            lambda counts: _compute_mean_question_count(counts, len(counts) - 1)
        ),
        "You asked about the rarest class first. Sort with `reverse=True`.": (
            lambda counts: _compute_mean_question_count(sorted(counts), len(counts) - 1)
        ),
    },
    hints=[
        "Sort the counts, largest first. The first class costs 1 question, the second 2. And the last?",
        "With n classes, the last two both cost n - 1. Weight each cost by the proportion of its class.",
    ],
)
def one_at_a_time(counts: list[int]) -> float:
    """It is a weighted average, like entropy, of the questions that each class really costs. It never comes
    out below the entropy, and it matches only when every question splits what is left exactly in half."""
    ordered = sorted(counts, reverse=True)
    total = 0
    for index in range(len(ordered)):
        questions = min(index + 1, len(ordered) - 1)
        total += questions * ordered[index]
    return total / sum(ordered)


@register_exercise(
    cases=[(["cat", "cat", "dog", "dog"],), (["cat", "cat", "dog"],)],
    generator=lambda draw: (draw.labels(draw.size),),
    buggy_version=lambda labels: sum(
        count**2 / len(labels) * log2(len(labels) / count) for count in Counter(labels).values()
    ),
    mistakes={
        "The sign is wrong. The logarithm of a probability is never positive.": lambda labels: (
            -ml.entropy(labels)
        ),
        "You used the natural logarithm. Bits need `log2`.": lambda labels: ml.entropy(labels) * log(2),
    },
    hints=[
        "How many terms does the formula have for this input? How many turns does the loop take?",
        "`set(labels)` holds each class once.",
    ],
)
def compute_label_entropy(labels: list[str]) -> float:
    """The sum is over classes, and the given loop was over examples, so each class was added once for each of its
    members. Test a formula on a case that you know: two equal classes must give 1 bit."""
    bits = 0.0
    for label in set(labels):
        p = labels.count(label) / len(labels)
        bits -= p * log2(p)
    return bits
