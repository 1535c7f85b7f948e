"""Lesson 20."""

from math import prod

import numpy as np
lazy from sklearn.model_selection import GridSearchCV
lazy from sklearn.neighbors import KNeighborsRegressor

from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler, has_ties
from mlhelpers.utils.arrays import Floats


def _generate_count_fits_case(draw: InputSampler) -> Case:
    names = draw.sample(
        ["max_depth", "min_samples_leaf", "min_samples_split", "max_features"], 1 + draw.size % 4
    )
    return {name: sorted(draw.sample(range(2, 9), draw.randint(1, 4))) for name in names}, draw.randint(2, 10)


@register_exercise(
    cases=[({"max_depth": [2, 4, 8], "min_samples_leaf": [1, 5]}, 5), ({"max_depth": [3]}, 2)],
    generator=_generate_count_fits_case,
    mistakes={
        "One more: the winner is trained once again, on the whole training set.": (
            lambda grid, n_folds: count_fits(grid, n_folds) - 1
        ),
        "Each value of one hyperparameter is tried with every value of the others, so the numbers multiply.": (
            lambda grid, n_folds: sum(map(len, grid.values())) * n_folds + 1
        ),
        "Each combination is trained once for every fold.": (
            lambda grid, n_folds: prod(map(len, grid.values())) + 1
        ),
    },
    hints=["`grid.values()` gives the lists. How many combinations do they make?", "Multiply their lengths."],
)
def count_fits(grid: dict[str, list[int]], n_folds: int) -> int:
    """Each new hyperparameter multiplies the work. That is why large searches try only a random sample of the grid."""
    combinations = 1
    for values in grid.values():
        combinations *= len(values)
    return combinations * n_folds + 1


def _generate_team_variance_case(draw: InputSampler) -> Case:
    size = draw.randint(1, 4)
    return draw.numbers(size * (1 + draw.size // 2)), size


@register_exercise(
    cases=[(np.array([1, 3, 6, 10]), 2), (np.array([1, 3]), 1), (np.array([0, 3, 6, 4, 4, 7]), 3)],
    generator=_generate_team_variance_case,
    mistakes={
        "That is the variance of the single predictions. Average each ensemble first.": lambda predictions, size: (
            predictions.var()
        ),
        "That is the variance inside the ensembles. We want it between their means.": (
            lambda predictions, size: predictions.reshape(-1, size).var(axis=1).mean()
        ),
        "That is the standard deviation. The variance is its square.": (
            lambda predictions, size: team_variance(predictions, size) ** 0.5
        ),
    },
    hints=[
        "`predictions[start : start + size]` is one ensemble. Which values does `start` take?",
        "Collect the mean of each ensemble, and give that list to `np.var`.",
    ],
)
def team_variance(predictions: Floats, size: int) -> np.floating:
    """The mean prediction stays where it was, so the bias is unchanged. But the variance of independent predictions
    falls to about 1 / size of what it was. A forest gains less, since its trees have one training set."""
    means = []
    for start in range(0, len(predictions), size):
        means.append(predictions[start : start + size].mean())
    return np.var(means)


def _generate_weakest_link_case(draw: InputSampler) -> Case:
    count = 1 + draw.size // 2
    as_subtree = [draw.randint(0, 8) / 2 for _ in range(count)]
    as_leaf = [error + draw.choice([0, 1, 2, 3, 4, 6, 12]) for error in as_subtree]
    return as_leaf, as_subtree, [draw.randint(2, 6) for _ in range(count)]


@register_exercise(
    cases=[([10, 9], [6, 3], [2, 4]), ([5], [5], [3]), ([4, 20, 7], [1, 0, 3], [2, 6, 3])],
    generator=_generate_weakest_link_case,
    mistakes={
        "One leaf remains after the cut, so the cut saves one fewer than the subtree has.": (
            lambda as_leaf, as_subtree, leaves: weakest_link(as_leaf, as_subtree, [n + 1 for n in leaves])
        ),
        "That is the alpha at which the last subtree goes. We want the first.": (
            lambda as_leaf, as_subtree, leaves: max(
                (a - b) / (n - 1) for a, b, n in zip(as_leaf, as_subtree, leaves)
            )
        ),
        "A large subtree pays for many leaves. Divide by the number that the cut saves.": (
            lambda as_leaf, as_subtree, leaves: min(a - b for a, b in zip(as_leaf, as_subtree))
        ),
    },
    hints=[
        "Write down a subtree's cost and its leaf's cost, each as error + alpha × leaves.",
        "Set the two equal, and solve for alpha. Do that for every subtree.",
    ],
)
def weakest_link(as_leaf: list[float], as_subtree: list[float], leaves: list[int]) -> float:
    """Each alpha is the error that a subtree removes for each extra leaf. CART cuts the subtree with the lowest,
    works them out again, and repeats. That lists every tree that `ccp_alpha` can give."""
    alphas = []
    for leaf_error, subtree_error, count in zip(as_leaf, as_subtree, leaves):
        alphas.append((leaf_error - subtree_error) / (count - 1))
    return min(alphas)


def _generate_find_lowest_error_case(draw: InputSampler) -> Case | None:
    X, y = draw.measurements(2, 8 + draw.size // 2)
    if has_ties(np.abs(X[:, None] - X)):
        return None
    return X[:, None], y, sorted(draw.sample(range(1, 5), 2))


def _search_five_folds(X: Floats, y: Floats, ks: list[int]) -> float:
    return (
        -GridSearchCV(KNeighborsRegressor(), {"n_neighbors": ks}, scoring="neg_mean_absolute_error")
        .fit(X, y)
        .best_score_
    )


@register_exercise(
    cases=[(np.array([[1], [17], [4], [31], [2], [11]]), np.array([1, 8, 2, 9, 4, 3]), [1, 2])],
    generator=_generate_find_lowest_error_case,
    count=25,
    mistakes={
        "The search reports the error with a minus sign. Remove it.": lambda X, y, ks: (
            -find_lowest_error(X, y, ks)
        ),
        'The default score of a regressor is R². Pass `scoring="neg_mean_absolute_error"`.': lambda X, y, ks: (
            -GridSearchCV(KNeighborsRegressor(), {"n_neighbors": ks}, cv=3).fit(X, y).best_score_
        ),
        "That is the default of five folds. Pass `cv=3`.": _search_five_folds,
    },
    hints=[
        "The grid is a dictionary with one key, the name of the model's argument.",
        "After `fit`, look at `best_score_`.",
    ],
)
def find_lowest_error(X: Floats, y: Floats, ks: list[int]) -> float:
    """This score did the choosing, so it is a little too good. Report the error on a test set."""
    from sklearn.neighbors import KNeighborsRegressor

    search = GridSearchCV(KNeighborsRegressor(), {"n_neighbors": ks}, scoring="neg_mean_absolute_error", cv=3)
    return -search.fit(X, y).best_score_
