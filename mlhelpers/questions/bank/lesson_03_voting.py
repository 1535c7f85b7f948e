"""Lesson 03: tallies, weighted votes and draws."""

import json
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
from mlhelpers.questions.formatting import format_sum


@define_question_type(3, "The default of `get`")
def ask_tally(rng: Random) -> Question | None:
    votes, default = rng.choices(["cat", "dog", "fish"], k=6), rng.choice([2, 5, 10])
    label = rng.choice(votes)
    if (count := votes.count(label)) < 2:
        return None
    return Question(
        f"```\ntally = {{}}\nfor vote in {json.dumps(votes)}:\n    tally[vote] = tally.get(vote, {default}) + 1\n```",
        f'What is `tally["{label}"]` at the end?',
        Number(default + count),
        [
            f'At the first "{label}" the key is missing, so `get` returns {default}, and {default + 1} is stored.',
            f"After that the key exists, and each further vote adds 1. "
            f"The {count} votes make {default} + {count} = {default + count}.",
        ],
        [
            Mistake(count, f"That is the plain count, but this tally starts from {default} and not from 0."),
            Mistake(default + 1, "`get` returns the default only while the key is missing, not every time."),
            Mistake((default + 1) * count, "The default is used once, not once for each vote."),
        ],
    )


@define_question_type(3, "Louder neighbours")
def ask_weighted_vote(rng: Random) -> Question | None:
    distances = sorted(rng.sample([0.5, 1, 1.25, 2, 2.5, 4, 5, 10], 5))
    labels = rng.sample(["cat", "dog", rng.choice(["cat", "dog"]), "cat", "dog"], 5)
    pairs = list(zip(distances, labels, strict=True))
    weights = {name: [1 / distance for distance, label in pairs if label == name] for name in ("cat", "dog")}
    loser, winner = sorted(weights, key=lambda name: sum(weights[name]))
    total = sum(weights[winner])
    if total - sum(weights[loser]) < 0.05:
        return None
    return Question(
        "Five neighbours vote, and each vote is worth 1 / distance."
        + format_table(["Distance", *distances], [["Class", *labels]]),
        "What is the total of the class that wins?",
        Number(total, decimals=2),
        [
            f"{loser.capitalize()} has {format_sum(weights[loser])} = {format_number(sum(weights[loser]))}.",
            f"{winner.capitalize()} wins, with {format_sum(weights[winner])} = {format_number(total)}.",
        ],
        [
            Mistake(
                sum(weights[loser]),
                "That is the other class's total. The larger total wins, however many voters it has.",
            ),
            Mistake(
                max(sum(1 / weight for weight in group) for group in weights.values()),
                "That adds the distances. A near neighbour must count for more, so add 1 / distance.",
            ),
        ],
    )


@define_question_type(3, "Can the vote be drawn?")
def ask_draw(rng: Random) -> Question:
    possible, impossible = options = [
        Option(
            "Yes",
            "A draw needs two classes with the same top count, and these votes cannot be shared out like that.",
        ),
        Option("No", "Try sharing out the votes so that two classes have the same top count."),
    ]
    odd_k = rng.choice([5, 7, 9, 11])
    even_k = rng.choice([2, 4, 6, 8])
    class_count = rng.randint(3, 5)
    text = "There are {} classes, and k = {}. Exactly k neighbours vote, with one vote each.".format
    return choose_scenario(
        rng,
        "Can two classes share the highest count?",
        options,
        Scenario(
            possible,
            text(class_count, odd_k),
            f"The counts could be {odd_k // 2}, {odd_k // 2} and 1.",
            {impossible: "An odd k rules out a tied vote only when there are just two classes."},
        ),
        Scenario(possible, text(2, even_k), f"The counts could be {even_k // 2} and {even_k // 2}."),
        Scenario(
            impossible, text(2, odd_k), f"Two equal counts add up to an even number, and {odd_k} is odd."
        ),
        Scenario(
            impossible,
            text(class_count, 1),
            "There is only one vote, so one class has 1 and the others have 0.",
        ),
    )
