"""Reference implementations of the models, in plain Python loops. Missing values are None."""

import math
import statistics
from collections import Counter
from itertools import pairwise

from scipy.optimize import brentq
from scipy.stats import binom


def compute_entropy(labels):
    return -sum(n / len(labels) * math.log2(n / len(labels)) for n in Counter(labels).values())


def compute_gini(labels):
    return 1 - sum((n / len(labels)) ** 2 for n in Counter(labels).values())


def compute_variance(targets):
    mean = statistics.fmean(targets)
    return statistics.fmean((target - mean) ** 2 for target in targets)


def find_majority(labels):
    return max(sorted(set(labels)), key=labels.count)


def compute_branch(value, split):
    """A split is {"threshold": 4.5}, {"value": "red"}, or {} for a branch to each value."""
    if "value" in split:
        return "==" if value == split["value"] else "!="
    if "threshold" not in split or value is None:
        return value
    return "<=" if value <= split["threshold"] else ">"


def list_splits(column, binary):
    present = sorted({value for value in column if value is not None})
    if any(isinstance(value, str) for value in present):
        return [{"value": value} for value in [*present, None]] if binary else [{}]
    splits = present if len(present) == 1 else [(low + high) / 2 for low, high in pairwise(present)]
    return [{"threshold": split} for split in splits]


def find_best_split(column, labels, impurity=compute_entropy, min_samples_leaf=1, binary=False):
    """Return (gain, split), or None if the feature has no valid split."""
    candidates = []
    for split in list_splits(column, binary):
        groups = {}
        for value, label in zip(column, labels, strict=True):
            groups.setdefault(compute_branch(value, split), []).append(label)
        if sum(len(group) >= min_samples_leaf for group in groups.values()) >= 2:
            child_impurity = sum(len(group) / len(labels) * impurity(group) for group in groups.values())
            candidates.append((impurity(labels) - child_impurity, split))
    return next(
        (split for split in candidates if split[0] >= max(gain for gain, _ in candidates) - 1e-12), None
    )


def compute_gain_ratio(column, gain, split):
    return gain / compute_entropy([compute_branch(value, split) for value in column])


def grow_tree(rows, labels, max_depth=None, min_samples_split=2, criterion="gain", **split_parameters):
    """The other parameters are those of `find_best_split`. The criterion "variance" grows a regression tree."""
    node = {"label": statistics.fmean(labels) if criterion == "variance" else find_majority(labels)}
    if len(set(labels)) == 1 or max_depth == 0 or len(rows) < min_samples_split:
        return node
    columns, impurity = (
        list(zip(*rows, strict=True)),
        {"gini": compute_gini, "variance": compute_variance}.get(criterion, compute_entropy),
    )
    splits = {
        name: split
        for name, column in enumerate(columns)
        if (split := find_best_split(column, labels, impurity, **split_parameters))
    }
    if not splits:
        return node
    scores = {name: gain for name, (gain, _) in splits.items()}
    if criterion == "gain_ratio":
        average = sum(scores.values()) / len(scores)
        scores = {
            name: compute_gain_ratio(columns[name], *splits[name])
            for name in scores
            if scores[name] >= average - 1e-12
        }
    feature = next(name for name in scores if scores[name] >= max(scores.values()) - 1e-12)
    node |= {"feature": feature, "children": {}} | splits[feature][1]
    branches = [compute_branch(row[feature], node) for row in rows]
    for branch in set(branches):
        kept = [index for index, actual in enumerate(branches) if actual == branch]
        child_max_depth = None if max_depth is None else max_depth - 1
        node["children"][branch] = grow_tree(
            [rows[index] for index in kept],
            [labels[index] for index in kept],
            child_max_depth,
            min_samples_split,
            criterion,
            **split_parameters,
        )
    return node


def predict_with_tree(tree, row):
    while "feature" in tree and (branch := compute_branch(row[tree["feature"]], tree)) in tree["children"]:
        tree = tree["children"][branch]
    return tree["label"]


def sum_squared_errors(leaf, targets):
    return sum((target - leaf["label"]) ** 2 for target in targets)


def estimate_errors(leaf, labels):
    """The number of rows, times the error rate at which so few errors would be seen only 25% of the time."""
    errors = count_errors(leaf, labels)
    return len(labels) * brentq(lambda rate: binom.cdf(errors, len(labels), rate) - 0.25, 0, 1, xtol=1e-14)


def count_errors(leaf, labels):
    return sum(label != leaf["label"] for label in labels)


def prune_tree(tree, rows, labels, compute_errors):
    """The pruned tree, and its errors."""
    leaf = {"label": tree["label"]}
    if "feature" not in tree:
        return leaf, compute_errors(leaf, labels)
    branches = [compute_branch(row[tree["feature"]], tree) for row in rows]
    terminal_labels = [
        label for label, branch in zip(labels, branches, strict=True) if branch not in tree["children"]
    ]
    children, total = {}, compute_errors(leaf, terminal_labels) if terminal_labels else 0
    for branch, child in tree["children"].items():
        kept = [index for index, actual in enumerate(branches) if actual == branch]
        children[branch], errors = prune_tree(
            child, [rows[i] for i in kept], [labels[i] for i in kept], compute_errors
        )
        total += errors
    leaf_errors = compute_errors(leaf, labels)
    return (leaf, leaf_errors) if leaf_errors <= total + 1e-9 else (tree | {"children": children}, total)


def predict_with_bayes(query, rows, labels, alpha):
    """Each class's probability, in sorted order."""
    logs = []
    for label in sorted(set(labels)):
        log = math.log(labels.count(label) / len(labels))
        for query_value, column in zip(query, zip(*rows, strict=True), strict=True):
            class_values = [
                value for value, sample_label in zip(column, labels, strict=True) if sample_label == label
            ]
            present = [value for value in column if value is not None]
            if not present or isinstance(present[0], str):
                if query_value in column:
                    log += math.log(
                        (class_values.count(query_value) + alpha)
                        / (len(class_values) + alpha * len(set(column)))
                    )
            elif query_value is not None and len(set(present)) > 1:
                class_values = [value for value in class_values if value is not None] or present
                step = statistics.median(high - low for low, high in pairwise(sorted(set(present))))
                std = max(statistics.pstdev(class_values), step / 6)
                log += math.log(1 / std) - ((query_value - statistics.mean(class_values)) / std) ** 2 / 2
        logs.append(log)
    joint = [math.exp(log - max(logs)) for log in logs]
    return [each / sum(joint) for each in joint]


def compute_distances(query, rows, metric="euclidean", p=2, scale=None):
    differences = [[] for _ in rows]
    for query_value, column in zip(query, zip(*rows, strict=True), strict=True):
        present = [value for value in column if value is not None]
        if not present:
            continue
        if isinstance(present[0], str):
            column_differences = [float(value != query_value) for value in column]
        else:
            divisor = {None: 1, "range": max(present) - min(present), "standard": statistics.pstdev(present)}[
                scale
            ]
            query_value, *column = (
                statistics.median(present) if value is None else value for value in (query_value, *column)
            )
            column_differences = [abs(value - query_value) / divisor if divisor else 0 for value in column]
        for row, difference in zip(differences, column_differences, strict=True):
            row.append(difference)
    if metric == "hamming":
        return [sum(difference != 0 for difference in row) for row in differences]
    if metric == "chebyshev":
        return [max(row, default=0) for row in differences]
    power = {"euclidean": 2, "manhattan": 1, "minkowski": p}[metric]
    return [sum(difference**power for difference in row) ** (1 / power) for row in differences]


def select_neighbours(distances, labels, k, weights="uniform"):
    """(distance, label, weight) for each neighbour."""
    radius = sorted(distances)[k - 1] * (1 + 1e-9)
    return [
        (
            distance,
            label,
            1 if weights == "uniform" else distance == 0 if min(distances) == 0 else 1 / distance,
        )
        for distance, label in zip(distances, labels, strict=True)
        if distance <= radius
    ]


def count_votes(distances, labels, k, weights="uniform"):
    """The winner, and each class's probability in sorted order."""
    neighbours, totals = (
        select_neighbours(distances, labels, k, weights),
        dict.fromkeys(sorted(set(labels)), 0),
    )
    for _, label, weight in neighbours:
        totals[label] += weight
    leaders = [label for label in totals if totals[label] >= max(totals.values()) * (1 - 1e-9)]
    nearest = {
        leader: min(distance for distance, label, _ in neighbours if label == leader) for leader in leaders
    }
    winner = next(label for label in leaders if nearest[label] <= min(nearest.values()) * (1 + 1e-9))
    return winner, [total / sum(totals.values()) for total in totals.values()]
