"""Compute the positions of a tree's nodes and edges, in points, with y increasing downwards.

Graphviz's own layout puts a label somewhere near its edge, and with many branches a reader cannot tell which.
Here each label sits on its own edge, right beside the box that it leads to.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mlhelpers.models.tree.node import Node
from mlhelpers.plot.graphviz import Size

Point = tuple[float, float]
GAP = 9


class Placement(NamedTuple):
    centre: Point
    arrow: Sequence[Point] = ()  # the corners of the line from its parent
    edge_label: Point = (0, 0)


def lay_out_top_down(
    nodes: Sequence[Node], boxes: Mapping[Node, Size], edge_labels: Mapping[Node, Size]
) -> dict[Node, Placement]:
    """Put the root on top, and each node centred above its children. `nodes` has parents before children."""
    children_widths = dict.fromkeys(nodes, 0.0)
    widths: dict[Node, float] = {}
    for node in reversed(nodes):
        widths[node] = max(boxes[node].width + GAP, edge_labels[node].width + GAP, children_widths[node])
        if node.depth:
            children_widths[node.parent] += widths[node]

    placements: dict[Node, Placement] = {}
    next_left: dict[Node, float] = {}  # where the next child of each node begins
    step = max(box.height for box in boxes.values()) + 50
    for node in nodes:
        parent, top = node.parent, node.depth * step
        x = next_left.get(parent, 0) + widths[node] / 2
        centre = (x, top + boxes[node].height / 2)
        placements[node], next_left[node] = Placement(centre), x - children_widths[node] / 2
        if node.depth:
            next_left[parent] += widths[node]
            parent_x, parent_y = placements[parent].centre
            arrow = [
                (parent_x, parent_y + boxes[parent].height / 2),
                (parent_x, top - 40),
                (x, top - 40),
                (x, top),
            ]
            placements[node] = Placement(centre, arrow, (x, top - 24))
    return placements


def lay_out_indented(
    nodes: Sequence[Node], boxes: Mapping[Node, Size], edge_labels: Mapping[Node, Size]
) -> dict[Node, Placement]:
    """Put one node on each line, like a directory tree. `nodes` is in depth-first preorder."""
    max_label_widths = dict.fromkeys(nodes, 0.0)
    for node in nodes[1:]:
        max_label_widths[node.parent] = max(max_label_widths[node.parent], edge_labels[node].width)

    placements: dict[Node, Placement] = {}
    lefts: dict[Node, float] = {}
    top = 0.0
    for node in nodes:
        parent, y = node.parent, top + boxes[node].height / 2
        connector_x = lefts.get(parent, 0) + 10
        left = lefts[node] = connector_x + max_label_widths[parent] + 26 if node.depth else 0
        placements[node] = Placement((left + boxes[node].width / 2, y))
        if node.depth:
            arrow = [
                (connector_x, placements[parent].centre[1] + boxes[parent].height / 2),
                (connector_x, y),
                (left, y),
            ]
            placements[node] = Placement(
                placements[node].centre, arrow, (left - 15 - edge_labels[node].width / 2, y)
            )
        top += boxes[node].height + 4
    return placements
