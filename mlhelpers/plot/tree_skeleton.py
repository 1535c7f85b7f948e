"""The shape of a whole tree, however large."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from mlhelpers.models.tree.model import DecisionTree
from mlhelpers.plot.figures import Chart, create_axes, finish_figure, use_course_style
from mlhelpers.plot.markers import add_class_legend, assign_label_styles
from mlhelpers.plot.style import GREY


@use_course_style
def skeleton(model: DecisionTree, ax: Axes | None = None) -> Chart:
    """Draw a whole tree without text. A leaf's area shows its number of training samples.

    Examples
    --------
    >>> skeleton(DecisionTree().fit([[1], [2], [3]], ["no", "yes", "yes"])).alt
    'The outline of a tree of depth 1 with 2 leaves, of which 1 hold a single example.'
    """
    ax = ax or create_axes(7.2, 3.6)
    nodes = list(model.root_.walk())
    leaves = [node for node in nodes if node.is_leaf]
    x_positions, leaf_count = {}, 0
    for node in nodes:
        x_positions[node] = leaf_count + node.n_leaves / 2
        leaf_count += node.is_leaf
    branches = [
        [(x_positions[node.parent], node.parent.depth), (x_positions[node], node.depth)] for node in nodes[1:]
    ]
    ax.add_collection(LineCollection(branches, color=GREY, lw=0.8, zorder=0))
    sizes, styles = np.array([leaf.size for leaf in leaves]), assign_label_styles(model.classes_)
    for label, class_style in styles.items():
        indices = [index for index, leaf in enumerate(leaves) if leaf.label == label]
        x, y = [x_positions[leaves[index]] for index in indices], [leaves[index].depth for index in indices]
        ax.scatter(
            x,
            y,
            14 + 900 * sizes[indices] / sizes.sum(),
            class_style.colour,
            marker=class_style.marker,
            lw=0,
            clip_on=False,
        )
    max_depth = max(model.depth_, 3)
    ax.set(xlim=(-1, len(leaves) + 1), ylim=(max_depth * 1.1, -0.05 * max_depth), xticks=[], ylabel="depth")
    ax.locator_params(axis="y", integer=True, nbins=4)
    ax.spines["bottom"].set_visible(False)
    add_class_legend(ax, styles)
    shape = f"depth {model.depth_} with {len(leaves)} leaves"
    return finish_figure(
        ax, f"The outline of a tree of {shape}, of which {(sizes == 1).sum()} hold a single example."
    )
