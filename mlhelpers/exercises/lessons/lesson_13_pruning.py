"""Lesson 13."""

from typing import Any

import numpy as np
lazy from sklearn.tree import DecisionTreeClassifier

from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler
from mlhelpers.exercises.lessons.lesson_10_trees import generate_tree
from mlhelpers.utils.arrays import Floats, Values


def _generate_worth_keeping_case(draw: InputSampler) -> Case:
    labels = np.array(draw.labels(2 * draw.size + 1))
    return labels[: draw.size], labels[draw.size : -1], str(labels[-1])


@register_exercise(
    cases=[
        (np.array(["A", "B"]), np.array(["A", "B"]), "A"),
        (np.array(["A", "B"]), np.array(["B", "B"]), "A"),
        (np.array(["A", "A", "B"]), np.array(["B", "B", "B"]), "A"),
        (np.array(["B", "B", "A"]), np.array(["B", "B", "B"]), "A"),
    ],
    generator=_generate_worth_keeping_case,
    mistakes={
        "When both are equally good, the simpler one wins: the leaf.": (
            lambda y_true, y_subtree, label: (y_true == y_subtree).sum() >= (y_true == label).sum()
        ),
        "True and False are the wrong way round. True means that the subtree stays.": (
            lambda y_true, y_subtree, label: not worth_keeping(y_true, y_subtree, label)
        ),
    },
    hints=[
        "A leaf would predict `label` for every one of these examples.",
        "Count the correct predictions of each, and compare.",
    ],
)
def worth_keeping(y_true: Values, y_subtree: Values, label: str) -> np.bool:
    """The subtree has to earn its place. With no evidence either way, we choose the leaf."""
    return (y_true == y_subtree).sum() > (y_true == label).sum()


def _generate_cheapest_case(draw: InputSampler) -> Case:
    trees = 1 + draw.size // 2
    leaves = draw.sample(range(1, 6 + trees), trees)
    min_errors = draw.choice([0, 0, 0, 0, 100, 10_000])
    errors = draw.choices(range(min_errors, min_errors + 10), k=trees)
    return leaves, errors, draw.choice([0, 0.5, 1, 1, 2, 4])


@register_exercise(
    cases=[
        ([1, 3], [10, 2], 1),
        ([1, 3, 20], [10, 2, 0], 1),
        ([1, 3], [10, 2], 4),
        ([3, 1], [2, 10], 4),
        ([2, 5, 9, 40], [30, 12, 8, 0], 0.5),
    ],
    generator=_generate_cheapest_case,
    mistakes={
        "That tree has the fewest errors. Its leaves cost something too.": (
            lambda leaves, errors, alpha: leaves[errors.index(min(errors))]
        ),
        "You chose by the fewest errors. Add `alpha` for each leaf before you compare.": (
            lambda leaves, errors, alpha: cheapest(leaves, errors, 0)
        ),
        "That is the lowest cost. Return the number of leaves of that tree.": (
            lambda leaves, errors, alpha: min(wrong + alpha * size for size, wrong in zip(leaves, errors))
        ),
    },
    hints=["Work out the cost of each tree.", "`min` of (cost, leaves) pairs settles equal costs for you."],
)
def cheapest(leaves: list[int], errors: list[int], alpha: float) -> int:
    """Alpha is a hyperparameter like k: at 0 the largest tree wins, and at a high value a single leaf. This is the
    idea behind scikit-learn's `ccp_alpha`."""
    costs = [(wrong + alpha * size, size) for size, wrong in zip(leaves, errors)]
    return min(costs)[1]


def _create_node(label: str, **children: Any) -> dict[str, Any]:
    return {"label": label, "feature": "windy", "children": children} if children else {"label": label}


_YES, _NO = _create_node("yes"), _create_node("no")


def _simplify_once(tree: dict[str, Any]) -> dict[str, Any]:
    children = tree.get("children", {})
    if all(child == {"label": tree["label"]} for child in children.values()):
        return {"label": tree["label"]}
    return tree | {"children": {value: _simplify_once(child) for value, child in children.items()}}


@register_exercise(
    cases=[
        (_YES,),
        (_create_node("yes", a=_YES, b=_YES),),
        (_create_node("yes", a=_YES, b=_NO),),
        (_create_node("yes", a=_NO, b=_NO),),
        (_create_node("yes", a=_YES, b=_create_node("yes", a=_YES, b=_NO)),),
        (_create_node("yes", a=_YES, b=_create_node("yes", a=_YES, b=_YES)),),
        (_create_node("yes", a=_create_node("no", a=_NO, b=_NO), b=_create_node("yes", a=_YES, b=_NO)),),
    ],
    generator=lambda draw: (generate_tree(draw, draw.choice([["yes", "no"], ["no", *["yes"] * 6]])),),
    mistakes={
        "A node was judged before its children were simplified. Work from the bottom up.": _simplify_once,
        "Nothing was removed. A split whose children all repeat its label becomes a leaf.": lambda tree: tree,
    },
    hints=[
        "Simplify the children first, into a new dictionary.",
        'Then ask whether each of them equals `{"label": tree["label"]}`.',
    ],
)
def simplify(tree: dict[str, Any]) -> dict[str, Any]:
    """Removing one useless split can reveal another above it, so the children go first. Real pruning works
    from the bottom up for the same reason."""
    leaf = {"label": tree["label"]}
    if "feature" not in tree:
        return leaf
    children = {}
    for value, child in tree["children"].items():
        children[value] = simplify(child)
    if list(children.values()) == [leaf] * len(children):
        return leaf
    return {"label": tree["label"], "feature": tree["feature"], "children": children}


def _generate_count_limited_leaves_case(draw: InputSampler) -> Case:
    count = 4 + 2 * draw.size  # one feature, so that no tie between features is decided at random
    return (
        np.array(draw.sample(range(50), count))[:, None],
        draw.binary_labels(count),
        sorted(draw.sample(range(1, 5), 2)),
    )


def _count_leaves_by(name: str, X: Floats, y: Values, values: list[int]) -> list[int]:
    return [DecisionTreeClassifier(**{name: value}).fit(X, y).get_n_leaves() for value in values]


@register_exercise(
    cases=[(np.arange(6)[:, None], np.array(list("AABABB")), [1, 3])],
    generator=_generate_count_limited_leaves_case,
    count=100,
    mistakes={
        "You limited the depth. Look for the argument that limits the size of a leaf.": lambda X, y, sizes: (
            _count_leaves_by("max_depth", X, y, sizes)
        ),
        "Every tree was grown with no limit. Pass each size to its tree.": lambda X, y, sizes: (
            count_limited_leaves(X, y, [1] * len(sizes))
        ),
    },
    hints=[
        "Two arguments begin with `min_samples`. Which is about leaves?",
        "A fitted tree has the method `get_n_leaves()`.",
    ],
)
def count_limited_leaves(X: Floats, y: Values, sizes: list[int]) -> list[int]:
    """This is pre-pruning too. Unlike a depth limit, it lets the tree go deep where there are many examples."""
    return [DecisionTreeClassifier(min_samples_leaf=size).fit(X, y).get_n_leaves() for size in sizes]
