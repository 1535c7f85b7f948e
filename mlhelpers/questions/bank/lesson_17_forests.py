"""Lesson 17: bootstrap samples, votes and forests."""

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
    join_values,
)
from mlhelpers.questions.formatting import format_sum


@define_question_type(17, "Out of the bag")
def ask_out_of_bag(rng: Random) -> Question:
    size, sample_count = rng.randint(3, 6), rng.randint(1, 3)
    absent = (1 - 1 / size) ** size
    all_absent, asks_absence = absent**sample_count, rng.random() < 0.5
    result = all_absent if asks_absence else 1 - all_absent
    if sample_count == 1:
        event, last_step = "left out of it" if asks_absence else "in it at least once", ""
    else:
        event = "in none of the samples" if asks_absence else "in at least one of the samples"
        last_step = f"Every sample misses it with the probability ${format_number(absent)}^{sample_count}$. "
    subtraction = "" if asks_absence else f"1 − {format_number(all_absent)} = "
    last_step += f"The answer is {subtraction}{format_number(result)}."
    one_draw = (1 - 1 / size) ** sample_count
    samples = f"{sample_count} independent bootstrap samples" if sample_count > 1 else "1 bootstrap sample"
    return Question(
        f"A dataset has {size} examples. We draw {samples} from it.",
        f"What is the probability that the first example is {event}?",
        Number(result, decimals=2, tolerance=0.02),
        [
            f"A sample is {size} draws with replacement. All of them miss the example with the probability "
            f"$({size - 1}/{size})^{size}$ = {format_number(absent)}.",
            last_step,
        ],
        [
            Mistake(1 - result, "That is the probability of the opposite."),
            Mistake(
                one_draw if asks_absence else 1 - one_draw,
                f"That allows one draw for a sample, but it has {size}.",
            ),
        ],
    )


@define_question_type(17, "A small forest")
def ask_majority_vote(rng: Random) -> Question:
    accuracies = a, b, c = sorted(rng.choices([0.6, 0.7, 0.8, 0.9], k=3))
    pairs = [a * b * (1 - c), a * (1 - b) * c, (1 - a) * b * c]
    result = a * b * c + sum(pairs)
    return Question(
        f"Three trees vote between two classes. "
        f"They are right with the probabilities {join_values(accuracies)}, independently of each other.",
        "What is the probability that the majority is right?",
        Number(result, decimals=2, tolerance=0.01),
        [
            f"All three are right with the probability {a} × {b} × {c} = {format_number(a * b * c)}.",
            f"Exactly two can be right in three ways, one for each tree that is wrong: "
            f"{format_sum(pairs)} = {format_number(sum(pairs))}.",
            f"Together, that is {format_number(result)}.",
        ],
        [
            Mistake(
                fmean(accuracies),
                "That is the mean of the trees. A vote does better, because two can overrule one.",
            ),
            Mistake(a * b * c, "That needs all three to be right, but two are enough."),
            Mistake(sum(pairs), "That counts exactly two. The majority is also right when all three are."),
        ],
    )


@define_question_type(17, "Does the ensemble gain?")
def ask_ensemble_change(rng: Random) -> Question:
    worse, same, better = options = [
        Option(
            "It gets clearly worse.",
            "It gets worse only if the vote cancels fewer mistakes than before, or the trees themselves get worse.",
        ),
        Option(
            "It stays about the same.",
            "It stays when the change neither adds nor removes differences that a vote could use.",
        ),
        Option(
            "It gets clearly better.",
            "A vote helps only as far as the trees make different mistakes that have not yet been averaged away.",
        ),
    ]
    count = rng.choice([100, 200, 500])
    start = "One full tree overfits a noisy dataset."
    return choose_scenario(
        rng,
        "What should you expect of the test accuracy?",
        options,
        Scenario(
            same,
            f"{start} We replace it by a vote of {count} trees, each grown on all the examples and features, "
            f"with nothing left to chance.",
            "The trees are identical, so they vote as one.",
            {better: "Copies of one tree make the same mistakes."},
        ),
        Scenario(
            same,
            f"A random forest has {count * 2} trees. We grow it again with {count * 20}.",
            "The vote had settled long before. More trees only cost time.",
            {worse: "More trees do not make a forest overfit."},
        ),
        Scenario(
            better,
            f"{start} We replace it by a vote of {count} trees, each grown on its own bootstrap sample.",
            "Each tree learns different accidents, and the vote cancels many of them.",
        ),
        Scenario(
            worse,
            f"A random forest of {count} full trees does well on a noisy dataset. "
            f"To save time, we keep only its first tree.",
            "One tree has all the variance that the vote was cancelling.",
            {
                better: "One tree has more variance than a forest.",
                same: "The trees differ, and each makes more mistakes than their vote.",
            },
        ),
    )
