"""Lesson 06: validation, cross-validation and the choice of k."""

from itertools import accumulate, pairwise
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
from mlhelpers.questions.bank.shared import create_curves_figure


@define_question_type(6, "Counting the work")
def ask_cross_validation_work(rng: Random) -> Question:
    value_count = rng.randint(3, 9)
    fold_count = rng.choice([4, 5, 10])
    size = rng.randrange(120, 620, 20)
    scenario = (
        f"You compare {value_count} values of k by {fold_count}-fold cross-validation on {size} examples."
    )
    fold_size = size // fold_count
    if rng.random() < 0.5:
        return Question(
            scenario,
            "How many examples does each model train on?",
            Number(size - fold_size),
            [f"One fold of {fold_size} is held out, which leaves {size} − {fold_size} = {size - fold_size}."],
            [
                Mistake(
                    fold_size, "That is the one fold that is held out. A model trains on all the others."
                ),
                Mistake(size, "A model may not train on the fold that scores it."),
            ],
        )
    return Question(
        scenario,
        "How many models are trained for that comparison?",
        Number(value_count * fold_count),
        [
            f"Each value needs one model for each fold: {value_count} × {fold_count} = {value_count * fold_count}."
        ],
        [
            Mistake(value_count, "Each value is trained again for every fold."),
            Mistake(fold_count, "Every value of k gets all the folds, not one each."),
            Mistake(value_count * (fold_count - 1), "Every fold takes a turn as the validation set."),
        ],
    )


@define_question_type(6, "Memory and skill")
def ask_leave_one_out(rng: Random) -> Question | None:
    values = sorted(rng.sample(range(20), 5))
    labels = dict(zip(values, rng.sample(["cat", "dog"] * 3, 5), strict=True))
    gaps = [right - left for left, right in pairwise(values)]
    if any(left == right for left, right in pairwise(gaps)):
        return None
    nearest = {
        value: min((other for other in values if other != value), key=lambda other: abs(other - value))
        for value in values
    }
    right_count = sum(labels[value] == labels[nearest[value]] for value in values)
    return Question(
        "There is one feature. Each example in turn is held out, "
        "and classified by its nearest neighbour among the other four."
        + format_table(["Value", *values], [["Class", *labels.values()]]),
        "What is the accuracy, as a proportion?",
        Number(right_count / 5, decimals=2),
        [
            f"From left to right, the nearest other examples are at {join_values(nearest.values())}.",
            f"The neighbour has the right class for {right_count} of the 5, which is {format_number(right_count / 5)}.",
        ],
        [
            Mistake(1, "That is the training accuracy, for which each example finds itself."),
            Mistake(1 - right_count / 5, "That is the proportion of errors."),
        ],
    )


@define_question_type(6, "Reading a validation curve")
def ask_validation_curve(rng: Random) -> Question | None:
    k_values = [1, *sorted(rng.sample([3, 5, 7, 9, 15, 25, 35, 51], 5))]
    peak = rng.randint(1, 4)
    training = list(accumulate([100, *(-rng.randint(2, 6) for _ in range(5))]))
    validation = [training[peak] - rng.randint(4, 7)]
    for _ in range(peak):
        validation.insert(0, validation[0] - rng.randint(3, 5))
    for _ in range(peak, 5):
        validation.append(validation[-1] - rng.randint(2, 4))
    gaps = [a - b for a, b in zip(training, validation, strict=True)]
    if not 0 < gaps[-1] < min(gaps[:-1]) or validation[peak] - validation[peak + 1] < 3:
        return None
    return Question(
        "The figure shows the accuracy of kNN on its training set and in cross-validation.",
        "Which value of k does it tell you to choose?",
        Number(k_values[peak]),
        [
            f"Only the validation curve says how a model does on new examples. It is highest at k = {k_values[peak]}."
        ],
        [
            Mistake(1, "That has the best training accuracy, because with k = 1 each example finds itself."),
            Mistake(k_values[-1], "The curves are closest there, but both are low. That model underfits."),
        ],
        create_curves_figure("k", k_values, {"validation": validation, "training": training}),
    )


@define_question_type(6, "Which set is for what?")
def ask_dataset_role(rng: Random) -> Question:
    training, validation, test = options = [
        Option(
            "The training set",
            "The training set is for what the model and its preprocessing learn. A score on it is flattered by memory.",
        ),
        Option(
            "The validation set",
            "The validation set is for choosing between models. "
            "Nothing is fitted to it, and the winner's score on it is flattered by the choice.",
        ),
        Option("The test set", "The test set is used once, after every choice has been made."),
    ]
    start = "You have divided a dataset into a training, a validation and a test set."
    count = rng.randint(10, 40)
    return choose_scenario(
        rng,
        "Which set should you use for that?",
        options,
        Scenario(
            training,
            f"{start} You need each feature's minimum and maximum, for scaling.",
            "Scaling is part of the model, so it is learned from the training set alone.",
        ),
        Scenario(
            training,
            f"{start} You need to decide which class the baseline will predict.",
            "The baseline is a model too, and learns its majority class from the training set.",
        ),
        Scenario(
            validation,
            f"{start} You need scores by which to choose among {count} values of k.",
            "A choice needs examples that the models did not train on, and it must not use up the test set.",
        ),
        Scenario(
            validation,
            f"{start} You need scores to decide between the Manhattan and the Euclidean distance.",
            "The metric is a hyperparameter, so it is chosen just as k is.",
        ),
        Scenario(
            test,
            f"{start} You have chosen the best of {count} models, and need an accuracy to promise to a customer.",
            "Only the test set had no part in the training or the choice.",
        ),
    )


@define_question_type(6, "Too much or too little?")
def ask_fit_diagnosis(rng: Random) -> Question:
    raise_k, lower_k, keep_k = options = [
        Option(
            "It overfits: try a larger k.",
            "Overfitting shows as a training score far above the validation score.",
        ),
        Option(
            "It underfits: try a smaller k.", "Underfitting shows as two poor scores that are close together."
        ),
        Option("It fits well: keep k.", "A good fit has a validation score near the best that is possible."),
    ]
    best = rng.randint(88, 92)
    small_k = rng.choice([1, 3])
    large_k = rng.choice([151, 201, 251])
    text = (
        f"Other models reach {best}% on new examples of a task. "
        "Trained on 400 examples, kNN with k = {} scores {}% on its training set and {}% in validation."
    ).format
    return choose_scenario(
        rng,
        "What is the best diagnosis?",
        options,
        Scenario(
            raise_k,
            text(small_k, 100 if small_k == 1 else 94, best - rng.randint(12, 16)),
            "The training score is far above the validation score. More voters would outvote the accidents.",
        ),
        Scenario(
            lower_k,
            text(large_k, best - 20, best - rng.randint(21, 23)),
            "The model is poor even on its own training set. So many voters drown the local pattern.",
            {keep_k: "Two scores that agree are not enough. They must also be good."},
        ),
        Scenario(
            keep_k,
            text(rng.choice([9, 15]), best + rng.randint(1, 2), best),
            "The validation score matches the best known. A slightly higher training score is normal.",
        ),
    )
