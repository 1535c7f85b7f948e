"""Draw decision trees, ours and scikit-learn's."""

from collections.abc import Collection, Sequence
from html import escape
from itertools import pairwise
from textwrap import wrap
from typing import Any

lazy from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
lazy from sklearn.utils.validation import check_is_fitted

from mlhelpers.models.tree.export import describe_hidden_leaves, export_text, select_visible_nodes
from mlhelpers.models.tree.formatting import (
    format_branch,
    format_class_count,
    format_prediction,
    format_samples,
)
from mlhelpers.models.tree.model import BaseDecisionTree
from mlhelpers.models.tree.node import Node
from mlhelpers.plot.graphviz import Diagram, Size, measure_boxes
from mlhelpers.plot.sklearn_trees import convert_sklearn_tree
from mlhelpers.plot.style import BLUE, GREY, INK, ORANGE, SKY, ClassStyle, assign_styles, lighten_colour
from mlhelpers.plot.tree_layout import Placement, Point, lay_out_indented, lay_out_top_down
from mlhelpers.preprocessing.features import format_feature_name
from mlhelpers.utils.text import replace_unprintable
from mlhelpers.utils.validation import check_integer

MAX_PATH_LENGTH = 10  # splits
MAX_LINE_LENGTH = 40  # characters; longer text is wrapped
MAX_WIDTH = 620  # points; a tree that would be wider than this is drawn as an indented list
ROW_SEPARATOR, CELL_SEPARATOR = "</td></tr><tr><td>", "</td><td>"  # how the parts of a box follow one another
BOLD = ", penwidth=2.5"
TEXT = f'fontname=Helvetica, fontsize=12, fontcolor="{INK}"'
BOX = f'shape=box, width=0.1, height=0.1, margin="0.08,0.02", {TEXT}'


def tree(model: Any, max_depth: int | None = None, highlight: Any = None) -> Diagram:
    """Draw a fitted tree: splits in blue, and leaves in the colour of their class, with their sample counts.

    `.save("tree.html")` writes the whole tree, however large, as a page in which each subtree expands and collapses.

    Parameters
    ----------
    model : a fitted decision tree, ours or scikit-learn's
        In a regression tree, the higher a leaf's mean, the deeper its orange.
    max_depth : int, optional
        Collapse the nodes below this depth. By default, a large tree is cut where it stops being readable.
    highlight : list, dictionary or Series, optional
        A sample whose decision path is drawn in bold, even below `max_depth`, for up to 10 splits.

    Examples
    --------
    >>> import mlhelpers as ml
    >>> figure = tree(ml.DecisionTree().fit([["red"], ["blue"]], ["yes", "no"]))
    >>> print(figure.alt)
    Decision tree:
    all examples (1 no, 1 yes)
        column 0 is blue: no (1 no)
        column 0 is red: yes (1 yes)
    """
    if isinstance(model, BaseDecisionTree):
        root, leaf = model.root_, None if highlight is None else model.find_node(highlight)
    elif isinstance(model, DecisionTreeClassifier | DecisionTreeRegressor):
        check_is_fitted(model)
        root, leaf = convert_sklearn_tree(model, highlight)
    else:
        raise TypeError(
            f"model must be a decision tree, got a {type(model).__name__}. For a forest, pass model.estimators_[0]."
        )
    if max_depth is not None:
        check_integer("max_depth", max_depth, 0)
    path = leaf.path[: MAX_PATH_LENGTH + 1] if leaf else []
    return draw_diagram(root, select_visible_nodes(root, max_depth, keep=path), path)


def draw_diagram(
    root: Node, visible: Collection[Node], highlighted: Collection[Node] = (), pending: Collection[Node] = ()
) -> Diagram:
    """Draw the nodes in `visible`. Those in `pending` are drawn as nodes that are not split yet."""
    nodes, styles = list(root.walk(visible)), assign_styles(root.classes)

    def measure_nodes(boxes: Sequence[str]) -> dict[Node, Size]:
        return dict(zip(nodes, measure_boxes(BOX, boxes), strict=True))

    edge_labels = {
        node: _format_table_label(
            _escape_label(format_branch(node)) if node.depth else " ", 'bgcolor="white"'
        )
        for node in nodes
    }
    label_sizes = measure_nodes([f"shape=plain, {label}" for label in edge_labels.values()])
    for lay_out, separator in (lay_out_top_down, ROW_SEPARATOR), (lay_out_indented, CELL_SEPARATOR):
        if any(len(str(label)) > MAX_LINE_LENGTH for label in root.classes):
            separator = ROW_SEPARATOR
        boxes = {
            node: _format_node_attributes(node, visible, node in pending, styles, separator) for node in nodes
        }
        placements = lay_out(nodes, measure_nodes(list(boxes.values())), label_sizes)
        if 2 * placements[root].centre[0] <= MAX_WIDTH:
            break

    lines = ["graph [layout=nop2, pad=0.12]", f"node [{BOX}]", f'edge [{TEXT}, color="{GREY}"]']
    for node in sorted(nodes, key=lambda node: node in highlighted):  # so that the bold path is drawn on top
        position, pen_width = _format_point(placements[node].centre), BOLD if node in highlighted else ""
        lines.append(f'{node.index} [{boxes[node]}, pos="{position}"{pen_width}]')
    for node in nodes[1:]:
        position, style = (
            _format_edge_position(placements[node]),
            f'{BOLD}, color="{INK}"' if node in highlighted else "",
        )
        lines.append(f"{node.parent.index} -> {node.index} [{edge_labels[node]}, {position}{style}]")
    dot = "digraph tree {\n" + "".join(f"    {line};\n" for line in lines) + "}\n"
    return Diagram(dot, f"Decision tree:\n{export_text(root, visible)}", root)


def _format_node_attributes(
    node: Node, visible: Collection[Node], pending: bool, styles: dict[Any, ClassStyle], separator: str
) -> str:
    if pending:
        parts, style, fill, border_colour = ["<i>waiting</i>"], "rounded,dashed", "white", GREY
    elif not node.is_leaf:
        parts, style, fill, border_colour = (
            [f"<b>{_escape_label(format_feature_name(node.feature))}?</b>"],
            "rounded",
            lighten_colour(SKY),
            BLUE,
        )
    elif not node.classes:
        relative_mean = (node.label - node.tree.means.min()) / (node.tree.range_of_means or 1)
        parts, style, fill, border_colour = (
            [f"<b>{format_prediction(node)}</b>"],
            "solid",
            lighten_colour(ORANGE, 0.08 + 0.8 * relative_mean),
            ORANGE,
        )
    else:
        border_colour = styles[node.label].colour
        parts, style, fill = (
            [f"<b>{_escape_label(node.label)}</b>"],
            "solid",
            lighten_colour(border_colour, 0.45),
        )
    if separator == CELL_SEPARATOR and node.is_leaf and format_prediction(node)[-1:].isdigit():
        parts[0] += ":"  # or it would run into the count that follows
    parts += _format_count_lines(node)
    if not pending and (hidden := describe_hidden_leaves(node, visible)):
        parts, style = [*parts, f"<i>({hidden})</i>"], f"{style},dashed"
    label = _format_table_label(separator.join(parts))
    return f'{label}, style="filled,{style}", fillcolor="{fill}", color="{border_colour}"'


def _format_count_lines(node: Node) -> list[str]:
    """Return the class counts, two to a line. Of many classes, only the largest are named."""
    if not node.classes:
        return [
            f"{format_samples(node)}, mean {format_prediction(node)}"
            if not node.is_leaf
            else format_samples(node)
        ]
    counts = [(count, label) for label, count in node.counts.items() if count]
    shown_counts = sorted(counts, key=lambda pair: -pair[0])[:3] if len(counts) > 4 else counts
    parts = [_escape_label(format_class_count(label, count)) for count, label in shown_counts]
    parts[1:] = [part.replace(" of class ", " of ", 1) for part in parts[1:]]  # once is enough in a small box
    if other_count := sum(count for count, _ in counts) - sum(count for count, _ in shown_counts):
        parts.append(f"{round(other_count):,} others")
    parts = [f"{part}," for part in parts[:-1]] + parts[-1:]
    per_line = 1 if any("<br/>" in part for part in parts) else 2
    return [" ".join(parts[start : start + per_line]) for start in range(0, len(parts), per_line)]


def _format_table_label(cells: str, extra: str = "") -> str:
    return (
        f'label=<<table border="0" cellspacing="0" cellpadding="2" {extra}><tr><td>{cells}</td></tr></table>>'
    )


def _format_edge_position(placement: Placement) -> str:
    """Graphviz wants curves, and a straight line is one whose control points are its ends."""
    *corners, tip = placement.arrow
    (x, y), (from_x, from_y) = tip, corners[-1]
    corners.append((x - 7 * (x > from_x), y - 7 * (y > from_y)))  # leave room for the arrowhead
    curve = [corners[0], *(point for start, end in pairwise(corners) for point in (start, end, end))]
    points = " ".join(map(_format_point, [tip, *curve]))
    return f'pos="e,{points}", lp="{_format_point(placement.edge_label)}", arrowsize=0.7'


def _format_point(point: Point) -> str:
    return f"{point[0]:.1f},{-point[1]:.1f}"


def _escape_label(value: Any) -> str:
    """Return `value` as literal text for a Graphviz label."""
    text = replace_unprintable(str(value), lambda _: " ")
    lines = wrap(text, MAX_LINE_LENGTH) if len(text) > MAX_LINE_LENGTH else [text]
    return "<br/>".join(map(escape, lines)).replace("\\", "\\\\") or " "
