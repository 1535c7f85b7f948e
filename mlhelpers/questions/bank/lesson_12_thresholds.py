"""Lesson 12: thresholds on numeric features."""

from itertools import pairwise
from random import Random

from mlhelpers.questions import (
    Mistake,
    Number,
    Option,
    Question,
    Scenario,
    choose_scenario,
    define_question_type,
    format_number,
    format_table,
    join_values,
)
from mlhelpers.questions.bank.shared import compute_gain, count_branches, format_gain


@define_question_type(12, "How many thresholds?")
def ask_threshold_count(rng: Random) -> Question | None:
    values = rng.choices(rng.sample(range(1, 16), 7), k=8)
    distinct = sorted(set(values))
    if not 4 <= len(distinct) <= 6:
        return None
    midpoints = [(low + high) / 2 for low, high in pairwise(distinct)]
    return Question(
        f"At a node, a numeric feature has the values {join_values(values)}.",
        "How many different ways are there to split these examples into two non-empty branches by a threshold?",
        Number(len(midpoints)),
        [
            f"One threshold fits between each pair of neighbouring different values: {join_values(midpoints)}. "
            f"That makes {len(midpoints)}."
        ],
        [
            Mistake(len(values) - 1, "No threshold can separate two equal values."),
            Mistake(
                len(distinct),
                "That counts the different values. The thresholds lie in the gaps between them.",
            ),
        ],
    )


@define_question_type(12, "Where to split")
def ask_best_threshold(rng: Random) -> Question | None:
    values, labels = sorted(rng.sample(range(1, 21), 6)), rng.choices(["yes", "no"], k=6)
    splits = {
        (low + high) / 2: count_branches([value <= low for value in values], labels)
        for low, high in pairwise(values)
    }
    gains = {threshold: compute_gain(branches) for threshold, branches in splits.items()}
    *_, runner_up, best = sorted(gains, key=gains.__getitem__)
    if gains[best] - gains[runner_up] < 0.08 or not any(map(all, splits[best])):
        return None
    middle = (values[2] + values[3]) / 2
    return Question(
        "A tree tries the midpoints between neighbouring values as thresholds."
        + format_table(["Value", *values], [["Label", *labels]]),
        "Which threshold has the highest information gain?",
        Number(best, decimals=1),
        [
            f"The midpoints are {join_values(gains)}.",
            f"Their gains are {join_values(gains.values())}. It is enough to try those at which the label changes.",
            f"The best is {format_number(best)}, which gains {format_gain(splits[best])}.",
        ],
        [
            Mistake(
                middle if middle != best else None,
                "That halves the examples, but the best split is the one with the purest branches.",
            ),
            Mistake(
                max(value for value in values if value < best),
                "That gives the same split, but the threshold is the midpoint of the gap.",
            ),
        ],
    )


@define_question_type(12, "Which model notices?")
def ask_affected_model(rng: Random) -> Question:
    neither, knn, tree, both = options = [
        Option(
            "Neither",
            "That needs a change that leaves both the distances' order and the tree's boxes as they were.",
        ),
        Option(
            "Only kNN",
            "That needs a change that alters the order of the distances, "
            "and leaves each query in the same box of the tree.",
        ),
        Option(
            "Only the tree",
            "That needs a change that keeps the order of the distances, and makes the tree draw other boxes.",
        ),
        Option(
            "Both",
            "That needs a change that alters the order of the distances, and also makes the tree draw other boxes.",
        ),
    ]
    factor = rng.choice([10, 100, 1000])
    text = (
        "A decision tree and an unscaled Euclidean kNN model use two numeric features. "
        "In every example and query, we {}. Then we fit both again."
    ).format
    return choose_scenario(
        rng,
        "Which model's predictions may change?",
        options,
        Scenario(
            neither,
            text(f"add {factor} to the first feature"),
            "The differences stay, so the distances do. The thresholds just move along with the values.",
        ),
        Scenario(
            neither,
            text(f"multiply both features by {factor}"),
            "All the distances and thresholds grow by the same factor.",
        ),
        Scenario(
            knn,
            text(f"multiply the first feature by {factor}"),
            "That feature now weighs more in a distance. The tree's thresholds are multiplied along with its values.",
            {both: "Trees need no scaling: a split never compares one feature with another."},
        ),
        Scenario(
            tree,
            text(
                f"replace the two features by the point's coordinates after a rotation of "
                f"{rng.choice([30, 45])}° about the origin"
            ),
            "A rotation keeps every Euclidean distance. "
            "But a tree's splits are parallel to the axes, so it must draw other boxes.",
        ),
        Scenario(
            both,
            text("replace the second feature by random numbers"),
            "Whatever that feature said about the label is lost to both.",
        ),
    )
