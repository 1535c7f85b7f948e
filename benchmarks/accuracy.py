"""Our models beside Weka's and scikit-learn's, on the same folds: `uv run benchmarks/accuracy.py trees|forests`.

It needs Debian's `weka` package, which also brings most of the tables.
"""

import subprocess
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import mlhelpers as ml

WEKA = ["java", "-cp", "/usr/share/java/weka.jar"]
EXAMPLES = [
    "breast-cancer",
    "credit-g",
    "diabetes",
    "glass",
    "ionosphere",
    "iris",
    "labor",
    "segment-challenge",
    "soybean",
]


class J48:
    """Weka's C4.5 with its default settings. Text columns and labels must be categoricals."""

    def fit(self, X: pd.DataFrame, y: pd.Series) -> None:
        self.X, self.y = X, y

    def predict(self, X: pd.DataFrame) -> Any:
        with TemporaryDirectory() as directory:
            train, test = Path(directory, "train.arff"), Path(directory, "test.arff")
            train.write_text(_format_arff(self.X.assign(label=self.y)))
            test.write_text(_format_arff(X.assign(label=pd.Categorical([None] * len(X), dtype=self.y.dtype))))
            command = [*WEKA, "weka.classifiers.trees.J48", "-t", str(train), "-T", str(test), "-p", "0"]
            lines = subprocess.check_output(command, text=True).splitlines()
        return self.y.cat.categories[
            [int(line.split()[2].split(":")[0]) - 1 for line in lines if ":" in line]
        ]


def _format_arff(table: pd.DataFrame) -> str:
    lines, columns = ["@relation table"], {}
    for index, (_, column) in enumerate(table.items()):
        kind, columns[index] = "numeric", column
        if column.dtype == "category":
            kind = "{" + ",".join(map(str, range(len(column.cat.categories)))) + "}"
            columns[index] = column.cat.codes.astype("Int64").where(column.notna())
        lines.append(f"@attribute a{index} {kind}")
    return "\n".join([*lines, "@data", pd.DataFrame(columns).to_csv(header=False, index=False, na_rep="?")])


def load_datasets() -> dict[str, pd.DataFrame]:
    frames = {
        name: getattr(ml, f"load_{name}")().frame
        for name in ("car", "mushroom", "votes", "penguins", "digits")
    }
    frames["wine"] = datasets.load_wine(as_frame=True).frame
    frames["Wisconsin"] = datasets.load_breast_cancer(as_frame=True).frame
    for name in EXAMPLES:
        command = [*WEKA, "weka.core.converters.CSVSaver", "-i", f"/usr/share/doc/weka/examples/{name}.arff"]
        text = subprocess.check_output(command, text=True)
        frames[name] = pd.read_csv(StringIO(text), quotechar="'", keep_default_na=False, na_values=["?"])
    return frames


class WithNoise:
    """A model that also gets a column of 50 meaningless values."""

    def __init__(self, model: Any) -> None:
        self.model = model

    def fit(self, X: pd.DataFrame, y: pd.Series) -> None:
        self.model.fit(self._noisy(X), y)

    def predict(self, X: pd.DataFrame) -> Any:
        return self.model.predict(self._noisy(X))

    def _noisy(self, X: pd.DataFrame) -> pd.DataFrame:
        by_row = np.random.default_rng(0).integers(50, size=X.index.max() + 1)
        return X.assign(noise=pd.Categorical(by_row[X.index]))


def add_one_hot_encoder(model: Any) -> Any:
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer(
        (encoder, make_column_selector(dtype_include="category")), remainder="passthrough"
    )
    return make_pipeline(columns, model)


@click.command()
@click.argument("kind", type=click.Choice(["trees", "forests"]))
def main(kind: str) -> None:
    models = {
        "trees": {
            "ours": ml.DecisionTree("gain_ratio", prune=True),
            "J48": J48(),
            "scikit-learn": add_one_hot_encoder(DecisionTreeClassifier(criterion="entropy", random_state=0)),
        },
        "forests": {
            "ours": ml.RandomForest(),
            "ours, with noise": WithNoise(ml.RandomForest()),
            "scikit-learn": add_one_hot_encoder(RandomForestClassifier(random_state=0)),
        },
    }[kind]
    scores = {}
    for name, table in load_datasets().items():
        table = table.astype(
            dict.fromkeys([*table.select_dtypes(exclude="number"), table.columns[-1]], "category")
        )
        X, y = table.iloc[:, :-1], table.iloc[:, -1]
        scores[name] = [
            100 * sum(ml.cross_validate(model, X, y, random_state=seed).mean() for seed in range(3)) / 3
            for model in models.values()
        ]
    results = pd.DataFrame(scores, index=list(models)).T
    print(pd.concat([results, results.mean().to_frame("mean").T]).round(2).to_string())


if __name__ == "__main__":
    main()
