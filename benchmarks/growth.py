"""Time and memory at ten times the rows: `uv run benchmarks/growth.py`."""

import tracemalloc
from typing import Any

from speed import time_median
from tables import BenchmarkData, generate_categorical, generate_numeric, generate_regression

import mlhelpers as ml

CASES = {
    "kNN, 32 columns, 5,000 queries": (
        ml.KNearestNeighbors(),
        lambda rows: generate_numeric(rows, 32, 5000),
        100_000,
    ),
    "kNN, 3 columns": (ml.KNearestNeighbors(), lambda rows: generate_numeric(rows, 3), 500_000),
    "tree, 20 columns of numbers": (ml.DecisionTree(), lambda rows: generate_numeric(rows, 20), 100_000),
    "tree, 20 columns of text": (ml.DecisionTree(), lambda rows: generate_categorical(rows, 20), 300_000),
    "tree, a column of 5,000 values": (
        ml.DecisionTree(),
        lambda rows: generate_categorical(rows, 10, 5, 5000, 26),
        100_000,
    ),
    "tree, 26 classes": (ml.DecisionTree(), lambda rows: generate_numeric(rows, 16, classes=26), 20_000),
    "regression tree, 20 columns": (
        ml.DecisionTreeRegressor(),
        lambda rows: generate_regression(rows, 20),
        100_000,
    ),
    "forest, 20 columns": (ml.RandomForest(), lambda rows: generate_numeric(rows, 20), 10_000),
    "Bayes, 20 columns": (ml.NaiveBayes(), lambda rows: generate_numeric(rows, 20), 300_000),
}


def measure_cost(model: Any, data: BenchmarkData) -> tuple[float, float]:
    """Seconds, and the most megabytes that are allocated on top of the table."""
    seconds, _ = time_median(lambda: model.fit(data.X, data.y).predict(data.queries), 2)
    tracemalloc.start()
    model.fit(data.X, data.y).predict(data.queries)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return seconds, peak / 1e6


if __name__ == "__main__":
    print("| Work | Rows | Seconds | At ten times | Extra MB | At ten times |\n" + "|---" * 6 + "|")
    for name, (model, make, rows) in CASES.items():
        (time, memory), (more_time, more_memory) = (
            measure_cost(model, make(rows)),
            measure_cost(model, make(10 * rows)),
        )
        print(
            f"| {name} | {rows:,} | {time:.2f} | {more_time:.2f} | {memory:,.0f} | {more_memory:,.0f} |",
            flush=True,
        )
