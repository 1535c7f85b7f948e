"""Format one node as text: the condition that leads to it, its prediction, and its training samples."""

import math
import re
from typing import Any

import pandas as pd

from mlhelpers.models.tree.node import Node
from mlhelpers.models.tree.structure import MISSING_BRANCH
from mlhelpers.preprocessing.features import (
    DATETIME_TYPES,
    NUMBER_TYPES,
    CategoricalFeature,
    format_feature_name,
)
from mlhelpers.preprocessing.threshold_format import DAY, format_threshold
from mlhelpers.utils.text import format_significant


def format_condition(node: Node, value: Any = None, is_exact: bool = False) -> str:
    """Return the parent's feature and the branch to `node`, such as "outlook is sunny" or "humidity > 75"."""
    parent = node.parent
    is_comparison = parent.threshold is not None and node.tree.branches[node.index] != MISSING_BRANCH
    verb = "" if is_comparison else "is "
    return f"{format_feature_name(parent.feature)} {verb}{format_branch(node, value, is_exact)}"


def format_branch(node: Node, value: Any = None, is_exact: bool = False) -> str:
    """Return the label of the branch to `node`, such as "sunny", "not sunny" or "> 75".

    A threshold gets enough digits for the text to be true of every training sample, and of `value` if it is given.
    With `is_exact`, that of a continuous feature gets all its digits.
    """
    tree, parent, branch = node.tree, node.parent, node.tree.branches[node.index]
    if isinstance(feature := parent.split_feature, CategoricalFeature):
        category = parent.value if parent.is_one_vs_rest else feature.categories[branch]
        text = "(missing)" if category is None else str(category)
        return f"not {text}" if parent.is_one_vs_rest and branch == 1 else text
    if feature is None or branch == MISSING_BRANCH:
        return "(missing)"
    threshold, lower, upper = (
        float(array[parent.index]) for array in (tree.thresholds, tree.lower, tree.upper)
    )
    if value is not None and feature.inferred_type in NUMBER_TYPES:
        lower, upper = (max(lower, float(value)), upper) if branch == 0 else (lower, min(upper, float(value)))
    resolution = 0 if node.resolutions is None else float(node.resolutions[tree.features[parent.index]])
    is_datetime = value is not None and feature.inferred_type in DATETIME_TYPES
    if is_datetime and feature.encode(pd.Series([value]))[0] % DAY:
        resolution = 0  # `value` has a time of day, which the training samples may lack
    if is_exact and not resolution:
        lower, upper = threshold, math.nextafter(threshold, math.inf)
    return f"{('<=', '>')[branch]} {format_threshold(feature, threshold, lower, upper, resolution)}"


def format_prediction(node: Node) -> str:
    """Return `node.label` as text. A mean gets four digits, and more if the tree's other means are that close."""
    if node.classes:
        return str(node.label)
    magnitude, value_range = abs(node.label), node.tree.range_of_means
    extra_digits = int(math.log10(magnitude / value_range)) if 0 < value_range < magnitude else 0
    integer_digits = len(f"{magnitude:.0f}")
    return format_significant(node.label, min(max(4 + extra_digits, integer_digits), 15))


def format_samples(node: Node) -> str:
    """Return the node's class counts or its size, such as "2 no, 3 yes" or "5 rows"."""
    if not node.classes:
        return "1 example" if node.size == 1 else f"{node.size:,} examples"
    return ", ".join(format_class_count(label, count) for label, count in node.counts.items() if count)


def format_class_count(label: Any, count: float) -> str:
    """Keep a label that starts with a digit apart from its count.

    >>> format_class_count("yes", 9), format_class_count(0, 19)
    ('9 yes', '19 of class 0')
    """
    starts_with_digit = re.match(r"[-+.]?\d", str(label))
    text = f"{count:,}" if isinstance(count, int) else format_significant(count, 4)  # weighted samples
    return f"{text} of class {label}" if starts_with_digit else f"{text} {label}"
