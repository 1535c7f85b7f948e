"""Lesson 14: confusion matrices and learning curves."""

from itertools import accumulate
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
)
from mlhelpers.questions.bank.shared import create_confusion_figure, create_curves_figure, sample_counts
from mlhelpers.questions.formatting import format_sum


@define_question_type(14, "Reading a confusion matrix")
def ask_matrix_accuracy(rng: Random) -> Question | None:
    classes, total = ["cat", "dog", "fish"], rng.choice([50, 100])
    matrix = [rng.choices(range(total // 12), k=3) for _ in classes]
    right_count = total - sum(
        count for row, counts in enumerate(matrix) for count in counts[:row] + counts[row + 1 :]
    )
    diagonal = sample_counts(rng, right_count, 3)
    for index, count in enumerate(diagonal):
        matrix[index][index] = count
    return Question(
        "The figure shows a model's confusion matrix on a test set.",
        "What is the model's accuracy, as a proportion?",
        Number(right_count / total, decimals=2),
        [
            f"The right predictions are on the diagonal: {format_sum(diagonal)} = {right_count}.",
            f"All nine cells add up to {total}, so the accuracy is {right_count} / {total} = "
            f"{format_number(right_count / total)}.",
        ],
        [
            Mistake(1 - right_count / total, "That is the proportion of errors."),
            Mistake(
                fmean(count / sum(row) for count, row in zip(diagonal, matrix, strict=True)),
                "That averages the three classes' own scores. Accuracy counts every example equally.",
            ),
        ],
        create_confusion_figure(matrix, classes),
    )


@define_question_type(14, "Reading a learning curve")
def ask_learning_curve(rng: Random) -> Question | None:
    first_size = rng.choice([10, 20, 25, 50])
    sizes = [first_size * 2**index for index in range(6)]
    curves = {
        name: list(accumulate([rng.randint(55, 72), *sorted(rng.choices(range(2, 10), k=5), reverse=True)]))
        for name in ("tree", "kNN")
    }
    goal, (name, other) = rng.choice([75, 80, 85, 90]), rng.sample(list(curves), 2)
    scores = [*curves["tree"], *curves["kNN"]]
    if (
        max(scores) > 99
        or min(curve[-1] for curve in curves.values()) < goal
        or any(abs(score - goal) < 2 for score in scores)
    ):
        return None
    needed = {
        model: next(size for size, score in zip(sizes, curve, strict=True) if score > goal)
        for model, curve in curves.items()
    }
    return Question(
        "The figure shows the learning curves of a tree and of kNN, measured on held-out examples.",
        f"Of the six sizes, which is the smallest at which the {name} model reaches {goal}%?",
        Number(needed[name]),
        [
            f"Follow the grid line at {goal}%. The first point of the {name} curve above it is at {needed[name]}."
        ],
        [
            Mistake(needed[other], f"That is where the {other} curve gets there."),
            Mistake(needed[name] // 2, "There, the curve is still below the goal."),
        ],
        create_curves_figure("training set size", sizes, curves),
    )


@define_question_type(14, "Be the detective")
def ask_poor_score_cause(rng: Random) -> Question:
    unrepresentative, too_few, overfitting = options = [
        Option(
            "Shuffle the examples before dividing them.",
            "Shuffling helps when the order of the file makes the training set unlike the test set.",
        ),
        Option(
            "Collect more examples.",
            "More examples are the first remedy when the training set is representative, "
            "and the learning curve is still climbing.",
        ),
        Option(
            "Prune the tree.",
            "Pruning helps when a tree has learned noise. It cannot supply what the training set lacks.",
        ),
    ]
    size = rng.randrange(600, 1600, 200)
    return choose_scenario(
        rng,
        "Which step should you try first?",
        options,
        Scenario(
            unrepresentative,
            f"A tree trains on the first {size} rows of a catalogue, and is tested on the last 500. "
            f"It never predicts two of the four classes, although they make up half of the test set.",
            "The catalogue is probably sorted, so that the training set lacks those classes.",
        ),
        Scenario(
            unrepresentative,
            f"A file is sorted by price. A tree scores 95% in cross-validation within its first {size} rows. "
            f"Trained on those, it scores 55% on the other rows.",
            "The tree has seen only one end of the prices, and is tested on the other.",
        ),
        Scenario(
            too_few,
            f"A tree trains on {size // 10} examples that were drawn at random and have reliable labels. "
            f"Its learning curve is still rising steeply at that size, "
            f"and every depth limit lowers its validation score.",
            "The tree is not learning noise. It has just not seen enough of the pattern yet.",
        ),
        Scenario(
            overfitting,
            f"A tree trains on {size * 10} shuffled examples, of which a fifth have wrong labels. "
            f"It scores 100% in training and 67% in validation, its learning curve is flat, "
            f"and most leaves hold one or two examples.",
            "The tiny leaves are there to fit the wrong labels, "
            "and a flat curve says that more of the same would not help.",
        ),
    )
