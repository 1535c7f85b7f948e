"""Lesson 16: Bayes' rule and naive Bayes."""

from math import prod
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


@define_question_type(16, "A positive test")
def ask_posterior(rng: Random) -> Question:
    prior = rng.choice([1, 2, 4, 5, 10, 20])
    recall = rng.choice([70, 80, 90, 95])
    false_positive_rate = rng.choice([2, 5, 10, 20])
    ill, well = prior * recall / 10_000, (100 - prior) * false_positive_rate / 10_000
    without_prior = recall / (recall + false_positive_rate)
    return Question(
        f"An illness affects {prior}% of people. A test is positive for {recall}% of those who are ill, "
        f"and for {false_positive_rate}% of those who are well. Somebody who was chosen at random tests positive.",
        "What is the probability that they are ill? Keep 4 decimals in your working.",
        Number(ill / (ill + well), decimals=2, tolerance=0.01),
        [
            f"Ill and positive has the probability {prior / 100} × {recall / 100} = {ill}. "
            f"Well and positive has {(100 - prior) / 100} × {false_positive_rate / 100} = {well}.",
            f"The posterior is {ill} / ({ill} + {well}) = {format_number(ill / (ill + well))}.",
        ],
        [
            Mistake(
                recall / 100,
                "That is the probability of a positive test, given the illness. "
                "The question is the other way round.",
            ),
            Mistake(
                ill,
                "That is about the probability of being ill and positive, which lies just below the prior. "
                "Divide that probability by the probability of any positive test.",
            ),
            Mistake(
                without_prior if abs(without_prior - recall / 100) > 0.03 else None,
                "That leaves out the prior: far more people are well than ill.",
            ),
        ],
    )


@define_question_type(16, "A prize meeting")
def ask_naive_bayes(rng: Random) -> Question | None:
    sizes = rng.sample([3, 4, 6, 8], 2)
    counts = [[rng.randint(0, size) for _ in range(2)] for size in sizes]
    if [*counts[0], *counts[1]].count(0) != 1:
        return None

    def compute_scores(alpha: int, extra_total: int, priors: list[int]) -> list[float]:
        return [
            prior / sum(priors) * prod((count + alpha) / (size + extra_total) for count in row)
            for prior, size, row in zip(priors, sizes, counts, strict=True)
        ]

    def compute_posterior(alpha: int, extra_total: int, priors: list[int]) -> float:
        spam, other = compute_scores(alpha, extra_total, priors)
        return spam / (spam + other)

    spam, other = (format_number(score, 4) for score in compute_scores(1, 2, sizes))
    posterior = compute_posterior(1, 2, sizes)
    products = [
        " × ".join([f"{size}/{sum(sizes)}", *(f"{count + 1}/{size + 2}" for count in row)])
        for size, row in zip(sizes, counts, strict=True)
    ]
    return Question(
        "Each of two words is a feature, with the values present and absent. The table counts the training emails."
        + format_table(
            ["Class", "Emails", 'With "prize"', 'With "meeting"'],
            [["spam", sizes[0], *counts[0]], ["not spam", sizes[1], *counts[1]]],
        )
        + "A new email has both words.",
        "What probability of spam does naive Bayes give, "
        "with Laplace smoothing of the likelihoods but not of the priors? Keep 4 decimals in your working.",
        Number(posterior, decimals=2, tolerance=0.01),
        [
            f"Smoothing adds 1 to each count, and 2 to each total. The score of spam is {products[0]} = {spam}.",
            f"The score of not spam is {products[1]} = {other}.",
            f"The posterior is {spam} / ({spam} + {other}) = {format_number(posterior)}.",
        ],
        [
            Mistake(
                compute_posterior(0, 0, sizes),
                "That is the result without smoothing, where one zero count decides everything.",
            ),
            Mistake(compute_posterior(1, 2, [1, 1]), "That leaves out the priors."),
            Mistake(
                compute_scores(1, 2, sizes)[0],
                "That is the score of spam. Divide it by the sum of both scores.",
            ),
        ],
    )


@define_question_type(16, "Why so sure?")
def ask_bayes_failure(rng: Random) -> Question:
    zero_count, dependence, prior = options = [
        Option(
            "A count of zero, with no smoothing",
            "A zero count makes a class's probability exactly 0, whatever the other features say.",
        ),
        Option(
            "Features that repeat the same evidence",
            "Repeated evidence is multiplied in several times, and pushes probabilities towards 0 and 1.",
        ),
        Option("A very small prior", "A small prior keeps a class unlikely even after fairly good evidence."),
    ]
    count = rng.randint(4, 9)
    return choose_scenario(
        rng,
        "What is the most likely cause?",
        options,
        Scenario(
            zero_count,
            f"Half of the training emails are spam. A new one has {count} words that are typical of spam, "
            f"and one rare word. Naive Bayes gives it a probability of spam of exactly 0.",
            "The rare word was in no spam email in training, and one factor of 0 wipes out the whole product.",
        ),
        Scenario(
            dependence,
            f"Naive Bayes with smoothing predicts rain, which falls on half of the days, "
            f"from {count} barometers in one room. When it says 99.9%, it rains about 80% of the time.",
            f"The barometers all say the same, but the model counts them as {count} independent witnesses. "
            "It assumes that the features are conditionally independent, given the class.",
        ),
        Scenario(
            dependence,
            "Two classes are equally common. We give a smoothed naive Bayes model each person's height in "
            "centimetres, in inches and in feet. Its probabilities become more extreme, and it is right no more often.",
            "One measurement is counted three times, because the model assumes that the features are "
            "conditionally independent, given the class.",
        ),
        Scenario(
            prior,
            f"A naive Bayes model has one feature: a test that is positive for 9{count}% of ill people and for "
            f"5% of healthy people. After a positive test, it gives the illness a probability of only 2%.",
            "The illness must be rare, about 1 in 1000, so most positive tests come from the many who are well.",
        ),
    )
