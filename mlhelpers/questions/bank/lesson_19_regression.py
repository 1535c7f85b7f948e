"""Lesson 19: errors, variance reduction and regression trees."""

from itertools import pairwise
from operator import sub
from random import Random
from statistics import fmean, pvariance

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
from mlhelpers.questions.bank.shared import format_weighted_sum, sample_counts
from mlhelpers.questions.formatting import format_sum


def sample_predictions(rng: Random) -> tuple[list[int], list[int], str]:
    """Return four targets with a whole mean, their residuals, and a table of the targets and predictions."""
    targets = [count + 4 for count in sample_counts(rng, 4 * rng.randint(4, 8), 4)]
    residuals = rng.sample([rng.randint(-4, -1), rng.randint(1, 4), *rng.choices(range(-3, 4), k=2)], 4)
    predictions = list(map(sub, targets, residuals, strict=True))
    return targets, residuals, format_table(["True value", *targets], [["Prediction", *predictions]])


def sample_stump_data(rng: Random) -> tuple[list[int], list[int], str]:
    """Return four sorted feature values, their targets, and a table of both."""
    values, targets = sorted(rng.sample(range(1, 10), 4)), rng.sample(range(2, 22, 2), 4)
    return values, targets, format_table(["Feature", *values], [["Target", *targets]])


@define_question_type(19, "The size of the errors")
def ask_mean_error(rng: Random) -> Question:
    _, residuals, table = sample_predictions(rng)
    terms = {
        "mean absolute error": [abs(value) for value in residuals],
        "mean squared error": [value**2 for value in residuals],
    }
    name, other = rng.sample(list(terms), 2)
    return Question(
        "A regression model makes four predictions." + table,
        f"What is its {name}?",
        Number(fmean(terms[name]), decimals=2),
        [
            f"The residuals are {join_values(residuals)}.",
            f"The {name} is ({format_sum(terms[name])}) / 4 = {format_number(fmean(terms[name]))}.",
        ],
        [
            Mistake(fmean(terms[other]), f"That is the {other}."),
            Mistake(sum(terms[name]), "That is the sum. Divide by the number of examples."),
            Mistake(abs(fmean(residuals)), "That lets errors in opposite directions cancel."),
        ],
    )


@define_question_type(19, "Better than the mean?")
def ask_r_squared(rng: Random) -> Question | None:
    targets, residuals, table = sample_predictions(rng)
    variance, error = pvariance(targets), fmean(value**2 for value in residuals)
    if variance < 2 or error > 2 * variance:
        return None
    return Question(
        "A regression model makes four predictions." + table,
        "What is its R² on these examples?",
        Number(1 - error / variance, decimals=2),
        [
            f"The residuals are {join_values(residuals)}, so the model's MSE is {format_number(error)}.",
            f"Always predicting the mean, {format_number(fmean(targets))}, has an MSE of {format_number(variance)}.",
            f"R² = 1 − {format_number(error)} / {format_number(variance)} = {format_number(1 - error / variance)}.",
        ],
        [
            Mistake(
                error / variance,
                "That is the proportion of the error that is left. R² is the proportion that is removed.",
            ),
            Mistake(
                error / variance - 1 if error > variance else None,
                "R² can be negative, despite its name. This model is worse than the mean.",
            ),
        ],
    )


@define_question_type(19, "A split for a numeric target")
def ask_variance_reduction(rng: Random) -> Question | None:
    (values, targets, table), size = sample_stump_data(rng), rng.randint(1, 3)
    branches = targets[:size], targets[size:]
    if any(sum(branch) % len(branch) for branch in branches) or abs(sub(*map(fmean, branches))) < 3:
        return None
    sizes, variances = [size, 4 - size], [pvariance(branch) for branch in branches]
    before, after = pvariance(targets), fmean(variances, sizes)
    return Question(
        f"A regression tree tries the threshold {format_number(fmean(values[size - 1 : size + 1]))}." + table,
        "What is the variance reduction? For each variance, divide by the number of values.",
        Number(before - after, decimals=2, tolerance=0.01),
        [
            f"All four targets have the mean {format_number(fmean(targets))} and the variance {format_number(before)}.",
            f"The branches have the variances {join_values(variances)}, "
            f"with a weighted average of {format_weighted_sum(sizes, variances)} = {format_number(after)}.",
            f"The reduction is {format_number(before)} − {format_number(after)} = {format_number(before - after)}.",
        ],
        [
            Mistake(after, "That is the variance that is left, not the reduction."),
            Mistake(
                before - fmean(variances) if size != 2 else None,
                "That averages the branches equally. Weight each by its size.",
            ),
            Mistake(before - sum(variances), "That subtracts the branches' variances without weights."),
        ],
    )


@define_question_type(19, "Beyond the last example")
def ask_stump_prediction(rng: Random) -> Question | None:
    values, targets, _ = sample_stump_data(rng)
    targets.sort(reverse=rng.random() < 0.3)
    errors = {
        size: size * pvariance(targets[:size]) + (4 - size) * pvariance(targets[size:]) for size in (1, 2, 3)
    }
    size, runner_up, _ = sorted(errors, key=errors.__getitem__)
    if errors[runner_up] - errors[size] < 1 or size == 3:
        return None
    thresholds = [fmean(pair) for pair in pairwise(values)]
    query = rng.choice([20, 50, 100])
    prediction = fmean(targets[size:])
    return Question(
        "A regression tree of depth 1 is fitted to four examples, by variance reduction."
        + format_table(["Feature", *values], [["Target", *targets]]),
        f"What does it predict where the feature is {query}?",
        Number(prediction, decimals=2),
        [
            f"The thresholds {join_values(thresholds)} leave weighted variances of "
            f"{join_values(error / 4 for error in errors.values())}.",
            f"The threshold {format_number(thresholds[size - 1])} leaves the least, so the tree splits there.",
            f"Every value above it, however large, gets the mean of {join_values(targets[size:])}, "
            f"which is {format_number(prediction)}.",
        ],
        [
            Mistake(
                targets[-1],
                "That is the nearest example's target. A leaf predicts the mean of all its examples.",
            ),
            Mistake(fmean(targets), "That is the mean of all four, before the split."),
        ],
    )


@define_question_type(19, "Can it predict that?")
def ask_extrapolation(rng: Random) -> Question:
    below, inside, above = options = [
        Option(
            "Below the smallest training target",
            "Only a model that continues a falling trend can go there. A mean of training targets cannot.",
        ),
        Option(
            "From the smallest to the largest training target, including both",
            "That is certain for a model that averages training targets. A straight line has no such limit.",
        ),
        Option(
            "Above the largest training target",
            "Only a model that continues a rising trend can go there. A mean of training targets cannot.",
        ),
    ]
    low, high = rng.randrange(100, 400, 50), rng.randrange(600, 1000, 50)
    rise = f"rose steadily from {low} to {high}"
    fall = f"fell steadily from {high} to {low}"
    text = (
        "Over 24 months, a shop's sales {}. With the month as its only feature, {} is fitted to them.".format
    )
    trend = rng.choice([rise, fall])
    return choose_scenario(
        rng,
        "Where is its prediction for month 36?",
        options,
        Scenario(
            inside,
            text(trend, "a deep regression tree"),
            "Month 36 falls into the same leaf as month 24, and gets the mean of that leaf.",
        ),
        Scenario(
            inside,
            text(trend, f"kNN regression with k = {rng.randint(2, 5)}"),
            "The neighbours are the last few months, and the prediction is their mean.",
        ),
        Scenario(
            above,
            text(rise, "linear regression"),
            "The line goes on rising beyond the data, whether or not the sales will.",
        ),
        Scenario(
            below,
            text(fall, "linear regression"),
            "The line goes on falling beyond the data, whether or not the sales will.",
        ),
    )
