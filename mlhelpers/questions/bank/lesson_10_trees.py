"""Lesson 10: growing a tree, and predicting with it."""

from itertools import product
from operator import eq
from random import Random

lazy import pandas as pd

from mlhelpers.questions import (
    Figure,
    Mistake,
    Number,
    Option,
    Question,
    Scenario,
    choose_scenario,
    define_question_type,
    format_table,
    join_values,
)
from mlhelpers.questions.bank.shared import Counts, compute_gain, count_branches, format_gain
lazy from mlhelpers import plot
lazy from mlhelpers.models.tree.model import DecisionTree

FEATURES = {"Sky": ["sun", "cloud", "rain"], "Wind": ["calm", "windy"], "Ground": ["dry", "wet"]}


def sample_days(rng: Random) -> tuple[list[tuple[str, str, str]], dict[str, list[Counts]]]:
    """Return 8 days with every combination of sky and wind, and the branches of a split on each feature.

    Equal days have equal labels, and no branch is ever empty, so every version of ID3 grows the same tree.
    """
    days = [
        (sky, wind, rng.choice(["yes", "no"])) for sky, wind in product(FEATURES["Sky"], FEATURES["Wind"])
    ]
    days = sorted(days + rng.choices(days, k=2), key=days.index)
    skies, winds, labels = zip(*days, strict=True)
    return days, {"Sky": count_branches(skies, labels), "Wind": count_branches(winds, labels)}


@define_question_type(10, "Grow a tree")
def ask_leaf_count(rng: Random) -> Question | None:
    days, branches = sample_days(rng)
    other, root = sorted(branches, key=lambda name: compute_gain(branches[name]))
    if compute_gain(branches[root]) - compute_gain(branches[other]) < 0.08:
        return None

    def count_leaves(first: str, second: str) -> int:
        return sum(len(FEATURES[second]) if all(counts) else 1 for counts in branches[first])

    mixed = [value for value, counts in zip(FEATURES[root], branches[root], strict=True) if all(counts)]
    if not mixed:
        return None
    leaf_count, other_count = count_leaves(root, other), count_leaves(other, root)
    return Question(
        "ID3 grows a tree for the label Walk, with one branch for each value, until every leaf is pure."
        + format_table(["Sky", "Wind", "Walk"], days),
        "How many leaves does the tree have?",
        Number(leaf_count),
        [
            f"Sky gains {format_gain(branches['Sky'])}.",
            f"Wind gains {format_gain(branches['Wind'])}.",
            f"The root splits on {root}. "
            f"The labels are still mixed for {join_values(mixed)}, and every other branch is a leaf.",
            f"A mixed branch splits on {other}, into {len(FEATURES[other])} leaves. In all, there are {leaf_count}.",
        ],
        [
            Mistake(
                other_count if other_count != leaf_count else None,
                f"That is the tree with {other} at the root, but {root} gains more.",
            ),
            Mistake(leaf_count + 1 + len(mixed), "That counts the internal nodes as well as the leaves."),
            Mistake(len(FEATURES[root]), "That stops at the root, but a mixed branch is split again."),
        ],
    )


@define_question_type(10, "Follow the branches")
def ask_tree_predictions(rng: Random) -> Question | None:
    days = list(product(*FEATURES.values()))
    # For each sky, the index of the feature that decides (or None), and the labels of its two values.
    rules = {
        sky: (index, rng.sample(["yes", "no"], 2))
        for sky, index in zip(FEATURES["Sky"], rng.sample([None, 1, 2], 3), strict=True)
    }

    def predict(day: tuple[str, ...]) -> str:
        index, labels = rules[day[0]]
        return labels[0 if index is None else list(FEATURES.values())[index].index(day[index])]

    test_days, y_true = rng.sample(days, 5), rng.choices(["yes", "no"], k=5)
    y_pred = list(map(predict, test_days))
    right_count = sum(map(eq, y_true, y_pred, strict=True))
    if right_count < 2 or y_pred.count("yes") == right_count:
        return None
    model = DecisionTree().fit(pd.DataFrame(days * 2, columns=list(FEATURES)), list(map(predict, days)) * 2)
    return Question(
        "The tree in the figure predicts Walk. Here is a test set."
        + format_table(
            [*FEATURES, "Walk"], [[*day, label] for day, label in zip(test_days, y_true, strict=True)]
        ),
        "How many of the five test examples does the tree get right?",
        Number(right_count),
        [
            f"From top to bottom, the examples reach leaves that say {join_values(y_pred)}.",
            f"Compared with the column Walk, {right_count} are right.",
        ],
        [Mistake(5 - right_count, "That counts the errors.")],
        Figure(f"Decision tree: {'; '.join(model.rules())}.", lambda: plot.tree(model)),
    )


@define_question_type(10, "What happens at this node?")
def ask_node_action(rng: Random) -> Question:
    pure, majority, split = options = [
        Option("It makes a pure leaf.", "A leaf is pure only if all its training examples have one label."),
        Option(
            "It makes a leaf that predicts the majority class, with some errors.",
            "ID3 accepts errors only when no feature is left that separates the examples.",
        ),
        Option(
            "It splits the node.",
            "ID3 splits only if the labels are mixed and some feature separates the examples.",
        ),
    ]
    large, small = rng.randint(5, 12), rng.randint(1, 3)
    start = "ID3, with no depth limit, reaches a node with"
    return choose_scenario(
        rng,
        "What does it do there?",
        options,
        Scenario(
            pure,
            f"{start} {large} examples, all labelled yes. They differ in two features that have not been used.",
            "The entropy is 0, so there is nothing left to gain.",
            {split: "A tree need not use every feature."},
        ),
        Scenario(
            majority,
            f"{start} {large} yes and {small} no. Every feature has been used on the way to it.",
            "These examples agree in every feature, so no split can separate them.",
        ),
        Scenario(
            split,
            f"{start} {large * 10} yes and {small} no. An unused feature has a small positive gain.",
            "The labels are mixed and a feature helps, so it goes on.",
            {majority: "Plain ID3 does not stop at nearly pure."},
        ),
        Scenario(
            split,
            f"{start} {large} yes and {small} no. "
            f"The only feature with a positive gain has been used in another branch, but not above this node.",
            "A feature is used up only along one path. Other branches may use it again.",
            {majority: "Each branch has its own list of unused features."},
        ),
    )


@define_question_type(10, "Off the map")
def ask_unseen_value(rng: Random) -> Question:
    root, inner, leaf = options = [
        Option("It finds no branch at the root.", "That needs a sky that the root has no branch for."),
        Option(
            "It finds no branch at the split on Wind.",
            "That needs a cloudy day, with a wind that this split has no branch for.",
        ),
        Option(
            "It reaches a leaf.",
            "An example reaches a leaf only if every split on its path has a branch for its value.",
        ),
    ]
    text = (
        "A tree's root splits on Sky. Its branches sun and rain are leaves. "
        "Its branch cloud splits on Wind, into the leaves "
        "calm and windy. In training, the wind was stormy only on rainy days. A new day has Sky = {} and Wind = {}."
    ).format
    return choose_scenario(
        rng,
        "What happens to that day?",
        options,
        Scenario(
            root,
            text(sky := rng.choice(["fog", "snow"]), rng.choice(["calm", "windy"])),
            f"The root has no branch for {sky}. A usual remedy is to predict that node's majority class.",
        ),
        Scenario(
            inner,
            text("cloud", "stormy"),
            "No stormy training day was cloudy, so that split has no branch for it. "
            "Many textbooks give it one anyway: a leaf that predicts the node's majority class.",
            {leaf: "The value was in the training set, but it never reached this node."},
        ),
        Scenario(
            leaf,
            text(sky := rng.choice(["sun", "rain"]), rng.choice(["stormy", "gusty"])),
            f"The branch {sky} is a leaf, so the day is never asked about its wind.",
        ),
    )
