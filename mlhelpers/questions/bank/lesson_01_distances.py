"""Lesson 01: shapes, axes and the Euclidean distance."""

from math import sqrt
from random import Random

from mlhelpers.questions import (
    Integers,
    Mistake,
    Number,
    Question,
    define_question_type,
    format_number,
    join_values,
)
from mlhelpers.questions.formatting import format_point, format_sum


@define_question_type(1, "The shape of a tiling")
def ask_tile_shape(rng: Random) -> Question:
    row = rng.sample(range(10), rng.randint(2, 5))
    down = rng.randint(2, 6)
    across = rng.randint(2, 4)
    width = len(row)
    return Question(
        f"`tiled = np.tile({row}, ({down}, {across}))`",
        "What is `tiled.shape`?",
        Integers([down, across * width]),
        [
            f"The first number of `reps` counts the copies down, so there are {down} rows.",
            f"The second counts the copies across. "
            f"Each is {width} wide, so there are {across} × {width} = {across * width} columns.",
        ],
        [
            Mistake(
                [down, across], "`reps` counts copies of the whole list. It is not the shape of the result."
            ),
            Mistake([across, down * width], "The two numbers of `reps` are swapped. The first is for rows."),
            Mistake([down * width, across], "The list's length multiplies the columns, not the rows."),
        ],
    )


@define_question_type(1, "Summing along an axis")
def ask_axis_sums(rng: Random) -> Question:
    row_count, column_count = rng.choice([(2, 3), (3, 2), (3, 3)])
    matrix = [rng.sample(range(10), column_count) for _ in range(row_count)]
    groups = [list(map(list, zip(*matrix, strict=True))), matrix]
    axis = rng.randint(0, 1)
    sums = [[sum(group) for group in along_axis] for along_axis in groups]
    direction = [
        "down the rows, and leaves one total for each column",
        "across the columns, and leaves one total for each row",
    ]
    return Question(
        f"`values = np.array({matrix})`",
        f"Which numbers are in `values.sum(axis={axis})`?",
        Integers(sums[axis]),
        [
            f"The axis that you name disappears. Axis {axis} runs {direction[axis]}.",
            f"The totals are {join_values(f'{format_sum(group)} = {sum(group)}' for group in groups[axis])}.",
        ],
        [
            Mistake(
                sums[1 - axis],
                f"Those are the totals along axis {1 - axis}. The axis that you name is the one that disappears.",
            ),
            Mistake([sum(sums[0])], "That is the sum with no `axis`. Only one of the two axes disappears."),
        ],
    )


@define_question_type(1, "A straight-line distance")
def ask_euclidean_distance(rng: Random) -> Question | None:
    query, example = rng.choices(range(10), k=3), rng.choices(range(10), k=3)
    differences = [a - b for a, b in zip(query, example, strict=True)]
    if 0 in differences or min(differences) * max(differences) > 0:
        return None
    squares = [difference**2 for difference in differences]
    return Question(
        f"The query is {format_point(query)}, and an example is {format_point(example)}.",
        "What is the Euclidean distance between them?",
        Number(sqrt(sum(squares)), decimals=2),
        [
            f"The differences are {join_values(differences)}, "
            f"and their squares add up to {format_sum(squares)} = {sum(squares)}.",
            rf"The distance is $\sqrt{{{sum(squares)}}}$ = {format_number(sqrt(sum(squares)))}.",
        ],
        [
            Mistake(sum(squares), "The square root is missing."),
            Mistake(
                sum(map(abs, differences)),
                "That adds the sizes of the differences. Square them first, and take the root of the sum.",
            ),
            Mistake(
                abs(sum(differences)),
                "The differences were added before they were squared, so the negative ones cancelled.",
            ),
        ],
    )
