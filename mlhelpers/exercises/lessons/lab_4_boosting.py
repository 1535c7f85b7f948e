"""Lab 4."""

from typing import Any

import numpy as np

from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler, has_ties
from mlhelpers.utils.arrays import Floats

Stump = dict[str, Any]
_X, _Y = np.array([[1.0, 5.0], [2.0, 9.0], [4.0, 5.0], [7.0, 5.0]]), np.array([1.0, 2.0, 8.0, 9.5])
_STUMP = {"feature": 0, "threshold": 3.0, "left": -2.0, "right": 4.0}


def _generate_compute_split_error_case(draw: InputSampler) -> Case | None:
    threshold, *values = draw.numbers(draw.size + 2).tolist()
    return (
        (np.array(values), draw.numbers(len(values)), threshold)
        if min(values) <= threshold < max(values)
        else None
    )


@register_exercise(
    cases=[(np.array([1, 2, 4, 7]), np.array([1, 3, 8, 12]), 3)],
    generator=_generate_compute_split_error_case,
    mistakes={
        "That is the mean of the squared residuals. Return their sum.": lambda values, y, threshold: (
            compute_split_error(values, y, threshold) / len(y)
        ),
        "A value equal to the threshold goes left.": lambda values, y, threshold: compute_split_error(
            values, y, threshold - 1e-9
        ),
        "Each side is measured from its own mean, not from the mean of all.": lambda values, y, threshold: (
            y.var() * len(y)
        ),
    },
    hints=["Two masks give the targets on each side.", "On each side: subtract its mean, square, and add."],
)
def compute_split_error(values: Floats, y: Floats, threshold: float) -> Any:
    """The split with the lowest squared error is the one with the highest variance reduction."""
    left, right = y[values <= threshold], y[values > threshold]
    return ((left - left.mean()) ** 2).sum() + ((right - right.mean()) ** 2).sum()


def _has_one_best_split(X: Floats, y: Floats) -> bool:
    errors = [compute_split_error(column, y, value) for column in X.T for value in np.unique(column)[:-1]]
    return bool(errors) and not has_ties(sorted(errors)[:2])


def _generate_fit_stump_case(draw: InputSampler) -> Case | None:
    X, y = draw.numbers(3 + draw.size // 2, draw.randint(1, 3)), draw.measurements(3 + draw.size // 2)
    return (X, y) if _has_one_best_split(X, y) else None


@register_exercise(
    cases=[(_X, _Y)],
    generator=_generate_fit_stump_case,
    mistakes={
        "The two means are swapped. `left` is for values at most the threshold.": lambda X, y: (
            (stump := fit_stump(X, y)) | {"left": stump["right"], "right": stump["left"]}
        ),
        "The threshold lies on a value. Put it halfway to the next one.": lambda X, y: (
            (stump := fit_stump(X, y))
            | {"threshold": (column := X[:, stump["feature"]])[column <= stump["threshold"]].max()}
        ),
    },
    hints=[
        "Use two loops: over the features, and over the midpoints of one feature.",
        "Remember the lowest error so far, and the stump that gave it.",
    ],
)
def fit_stump(X: Floats, y: Floats) -> Stump:
    """A feature with one value has no midpoints, so it drops out by itself."""
    best, lowest_error = {}, np.inf
    for feature in range(X.shape[1]):
        values = X[:, feature]
        distinct = np.unique(values)
        for threshold in (distinct[:-1] + distinct[1:]) / 2:
            error = compute_split_error(values, y, threshold)
            if error < lowest_error:
                left, right = y[values <= threshold].mean(), y[values > threshold].mean()
                best = {"feature": feature, "threshold": threshold, "left": left, "right": right}
                lowest_error = error
    return best


def _generate_stump(draw: InputSampler) -> Stump:
    left, right = draw.sample(range(-9, 10), 2)
    return {
        "feature": draw.randrange(2),
        "threshold": draw.randint(-2, 5),
        "left": left / 2,
        "right": right / 2,
    }


@register_exercise(
    cases=[(_STUMP, _X)],
    generator=lambda draw: (_generate_stump(draw), draw.numbers(draw.size, 2)),
    mistakes={
        "A value equal to the threshold goes left.": lambda stump, X: predict_stump(stump, X + 1e-9),
        "You always used feature 0.": lambda stump, X: predict_stump(stump | {"feature": 0}, X),
    },
    hints=[
        '`X[:, stump["feature"]]` is the column to compare.',
        "`np.where(mask, a, b)` gives a where the mask is True, and b elsewhere.",
    ],
)
def predict_stump(stump: Stump, X: Floats) -> Floats:
    """One comparison serves every example."""
    return np.where(X[:, stump["feature"]] <= stump["threshold"], stump["left"], stump["right"])


def _generate_fit_boosting_case(draw: InputSampler) -> Case | None:
    if (dataset := _generate_fit_stump_case(draw)) is None:
        return None
    (X, y), n_rounds, learning_rate = dataset, draw.randint(1, 3), draw.choice([0.1, 0.5, 1])
    residuals = y - y.mean()
    for _ in range(n_rounds):
        if not _has_one_best_split(X, residuals):
            return None
        residuals = residuals - learning_rate * predict_stump(fit_stump(X, residuals), X)
    return X, y, n_rounds, learning_rate


@register_exercise(
    cases=[(_X, _Y, 2, 0.5)],
    generator=_generate_fit_boosting_case,
    count=100,
    mistakes={
        "Every stump is the same. Update the predictions after each round.": lambda X, y, n_rounds, learning_rate: (
            fit_boosting(X, y, 1, learning_rate) * n_rounds
        ),
        "The learning rate was left out of the update.": lambda X, y, n_rounds, learning_rate: fit_boosting(
            X, y, n_rounds, 1
        ),
    },
    hints=[
        "Keep an array of the current predictions, which starts at the mean.",
        "Each stump is fitted to `y - y_pred`.",
    ],
)
def fit_boosting(X: Floats, y: Floats, n_rounds: int, learning_rate: float) -> list[Stump]:
    """The features never change. Only the target does, from round to round."""
    y_pred, stumps = y.mean(), []
    for _ in range(n_rounds):
        stump = fit_stump(X, y - y_pred)
        y_pred = y_pred + learning_rate * predict_stump(stump, X)
        stumps.append(stump)
    return stumps


@register_exercise(
    cases=[([_STUMP, _STUMP | {"threshold": 5.0}], _X, 5.0, 0.5)],
    generator=lambda draw: (
        [_generate_stump(draw) for _ in range(draw.randint(1, 3))],
        draw.numbers(draw.size, 2),
        draw.randint(1, 9) / 2,
        draw.choice([0.1, 0.5, 1]),
    ),
    mistakes={
        "The initial prediction, `start`, was left out.": lambda stumps, X, start, learning_rate: (
            predict_boosting(stumps, X, 0, learning_rate)
        ),
        "The stumps were averaged, as in a forest. Add them.": lambda stumps, X, start, learning_rate: (
            predict_boosting(stumps, X, start, learning_rate / len(stumps))
        ),
    },
    hints=[
        "Repeat the updates of `fit_boosting`, with stumps that are already fitted.",
        "The learning rate multiplies the stumps, but not `start`.",
    ],
)
def predict_boosting(stumps: list[Stump], X: Floats, start: float, learning_rate: float) -> Any:
    """The stumps had to be fitted in order, but they can be added in any order."""
    return start + learning_rate * sum([predict_stump(stump, X) for stump in stumps])
