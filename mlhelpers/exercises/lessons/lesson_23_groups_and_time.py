"""Lesson 23."""

import numpy as np
import pandas as pd
lazy from sklearn.model_selection import KFold, LeaveOneGroupOut, cross_val_score
lazy from sklearn.neighbors import KNeighborsClassifier

from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler, has_ties
from mlhelpers.utils.arrays import Bools, Floats, Values

PEOPLE = ["Ann", "Anna", "Bo", "Cy", "Dee"]


@register_exercise(
    cases=[(["Ann", "Bo"], ["Ann", "Ann", "Cy", "Dee"]), (["Ann", "Ann"], ["Bo"])],
    generator=lambda draw: (draw.some(PEOPLE, draw.randint(1, draw.size)), draw.some(PEOPLE, draw.size)),
    mistakes={
        "You counted each person once. Count the test examples.": (
            lambda train, test: len(set(train) & set(test)) / len(set(test))
        ),
        "That is the proportion of the training set. Go through the test set.": (
            lambda train, test: already_met(test, train)
        ),
        "That is the number of examples. Return their proportion.": lambda train, test: (
            already_met(train, test) * len(test)
        ),
    },
    hints=["`person in train` says whether the model has met somebody.", "Ask that of every item of `test`."],
)
def already_met(train: list[str], test: list[str]) -> float:
    """For a test that is meant to be about new people, anything above 0 is a leak."""
    met = [person for person in test if person in train]
    return len(met) / len(test)


@register_exercise(
    cases=[
        (np.array(["Ann", "Ann", "Ann", "Bo"]), np.array([True, True, True, False])),
        (np.array(["Bo", "Cy", "Bo"]), np.array([True, True, False])),
    ],
    generator=lambda draw: (np.array(draw.some(PEOPLE, draw.size + 1)), draw.mask(draw.size + 1)),
    mistakes={
        "That is the accuracy by example, where a person with many examples counts many times.": (
            lambda people, is_correct: is_correct.mean()
        ),
        "You counted a person as right only if all their examples were. Use their proportion of correct predictions.": (
            lambda people, is_correct: np.mean([is_correct[people == person].all() for person in set(people)])
        ),
    },
    hints=[
        "`np.unique(people)` lists each person once.",
        "`is_correct[people == person]` holds one person's results. Take their mean, and then the mean of those means.",
    ],
)
def accuracy_by_person(people: Values, is_correct: Bools) -> float:
    """If the question is about the next person, each person should count once, however often they were recorded."""
    scores = []
    for person in np.unique(people):
        scores.append(is_correct[people == person].mean())
    return np.mean(scores)


def _generate_recent_error_case(draw: InputSampler) -> Case:
    return draw.numbers(draw.size + 1), draw.randint(1, min(draw.size, 4))


@register_exercise(
    cases=[(np.array([2, 4, 9, 7]), 2), (np.array([1, 5]), 1), (np.array([3, 9, 0, 0, 6]), 3)],
    generator=_generate_recent_error_case,
    mistakes={
        "Each day helped to predict itself. The window must end on the day before.": lambda y, window: (
            np.mean([abs(y[day] - y[day - window + 1 : day + 1].mean()) for day in range(window, len(y))])
        ),
        "Errors of opposite signs cancelled out. Remove the minus signs first.": lambda y, window: np.mean(
            [y[day] - y[day - window : day].mean() for day in range(window, len(y))]
        ),
        "You used all the earlier days. Use only the last `window` of them.": lambda y, window: np.mean(
            [abs(y[day] - y[:day].mean()) for day in range(window, len(y))]
        ),
    },
    hints=[
        "The first day that can be predicted is at the position `window`.",
        "Its prediction is the mean of `y[day - window : day]`. A slice stops just before its end.",
    ],
)
def recent_error(y: Floats, window: int) -> float:
    """In a series, this is the baseline to beat. It looks only one day ahead, so compare it only with a model that
    is also told each day's result."""
    errors = []
    for day in range(window, len(y)):
        errors.append(abs(y[day] - y[day - window : day].mean()))
    return np.mean(errors)


@register_exercise(
    cases=[(pd.Series([2.0, 4.0, 9.0, 7.0]), 2)],
    generator=lambda draw: (pd.Series(draw.numbers(draw.size + 2)), draw.randint(1, 3)),
    buggy_version=lambda y, window: y.rolling(window).mean().tolist(),
    mistakes={
        "Now the window reaches into the future. Shift the other way.": lambda y, window: (
            y.shift(-1).rolling(window).mean().tolist()
        ),
        "The window ends two days ago. It should end yesterday.": lambda y, window: compute_recent_means(
            y.shift(1), window
        ),
    },
    hints=[
        "With a window of 1, what does this feature equal?",
        "`y.shift(1)` moves every value one day later.",
    ],
)
def compute_recent_means(y: pd.Series, window: int) -> list[float]:
    """A rolling window ends on the day itself, so the given feature held part of its own target. No splitter can
    catch that leak, because the test set has it too."""
    return y.shift(1).rolling(window).mean().tolist()


def _generate_score_new_groups_case(draw: InputSampler) -> Case | None:
    X = draw.measurements(draw.size + 4)
    groups = draw.sample([*PEOPLE[:3], *draw.choices(PEOPLE[:4], k=len(X) - 3)], len(X))
    return (
        None
        if has_ties(np.abs(X[:, None] - X))
        else (X[:, None], draw.binary_labels(len(X)), np.array(groups))
    )


@register_exercise(
    cases=[
        (
            np.array([[1], [2], [7], [9], [20]]),
            np.array(list("AABBB")),
            np.array(["Ann", "Ann", "Bo", "Bo", "Cy"]),
        )
    ],
    generator=_generate_score_new_groups_case,
    count=30,
    mistakes={
        "The folds ignore the groups. Give the splitter as `cv`, and pass `groups` too.": lambda X, y, groups: (
            cross_val_score(KNeighborsClassifier(1), X, y, cv=KFold(len(set(groups)))).mean()
        ),
        "Those are the scores of the folds. Return their mean.": lambda X, y, groups: cross_val_score(
            KNeighborsClassifier(1), X, y, groups=groups, cv=LeaveOneGroupOut()
        ),
    },
    hints=[
        "`LeaveOneGroupOut()` makes one fold for each group.",
        "`cross_val_score` needs both `cv=` and `groups=`.",
    ],
)
def score_new_groups(X: Floats, y: Values, groups: Values) -> float:
    """The splitter says how to use the groups, and `groups` says what they are. With the default splitter,
    scikit-learn ignores `groups`."""
    from sklearn.model_selection import LeaveOneGroupOut
    from sklearn.neighbors import KNeighborsClassifier

    model = KNeighborsClassifier(n_neighbors=1)
    return cross_val_score(model, X, y, groups=groups, cv=LeaveOneGroupOut()).mean()
