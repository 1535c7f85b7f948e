"""Lesson 10."""

from collections.abc import Sequence
from typing import Any

from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler

Nested = dict[str, Any]

_LEAF = {"label": "yes"}
_STUMP = {"label": "no", "feature": "windy", "children": {"no": {"label": "yes"}, "yes": {"label": "no"}}}
_TWO = {"label": "yes", "feature": "outlook", "children": {"overcast": {"label": "yes"}, "rainy": _STUMP}}
_THREE = {
    "label": "no",
    "feature": "humidity",
    "children": {"high": dict(_STUMP, label="yes"), "normal": _TWO, "low": {"label": "no"}},
}
_VALUES = {
    "outlook": ["sunny", "overcast", "rainy"],
    "windy": ["no", "yes"],
    "humidity": ["high", "normal"],
    "temperature": ["hot", "mild", "cool"],
}


def generate_tree(draw: InputSampler, labels: Sequence[str] = ("yes", "no")) -> Nested:
    """A lopsided tree that asks about no feature twice on one path."""

    def node(features: list[str], split_probability: float) -> Nested:
        label = draw.choice(labels)
        if not features or draw.random() > split_probability:
            return {"label": label}
        feature, *rest = draw.sample(features, len(features))
        values = draw.sample(_VALUES[feature], draw.randint(2, len(_VALUES[feature])))
        children = {value: node(rest, min(0.5, draw.size / 16)) for value in values}
        return {"label": label, "feature": feature, "children": children}

    return node(list(_VALUES), 0.95)


def _count_splits(tree: Nested) -> int:
    return 1 + sum(map(_count_splits, tree["children"].values())) if "feature" in tree else 0


@register_exercise(
    cases=[(_LEAF,), (_STUMP,), (_TWO,), (_THREE,)],
    generator=lambda draw: (generate_tree(draw),),
    mistakes={
        "One too many. A leaf has no split, so its depth is 0.": lambda tree: depth(tree) + 1,
        "You counted every split in the tree. An example follows one branch, so take the deepest, not the sum.": (
            _count_splits
        ),
    },
    hints=[
        "Follow the plan of `count_leaves`. What is the depth of a leaf?",
        "Suppose that you know the depth of every child. The node's own split adds 1 to which of them?",
    ],
)
def depth(tree: Nested) -> int:
    """A leaf has no split. Any other node adds one to the depth of its deepest child."""
    if "feature" not in tree:
        return 0
    return 1 + max([depth(child) for child in tree["children"].values()])


def _list_path_features(tree: Nested, row: Nested, skip_unseen: bool) -> list[str]:
    if "feature" not in tree or (skip_unseen and row[tree["feature"]] not in tree["children"]):
        return []
    return [tree["feature"], *_list_path_features(tree["children"][row[tree["feature"]]], row, skip_unseen)]


def generate_row(draw: InputSampler) -> dict[str, str]:
    """An example for `generate_tree`, some of whose values have no branch."""
    return {feature: draw.choice([*values, *values, "unknown"]) for feature, values in _VALUES.items()}


def _generate_questions_asked_case(draw: InputSampler) -> Case:
    row = generate_row(draw)
    return generate_tree(draw), row


@register_exercise(
    cases=[
        (_LEAF, {"windy": "no"}),
        (_STUMP, {"windy": "no"}),
        (_TWO, {"windy": "yes", "outlook": "rainy"}),
        (_TWO, {"windy": "yes", "outlook": "foggy"}),
        (_THREE, {"outlook": "rainy", "humidity": "normal", "windy": "gusty"}),
        (_THREE, {"outlook": "overcast", "humidity": "normal", "windy": "no"}),
        (
            {"label": "no", "feature": "temperature", "children": {"hot": _TWO}},
            {"temperature": "hot", "outlook": "overcast"},
        ),
    ],
    generator=_generate_questions_asked_case,
    mistakes={
        "Not every value has a branch. Check with `in` before you follow one.": (
            lambda tree, row: _list_path_features(tree, row, skip_unseen=False)
        ),
        "A split with no branch for the value was still reached, so it belongs in the list.": (
            lambda tree, row: _list_path_features(tree, row, skip_unseen=True)
        ),
        "The right features, but last to first. The root's comes first.": (
            lambda tree, row: questions_asked(tree, row)[::-1]
        ),
    },
    hints=[
        "Walk down as `predict` does, and keep a list. When is the right moment to add to it?",
        "Add the node's feature first. Only then look at whether the value has a branch.",
    ],
)
def questions_asked(tree: Nested, row: Nested) -> list[str]:
    """There are two ways to stop. A leaf adds nothing to the list; a split with no branch for the value
    adds itself. Otherwise this node's feature comes before all the later ones."""
    if "feature" not in tree:
        return []
    value = row[tree["feature"]]
    if value not in tree["children"]:
        return [tree["feature"]]
    later = questions_asked(tree["children"][value], row)
    return [tree["feature"]] + later


@register_exercise(
    cases=[(_LEAF, 0), (_LEAF, 2), (_STUMP, 0), (_STUMP, 1), (_TWO, 1), (_THREE, 1), (_THREE, 2)],
    generator=lambda draw: (generate_tree(draw), draw.randint(0, 4)),
    mistakes={
        "One level too deep. With `max_depth` = 0, even the root must be a leaf.": lambda tree, max_depth: (
            cut_back(tree, max_depth + 1)
        ),
        "One level too shallow. With `max_depth` = 1, the root keeps its split.": (
            lambda tree, max_depth: cut_back(tree, max(max_depth - 1, 0))
        ),
        "The limit never shrinks. Each child has one split fewer to spend: pass `max_depth - 1`.": (
            lambda tree, max_depth: tree if max_depth else cut_back(tree, 0)
        ),
    },
    hints=[
        "There are two cases that stop: the node is a leaf already, or `max_depth` is 0. Both return a leaf.",
        "Otherwise build a new dictionary with the same label and feature, and cut back each of its children.",
    ],
)
def cut_back(tree: Nested, max_depth: int) -> Nested:
    """Every node already knows its prediction, so making it a leaf just means leaving its split out. We
    build new dictionaries all the way down, and so the original is untouched."""
    if max_depth == 0 or "feature" not in tree:
        return {"label": tree["label"]}
    children = {}
    for value, child in tree["children"].items():
        children[value] = cut_back(child, max_depth - 1)
    return {"label": tree["label"], "feature": tree["feature"], "children": children}


def _count_last_path(tree: Nested) -> int:
    return 1 + _count_last_path([*tree["children"].values()][-1]) if "feature" in tree else 1


@register_exercise(
    cases=[(_STUMP,), (_LEAF,), (_TWO,), (_THREE,)],
    generator=lambda draw: (generate_tree(draw),),
    buggy_version=_count_last_path,
    mistakes={
        "Only the leaves were counted. A node with a split is a node too.": lambda tree: (
            count_nodes(tree) - _count_splits(tree)
        ),
        "Only the splits were counted. A leaf is a node too.": _count_splits,
    },
    hints=[
        "Follow the loop by hand for a root with two leaves.",
        "After the second turn, what has become of the first child's count?",
    ],
)
def count_nodes(tree: Nested) -> int:
    """The given loop replaced its total on each turn, so only the last child counted."""
    if "feature" not in tree:
        return 1
    n_below = 0
    for child in tree["children"].values():
        n_below += count_nodes(child)
    return 1 + n_below
