"""Lesson 18: sampling error and data leakage."""

from math import sqrt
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
)


@define_question_type(18, "How sure is a score?")
def ask_standard_error(rng: Random) -> Question:
    accuracy = rng.choice([0.6, 0.7, 0.75, 0.8, 0.9])
    size = rng.choice([100, 120, 160, 200, 300, 400])
    variance = accuracy * (1 - accuracy)
    error = sqrt(variance / size)
    return Question(
        f"A model is right on {round(accuracy * size)} of {size} test examples.",
        "What is the standard error of its accuracy, as a proportion? Do not round until the end.",
        Number(error, decimals=3, tolerance=0.001),
        [
            rf"The accuracy is $a$ = {accuracy}, and the standard error is $\sqrt{{a(1 - a)/n}}$.",
            rf"That is $\sqrt{{{format_number(variance, 4)}/{size}}}$ = {format_number(error, 4)}.",
        ],
        [
            Mistake(2 * error, "That is the margin of error, which is twice the standard error."),
            Mistake(variance / size, "The square root is missing."),
            Mistake(
                sqrt(variance) / size if size < 150 else None,
                "The square root must cover the number of examples too.",
            ),
            Mistake(
                sqrt(variance),
                "That is the spread of a single prediction. Divide by the number of examples before taking the root.",
            ),
        ],
    )


@define_question_type(18, "How many test examples?")
def ask_test_size(rng: Random) -> Question:
    size, accuracy, margin = rng.choice(
        [
            (100, 80, 8),
            (100, 90, 6),
            (400, 80, 4),
            (400, 90, 3),
            (100, 50, 10),
            (300, 75, 5),
            (150, 60, 8),
        ]
    )
    factor = rng.choice([2, 4, 5])
    return Question(
        f"On {size} test examples, an accuracy of {accuracy}% has a margin of error (two standard errors) of "
        f"{margin} percentage points.",
        f"At the same accuracy, how many test examples in all would give a margin of error of "
        f"{format_number(margin / factor)} percentage points?",
        Number(size * factor**2),
        [
            rf"The margin is proportional to $1/\sqrt{{n}}$, and must be divided by {factor}.",
            f"That takes {factor}² = {factor**2} times the examples: {size * factor**2}.",
        ],
        [
            Mistake(size * factor, "The margin falls only with the square root of the number of examples."),
            Mistake(size * (factor**2 - 1), "That is the number to add. The question asks for the total."),
        ],
    )


@define_question_type(18, "Can you trust that score?")
def ask_evaluation_flaw(rng: Random) -> Question:
    leak, selection, small, sound = options = [
        Option(
            "A feature leaks the label.",
            "That needs a feature that will not be known at the time of a real prediction.",
        ),
        Option(
            "It is the luckiest of many tries on the same examples.",
            "That needs many models to be compared on the examples that give the reported score.",
        ),
        Option(
            "The test set is too small to say.",
            "Hundreds or thousands of test examples give a margin of error of only a few percentage points.",
        ),
        Option(
            "Nothing: the method is sound.",
            "Check when each feature becomes known, how often the test set was used, and how large it is.",
        ),
    ]
    score, count = rng.randint(84, 93), rng.choice([200, 300, 500])
    return choose_scenario(
        rng,
        "What, if anything, is the main problem with that score?",
        options,
        Scenario(
            leak,
            f"A hospital wants to predict, on arrival, who has an infection. "
            f"Its features include the antibiotics given during the stay. "
            f"It fits one model, which scores {score}% on 5000 held-out patients.",
            "Antibiotics are given after the diagnosis. "
            "The held-out patients have the leak too, so they cannot expose it.",
        ),
        Scenario(
            leak,
            f"A shop wants to predict, at the time of purchase, which purchases will be returned. "
            f"Its features include the amount refunded. "
            f"It fits one model, which scores 99% on {count * 10} held-out purchases.",
            "The refund is known only after the return.",
        ),
        Scenario(
            selection,
            f"A student scores {count} models on the same 400 test examples, and reports the best score, "
            f"{score}%, as what to expect on new ones.",
            "The winner is partly the luckiest, and its luck will not come back.",
        ),
        Scenario(
            small,
            "A student fits one model, on features that are available at prediction time. "
            "It is right on 8 of 10 held-out examples. She says that it beats the baseline of 70%.",
            "One example makes the whole difference. "
            "A model of 70% gets at least 8 of 10 in more than a third of such tests.",
        ),
        Scenario(
            sound,
            f"A student compares {count} models by cross-validation, on features that are available at "
            f"prediction time. She then runs the winner once on 3000 examples that were locked away, "
            f"and reports that score, {score}%.",
            "The many tries never touched the test set, and it is large.",
            {
                selection: "The tries were compared in cross-validation. The reported score comes from other examples."
            },
        ),
    )
