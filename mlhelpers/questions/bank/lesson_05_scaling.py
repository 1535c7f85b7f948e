"""Lesson 05: distance metrics and scaling."""

from math import dist
from random import Random
from statistics import pstdev, stdev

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
from mlhelpers.questions.formatting import format_point, format_sum


@define_question_type(5, "Other ways to be far")
def ask_metric(rng: Random) -> Question | None:
    query, example = rng.choices(range(10), k=3), rng.choices(range(10), k=3)
    sizes = [abs(a - b) for a, b in zip(query, example, strict=True)]
    if 0 in sizes or max(sizes) > 6:
        return None
    cubes = [size**3 for size in sizes]
    manhattan = "Manhattan distance"
    chebyshev = "Chebyshev distance"
    minkowski = "Minkowski distance with p = 3"
    distances = {
        manhattan: sum(sizes),
        chebyshev: max(sizes),
        minkowski: sum(cubes) ** (1 / 3),
        "Euclidean distance": dist(query, example),
    }
    calculations = {
        manhattan: f"The Manhattan distance adds them: {format_sum(sizes)} = {sum(sizes)}.",
        chebyshev: f"The Chebyshev distance is the largest of them: {max(sizes)}.",
        minkowski: rf"Their cubes add up to {format_sum(cubes)} = {sum(cubes)}, "
        rf"and $\sqrt[3]{{{sum(cubes)}}}$ = {format_number(distances[minkowski])}.",
    }
    name = rng.choice([manhattan, manhattan, chebyshev, minkowski])
    return Question(
        f"Two examples are {format_point(query)} and {format_point(example)}.",
        f"How far apart are they by the {name}?",
        Number(distances[name], decimals=2),
        [f"Without their signs, the differences are {join_values(sizes)}.", calculations[name]],
        [
            *(
                Mistake(value, f"That is the {other}.")
                for other, value in distances.items()
                if other not in (name, minkowski)
            ),
            Mistake(sum(cubes) if name == minkowski else None, "The cube root is missing."),
        ],
    )


@define_question_type(5, "Years and euros")
def ask_scaled_neighbour(rng: Random) -> Question | None:
    ranges = rng.choice([20, 40, 50]), rng.choice([2000, 4000, 5000])
    minima = rng.choice([20, 25, 30]), rng.choice([1000, 1500, 2000])
    columns = [
        [*rng.sample([0, 10, rng.randint(1, 9)], 3), rng.randint(1, 9)] for _ in ranges
    ]  # in tenths of the range
    *scaled, scaled_query = [(age / 10, income / 10) for age, income in zip(*columns, strict=True)]
    *examples, query = [
        [round(low + value * width) for value, low, width in zip(point, minima, ranges, strict=True)]
        for point in [*scaled, scaled_query]
    ]
    distances = [dist(scaled_query, point) for point in scaled]
    nearest, runner_up, _ = sorted(distances)
    unscaled_distances = [dist(query, example) for example in examples]
    if nearest < 0.15 or runner_up - nearest < 0.1:
        return None
    return Question(
        "The training set has three examples."
        + format_table(["Age", "Income"], examples)
        + f"The query has the age {query[0]} and the income {query[1]}.",
        "After min-max scaling, what is the Euclidean distance from the query to its nearest neighbour?",
        Number(nearest, decimals=2),
        [
            f"The training ages start at {minima[0]} and have a range of {ranges[0]}. "
            f"The incomes start at {minima[1]} and have a range of {ranges[1]}.",
            f"Scaled, the examples are {join_values(map(format_point, scaled))}, "
            f"and the query is {format_point(scaled_query)}.",
            f"The distances are {join_values(distances)}, so the smallest is {format_number(nearest)}.",
        ],
        [
            Mistake(
                distances[unscaled_distances.index(min(unscaled_distances))],
                "That example is the nearest only before scaling, when the income dominates the age.",
            ),
            Mistake(nearest**2, "The square root is missing."),
        ],
    )


@define_question_type(5, "A value beyond the range")
def ask_min_max(rng: Random) -> Question | None:
    low, width = rng.randint(2, 20), rng.choice([4, 5, 8, 10, 20])
    values = rng.sample([low, low + width, *rng.choices(range(low + 1, low + width), k=2)], 4)
    new_value = rng.choice([low + width + rng.randint(1, width), low - rng.randint(1, width)])
    if new_value <= 0:
        return None
    scaled = (new_value - low) / width
    return Question(
        f"A feature's training values are {join_values(values)}. A test example has the value {new_value}.",
        "What does min-max scaling make of that value?",
        Number(scaled, decimals=2),
        [
            f"The scaling comes from the training set alone, where the minimum is {low} and the range is {width}.",
            f"The result is ({new_value} − {low}) / {width} = {format_number(scaled)}. "
            f"A new value may fall outside 0 to 1.",
        ],
        [
            Mistake(
                float(scaled > 1),
                "The test example does not change the minimum or the maximum, and its value is not cut off.",
            ),
            Mistake(new_value / width, "The minimum must be subtracted before dividing."),
            Mistake((new_value - low) / (low + width), "That divides by the maximum. Divide by the range."),
        ],
    )


@define_question_type(5, "A z-score")
def ask_z_score(rng: Random) -> Question:
    # Each has a mean of 0 and a whole standard deviation.
    pattern = rng.choice(
        [
            (-2, -2, 2, 2),
            (-3, -3, 3, 3),
            (-7, -1, 1, 7),
            (-3, -1, 0, 1, 3),
            (-1, -1, -1, -1, 4),
            (-6, -2, 0, 2, 6),
        ]
    )
    centre = rng.randint(13, 30)
    values = [centre + offset for offset in pattern]
    new_value = centre + rng.choice([-1, 1]) * rng.randint(3, 12)
    deviation, difference = pstdev(values), new_value - centre
    return Question(
        f"A feature's training values are {join_values(values)}. A test example has the value {new_value}.",
        "What is its z-score? For the standard deviation, divide by the number of values, as NumPy does.",
        Number(difference / deviation, decimals=2),
        [
            f"The mean is {centre}. The mean squared difference from it is {format_number(deviation**2)}, "
            f"so the standard deviation is {format_number(deviation)}.",
            f"The z-score is ({new_value} − {centre}) / {format_number(deviation)} = "
            f"{format_number(difference / deviation)}.",
        ],
        [
            Mistake(
                difference / deviation**2, "That divides by the mean squared difference. Take its root first."
            ),
            Mistake(
                difference / stdev(values),
                "That standard deviation divides by one less than the number of values.",
            ),
            Mistake(
                -difference / deviation,
                "The subtraction is the wrong way round. A value above the mean has a positive z-score.",
            ),
        ],
    )


@define_question_type(5, "Do the neighbours change?")
def ask_unit_change(rng: Random) -> Question:
    same, different = options = [
        Option(
            "They are always the same as before.",
            "They are certain to stay only if every distance keeps its place in the order.",
        ),
        Option(
            "They may be different.",
            "They can change only if one feature comes to count for more against the other.",
        ),
    ]
    factor = rng.choice([10, 100, 1000])
    raw = "A kNN model uses the Euclidean distance on height and weight, with no scaling."
    scaled = "A kNN model applies min-max scaling to height and weight, and then uses the Euclidean distance."
    return choose_scenario(
        rng,
        "What happens to a query's nearest neighbours?",
        options,
        Scenario(
            same,
            f"{raw} We multiply both features by {factor}, in every example and query.",
            f"Every distance is multiplied by {factor}, so their order stays.",
        ),
        Scenario(
            same,
            f"{raw} We add {factor} to every weight, in every example and query.",
            "The addition cancels in each difference, so no distance changes.",
            {different: "A distance depends on the differences between values, not on their sizes."},
        ),
        Scenario(
            same,
            f"{scaled} We multiply every weight by {factor}, in every example and query, and fit it again.",
            f"The range of the weights is multiplied by {factor} too, so the scaled values are as before.",
        ),
        Scenario(
            different,
            f"{raw} We multiply every weight by {factor}, in every example and query.",
            f"Differences in weight now count {factor} times as much against differences in height.",
            {same: "The information is the same, but a distance depends on the units."},
        ),
        Scenario(
            different,
            f"{scaled} One training height is mistyped, {factor} times too large, and we fit it again.",
            "The range of the heights grows, so the real heights are squeezed together and count for less.",
            {same: "One outlier sets the range of the heights, while the scaled weights stay as they were."},
        ),
    )
