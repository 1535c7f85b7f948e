"""Plotting functions: values in, a figure out.

Every function returns a figure that displays itself in a notebook, has alt text for readers who cannot
see it, and has `.save("name.png")`. All but `tree` draw with Matplotlib, on your own `ax` if you give one.
"""

from mlhelpers.plot.counts import ballots, bars, histogram, row_order, tally
from mlhelpers.plot.gain import branches, gain_blocks
from mlhelpers.plot.geometry import circles, kd_boxes
from mlhelpers.plot.grids import aligned, arrays, axis_sums, sorting, table, tiling
from mlhelpers.plot.images import digits
from mlhelpers.plot.information import entropy_blocks, entropy_curve, halving, surprise
from mlhelpers.plot.ranking import pairs, roc, shares
from mlhelpers.plot.regression import amounts, refits
from mlhelpers.plot.scatter import neighbours, points, regions, right_triangle
from mlhelpers.plot.scores import confusion_matrix, learning_curve, lines, spread, timings
from mlhelpers.plot.thresholds import number_line
from mlhelpers.plot.tree_skeleton import skeleton
from mlhelpers.plot.trees import tree
from mlhelpers.plot.validation import folds, nearest_rows, validation_curve

__all__ = [
    "aligned",
    "amounts",
    "arrays",
    "axis_sums",
    "ballots",
    "bars",
    "branches",
    "circles",
    "confusion_matrix",
    "digits",
    "entropy_blocks",
    "entropy_curve",
    "folds",
    "gain_blocks",
    "halving",
    "histogram",
    "kd_boxes",
    "learning_curve",
    "lines",
    "nearest_rows",
    "neighbours",
    "number_line",
    "pairs",
    "points",
    "refits",
    "regions",
    "right_triangle",
    "roc",
    "row_order",
    "shares",
    "skeleton",
    "sorting",
    "spread",
    "surprise",
    "table",
    "tally",
    "tiling",
    "timings",
    "tree",
    "validation_curve",
]
