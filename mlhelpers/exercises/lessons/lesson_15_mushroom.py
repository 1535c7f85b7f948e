"""Lesson 15."""

import numpy as np
lazy from sklearn.metrics import recall_score

import mlhelpers as ml
from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler
from mlhelpers.utils.arrays import Bools, Floats, Values


def _generate_recall_case(draw: InputSampler) -> Case:
    labels = draw.labels(2 * draw.size)
    y_true, y_pred = labels[: draw.size], labels[draw.size :]
    return np.array(y_true), np.array(y_pred), draw.choice(y_true)


@register_exercise(
    cases=[
        (np.array(["A", "A", "B"]), np.array(["A", "B", "B"]), "A"),
        (np.array(["A", "A", "B"]), np.array(["A", "B", "B"]), "B"),
        (np.array(list("ABCCCCAB")), np.array(list("CBCACCCA")), "C"),
    ],
    generator=_generate_recall_case,
    mistakes={
        "That is precision. Recall starts from the examples that truly have the label.": (
            lambda y_true, y_pred, label: recall(y_pred, y_true, label)
        ),
        "That is the accuracy on all the examples. Keep only those that truly have the label.": (
            lambda y_true, y_pred, label: ml.accuracy(y_true, y_pred)
        ),
        "You divided by all the examples. Divide by those that truly have the label.": (
            lambda y_true, y_pred, label: ((y_true == label) & (y_pred == label)).mean()
        ),
    },
    hints=[
        "Which examples does recall care about? Make a mask for them.",
        "Pick the predictions for those examples. What proportion of them equal `label`?",
    ],
)
def recall(y_true: Values, y_pred: Values, label: str) -> float:
    """Recall is the accuracy on one true class. Swap `y_true` and `y_pred`, and the same code gives
    precision."""
    return (y_pred[y_true == label] == label).mean()


def _generate_cost_case(draw: InputSampler) -> Case:
    threshold, *y_score = [tenths / 10 for tenths in draw.some(range(11), draw.size + 1)]
    return draw.mask(draw.size), np.array(y_score), threshold, draw.choice([1, 2.5, 10, 100])


@register_exercise(
    cases=[
        (np.array([True, False]), np.array([0.2, 0.1]), 0.5, 10),
        (np.array([True, False]), np.array([0.9, 0.6]), 0.5, 10),
        (np.array([True, False]), np.array([0.5, 0.5]), 0.5, 100),
        (np.array([True, True, False, False, False]), np.array([0.1, 1.0, 0.4, 0.3, 0.0]), 0.2, 50),
    ],
    generator=_generate_cost_case,
    mistakes={
        "The prices are swapped. It is the missed poisonous mushroom that costs `price`.": (
            lambda poisonous, y_score, threshold, price: np.where(poisonous, 1, price)[
                poisonous != (y_score > threshold)
            ].sum()
        ),
        "A probability exactly at the threshold is not a positive prediction: use `>`.": (
            lambda poisonous, y_score, threshold, price: cost(poisonous, y_score, threshold - 1e-9, price)
        ),
        "Both kinds of error cost 1 in your version. Multiply the misses by `price`.": (
            lambda poisonous, y_score, threshold, price: cost(poisonous, y_score, threshold, 1)
        ),
    },
    hints=[
        "`y_score > threshold` marks the positive predictions. Compare them with `poisonous`.",
        "Combine masks with `&` and `~`, and count with `.sum()`.",
    ],
)
def cost(poisonous: Bools, y_score: Floats, threshold: float, price: float) -> float:
    """Counting errors treats them as equal, which is the special case `price = 1`. Once they have prices,
    choosing a threshold is a search for the lowest cost."""
    is_positive = y_score > threshold
    false_negatives = (poisonous & ~is_positive).sum()
    false_positives = (~poisonous & is_positive).sum()
    return price * false_negatives + false_positives


def _predict_with_tree(seen: list[str], labels: list[str], new: list[str]) -> Values:
    return ml.DecisionTree().fit([[value] for value in seen], labels).predict([[value] for value in new])


def _generate_cautious_case(draw: InputSampler) -> Case:
    odors = draw.sample(["almond", "anise", "fishy", "foul", "none"], 3)
    labels = draw.choices(["edible", "edible", "poisonous"], k=draw.size)
    return draw.some(odors, draw.size), labels, draw.choices(odors, k=draw.randint(1, 4))


@register_exercise(
    cases=[
        (["anise", "foul"], ["edible", "poisonous"], ["foul", "anise"]),
        (["anise"], ["edible"], ["fishy"]),
        (["none", "none", "none"], ["edible", "poisonous", "edible"], ["none"]),
        (
            ["none", "almond", "none", "almond", "foul"],
            ["poisonous", "edible", "edible", "edible", "poisonous"],
            ["almond", "spicy", "none", "foul", "almond"],
        ),
    ],
    generator=_generate_cautious_case,
    mistakes={
        "A value that was never seen is not known to be safe.": lambda seen, labels, new: [
            "poisonous" if (value, "poisonous") in zip(seen, labels) else "edible" for value in new
        ],
        "One edible example is not enough. A value is safe only if it was never poisonous.": (
            lambda seen, labels, new: [
                "edible" if (value, "edible") in zip(seen, labels) else "poisonous" for value in new
            ]
        ),
        "That is the majority class. Here one poisonous example, or no example, means poisonous.": _predict_with_tree,
    },
    hints=[
        "A value has to pass two tests: it occurs in `seen`, and it never occurs beside a poisonous label.",
        "First collect the values of the poisonous training examples in a list. Then go through `new`.",
    ],
)
def cautious(seen: list[str], labels: list[str], new: list[str]) -> list[str]:
    """A mushroom is now poisonous until shown otherwise. That handles unseen
    values. It cannot handle a value that looked safe in training and is not."""
    suspects = [value for value, label in zip(seen, labels) if label == "poisonous"]
    y_pred = []
    for value in new:
        if value in seen and value not in suspects:
            y_pred.append("edible")
        else:
            y_pred.append("poisonous")
    return y_pred


def _generate_compute_poison_recall_case(draw: InputSampler) -> Case:
    return tuple(np.where(draw.binary_labels(draw.size + 2) == "A", "edible", "poisonous") for _ in range(2))


@register_exercise(
    cases=[
        (np.array(["poisonous", "poisonous", "edible"]), np.array(["poisonous", "edible", "edible"])),
        (
            np.array(["poisonous", "edible", "edible", "edible"]),
            np.array(["poisonous", "poisonous", "edible", "edible"]),
        ),
    ],
    generator=_generate_compute_poison_recall_case,
    count=60,
    buggy_version=lambda y_true, y_pred: recall(y_pred, y_true, "poisonous"),
    mistakes={
        "That is the recall of the edible class, the specificity.": lambda y_true, y_pred: recall(
            y_true, y_pred, "edible"
        ),
        "That is the accuracy.": ml.accuracy,
    },
    hints=[
        "Work out the recall and the precision of this input by hand. Which came back?",
        "Run `recall_score?`, and read the order of its arguments.",
    ],
)
def compute_poison_recall(y_true: Values, y_pred: Values) -> float:
    """scikit-learn's scores take the true labels first. Swapping them leaves the accuracy unchanged, so the habit goes
    unnoticed, until it turns a recall into a precision."""
    return recall_score(y_true, y_pred, pos_label="poisonous")
