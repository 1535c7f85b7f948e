"""Export a tree as indented text, as rules or as nested dictionaries, and a decision path as text."""

from collections.abc import Collection
from typing import Any

from mlhelpers.models.tree.formatting import format_condition, format_prediction, format_samples
from mlhelpers.models.tree.node import Node
from mlhelpers.preprocessing.features import format_feature_name

MAX_VISIBLE_LEAVES = 25  # a collapsed subtree counts as one
MAX_VISIBLE_DEPTH = 8


def select_visible_nodes(root: Node, max_depth: int | None = None, keep: Collection[Node] = ()) -> set[Node]:
    """Return the nodes down to `max_depth`, or by default as many as stay readable, and always those in `keep`."""
    visible, level, n_leaves = {root}, [root], 1
    for depth in range(MAX_VISIBLE_DEPTH if max_depth is None else max_depth):
        sibling_groups = [sorted(node.children.values(), key=lambda child: -child.size) for node in level]
        n_leaves += sum(len(siblings) - 1 for siblings in sibling_groups if siblings)
        if max_depth is None and n_leaves > MAX_VISIBLE_LEAVES and depth > 0:
            break
        level = [*siblings[:MAX_VISIBLE_LEAVES] for siblings in sibling_groups]
        visible.update(level)
    return visible.union(keep)


def describe_hidden_leaves(node: Node, visible: Collection[Node]) -> str:
    """Count the leaves below those children of `node` that are not `visible`. Return "" if there are none."""
    children = node.children.values()
    counts = [child.n_leaves for child in children if child not in visible]
    if not counts:
        return ""
    other = "" if len(counts) == len(children) else "other "
    return f"1 {other}leaf folded away" if sum(counts) == 1 else f"{sum(counts):,} {other}leaves folded away"


def export_text(root: Node, visible: Collection[Node]) -> str:
    """Return one line for each visible node, indented by its depth."""
    lines = []
    for node in root.walk(visible):
        line = "    " * node.depth + (format_condition(node) if node.depth else "all examples")
        prediction, samples = format_prediction(node), format_samples(node)
        if node.is_leaf:
            line += f": {prediction} ({samples})"
        else:
            line += f" ({samples})" if node.classes else f" ({samples}, mean {prediction})"
        lines.append(f"{line} [{hidden}]" if (hidden := describe_hidden_leaves(node, visible)) else line)
    return "\n".join(lines)


def export_rules(root: Node) -> list[str]:
    """Return one rule for each leaf, without the conditions that a later one makes redundant."""
    rules: list[str] = []
    stack: list[tuple[Node, dict[Any, str]]] = [(root, {})]
    while stack:
        node, conditions = stack.pop()
        for branch, child in reversed(node.children.items()):
            # A tighter bound replaces one on the same side, and "is red" replaces "is not blue".
            kept = conditions
            if node.is_one_vs_rest and branch == "==":
                kept = {key: text for key, text in conditions.items() if key[0] != node.feature}
            condition = format_condition(child, is_exact=True)
            stack.append((child, kept | {(node.feature, branch, node.value): condition}))
        if node.is_leaf:
            premise = f"if {' and '.join(conditions.values())} then" if conditions else "always"
            rules.append(f"{premise} {format_prediction(node)} ({format_samples(node)})")
    return rules


def export_decision_path(end: Node, record: dict[Any, Any]) -> str:
    """Return the conditions that led the sample `record` to the node `end`, one on each line."""
    lines = [format_condition(node, record[node.parent.feature]) for node in end.path[1:]]
    if not end.is_leaf:
        value = "(missing)" if record[end.feature] is None else record[end.feature]
        lines.append(f"{format_feature_name(end.feature)} is {value}, which no training example here had")
    samples = format_samples(end)
    basis = f"training examples here: {samples}" if end.classes else f"the mean of the {samples} here"
    return "\n".join([*lines, f"so predict {format_prediction(end)} ({basis})"])


def export_dict(root: Node) -> dict[str, Any]:
    """Return the tree as nested dictionaries. Children are built before their parents, so there is no recursion."""
    subtrees: dict[Node, dict[str, Any]] = {}
    for node in reversed(list(root.walk())):
        subtree = subtrees[node] = {"label": node.label}
        if not node.is_leaf:
            subtree["feature"] = node.feature
            if node.threshold is not None:
                subtree["threshold"] = node.threshold
            if node.is_one_vs_rest:
                subtree["value"] = node.value
            subtree["children"] = {branch: subtrees.pop(child) for branch, child in node.children.items()}
    return subtrees[root]
