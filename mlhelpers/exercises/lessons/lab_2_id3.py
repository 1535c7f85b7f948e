"""Lab 2."""

from collections import Counter
from math import log, log2

from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler
from mlhelpers.exercises.lessons.lesson_10_trees import Nested, generate_row, generate_tree

Example = dict[str, str]
_DAYS = [{"sky": "sun", "wind": "calm"}, {"sky": "sun", "wind": "gale"}, {"sky": "rain", "wind": "calm"}]


@register_exercise(
    cases=[(["yes", "no"],), (["yes", "yes", "yes", "no"],)],
    generator=lambda draw: (draw.labels(draw.size),),
    mistakes={
        "You used the natural logarithm. Bits need `log2`.": lambda labels: compute_entropy(labels) * log(2),
        "The sign is wrong. Entropy is never negative.": lambda labels: -compute_entropy(labels),
    },
    hints=["Count each class first.", "The sum has one term for each class."],
)
def compute_entropy(labels: list[str]) -> float:
    """A `Counter` lists only the classes that occur, so no proportion is 0."""
    proportions = [count / len(labels) for count in Counter(labels).values()]
    return -sum([p * log2(p) for p in proportions])


@register_exercise(
    cases=[(["sun", "sun", "rain"], ["yes", "no", "no"])],
    generator=lambda draw: (draw.some(["sun", "rain", "fog"], draw.size + 1), draw.labels(draw.size + 1)),
    mistakes={
        "That is the entropy that remains. Subtract it from the entropy before the split.": lambda values, labels: (
            compute_entropy(labels) - compute_gain(values, labels)
        ),
        "The sign is wrong. Gain is the entropy before, minus the entropy after.": lambda values, labels: (
            -compute_gain(values, labels)
        ),
    },
    hints=[
        "For each different value, collect the labels that stand beside it.",
        "Weight each branch's entropy by its proportion of the examples.",
    ],
)
def compute_gain(values: list[str], labels: list[str]) -> float:
    """Start with the entropy of all the labels, and take away each branch's weighted entropy."""
    gain = compute_entropy(labels)
    for branch_value in set(values):
        branch = [label for value, label in zip(values, labels) if value == branch_value]
        gain -= len(branch) / len(labels) * compute_entropy(branch)
    return gain


def _generate_dataset(draw: InputSampler) -> Case:
    options = {"sky": ["sun", "rain", "fog"], "wind": ["calm", "gale"], "day": ["Sat", "Sun"]}
    names, count = draw.sample(sorted(options), draw.randint(2, 3)), draw.size + draw.choice([0, 0, 4])
    examples = [{name: draw.choice(options[name]) for name in names} for _ in range(count)]
    return examples, draw.some(["yes", "no", "maybe"], count)


def _reverse_features(examples: list[Example]) -> list[Example]:
    return [dict(reversed(example.items())) for example in examples]


@register_exercise(
    cases=[(_DAYS, ["yes", "no", "yes"]), (_DAYS[:2], ["yes", "yes"]), (_DAYS[:1], ["yes"])],
    generator=_generate_dataset,
    mistakes={
        "Of equally good features you kept the last. Keep the first.": lambda examples, labels: (
            choose_feature(_reverse_features(examples), labels)
        ),
        "No feature has two values here, so return None.": lambda examples, labels: (
            choose_feature(examples, labels) or next(iter(examples[0]))
        ),
    },
    hints=[
        "Looping over `examples[0]` gives the names of the features.",
        "Skip a feature if `len(set(values))` is 1, and round each gain before you compare.",
    ],
)
def choose_feature(examples: list[Example], labels: list[str]) -> str | None:
    """A feature with a gain of 0 is still a candidate, since the next split may need it. `max` keeps the first of
    equal gains."""
    gains = {}
    for feature in examples[0]:
        values = [example[feature] for example in examples]
        if len(set(values)) > 1:
            gains[feature] = round(compute_gain(values, labels), 9)
    return max(gains, key=gains.get, default=None)


@register_exercise(
    cases=[(_DAYS, ["yes", "no", "yes"]), ([_DAYS[0], _DAYS[0]], ["yes", "no"])],
    generator=_generate_dataset,
    mistakes={
        "The tree always stops at its root. Grow a child for each value.": lambda examples, labels: {
            "label": grow_tree(examples, labels)["label"]
        },
        "Of equally good features you kept the last. Keep the first.": lambda examples, labels: grow_tree(
            _reverse_features(examples), labels
        ),
    },
    hints=[
        "Write the leaf first: find the label, and return if either stopping rule holds.",
        "For each value, make two shorter lists, of examples and of labels, and call `grow_tree` on them.",
    ],
)
def grow_tree(examples: list[Example], labels: list[str]) -> Nested:
    """Every branch is smaller than its parent, because the feature has at least two values. So the recursion ends."""
    label = Counter(sorted(labels)).most_common()[0][0]
    feature = choose_feature(examples, labels)
    if len(set(labels)) == 1 or feature is None:
        return {"label": label}
    children = {}
    for value in {example[feature] for example in examples}:
        indices = [i for i in range(len(examples)) if examples[i][feature] == value]
        children[value] = grow_tree([examples[i] for i in indices], [labels[i] for i in indices])
    return {"label": label, "feature": feature, "children": children}


def _follow_to_leaf(tree: Nested, example: Example) -> str:
    return (
        _follow_to_leaf(tree["children"][example[tree["feature"]]], example)
        if "feature" in tree
        else tree["label"]
    )


@register_exercise(
    cases=[
        ({"label": "no", "feature": "sky", "children": {"sun": {"label": "yes"}}}, {"sky": sky})
        for sky in ("sun", "fog")
    ],
    generator=lambda draw: (generate_tree(draw), generate_row(draw)),
    mistakes={
        "Not every value has a branch. Such an example takes the label of the node where it stops.": _follow_to_leaf,
        "That is always the label of the root. Follow the branches.": lambda tree, example: tree["label"],
    },
    hints=["There are two reasons to stop at a node.", 'Otherwise, go on with `tree["children"][value]`.'],
)
def predict_tree(tree: Nested, example: Example) -> str:
    """A path never forks, so a loop does as well as a recursion."""
    while "feature" in tree and example[tree["feature"]] in tree["children"]:
        tree = tree["children"][example[tree["feature"]]]
    return tree["label"]
