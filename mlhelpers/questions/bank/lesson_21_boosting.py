"""Lesson 21: boosting."""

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


@define_question_type(21, "One round of boosting")
def ask_boosting_round(rng: Random) -> Question | None:
    targets, rate = sorted(rng.sample(range(1, 25), 4)), rng.choice([0.1, 0.2, 0.5])
    start, index = fmean(targets), rng.randrange(4)
    residuals = [target - start for target in targets]
    leaves = fmean(residuals[:2]), fmean(residuals[2:])
    # The best stump has the largest sum of (leaf total)² / (leaf size). It must be the one that the question states.
    scores = [sum(residuals[:size]) ** 2 * (1 / size + 1 / (4 - size)) for size in (1, 2, 3)]
    if start % 1 or scores[1] <= max(scores[0], scores[2]):
        return None
    leaf, target = leaves[index // 2], targets[index]
    prediction = start + rate * leaf
    return Question(
        f"Boosting for the squared error starts from the mean, and has a learning rate of {rate}. "
        f"Its first stump splits at 2.5." + format_table(["Feature", 1, 2, 3, 4], [["Target", *targets]]),
        f"What value is the second stump trained to predict for the example whose feature is {index + 1}?",
        Number(target - prediction, decimals=2),
        [
            f"The mean is {format_number(start)}, so the residuals are {join_values(residuals)}, "
            f"and the stump's leaves hold {join_values(leaves)}.",
            f"This example's prediction becomes {format_number(start)} + {rate} × ({format_number(leaf)}) = "
            f"{format_number(prediction)}.",
            f"The second stump gets the new residual: "
            f"{target} − {format_number(prediction)} = {format_number(target - prediction)}.",
        ],
        [
            Mistake(
                prediction,
                "That is the prediction so far. The next stump learns what is still missing from it.",
            ),
            Mistake(
                target - start - leaf, "That adds the whole stump. Multiply it by the learning rate first."
            ),
            Mistake(
                target - start, "That is the first stump's target. The residuals change after every round."
            ),
            Mistake(prediction - target, "A residual is the true value minus the prediction."),
        ],
    )


@define_question_type(21, "More trees or fewer?")
def ask_tree_count(rng: Random) -> Question:
    fewer, indifferent, more = options = [
        Option(
            "Use fewer trees.",
            "Fewer trees lower the error only if later ones are fitting the noise, as they can in boosting.",
        ),
        Option(
            "Changing the number of trees will hardly matter.",
            "That is true of a large forest, whose trees are averaged. "
            "In boosting, every tree moves the prediction further.",
        ),
        Option("Use more trees.", "More trees help while the validation error is still falling."),
    ]
    count, rate = rng.choice([200, 400, 600]), rng.choice([0.1, 0.2])
    return choose_scenario(
        rng,
        "For the lowest error on new examples, what should you do?",
        options,
        Scenario(
            fewer,
            f"A boosted model has {count} trees. Its training error is still falling. "
            f"Its validation error has risen steadily since tree {count // 5}.",
            "The later trees fit the noise. Stop early, where the validation error is lowest.",
            {more: "The training error of boosting keeps falling even while the model gets worse."},
        ),
        Scenario(
            fewer,
            f"A boosted model has {count} deep trees and a learning rate of 1. Its training error is 0. "
            f"Its validation error was lowest, by far, after 3 trees.",
            "Such large steps fitted the pattern almost at once, and everything since has been noise.",
        ),
        Scenario(
            more,
            f"A boosted model did best with {count} trees at a learning rate of {rate}. "
            f"You lower the rate to {format_number(rate / 10)}, and still have {count} trees.",
            "Each step is a tenth as long, so about ten times as many are needed.",
        ),
        Scenario(
            more,
            f"A boosted model has {count} trees. Its training and validation errors are both still falling steadily.",
            "It has not yet fitted all of the pattern.",
        ),
        Scenario(
            indifferent,
            f"A random forest has {count * 2} trees. "
            f"Its training error is far below its validation error, which has been flat since tree {count // 2}.",
            "A forest averages its trees, so its error settles and stays there.",
            {fewer: "Extra trees can make boosting overfit, but not a forest."},
        ),
    )
