"""Lesson 07: the cost of a search, and of useless features."""

from itertools import product
from math import dist, prod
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
)
from mlhelpers.questions.formatting import format_point


@define_question_type(7, "A box to skip")
def ask_box_distance(rng: Random) -> Question | None:
    query = rng.choices(range(12), k=2)
    bounds = [(low := rng.randint(0, 8), low + rng.randint(3, 6)) for _ in query]
    spot = [min(max(value, low), high) for value, (low, high) in zip(query, bounds, strict=True)]
    if (distance := dist(query, spot)) == 0:
        return None
    corner_distance = min(dist(query, corner) for corner in product(*bounds))
    return Question(
        f"A k-d tree is searching for the neighbours of {format_point(query)}. "
        f"One of its boxes runs from {bounds[0][0]} to {bounds[0][1]} in the first feature, "
        f"and from {bounds[1][0]} to {bounds[1][1]} in the second.",
        "What is the smallest Euclidean distance that an example in that box could have from the query?",
        Number(distance, decimals=2),
        [
            f"In each feature, move only as far as is needed to enter the box. That leads to {format_point(spot)}.",
            f"That spot is {format_number(distance)} away. "
            f"If the search has enough nearer neighbours, it can skip the box.",
        ],
        [
            Mistake(
                dist(query, [sum(pair) / 2 for pair in bounds]),
                "That is the distance to the centre, but an example could be at the edge.",
            ),
            Mistake(
                corner_distance if corner_distance > distance else None,
                "That is the nearest corner, but a side of the box is nearer.",
            ),
        ],
    )


@define_question_type(7, "How long will it take?")
def ask_search_time(rng: Random) -> Question | None:
    seconds = rng.randint(2, 6)
    size = rng.choice([10000, 20000, 50000])
    feature_count = rng.choice([20, 50, 100])
    query_count = rng.choice([1000, 2000])
    factors = size_factor, feature_factor, query_factor = (
        rng.choice([2, 3, 5, 10]),
        rng.randint(2, 4),
        rng.randint(1, 3),
    )
    rows = [
        ["Now", size, feature_count, query_count],
        ["Next", size * size_factor, feature_count * feature_factor, query_count * query_factor],
    ]
    total = seconds * prod(factors)
    if len(set(factors)) < 3:
        return None
    return Question(
        f"A brute-force kNN search now takes {seconds} seconds, nearly all of it for the distances."
        + format_table(["Job", "Training examples", "Features", "Queries"], rows),
        "How many seconds should you expect for the next job?",
        Number(total),
        [
            "Every query is compared with every example in every feature, so the work is the product of the three.",
            f"The examples grow by a factor of {size_factor}, the features by {feature_factor} and the queries "
            f"by {query_factor}. The time is {seconds} × {prod(factors)} = {total}.",
        ],
        [
            Mistake(total // feature_factor, "Each distance also takes longer when there are more features."),
            Mistake(
                total * size_factor,
                "The examples are compared with the queries and not with each other, so their number is not squared.",
            ),
        ],
    )


@define_question_type(7, "More data, better model?")
def ask_added_data(rng: Random) -> Question:
    falls, stays, rises = options = [
        Option(
            "It will probably fall.",
            "It falls when the distances come to depend on something that is unrelated to the label.",
        ),
        Option(
            "It will stay exactly the same.",
            "It is certain to stay only if every query keeps the same neighbours.",
        ),
        Option(
            "It will probably rise.",
            "It rises when the neighbours become more like the query in the ways that matter.",
        ),
    ]
    count = rng.choice([50, 100, 200])
    start = "A kNN model has four useful, scaled features and 60 training examples."
    return choose_scenario(
        rng,
        "What happens to its test accuracy?",
        options,
        Scenario(
            falls,
            f"{start} We add {count} features of random numbers, scaled in the same way.",
            "Every feature counts in the distance, so the noise decides who is near.",
            {
                stays: "kNN cannot learn to ignore a feature.",
                rises: "More features help only if they say something about the label.",
            },
        ),
        Scenario(
            stays,
            f"{start} We add {count} features that are 0 in every example and query.",
            "Each adds 0 to every distance, so the neighbours are the same.",
            {falls: "A useless feature does harm by varying, and these do not vary."},
        ),
        Scenario(
            stays,
            f"{start} No two distances are equal. We replace its brute-force search by a k-d tree.",
            "A k-d tree skips only boxes that cannot hold a nearer example, so it finds the same neighbours.",
            {falls: "The search skips examples, but it is still exact."},
        ),
        Scenario(
            rises,
            f"{start} We add {count * 20} more labelled examples from the same source.",
            "In a more crowded space, the neighbours are nearer to the query and more like it.",
        ),
        Scenario(
            rises,
            f"A kNN model has four useful features and {count} of random numbers, all scaled. "
            f"We remove the random ones.",
            "The distances then depend only on the features that matter.",
        ),
    )
