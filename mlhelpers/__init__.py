"""The finished models, the data and the pictures for a course on nearest neighbours and decision trees.

>>> import mlhelpers as ml
>>> weather = ml.load_weather()
>>> ml.DecisionTree().fit(weather.data, weather.target).root_.feature
'outlook'
"""

# These imports are lazy, so a program loads pandas or Matplotlib only if it uses them.
lazy import mlhelpers.explore as explore
lazy import mlhelpers.plot as plot
lazy from mlhelpers.datasets.bundled import (
    get_data_path,
    load_bikes,
    load_car,
    load_digits,
    load_mushroom,
    load_penguins,
    load_voices,
    load_votes,
    load_weather,
)
lazy from mlhelpers.datasets.dataset import Dataset
lazy from mlhelpers.exercises import exercise
lazy from mlhelpers.experiment.comparison import compare
lazy from mlhelpers.io.loading import load_table
lazy from mlhelpers.lab.progress import progress
lazy from mlhelpers.model_selection.curves import cross_validate, learning_curve, validation_curve
lazy from mlhelpers.model_selection.metrics import accuracy, confusion_matrix
lazy from mlhelpers.model_selection.splits import train_test_split
lazy from mlhelpers.models.bayes import NaiveBayes
lazy from mlhelpers.models.forest import RandomForest, RandomForestRegressor
lazy from mlhelpers.models.impurity import entropy, gain_ratio, gini, information_gain
lazy from mlhelpers.models.neighbours.metric import distances
lazy from mlhelpers.models.neighbours.model import KNearestNeighbors, KNearestNeighborsRegressor
lazy from mlhelpers.models.neighbours.voting import sort_voters, vote
lazy from mlhelpers.models.tree.model import DecisionTree, DecisionTreeRegressor
lazy from mlhelpers.questions.practice import practice

__version__ = "0.3.0"
__all__ = [
    "Dataset",
    "DecisionTree",
    "DecisionTreeRegressor",
    "KNearestNeighbors",
    "KNearestNeighborsRegressor",
    "NaiveBayes",
    "RandomForest",
    "RandomForestRegressor",
    "accuracy",
    "compare",
    "confusion_matrix",
    "cross_validate",
    "distances",
    "entropy",
    "exercise",
    "explore",
    "gain_ratio",
    "get_data_path",
    "gini",
    "information_gain",
    "learning_curve",
    "load_bikes",
    "load_car",
    "load_digits",
    "load_mushroom",
    "load_penguins",
    "load_table",
    "load_voices",
    "load_votes",
    "load_weather",
    "plot",
    "practice",
    "progress",
    "sort_voters",
    "train_test_split",
    "validation_curve",
    "vote",
]
