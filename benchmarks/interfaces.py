"""Time every public function and command, small and large: `uv run benchmarks/interfaces.py [PATTERN]`."""

import re
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from speed import time_median
from tables import generate_numeric

import mlhelpers as ml
from mlhelpers.bundle import bundled

SMALL, LARGE, LARGE_FIGURE = 100, 100_000, 10_000
Calls = dict[str, Callable[[], Any]]


def list_function_calls(rows: int, directory: Path) -> Calls:
    X, numbered, *_ = generate_numeric(rows, 10, classes=3)
    y = np.array(["ant", "bee", "cat"], dtype=object)[numbered]
    texts, y_pred, tree = (
        (X[:, 0] * 2).round().astype(str).astype(object),
        np.roll(y, 1),
        ml.DecisionTree().fit(X, y),
    )
    pd.DataFrame(X).assign(label=y).add_prefix("x").to_csv(directory / "table.csv", index=False)
    calls: Calls = {
        "load_table": partial(ml.load_table, directory / "table.csv"),
        "Dataset": lambda: repr(ml.Dataset(pd.DataFrame(X), pd.Series(y), "")),
        "compare": lambda: repr(ml.compare(ml.Dataset(pd.DataFrame(X), pd.Series(y), ""))),
        "distances": partial(ml.distances, X[0], X),
        **{name: partial(getattr(ml, name), y) for name in ("vote", "entropy", "gini")},
        **{name: partial(getattr(ml, name), texts, y) for name in ("information_gain", "gain_ratio")},
        **{name: partial(getattr(ml, name), y, y_pred) for name in ("accuracy", "confusion_matrix")},
        "train_test_split": partial(ml.train_test_split, X, y, stratify=True),
        **{
            name: partial(getattr(ml, name), ml.NaiveBayes(), X, y)
            for name in ("cross_validate", "learning_curve")
        },
        "validation_curve": partial(ml.validation_curve, ml.NaiveBayes(), X, y, "alpha", [0, 1]),
        **{f"DecisionTree.{name}": getattr(tree, name) for name in ("rules", "to_dict", "__str__")},
        "DecisionTree.explain": partial(tree.explain, X[0]),
        "DecisionTree.pruned": partial(tree.pruned, X, y_pred),
        "KNearestNeighbors.kneighbors": partial(ml.KNearestNeighbors().fit(X, y).kneighbors, X[:100]),
    }
    for model in ml.KNearestNeighbors(), ml.DecisionTree(), ml.NaiveBayes(), ml.RandomForest(10):
        calls[type(model).__name__] = lambda model=model: model.fit(X, y).predict(X[::5])
    for model in ml.KNearestNeighborsRegressor(), ml.DecisionTreeRegressor(), ml.RandomForestRegressor(10):
        calls[type(model).__name__] = lambda model=model: model.fit(X[:, 1:], X[:, 0]).predict(X[::5, 1:])
    return calls


def list_figure_calls(rows: int) -> Calls:
    """Those that take a table of any length."""
    X, y, *_ = generate_numeric(rows, 2)
    texts, tree, probabilities = (X > 0).astype(str), ml.DecisionTree().fit(X, y), (X[:, 0] > 0) / 2
    curve = pd.DataFrame({"size": np.arange(rows), "accuracy": probabilities})
    one, targets, groups = pd.DataFrame({"x": X[:, 0]}), pd.Series(X[:, 1]), np.arange(rows) // 5
    arguments = {
        "plot": {
            **dict.fromkeys(["tree", "skeleton"], (tree,)),
            **dict.fromkeys(["branches", "gain_blocks"], (texts[:, 0], y)),
            **{"points": (X, y), "neighbours": (X, y, X[0], 5), "regions": (tree, X, y), "tally": (y,)},
            **{"row_order": (y, range(rows // 2)), "number_line": (X[:, 0], y), "kd_boxes": (X, X[0])},
            **{
                "histogram": (abs(X[:, 0]), "x"),
                "learning_curve": (curve,),
                "spread": ({"a": probabilities},),
            },
            "lines": (curve, "size", "y"),
            **{"amounts": (one, targets), "refits": (one.sort_values("x"), [targets] * 3, targets)},
            **{
                "roc": (y == 1, probabilities),
                "shares": (y, probabilities),
                "nearest_rows": (groups, groups),
            },
        },
        "explore": {
            **dict.fromkeys(["k", "depth", "forest"], (X, y, [1, 5])),
            **dict.fromkeys(["gain", "many_values", "growth"], (texts, y)),
            **dict.fromkeys(["neighbours", "metric"], (X, y, X[0])),
            **{
                "examples": (X, y),
                "threshold": (X[:, 0], y),
                "trade_off": (y, probabilities),
                "dimensions": (rows,),
            },
            **{"evidence": (texts, y, texts[0]), "training_rows": (tree, X, y, 50), "path": (tree, X[0])},
            **{"staircase": (one, targets, "k", [1, 5]), "boosting": (one, targets, [1, 50])},
            "refits": ([(one, targets)] * 10, one[:60], targets[:60], "k", [1, 5]),
            **{"roc": (y, probabilities, [0.5, 0.1]), "folds": (X, y, groups)},
        },
    }
    return wrap_display_calls(arguments)


def list_diagram_calls() -> Calls:
    """Those that show each of a handful of items."""
    few, counts, table = [3, 1, 2], {"a": 2, "b": 1}, pd.DataFrame({"value": [1, 2], "accuracy": [0.5, 0.7]})
    arguments = {
        "plot": {
            **dict.fromkeys(["aligned", "arrays"], ({"a": few},)),
            **dict.fromkeys(["halving", "entropy_blocks"], (counts,)),
            **dict.fromkeys(["sorting", "circles"], (few,)),
            **{"axis_sums": ([few],), "ballots": (few, 1), "bars": (counts, "x"), "folds": (5,)},
            **{"confusion_matrix": (ml.confusion_matrix(few, few),), "digits": ([[0] * 64], ["a"])},
            **{"entropy_curve": (9, 5), "right_triangle": ([0, 0], [3, 4]), "surprise": ([0.5],)},
            **{"table": (table, table["value"]), "tiling": (few, (2, 2)), "timings": (table, "value")},
            "pairs": (few, few),
            "validation_curve": (table.assign(train_accuracy=1), "k"),
        },
        "explore": dict.fromkeys(["tile", "argsort", "votes"], (few,)) | {"entropy": (counts,)},
    }
    loaders = {
        name: getattr(ml, name) for name in ml.__all__ if name.startswith("load_") and name != "load_table"
    }
    study = {
        "exercise": lambda: ml.exercise("depth").check(lambda tree: 0),
        "progress": lambda: ml.progress(bundled("notebooks")),
    }
    return wrap_display_calls(arguments) | loaders | study


def wrap_display_calls(arguments: dict[str, dict[str, tuple[Any, ...]]]) -> Calls:
    def show(kind: str, name: str) -> Any:
        return getattr(getattr(ml, kind), name)(*arguments[kind][name])._repr_mimebundle_()

    return {f"{kind}.{name}": partial(show, kind, name) for kind in arguments for name in arguments[kind]}


def list_commands(directory: Path) -> Calls:
    assignment = Path(__file__).parent.parent / "instructor" / "1_neighbours.ipynb"
    lines = [
        "--help",
        "copy lessons",
        "progress lessons",
        "update lessons",
        "slides --stills",
        "problems",
        "experiment car",
        "experiment mushroom",
    ]
    texts = {f"mlhelpers {line}": ["-m", "mlhelpers", *line.split()] for line in lines}
    texts["mlhelpers release"] = ["-m", "mlhelpers", "release", str(assignment), "--out", "handout"]
    for code in (
        "import mlhelpers",
        "from mlhelpers import DecisionTree",
        "from sklearn.tree import DecisionTreeClassifier",
    ):
        texts[code] = ["-c", code]
    run = partial(subprocess.run, cwd=directory, check=True, capture_output=True)
    return {name: partial(run, [sys.executable, *rest]) for name, rest in texts.items()}


if __name__ == "__main__":
    with TemporaryDirectory() as first, TemporaryDirectory() as second:
        small = (
            list_function_calls(SMALL, Path(first))
            | list_figure_calls(SMALL)
            | list_diagram_calls()
            | list_commands(Path(first))
        )
        large = list_function_calls(LARGE, Path(second)) | list_figure_calls(LARGE_FIGURE)
        public = {
            *ml.__all__,
            *(f"{kind}.{name}" for kind in ("plot", "explore") for name in getattr(ml, kind).__all__),
        }
        if untimed := public - {*small, "plot", "explore"}:
            sys.exit(f"No timing for {sorted(untimed)}")
        print("| Call | Small, ms | Large, ms |\n|---|---|---|")
        for name in filter(partial(re.search, "".join(sys.argv[1:])), small):
            times = [
                f"{1000 * time_median(calls[name], 0.3)[0]:,.2f}" if name in calls else ""
                for calls in (small, large)
            ]
            print(f"| `{name}` | {' | '.join(times)} |", flush=True)
