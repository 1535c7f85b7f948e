"""Lesson 15: the two kinds of error, and the decision threshold."""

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
from mlhelpers.questions.bank.shared import create_confusion_figure


@define_question_type(15, "One matrix, three scores")
def ask_matrix_score(rng: Random) -> Question:
    tp = rng.randrange(10, 50, 5)
    fn = rng.randrange(5, 25, 5)
    fp = rng.randrange(5, 45, 5)
    tn = rng.randrange(60, 160, 10)
    scores = {
        "recall": (tp, fn, "of the people who are ill, the proportion who were called ill"),
        "precision": (tp, fp, "of the people who were called ill, the proportion who are"),
        "specificity": (tn, fp, "of the people who are well, the proportion who were called well"),
    }
    name = rng.choice(["recall", "recall", "precision", "precision", "specificity"])
    right, wrong, meaning = scores[name]
    matrix, classes = [[tn, fp], [fn, tp]], ["well", "ill"]
    if rng.random() < 0.5:  # books differ in which class comes first
        matrix, classes = [[tp, fn], [fp, tn]], classes[::-1]
    return Question(
        'The figure shows the confusion matrix of a medical test. "Ill" is the positive class.',
        f"What is the {name}, as a proportion?",
        Number(right / (right + wrong), decimals=2),
        [
            f"TP = {tp}, FN = {fn}, FP = {fp} and TN = {tn}.",
            f"The {name} is, {meaning}: {right} / ({right} + {wrong}) = {format_number(right / (right + wrong))}.",
        ],
        [
            *(
                Mistake(a / (a + b), f"That is the {other}: {text}.")
                for other, (a, b, text) in scores.items()
                if other != name
            ),
            Mistake((tp + tn) / (tp + tn + fp + fn), "That is the accuracy, which mixes the two classes."),
        ],
        create_confusion_figure(matrix, classes),
    )


@define_question_type(15, "Applying a threshold")
def ask_threshold_score(rng: Random) -> Question | None:
    percentages = sorted(rng.sample(range(5, 100, 10), 7))
    threshold = rng.choice([20, 30, 40, 60, 70])
    is_positive = [rng.random() < 0.15 + 0.007 * percentage for percentage in percentages]

    def count_outcomes(limit: int) -> tuple[int, dict[str, int]]:
        """Return the true positives, and the denominator of each score."""
        flagged = [
            label for label, percentage in zip(is_positive, percentages, strict=True) if percentage > limit
        ]
        return sum(flagged), {"recall": sum(is_positive), "precision": len(flagged)}

    tp, totals = count_outcomes(threshold)
    default_tp, default_totals = count_outcomes(50)
    name, other = rng.sample(list(totals), 2)
    if tp < 2 or not default_tp:
        return None
    labels = ["poisonous" if label else "edible" for label in is_positive]
    return Question(
        f"A mushroom is called poisonous, the positive class, if its predicted probability is above {threshold / 100}."
        + format_table(
            ["Probability", "True class"],
            zip((percentage / 100 for percentage in percentages), labels, strict=True),
        ),
        f"What is the {name} on these seven, as a proportion?",
        Number(tp / totals[name], decimals=2),
        [
            f"{totals['precision']} are called poisonous, and {tp} of those really are. "
            f"In all, {totals['recall']} are poisonous.",
            f"The {name} is {tp} / {totals[name]} = {format_number(tp / totals[name])}.",
        ],
        [
            Mistake(tp / totals[other], f"That is the {other}."),
            Mistake(default_tp / default_totals[name], "That uses the usual threshold of 0.5."),
        ],
    )


@define_question_type(15, "Which score matters?")
def ask_metric_choice(rng: Random) -> Question:
    accuracy, precision, recall = options = [
        Option("Accuracy", "Accuracy suits a task in which both kinds of error cost the same."),
        Option(
            "Precision",
            "Precision asks how many of the positive predictions are right, so it watches the false positives.",
        ),
        Option(
            "Recall",
            "Recall asks how many of the real positives are caught, so it watches the false negatives.",
        ),
    ]
    return choose_scenario(
        rng,
        "Which score matters most here?",
        options,
        Scenario(
            recall,
            "A scanner flags cracked aircraft parts as positive. "
            "A second inspection is cheap, and a missed crack can bring a plane down.",
            "The costly error is a false negative.",
        ),
        Scenario(
            recall,
            "A screening test calls a patient positive if it suspects a disease. "
            "The doctors want to know what proportion of the ill patients it finds.",
            "That is TP / (TP + FN).",
        ),
        Scenario(
            precision,
            "A filter deletes the emails that it calls spam, the positive class. "
            "Some spam in the inbox is harmless, and a deleted job offer is not.",
            "The costly error is a false positive.",
        ),
        Scenario(
            precision,
            "An app calls a mushroom positive if it is safe to eat. "
            "A forager eats all of those, and does not mind leaving good ones behind.",
            "Here the positive class is edible, so the deadly error is a false positive.",
            {
                recall: "Recall would be right if poisonous were the positive class. Always check which one is."
            },
        ),
        Scenario(
            accuracy,
            "A machine sorts equal numbers of left and right gloves, and calls the left ones positive. "
            "Any glove in the wrong box costs the same.",
            "Both errors cost the same, so count them together.",
        ),
    )


@define_question_type(15, "Moving the threshold")
def ask_threshold_effect(rng: Random) -> Question:
    not_up, not_down, either = options = [
        Option(
            "It can fall or stay, but not rise.",
            "Ask which predictions change. "
            "A lower threshold only turns negatives into positives, and a higher one does the reverse.",
        ),
        Option(
            "It can rise or stay, but not fall.",
            "Work out which predictions change. "
            "A higher threshold only turns positives into negatives, and a lower one does the reverse.",
        ),
        Option(
            "It can rise or fall.",
            "The predictions change in only one direction, and this quantity can only follow them.",
        ),
    ]
    text = "On a fixed test set, we move a model's decision threshold from 0.5 to {}, and watch {}.".format
    low, high = rng.choice([0.1, 0.2, 0.3]), rng.choice([0.7, 0.8, 0.9])
    return choose_scenario(
        rng,
        "What can happen to it?",
        options,
        Scenario(
            not_up,
            text(low, "the number of false negatives"),
            "Every example that was called positive still is, so no new one is missed.",
        ),
        Scenario(
            not_up, text(high, "the recall"), "Fewer examples are called positive, so no new one is caught."
        ),
        Scenario(
            not_down,
            text(low, "the number of false positives"),
            "Every false positive remains, and more may join them.",
        ),
        Scenario(
            not_down,
            text(high, "the specificity"),
            "Every negative example that was called negative still is.",
        ),
        Scenario(
            either,
            text(rng.choice([low, high]), "the accuracy"),
            "One kind of error is traded for the other, and either may outnumber the other.",
            {
                not_up: "The threshold 0.5 is not always the most accurate.",
                not_down: "The predictions that change may have been right.",
            },
        ),
    )
