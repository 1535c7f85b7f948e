"""Lesson 11: gain ratio, Gini impurity, and where gain misleads."""

from math import log2
from random import Random
from statistics import fmean

from mlhelpers.models.impurity import gini
from mlhelpers.questions import (
    Mistake,
    Number,
    Option,
    Question,
    Scenario,
    choose_scenario,
    define_question_type,
    format_number,
    join_values,
)
from mlhelpers.questions.bank.shared import (
    ENTROPY_TOLERANCE,
    Counts,
    compute_entropy,
    compute_gain,
    format_branches,
    format_weighted_sum,
    sample_branches,
    sample_counts,
    sum_branches,
)


@define_question_type(11, "Make the split pay")
def ask_gain_ratio(rng: Random) -> Question | None:
    branches = sample_branches(rng, rng.choice([8, 10, 20]), 3)
    sizes, gain = [sum(counts) for counts in branches], round(compute_gain(branches), 2)
    label_entropy = compute_entropy(sum_branches(branches))
    if gain < 0.2 or label_entropy > 0.95:  # dividing by about 1 would look like no division at all
        return None
    split_information = compute_entropy(sizes)
    return Question(
        f"This split has an information gain of {gain}." + format_branches(branches),
        "What is its gain ratio?",
        Number(gain / split_information, decimals=2, tolerance=ENTROPY_TOLERANCE),
        [
            f"The split information ignores the labels. "
            f"It is the entropy of the branch sizes {join_values(sizes)}, "
            f"which is {format_number(split_information)}.",
            f"The gain ratio is {gain} / {format_number(split_information)} = "
            f"{format_number(gain / split_information)}.",
        ],
        [
            Mistake(
                gain / label_entropy,
                "That divides by the entropy of the labels. Use the entropy of the branch sizes.",
            ),
            Mistake(gain, "That is the gain itself. Divide it by the split information."),
            Mistake(gain / 3, "That divides by the number of branches. Use the entropy of their sizes."),
        ],
    )


@define_question_type(11, "The price of a name")
def ask_identifier_ratio(rng: Random) -> Question:
    size = rng.choice([8, 16, 32])
    counts = sample_counts(rng, 8, 2)
    counts = [count * size // 8 for count in counts]
    entropy = compute_entropy(counts)
    bits = log2(size)
    return Question(
        f"A dataset of {size} examples has the labels yes ({counts[0]}) and no ({counts[1]}). "
        f"The feature Name has a different value for each example.",
        "What is the gain ratio of a split on Name?",
        Number(entropy / bits, decimals=2, tolerance=0.01),
        [
            f"Every branch is pure, so the gain is the whole entropy of the labels: {format_number(entropy)}.",
            rf"There are {size} equal branches, so the split information is $\log_2 {size}$ = {format_number(bits)}.",
            f"The gain ratio is {format_number(entropy)} / {format_number(bits)} = {format_number(entropy / bits)}.",
        ],
        [
            Mistake(entropy, "That is the gain, before it is divided by the split information."),
            Mistake(
                entropy / size, "That divides by the number of branches. Use the entropy of their sizes."
            ),
            Mistake(
                1 / bits if entropy < 0.9 else None,
                "A perfect split gains the labels' entropy, which is 1 only for an even mix.",
            ),
        ],
    )


def compute_gini(counts: Counts) -> float:
    return gini(["yes"] * counts[0] + ["no"] * counts[1])


@define_question_type(11, "A split, by Gini")
def ask_gini_decrease(rng: Random) -> Question | None:
    branches = sample_branches(rng, rng.choice([8, 10, 12]), 2)
    parent = sum_branches(branches)
    sizes = [sum(counts) for counts in branches]
    impurities = list(map(compute_gini, branches))
    before, after = compute_gini(parent), fmean(impurities, sizes)
    if before - after < 0.1 or after == 0:
        return None
    return Question(
        "The table counts the labels in each branch of a split." + format_branches(branches),
        "By how much does the split lower the Gini impurity?",
        Number(before - after, decimals=2, tolerance=0.02),
        [
            f"Before the split it is 1 − ({parent[0]}/{sum(parent)})² − ({parent[1]}/{sum(parent)})² = "
            f"{format_number(before)}.",
            f"The branches have {join_values(impurities)}, "
            f"with a weighted average of {format_weighted_sum(sizes, impurities)} = {format_number(after)}.",
            f"It falls by {format_number(before)} − {format_number(after)} = {format_number(before - after)}.",
        ],
        [
            Mistake(
                before - fmean(impurities) if abs(after - fmean(impurities)) > 0.04 else None,
                "That averages the branches equally. Weight each by its size.",
            ),
            Mistake(after, "That is the impurity that is left, not the fall."),
            Mistake(compute_gain(branches), "That is the information gain, which uses entropy."),
        ],
    )


@define_question_type(11, "Why did the tree do that?")
def ask_criterion_failure(rng: Random) -> Question:
    cardinality, interaction, tiny_cost = options = [
        Option(
            "Many small branches are pure by accident.", "That flatters a feature with many different values."
        ),
        Option(
            "The features matter only in combination.",
            "That makes useful features look useless when they are tried one at a time.",
        ),
        Option(
            "The score is divided by a very small split information.",
            "That flatters the gain ratio of a split that sends nearly everything one way.",
        ),
    ]
    size = rng.randrange(200, 900, 100)
    return choose_scenario(
        rng,
        "What is the best explanation?",
        options,
        Scenario(
            cardinality,
            f"On {size} orders, ID3 splits on the order number. "
            f"It is perfect in training, and no better than the baseline on new orders.",
            "Each order has a branch to itself, so the gain is the largest possible and nothing general is learned.",
        ),
        Scenario(
            cardinality,
            f"A tree for {size} patients, with one branch for each value, splits first on the feature Birthday, "
            f"whose values are like 14 March. With Gini in place of gain, it does the same.",
            "With 366 possible birthdays, most branches hold only one or two patients. "
            "Neither criterion has a penalty for that.",
        ),
        Scenario(
            interaction,
            f"In {size} records of a lamp and its two switches, each switch has a gain of 0. "
            f"Yet a tree of depth 2 predicts the lamp perfectly.",
            "This is XOR: either switch alone leaves an even mix, and the two together decide.",
        ),
        Scenario(
            tiny_cost,
            f"Among {size} examples, a yes/no feature is yes for only two. "
            f"It has almost no gain, yet it has the best gain ratio.",
            "So lopsided a split has a split information near 0, and dividing by that inflates the ratio.",
        ),
    )
