"""Interactive figures. Make an explorer the last line of a cell, then move its controls."""

from mlhelpers.explore.arrays import argsort, tile
from mlhelpers.explore.hyperparameters import depth, forest, k
from mlhelpers.explore.information import entropy, gain, many_values, threshold
from mlhelpers.explore.neighbours import dimensions, metric, neighbours, votes
from mlhelpers.explore.probabilities import evidence, roc, trade_off
from mlhelpers.explore.regression import boosting, refits, staircase
from mlhelpers.explore.training import examples, folds, training_rows
from mlhelpers.explore.trees import growth, path

__all__ = [
    "argsort",
    "boosting",
    "depth",
    "dimensions",
    "entropy",
    "evidence",
    "examples",
    "folds",
    "forest",
    "gain",
    "growth",
    "k",
    "many_values",
    "metric",
    "neighbours",
    "path",
    "refits",
    "roc",
    "staircase",
    "threshold",
    "tile",
    "trade_off",
    "training_rows",
    "votes",
]
