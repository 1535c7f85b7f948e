"""Lesson 20: bias, variance and grid search."""

from random import Random
from statistics import pvariance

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
from mlhelpers.questions.bank.shared import sample_counts
from mlhelpers.questions.formatting import format_sum


@define_question_type(20, "Taking an error apart")
def ask_expected_error(rng: Random) -> Question:
    predictions = [count + 3 for count in sample_counts(rng, 4 * rng.randint(3, 5), 4)]
    centre = sum(predictions) // 4
    bias = rng.choice([-3, -2, 2, 3])
    noise = rng.randint(1, 5)
    variance = pvariance(predictions)
    total = bias**2 + variance + noise
    return Question(
        f"Depending on its training set, a model predicts {join_values(predictions, ' or ')} for one example, "
        f"with each of the four equally likely. "
        f"The true mean target there is {centre - bias}, and the noise around it has a variance of {noise}.",
        "What is the expected squared error?",
        Number(total, decimals=2),
        [
            f"The mean prediction is {centre}, so the bias is {centre} − {centre - bias} = {format_number(bias)}.",
            f"The variance is ({format_sum((value - centre) ** 2 for value in predictions)}) / 4 = "
            f"{format_number(variance)}.",
            f"Bias² + variance + noise is {bias**2} + {format_number(variance)} + {noise} = {format_number(total)}.",
        ],
        [
            Mistake(bias + variance + noise, "The bias must be squared."),
            Mistake(variance + noise, "That leaves out the bias."),
            Mistake(total - noise, "That leaves out the noise, which no model can remove."),
            Mistake(bias**2 + noise, "That leaves out the model's variance."),
        ],
    )


@define_question_type(20, "The size of a grid")
def ask_grid_size(rng: Random) -> Question:
    depths, leaf_sizes = (
        sorted(rng.sample(values, rng.randint(2, 5)))
        for values in ([2, 3, 4, 6, 8, 12], [1, 2, 5, 10, 20, 50])
    )
    fold_count, combination_count = rng.choice([3, 5, 10]), len(depths) * len(leaf_sizes)
    return Question(
        f"A grid search tries `max_depth` in `{depths}` and `min_samples_leaf` in `{leaf_sizes}`, "
        f"with {fold_count}-fold cross-validation.",
        "How many trees does it fit, not counting the final refit?",
        Number(combination_count * fold_count),
        [
            f"There are {len(depths)} × {len(leaf_sizes)} = {combination_count} combinations, "
            f"and each is fitted {fold_count} times: {combination_count * fold_count}."
        ],
        [
            Mistake(
                (len(depths) + len(leaf_sizes)) * fold_count,
                "A grid tries every combination, so the lengths are multiplied and not added.",
            ),
            Mistake(combination_count, "Each combination is fitted once for every fold."),
        ],
    )


@define_question_type(20, "Bias, variance or noise?")
def ask_error_source(rng: Random) -> Question:
    bias, variance, noise = options = [
        Option(
            "Bias", "Bias is the error that stays when you average the predictions from many training sets."
        ),
        Option("Variance", "Variance shows as predictions that change from one training set to another."),
        Option(
            "Noise",
            "Noise is the variation among targets that have the same features. No model can remove it.",
        ),
    ]
    count, price = rng.choice([50, 100, 200]), rng.randrange(200, 500, 50)
    text = (
        f"A model is trained on {count} different samples, "
        "and each time predicts the price of the same kind of apartment. {}"
    ).format
    return choose_scenario(
        rng,
        "Which part of the error is the largest?",
        options,
        Scenario(
            bias,
            text(
                f"Such apartments sell for {price - 5} to {price + 5}. "
                f"The predictions all lie between {price - 82} and {price - 78}."
            ),
            "The predictions agree with each other, and are all wrong in the same direction. "
            "A more flexible model could help.",
        ),
        Scenario(
            variance,
            text(
                f"Such apartments sell for {price - 5} to {price + 5}. "
                f"The predictions are spread from {price - 90} to {price + 90}, with a mean of {price}."
            ),
            "The model is right on average, and depends heavily on its sample. Averaging or more examples could help.",
        ),
        Scenario(
            noise,
            text(
                f"Such apartments sell for anything from {price - 90} to {price + 90}, with a mean of {price}. "
                f"The predictions all lie between {price - 2} and {price + 2}."
            ),
            "The model finds the true mean every time. Only a new feature could explain the rest.",
        ),
        Scenario(
            bias,
            f"A tree of depth 1 has nearly the same large error in training and in validation. "
            f"With {count} times the examples, neither changes. A deeper tree has a tenth of that error.",
            "More examples lower variance, and they did not help. The deeper tree shows that it is not noise.",
        ),
        Scenario(
            variance,
            f"A full regression tree has a training MSE of 0 and a large validation MSE. "
            f"The mean of {count} such trees, each from its own sample, has a fifth of that validation MSE.",
            "Averaging leaves bias and noise as they are, so what it removed was variance.",
        ),
    )
