"""Lesson 09: conditional entropy and information gain."""

from random import Random
from statistics import fmean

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
from mlhelpers.questions.bank.shared import (
    ENTROPY_TOLERANCE,
    compute_entropy,
    compute_gain,
    format_branches,
    format_weighted_sum,
    sample_branches,
    sum_branches,
)


@define_question_type(9, "What is left after a split")
def ask_conditional_entropy(rng: Random) -> Question:
    branches = sample_branches(rng, rng.choice([10, 20]), 3)
    sizes = [sum(counts) for counts in branches]
    entropies = [round(compute_entropy(counts), 2) for counts in branches]
    result = fmean(entropies, sizes)
    return Question(
        "A split has three branches."
        + format_table(["Branch", "Examples", "Entropy"], zip("ABC", sizes, entropies, strict=True)),
        "What is the conditional entropy of the label, given this split?",
        Number(result, decimals=2, tolerance=0.01),
        [
            f"Each branch counts in proportion to its size, out of {sum(sizes)} examples.",
            f"{format_weighted_sum(sizes, entropies)} = {format_number(result)}.",
        ],
        [
            Mistake(
                fmean(entropies),
                "That is the plain mean, in which a tiny branch counts as much as a large one.",
            ),
            Mistake(
                sum(entropies), "That is the sum of the entropies. Weight each by its branch's proportion."
            ),
        ],
    )


@define_question_type(9, "One split")
def ask_information_gain(rng: Random) -> Question | None:
    branches = sample_branches(rng, rng.choice([8, 10, 12]), 2)
    parent, gain = sum_branches(branches), compute_gain(branches)
    if gain < 0.1:
        return None
    parent_entropy = compute_entropy(parent)
    entropies = list(map(compute_entropy, branches))
    remainder = parent_entropy - gain
    return Question(
        "The table counts the labels in each branch of a split." + format_branches(branches),
        "What is the information gain of the split, in bits?",
        Number(gain, decimals=2, tolerance=ENTROPY_TOLERANCE),
        [
            f"Before the split there are {parent[0]} yes and {parent[1]} no, "
            f"with an entropy of {format_number(parent_entropy)}.",
            f"The branches have the entropies {join_values(entropies)}.",
            f"Their weighted average is {format_weighted_sum([sum(counts) for counts in branches], entropies)} "
            f"= {format_number(remainder)}.",
            f"The gain is {format_number(parent_entropy)} − {format_number(remainder)} = {format_number(gain)}.",
        ],
        [
            Mistake(
                parent_entropy - fmean(entropies),
                "That averages the branches equally. Weight each by its size.",
            ),
            Mistake(remainder, "That is the entropy that is left. The gain is how far it fell."),
            Mistake(
                1 - remainder if parent_entropy < 0.95 else None,
                "The entropy before the split is 1 only for an even mix.",
            ),
        ],
    )


@define_question_type(9, "Can that be right?")
def ask_impossible_result(rng: Random) -> Question:
    possible, impossible = options = [
        Option(
            "It could be right.", "Check the limits: a gain lies between 0 and the entropy before the split."
        ),
        Option(
            "It must be a mistake.",
            "Only the weighted average of the branches is limited by the parent's entropy. One branch is not.",
        ),
    ]
    counts = rng.choice([(6, 2), (8, 2), (9, 3), (15, 5)])
    entropy = round(compute_entropy(counts), 2)
    start = (
        f"A node has {counts[0]} yes and {counts[1]} no, so its entropy is {entropy}. "
        "A student tries a split, and finds that"
    )
    return choose_scenario(
        rng,
        "Is that result possible?",
        options,
        Scenario(
            possible,
            f"{start} one branch has an entropy of 1.",
            "That branch could hold one yes and one no. One branch can get worse, and the weighted average cannot.",
        ),
        Scenario(
            possible,
            f"{start} the gain is {entropy} too.",
            "That happens when every branch is pure.",
            {impossible: "A gain can equal the parent's entropy. It only cannot exceed it."},
        ),
        Scenario(
            impossible,
            f"{start} the gain is −0.0{rng.randint(3, 9)}.",
            "The weighted average of the branches never exceeds the parent's entropy, so a gain is never negative.",
        ),
        Scenario(
            impossible,
            f"{start} the gain is 0.9{rng.randint(1, 9)}.",
            f"A split cannot remove more than the {entropy} bits that there are.",
        ),
        Scenario(
            impossible,
            f"{start} one branch has an entropy of 1.{rng.randint(2, 5)}.",
            "Two classes have at most 1 bit.",
            {possible: "A branch can be more mixed than its parent, but not more than an even mix."},
        ),
    )
