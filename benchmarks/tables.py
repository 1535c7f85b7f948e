"""The datasets of the benchmarks, in the types that a user would hold."""

from io import StringIO
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

import mlhelpers as ml


class BenchmarkData(NamedTuple):
    X: Any
    y: Any
    queries: Any
    y_true: Any


def split_dataset(X: Any, y: Any, train_size: float = 0.75) -> BenchmarkData:
    X_train, X_test, y_train, y_test = ml.train_test_split(X, y, train_size)
    return BenchmarkData(X_train, y_train, X_test, y_test)


def load_bundled(name: str) -> BenchmarkData:
    dataset = getattr(ml, f"load_{name}")()
    return split_dataset(dataset.data, dataset.target)


def generate_numeric(
    rows: int, columns: int, queries: int = 0, classes: int = 2, missing: float = 0
) -> BenchmarkData:
    """Overlapping clusters with 5% wrong labels. By default there is one query for every five rows."""
    X, y = make_classification(
        rows + (queries or rows // 5),
        columns,
        n_informative=min(columns, 10),
        n_redundant=0,
        n_classes=classes,
        flip_y=0.05,
        random_state=0,
    )
    if missing:
        X[np.random.default_rng(0).random(X.shape) < missing] = np.nan
    return split_dataset(X, y, rows)


def generate_letters() -> BenchmarkData:
    """Shaped like the well-known table of 26 letters: 16 columns of whole numbers from 0 to 15."""
    X, y = make_classification(
        20_000, 16, n_informative=12, n_classes=26, n_clusters_per_class=2, class_sep=2.5, random_state=0
    )
    return split_dataset((X / X.std(axis=0) * 2.5 + 7.5).round().clip(0, 15), y)


def generate_regression(rows: int, columns: int) -> BenchmarkData:
    """The features of `generate_numeric`, with a noisy nonlinear function of the first ones as the target."""
    data, rng = generate_numeric(rows, columns), np.random.default_rng(0)
    y, y_true = (
        X[:, 0] * X[:, 1] + 5 * np.sin(X[:, 2]) + X[:, :10].sum(axis=1) + rng.normal(size=len(X))
        for X in (data.X, data.queries)
    )
    return BenchmarkData(data.X, y, data.queries, y_true)


def generate_categorical(
    rows: int, columns: int, values: int = 5, first_cardinality: int = 0, classes: int = 3
) -> BenchmarkData:
    """Text from a CSV file. The label follows four columns, with 5% noise. `first_cardinality` widens column 0."""
    rng, total = np.random.default_rng(0), rows + rows // 5
    codes = rng.integers([first_cardinality or values] + [values] * (columns - 1), size=(total, columns))
    score = sum(rng.normal(size=column.max() + 1)[column] for column in codes.T[:4])
    labels = np.digitize(score, np.quantile(score, np.arange(1, classes) / classes))
    labels = np.where(rng.random(total) < 0.05, rng.integers(classes, size=total), labels)
    names = np.array([f"value {code}" for code in range(max(codes.max(), classes) + 1)], dtype=object)
    frame = pd.read_csv(StringIO(pd.DataFrame(names[np.column_stack([codes, labels])]).to_csv(index=False)))
    return split_dataset(frame.iloc[:, :-1], frame.iloc[:, -1], rows)


def convert_to_lists(data: BenchmarkData) -> BenchmarkData:
    return BenchmarkData(*(np.asarray(part).tolist() for part in data))
