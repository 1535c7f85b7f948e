"""Lab 3."""

from functools import partial
from typing import Any

from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler
from mlhelpers.exercises.lessons.lab_2_id3 import Example
from mlhelpers.exercises.lessons.lesson_10_trees import Nested, generate_row, generate_tree

_STUMP = {"label": "no", "feature": "windy", "children": {"no": {"label": "yes"}, "yes": {"label": "no"}}}
_DAYS = [{"windy": "no"}, {"windy": "yes"}, {"windy": "gusty"}]


def _generate_validation_set(draw: InputSampler) -> Case:
    count = draw.size - 1
    return [generate_row(draw) for _ in range(count)], draw.choices(["yes", "no"], k=count)


def _generate_select_branch_case(draw: InputSampler) -> Case:
    return *_generate_validation_set(draw), *draw.choice([*generate_row(draw).items()])


@register_exercise(
    cases=[(_DAYS, ["yes", "no", "no"], "windy", "yes"), (_DAYS, ["yes", "no", "no"], "windy", "calm")],
    generator=_generate_select_branch_case,
    mistakes={
        "The labels were not filtered. Filter both lists.": lambda examples, labels, feature, value: [
            select_branch(examples, labels, feature, value)[0],
            labels,
        ],
        "The two lists are swapped. The examples come first.": lambda examples, labels, feature, value: (
            select_branch(examples, labels, feature, value)[::-1]
        ),
    },
    hints=["`zip` walks along both lists together.", "Append to two new lists under one `if`."],
)
def select_branch(examples: list[Example], labels: list[str], feature: str, value: str) -> list[Any]:
    """Both lists are cut by the same indices, so they still line up."""
    indices = [i for i in range(len(examples)) if examples[i][feature] == value]
    return [[examples[i] for i in indices], [labels[i] for i in indices]]


def _generate_tree_and_validation_set(draw: InputSampler) -> Case:
    return generate_tree(draw), *_generate_validation_set(draw)


@register_exercise(
    cases=[(_STUMP, _DAYS, ["yes", "yes", "yes"]), (_STUMP, [], [])],
    generator=_generate_tree_and_validation_set,
    mistakes={
        "You counted the correct predictions.": lambda tree, examples, labels: (
            len(labels) - count_tree_errors(tree, examples, labels)
        ),
        "Every example got the label of the root. Follow the branches.": lambda tree, examples, labels: (
            count_tree_errors({"label": tree["label"]}, examples, labels)
        ),
    },
    hints=[
        "Predict each example as in lesson 10.",
        "An example stops at a leaf, or at a node with no branch for its value.",
    ],
)
def count_tree_errors(tree: Nested, examples: list[Example], labels: list[str]) -> int:
    """The inner loop is lesson 10's `predict`."""
    n_errors = 0
    for example, label in zip(examples, labels):
        node = tree
        while "feature" in node and example[node["feature"]] in node["children"]:
            node = node["children"][example[node["feature"]]]
        n_errors += node["label"] != label
    return n_errors


def _prune_wrongly(
    tree: Nested, examples: list[Example], labels: list[str], margin: int, is_top_down: bool
) -> Nested:
    leaf = {"label": tree["label"]}
    if "feature" not in tree:
        return leaf
    children = {}
    for value, child in tree["children"].items():
        branch = select_branch(examples, labels, tree["feature"], value)
        children[value] = _prune_wrongly(child, branch[0], branch[1], margin, is_top_down)
    pruned = tree | {"children": children}
    n_errors = count_tree_errors(tree if is_top_down else pruned, examples, labels)
    return pruned if n_errors < count_tree_errors(leaf, examples, labels) + margin else leaf


@register_exercise(
    cases=[(_STUMP, _DAYS, ["yes", "no", "no"]), (_STUMP, _DAYS, ["no", "no", "no"]), (_STUMP, [], [])],
    generator=_generate_tree_and_validation_set,
    mistakes={
        "When the subtree and the leaf make equally many errors, the leaf wins.": partial(
            _prune_wrongly, margin=1, is_top_down=False
        ),
        "A node was judged before its children were pruned. Work from the bottom up.": partial(
            _prune_wrongly, margin=0, is_top_down=True
        ),
    },
    hints=[
        "A leaf is returned as it is. Otherwise, build a new dictionary of pruned children.",
        "Each child is pruned with only the examples of its branch.",
        "Then count the errors of the new node, and those of a leaf with its label.",
    ],
)
def prune_tree(tree: Nested, examples: list[Example], labels: list[str]) -> Nested:
    """The recursive calls come before the comparison, and that is all that "bottom up" means."""
    leaf = {"label": tree["label"]}
    if "feature" not in tree:
        return leaf
    children = {}
    for value, child in tree["children"].items():
        branch_examples, branch_labels = select_branch(examples, labels, tree["feature"], value)
        children[value] = prune_tree(child, branch_examples, branch_labels)
    subtree = {"label": tree["label"], "feature": tree["feature"], "children": children}
    if count_tree_errors(subtree, examples, labels) < count_tree_errors(leaf, examples, labels):
        return subtree
    return leaf
