"""Lesson 22: F1, AUC and costs."""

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
    join_values,
)
from mlhelpers.questions.bank.shared import sample_counts
from mlhelpers.questions.formatting import format_sum


@define_question_type(22, "Counting pairs")
def ask_auc(rng: Random) -> Question | None:
    scores = [value / 10 for value in rng.sample(range(1, 10), rng.randint(5, 7))]
    count = rng.randint(2, 3)
    positives, negatives = sorted(scores[:count]), sorted(scores[count:])
    wins = [sum(positive > negative for negative in negatives) for positive in positives]
    pair_count = count * len(negatives)
    auc = sum(wins) / pair_count
    if not 0.5 < auc < 1 or 0.5 in scores:
        return None
    accuracy = (sum(score > 0.5 for score in positives) + sum(score < 0.5 for score in negatives)) / len(
        scores
    )
    return Question(
        f"The positive examples of a test set have the predicted probabilities {join_values(positives)}. "
        f"The negative ones have {join_values(negatives)}.",
        "What is the AUC?",
        Number(auc, decimals=2),
        [
            f"There are {count} × {len(negatives)} = {pair_count} pairs of a positive and a negative. "
            f"The positives are the higher in {format_sum(wins)} = {sum(wins)} of them.",
            f"The AUC is {sum(wins)} / {pair_count} = {format_number(auc)}.",
        ],
        [
            Mistake(1 - auc, "That counts the pairs that are in the wrong order."),
            Mistake(accuracy, "That is the accuracy at a threshold of 0.5. The AUC needs no threshold."),
        ],
    )


@define_question_type(22, "One score for two")
def ask_f1(rng: Random) -> Question:
    tp = rng.randrange(4, 32, 2)
    fp = rng.randrange(2, 42, 2)
    fn = rng.randrange(2, 22, 2)
    tn = rng.randrange(400, 1000, 50)
    precision, recall, f1 = tp / (tp + fp), tp / (tp + fn), 2 * tp / (2 * tp + fp + fn)
    p, r = format_number(precision), format_number(recall)
    return Question(
        f"A detector has {tp} true positives, {fp} false positives, {fn} false negatives and {tn} true negatives.",
        "What is its F1 score?",
        Number(f1, decimals=2, tolerance=0.02),
        [
            f"The precision is {tp} / {tp + fp} = {p}, and the recall is {tp} / {tp + fn} = {r}.",
            f"F1 is their harmonic mean, 2PR / (P + R). In counts, that is 2TP / (2TP + FP + FN) = "
            f"{2 * tp} / {2 * tp + fp + fn} = {format_number(f1)}.",
        ],
        [
            Mistake(
                (precision + recall) / 2,
                "That is the plain mean of precision and recall. F1 lies nearer to the smaller.",
            ),
            Mistake(f1 / 2, "The factor 2 is missing."),
            Mistake((tp + tn) / (tp + tn + fp + fn), "That is the accuracy. F1 ignores the true negatives."),
        ],
    )


@define_question_type(22, "The threshold that costs imply")
def ask_cost_threshold(rng: Random) -> Question:
    unit = rng.choice([1, 5, 10, 20])
    fp_cost, fn_cost = (unit * part for part in sample_counts(rng, rng.choice([4, 5, 10, 20]), 2))
    threshold = fp_cost / (fp_cost + fn_cost)
    return Question(
        f"A false positive costs {fp_cost}, a false negative costs {fn_cost}, "
        f"and a right prediction costs nothing. The model's probabilities are calibrated.",
        "Above which predicted probability is it cheaper to predict positive?",
        Number(threshold, decimals=2),
        [
            f"At the probability $p$, predicting positive costs ${fp_cost}(1 - p)$ on average, "
            f"and predicting negative costs ${fn_cost}p$.",
            f"They are equal at {fp_cost} / ({fp_cost} + {fn_cost}) = {format_number(threshold)}.",
        ],
        [
            Mistake(
                1 - threshold,
                "The costs are swapped. The more a miss costs, the lower the threshold must be.",
            ),
            Mistake(fp_cost / fn_cost, "That is the ratio of the two costs. Divide by their sum."),
            Mistake(0.5, "0.5 is best only when the two errors cost the same."),
        ],
    )


@define_question_type(22, "What moves the AUC?")
def ask_auc_change(rng: Random) -> Question:
    auc = rng.randint(76, 94) / 100
    same, half, mirrored = options = [
        Option(
            f"It stays at about {auc}.",
            "The AUC stays only if a positive example is as likely as before to outrank a negative one.",
        ),
        Option("It becomes about 0.5.", "An AUC of 0.5 means that the order says nothing about the class."),
        Option(f"It becomes about {format_number(1 - auc)}.", "That happens when the order is reversed."),
    ]
    start = f"A model has an AUC of {auc} on a large test set."
    return choose_scenario(
        rng,
        "What happens to the AUC?",
        options,
        Scenario(
            same,
            f"{start} We divide every predicted probability by {rng.choice([2, 3, 10])}.",
            "The order is the same, and the AUC depends on nothing else.",
            {half: "No probability is above 0.5 now, but the AUC uses no threshold."},
        ),
        Scenario(
            same,
            f"{start} We remove half of the negative examples, at random.",
            "The pairs that remain are a fair sample of all the pairs. "
            "Precision would change, but the AUC does not depend on the class proportions.",
        ),
        Scenario(
            half,
            f"{start} We replace every predicted probability by 0.0{rng.randint(1, 5)}, the proportion of positives.",
            "Every pair is now equal, and counts as half.",
        ),
        Scenario(
            half,
            f"{start} We shuffle the predicted probabilities among the examples.",
            "Each pair is now as likely to be in the wrong order as in the right one.",
        ),
        Scenario(
            mirrored,
            f"{start} By mistake, we use each example's probability of the negative class as its score.",
            "Every pair that was in the right order is now in the wrong one, and the reverse.",
        ),
    )
