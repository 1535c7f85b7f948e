"""Lesson 13: overfitting and pruning."""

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
    join_values,
)
from mlhelpers.questions.bank.shared import sum_branches


@define_question_type(13, "Keep it or cut it")
def ask_reduced_error_pruning(rng: Random) -> Question | None:
    training = [(rng.randint(4, 12), rng.randint(0, 3)), (rng.randint(0, 3), rng.randint(4, 12))]
    validation = [(rng.randint(1, 7), rng.randint(0, 4)), (rng.randint(0, 6), rng.randint(1, 6))]
    yes_count, no_count = sum_branches(training)
    validation_counts = sum_branches(validation)
    if yes_count == no_count:
        return None
    label = "yes" if yes_count > no_count else "no"
    subtree_errors = validation[0][1] + validation[1][0]
    leaf_errors = validation_counts[label == "yes"]
    errors, is_pruned = min(subtree_errors, leaf_errors), leaf_errors < subtree_errors
    relabelled_errors = sum(map(min, validation))
    rows = [[name, *first, *second] for name, first, second in zip("AB", training, validation, strict=True)]
    return Question(
        "A node splits into two leaves. The table counts the examples that reach each."
        + format_table(["Leaf", "Training yes", "Training no", "Validation yes", "Validation no"], rows),
        "Reduced-error pruning keeps the split or replaces it by one leaf. "
        "How many of these validation examples are misclassified afterwards?",
        Number(errors),
        [
            f"Labels come from the training set, so A says yes and B says no. "
            f"They make {validation[0][1]} + {validation[1][0]} = {subtree_errors} validation errors.",
            f"One leaf would have {yes_count} yes and {no_count} no in training, so it would say {label}, "
            f"and get {leaf_errors} wrong.",
            f"The split is {'pruned' if is_pruned else 'kept'}, which leaves {errors}.",
        ],
        [
            Mistake(
                max(subtree_errors, leaf_errors),
                "That is the worse of the two choices. Pruning takes the one with fewer validation errors.",
            ),
            Mistake(
                relabelled_errors, "Every leaf takes its label from the training set, not the validation set."
            ),
        ],
    )


@define_question_type(13, "A price for leaves")
def ask_cost_complexity(rng: Random) -> Question | None:
    leaf_counts = [1, *sorted(rng.sample(range(2, 16), 3))]
    error_counts = sorted(rng.sample(range(30), 4), reverse=True)
    slopes = [
        (error_counts[i] - error_counts[i + 1]) / (leaf_counts[i + 1] - leaf_counts[i]) for i in range(3)
    ]
    alpha = rng.choice([0.5, 1, 1.5, 2, 3])
    costs = [errors + alpha * leaves for leaves, errors in zip(leaf_counts, error_counts, strict=True)]
    if costs.count(min(costs)) > 1 or slopes != sorted(slopes, reverse=True):  # each further leaf buys less
        return None
    best = leaf_counts[costs.index(min(costs))]
    return Question(
        "A tree can be pruned to four sizes."
        + format_table(["Leaves", *leaf_counts], [["Training errors", *error_counts]])
        + rf"Cost-complexity pruning charges $\alpha$ = {alpha} for each leaf, and 1 for each training error.",
        "How many leaves does the chosen tree have?",
        Number(best),
        [
            f"The costs, errors + {alpha} × leaves, are {join_values(costs)}.",
            f"The lowest is {format_number(min(costs))}, where the number of leaves is {best}.",
        ],
        [
            Mistake(
                leaf_counts[-1] if best != leaf_counts[-1] else None,
                "That tree has the fewest errors, but its leaves cost more than they save.",
            ),
            Mistake(1 if best != 1 else None, "That tree is the smallest, but its errors count too."),
        ],
    )


@define_question_type(13, "Which way can the score move?")
def ask_pruning_effect(rng: Random) -> Question:
    not_up, not_down, either = options = [
        Option(
            "It can fall or stay, but not rise.",
            "That holds for the training accuracy, when splits are removed.",
        ),
        Option(
            "It can rise or stay, but not fall.",
            "That holds for the examples by which each change was chosen.",
        ),
        Option(
            "It can rise or fall.", "That holds for examples that had no part in the growing or the pruning."
        ),
    ]
    depth = rng.randint(2, 6)
    pruning = "We grow a full tree, and apply reduced-error pruning with a validation set."
    deepening = (
        f"We raise a tree's depth limit from {depth} to {depth + rng.randint(2, 5)}, and grow it again."
    )
    return choose_scenario(
        rng,
        "What can happen to that accuracy?",
        options,
        Scenario(
            not_up,
            f"{pruning} We watch its accuracy on the training set.",
            "One leaf cannot fit the training examples better than the subtree that it replaces.",
            {not_down: "Pruning usually helps on new examples, at the price of errors on the training set."},
        ),
        Scenario(
            not_down,
            f"{pruning} We watch its accuracy on that validation set.",
            "A subtree is cut only if the validation errors do not rise.",
        ),
        Scenario(
            not_down,
            f"{deepening} We watch its accuracy on the training set.",
            "The deeper tree has the same first splits, and further splits cannot add training errors.",
        ),
        Scenario(
            either,
            f"{pruning} We watch its accuracy on a separate test set.",
            "Pruning usually helps, but the validation set is only a sample, so a cut may be a mistake.",
            {not_down: "The guarantee covers only the validation set that chose the cuts."},
        ),
        Scenario(
            either,
            f"{deepening} We watch its accuracy on a test set.",
            "The new splits may capture a pattern, or only noise.",
            {not_down: "A bigger tree does not always know more."},
        ),
    )
