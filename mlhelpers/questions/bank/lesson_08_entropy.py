"""Lesson 08: surprise and entropy."""

from math import log, log2, log10
from random import Random
from statistics import mean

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
    compute_entropy,
    format_weighted_sum,
    sample_counts,
)


@define_question_type(8, "How surprising?")
def ask_surprise(rng: Random) -> Question:
    count, bits = rng.randint(2, 7), rng.randint(2, 5)
    total = count * 2**bits
    return Question(
        f"Of {total} penguins, {count} are Chinstraps. One penguin is drawn at random, and it is a Chinstrap.",
        "What is the surprise, in bits?",
        Number(bits, decimals=2),
        [rf"The probability is {count}/{total} = 1/{2**bits}, and $\log_2 {2**bits}$ = {bits}."],
        [
            Mistake(2**bits, "That is one over the probability. The surprise is its logarithm."),
            Mistake(
                bits / 2**bits,
                "That is this class's term of the entropy. A surprise is not weighted by its probability.",
            ),
            Mistake(log(2**bits), "That uses the natural logarithm. Bits need log₂."),
            Mistake(-bits, "That is log₂ of the probability. The surprise is log₂ of one over it."),
        ],
    )


@define_question_type(8, "Entropy by hand")
def ask_entropy(rng: Random) -> Question:
    counts = sample_counts(rng, total := rng.choice([4, 5, 8, 10, 20]), rng.randint(2, 3))
    surprises = [log2(total / count) for count in counts]
    entropy = compute_entropy(counts)
    return Question(
        f"A group of examples has the class counts {join_values(counts)}.",
        "What is its entropy, in bits?",
        Number(entropy, decimals=2, tolerance=ENTROPY_TOLERANCE),
        [
            rf"The proportions are {join_values(f'{count}/{total}' for count in counts)}, "
            rf"so the surprises $\log_2(1/p_i)$ are {join_values(surprises)}.",
            f"Weight each by its proportion: {format_weighted_sum(counts, surprises)} = {format_number(entropy)}.",
        ],
        [
            Mistake(entropy * log(2), "That uses the natural logarithm. Bits need log₂."),
            Mistake(
                entropy * log10(2),
                "That uses log₁₀, the `log` key of a calculator. Divide by log 2 to get bits.",
            ),
            Mistake(
                mean(surprises), "That is the plain mean of the surprises. Weight each by its proportion."
            ),
            Mistake(
                -entropy,
                "That leaves out the minus sign at the front of the formula. An entropy is never negative.",
            ),
        ],
    )


@define_question_type(8, "Too much entropy?")
def ask_max_entropy(rng: Random) -> Question:
    class_count = rng.choice([3, 4, 5, 6, 8, 10, 16])
    size = class_count * rng.choice([10, 20, 30, 50])
    return Question(
        f"A dataset has {size} examples and {class_count} classes.",
        "What is the highest entropy that its labels could have, in bits?",
        Number(log2(class_count), decimals=2),
        [
            rf"Entropy is highest when the classes are equally common. "
            rf"Every surprise is then $\log_2 {class_count}$ = {format_number(log2(class_count))}."
        ],
        [
            Mistake(1, "1 bit is the limit only for two classes."),
            Mistake(log2(size), "The limit depends on the number of classes, not of examples."),
            Mistake(log(class_count), "That uses the natural logarithm. Bits need log₂."),
        ],
    )


@define_question_type(8, "Which is more mixed?")
def ask_entropy_comparison(rng: Random) -> Question:
    first, second, equal = options = [
        Option("The first", "The first group would need a more even spread, or more classes."),
        Option("The second", "The second group would need a more even spread, or more classes."),
        Option("They are equal.", "Entropies are equal when the proportions are the same, in any order."),
    ]
    small, large, factor = rng.randint(2, 4), rng.randint(7, 9), rng.choice([10, 20])

    def describe(*groups: list[int]) -> str:
        return "One group has the class counts {}. A second group has {}.".format(*map(join_values, groups))

    size_mistake = "The number of examples does not matter. Only the proportions do."
    return choose_scenario(
        rng,
        "Without a calculator: which has the higher entropy?",
        options,
        Scenario(
            equal,
            describe([large, small], [large * factor, small * factor]),
            "The proportions are the same.",
            {second: size_mistake},
        ),
        Scenario(
            equal,
            describe([large, small], [small, large]),
            "Entropy does not care which class has which proportion.",
        ),
        Scenario(
            first,
            describe([small, small], [large * factor, small * factor]),
            "An even mix has 1 bit, which is the most for two classes.",
            {second: size_mistake},
        ),
        Scenario(
            first,
            describe([small] * 3, [large] * 2),
            "Three equally common classes have log₂ 3 = 1.585 bits, and two have 1.",
            {equal: "Both are even, but entropy can exceed 1 bit when there are more classes."},
        ),
        Scenario(
            second,
            describe([large * factor, small], [large, small]),
            "The first group is nearly pure, so its label is easier to guess.",
            {first: size_mistake},
        ),
    )
