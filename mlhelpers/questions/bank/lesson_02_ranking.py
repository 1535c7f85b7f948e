"""Lesson 02: indices, ranks and the k nearest."""

from random import Random

from mlhelpers.questions import Integers, Mistake, Question, define_question_type, join_values


def sort_indices(values: list[int]) -> list[int]:
    return sorted(range(len(values)), key=values.__getitem__)


@define_question_type(2, "Indices and ranks")
def ask_indices_or_ranks(rng: Random) -> Question:
    values = rng.sample(range(10, 100, 5), 5)
    order = sort_indices(values)
    ranks, scenario = sort_indices(order), f"`values = np.array({values})`"
    if rng.random() < 0.65:
        return Question(
            scenario,
            "Which numbers are in `np.argsort(values)`?",
            Integers(order),
            [
                f"In order, the values are {join_values(sorted(values))}. "
                f"They stand at the indices {join_values(order)}."
            ],
            [
                Mistake(
                    ranks,
                    "Those are the ranks. `argsort` says where to find the smallest value, then the next, "
                    "and so on.",
                ),
                Mistake([index + 1 for index in order], "Indices count from 0."),
                Mistake(order[::-1], "`argsort` starts with the smallest value."),
            ],
        )
    return Question(
        scenario,
        "What is the rank of each value, from left to right, if the smallest has rank 0?",
        Integers(ranks),
        [
            f"A value's rank is the number of smaller values. Counting those for each gives {join_values(ranks)}."
        ],
        [
            Mistake(
                order,
                "That is the `argsort`, which says where each sorted value came from. A rank says where it goes.",
            ),
            Mistake([rank + 1 for rank in ranks], "These ranks count from 0."),
            Mistake([4 - rank for rank in ranks], "Rank 0 belongs to the smallest value, not the largest."),
        ],
    )


@define_question_type(2, "Indexing by an order")
def ask_nearest_labels(rng: Random) -> Question:
    distances, ages = rng.sample(range(1, 10), 5), rng.sample(range(20, 80), 5)
    order = sort_indices(distances)

    def select_ages(indices: list[int]) -> list[int]:
        return [ages[index] for index in indices[:3]]

    return Question(
        f"```\ndistances = np.array({distances})\nages = np.array({ages})\n```",
        "Which numbers are in `ages[np.argsort(distances)[:3]]`?",
        Integers(select_ages(order)),
        [
            f"The three smallest distances are at the indices {join_values(order[:3])}.",
            f"At those indices, `ages` holds {join_values(select_ages(order))}.",
        ],
        [
            Mistake(
                select_ages(sort_indices(order)),
                "That indexes by the ranks, which `argsort` does not return.",
            ),
            Mistake(
                select_ages(sort_indices(distances[:3])),
                "That is `np.argsort(distances[:3])`, which looks at only three examples.",
            ),
            Mistake(order[:3], "Those are the indices. They have yet to be looked up in `ages`."),
        ],
    )
