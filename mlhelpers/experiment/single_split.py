"""An unpruned tree and kNN on one train/test split, as in lessons 14 and 15."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from mlhelpers.datasets.dataset import Dataset
from mlhelpers.experiment.candidates import K
from mlhelpers.experiment.metrics import Accuracy, MeanAbsoluteError
from mlhelpers.experiment.vetting import Names, find_excluded_features, is_an_amount
from mlhelpers.model_selection.metrics import confusion_matrix
from mlhelpers.model_selection.splits import train_test_split
from mlhelpers.models.neighbours.model import KNearestNeighbors, KNearestNeighborsRegressor
from mlhelpers.models.tree.model import BaseDecisionTree, DecisionTree, DecisionTreeRegressor


class SingleSplit(NamedTuple):
    description: str
    results: list[
        tuple[str, pd.DataFrame | None]
    ]  # a line for each model, and a classifier's confusion matrix
    tree: BaseDecisionTree


def evaluate_single_split(
    dataset: Dataset, task: str | None, drop: Names, keep: Names, train_size: float, shuffle: bool
) -> SingleSplit:
    is_regression, y = is_an_amount(dataset.target, task), dataset.target
    X = dataset.data.drop(columns=[*find_excluded_features(dataset.data, drop, keep)])
    y = y if is_regression else (y.astype(str) if y.dtype.kind == "f" else y).astype("category")
    X_train, X_test, y_train, y_test = train_test_split(X, y, train_size, shuffle)
    if len(y_train) < K:
        raise ValueError(f"{len(y_train)} training rows are too few: kNN needs at least {K}.")
    tree = (DecisionTreeRegressor() if is_regression else DecisionTree()).fit(X_train, y_train)
    knn = (KNearestNeighborsRegressor if is_regression else KNearestNeighbors)(K, scale="range").fit(
        X_train, y_train
    )
    metric, y_true = MeanAbsoluteError() if is_regression else Accuracy(), y_test.to_numpy()
    constant = y_train.median() if is_regression else tree.root_.label
    baseline = (
        f"median baseline, always {constant:.10g}"
        if is_regression
        else f"majority baseline, always {constant}"
    )
    baseline += f": {metric.format_score(metric.score(y_true, np.asarray(constant)))}"
    results = []
    for name, model in ("decision tree", tree), (f"kNN, k={K}", knn):
        y_pred = model.predict(X_test)
        matrix = None if is_regression else confusion_matrix(y_test, y_pred)
        results.append((f"{name}: {metric.format_score(metric.score(y_true, y_pred))} ({baseline})", matrix))
    rows = (
        f"{len(y_train):,} rows drawn at random"
        if shuffle
        else f"the first {len(y_train):,} rows of the file"
    )
    return SingleSplit(f"Training on {rows}, testing on the other {len(y_test):,}.", results, tree)
