"""Lesson 04: the vote of the k nearest, and the baseline."""

from collections import Counter
from functools import partial
from math import dist
from random import Random

from mlhelpers.questions import (
    Choice,
    Figure,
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
from mlhelpers.questions.bank.shared import sample_counts
from mlhelpers.questions.formatting import format_point
lazy from mlhelpers.questions.figures import draw_grid_points

CLASSES = ["cat", "dog", "fish"]
GRID_SIZE = 8


@define_question_type(4, "Who votes?")
def ask_scatter_vote(rng: Random) -> Question | None:
    query, k = (rng.randint(3, 5), rng.randint(3, 5)), rng.choice([1, 3, 3, 5, 5])
    points = rng.sample(
        [(x, y) for x in range(GRID_SIZE + 1) for y in range(GRID_SIZE + 1) if (x, y) != query], 12
    )
    labels = dict(sorted(zip(points, CLASSES * 4, strict=True)))
    points.sort(key=partial(dist, query))
    tally = Counter(labels[point] for point in points[:k])
    (winner, top_count), *others = tally.most_common()
    last_distance, next_distance = (dist(query, point) for point in points[k - 1 : k + 1])
    if next_distance - last_distance < 0.5 or top_count in dict(others).values():
        return None
    nearest_label = labels[points[0]]
    if dist(query, points[0]) == dist(query, points[1]):
        return None
    if k > 1 and nearest_label == winner and rng.random() < 0.8:  # such a variant does not test the vote
        return None
    voters = [f"the {labels[point]} at {format_point(point)}" for point in points[:k]]
    examples = "; ".join(f"{label} at {format_point(point)}" for point, label in labels.items())
    return Question(
        f"The figure shows a training set and a query. Use the Euclidean distance and k = {k}, with equal votes.",
        "Which class does kNN predict for the query?",
        Choice(winner, CLASSES),
        [
            f"The neighbours within {format_number(last_distance, 2)} vote: {join_values(voters)}. "
            f"The next is {format_number(next_distance, 2)} away.",
            f"{winner.capitalize()} has the most votes, with {top_count} of {k}.",
        ],
        [
            *(
                Mistake(
                    name,
                    f"The nearest example is a {name}, but {k} neighbours vote."
                    if name == nearest_label
                    else f"{name.capitalize()} gets {tally[name]} of the votes. Only the k nearest vote.",
                )
                for name in CLASSES
                if name != winner
            )
        ],
        Figure(
            f"Scatter plot. The query is at {format_point(query)}. Examples: {examples}.",
            lambda: draw_grid_points(labels, query, GRID_SIZE),
        ),
    )


@define_question_type(4, "The score to beat")
def ask_baseline(rng: Random) -> Question | None:
    train = [5 * count for count in sample_counts(rng, 20, 3)]
    test = sample_counts(rng, rng.choice([20, 25, 50]), 3)
    index = train.index(max(train))
    if (
        train.count(max(train)) > 1
        or min(test) < 3
        or abs(test[index] / sum(test) - train[index] / 100) > 0.2
    ):
        return None
    return Question(
        "The table counts the examples of each class."
        + format_table(["Set", *CLASSES], [["Training", *train], ["Test", *test]]),
        "What is the test accuracy of the majority-class baseline, as a proportion?",
        Number(test[index] / sum(test), decimals=2),
        [
            f"The baseline learns from the training set, like any model, so it always predicts {CLASSES[index]}.",
            f"It is right on {test[index]} of the {sum(test)} test examples, "
            f"which is {format_number(test[index] / sum(test))}.",
        ],
        [
            Mistake(train[index] / sum(train), "That is the baseline's accuracy on the training set."),
            Mistake(
                1 / 3,
                "That is the accuracy of guessing at random. The baseline always predicts the same class.",
            ),
            Mistake(
                max(test) / sum(test) if max(test) > test[index] else None,
                "That takes the majority of the test set, whose labels the baseline may not see.",
            ),
        ],
    )


@define_question_type(4, "Is that score good?")
def ask_score_meaning(rng: Random) -> Question:
    skilled, unskilled, unknown = options = [
        Option(
            "It beats the baseline on new examples.",
            "That needs a score on held-out examples that is well above the majority class's proportion.",
        ),
        Option(
            "It does no better than the baseline on new examples.",
            "That needs a score on held-out examples that is no higher than the majority class's proportion.",
        ),
        Option(
            "These facts do not tell us.",
            "We have a score on held-out examples and can work out the baseline, and that is all that we need.",
        ),
    ]
    high, low = rng.randint(88, 94), rng.randint(42, 49)
    return choose_scenario(
        rng,
        "Judged by accuracy, what can you say about the model?",
        options,
        Scenario(
            skilled,
            f"A model sorts songs into ten equally common genres. It is right on {low}% of 2000 test songs.",
            f"The baseline is right on 10%, so {low}% is far better.",
            {unskilled: "50% is the baseline only for two equally common classes."},
        ),
        Scenario(
            skilled,
            f"Four in ten emails are spam. A filter is right on {high}% of 2000 test emails.",
            f"Calling no email spam scores 60%, and {high}% is well above that.",
        ),
        Scenario(
            unskilled,
            f"A test set has 2000 card payments. As in the training set, {high + 4}% are honest. "
            f"A fraud detector is right on {high}% of the 2000.",
            f"Calling every payment honest scores {high + 4}%, which is higher.",
            {skilled: "A high accuracy means nothing until you compare it with the baseline."},
        ),
        Scenario(
            unknown,
            f"A model is right on {high}% of 2000 test examples. "
            f"There are two classes, and you are not told how common each is.",
            "The baseline could be anything from 50% to nearly 100%.",
            {skilled: "The majority class may be even more common than that."},
        ),
        Scenario(
            unknown,
            f"There are two equally common classes. "
            f"A model is right on {high}% of the 2000 examples that it was trained on.",
            "A model can score well on its training set by memory alone. We need a test set.",
            {skilled: "Those examples are not new to the model."},
        ),
    )
