"""The benchmark cases, each with our model and with every configuration that might be scikit-learn's fastest."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from sklearn import model_selection
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.metrics import r2_score
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, OrdinalEncoder
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from tables import (
    BenchmarkData,
    convert_to_lists,
    generate_categorical,
    generate_letters,
    generate_numeric,
    generate_regression,
    load_bundled,
    split_dataset,
)

import mlhelpers as ml


class Case(NamedTuple):
    run: Callable[[], Any]
    peers: list[Callable[[], Any]]
    check: Callable[[Any, Any], tuple[str, bool]]


def _create_ordinal_encoder() -> Any:
    return OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1, dtype=np.float32)


def _fit_predict(model: Any, data: BenchmarkData) -> Any:
    return clone(model).fit(data.X, data.y).predict(data.queries)


def _create_case(data: BenchmarkData, our_model: Any, peers: list[Any], must_match: bool = False) -> Case:
    """Where the definitions coincide the answers must too. Elsewhere, we must be about as accurate."""

    def check(our_result: Any, peer_result: Any) -> tuple[str, bool]:
        if must_match:
            return f"{ml.accuracy(peer_result, our_result):.1%} the same", ml.accuracy(
                peer_result, our_result
            ) >= 0.99
        our_score, peer_score = ml.accuracy(data.y_true, our_result), ml.accuracy(data.y_true, peer_result)
        return f"accuracy {our_score:.1%} against {peer_score:.1%}", our_score >= peer_score - 0.08

    return Case(
        partial(_fit_predict, our_model, data), [partial(_fit_predict, peer, data) for peer in peers], check
    )


def create_knn_case(
    data: BenchmarkData, metric: str = "euclidean", k: int = 5, steps: tuple[Any, ...] = ()
) -> Case:
    rows, columns = np.shape(data.X)
    algorithms = ["brute"] * (rows < 200_000 or columns > 8) + ["kd_tree"] * (columns <= 8)
    peers = [
        make_pipeline(*steps, KNeighborsClassifier(k, metric=metric, algorithm=algorithm, n_jobs=jobs))
        for algorithm in algorithms
        for jobs in (None, -1)
    ]
    # With more than two classes there are draws, which the two libraries settle differently.
    return _create_case(
        data, ml.KNearestNeighbors(k, metric), peers, must_match=len(set(data.y)) == 2 and not steps
    )


def create_categorical_knn_case(data: BenchmarkData, dense: bool = True) -> Case:
    brute = partial(KNeighborsClassifier, algorithm="brute", n_jobs=-1)
    peers = [
        make_pipeline(_create_ordinal_encoder(), SimpleImputer(strategy="constant"), brute(metric="hamming"))
    ]
    for dtype in [np.float32, np.float64] * dense:
        peers.append(
            make_pipeline(OneHotEncoder(sparse_output=False, handle_unknown="ignore", dtype=dtype), brute())
        )
    return _create_case(data, ml.KNearestNeighbors(), peers)


def _add_encoders(data: BenchmarkData, peers: list[Any]) -> list[Any]:
    """For text, each peer gets ordinal codes, or its own categorical splits, which need two classes."""
    if not isinstance(np.asarray(data.X[:1])[0, 0], str):
        return peers
    variants = [make_pipeline(_create_ordinal_encoder(), peer) for peer in peers]
    if len(set(data.y)) == 2 and hasattr(data.X, "columns") and data.X.nunique().max() < 255:
        variants += [clone(peer).set_params(categorical_features=list(data.X.columns)) for peer in peers]
    return variants


def create_tree_case(data: BenchmarkData) -> Case:
    return _create_case(
        data,
        ml.DecisionTree(),
        _add_encoders(data, [DecisionTreeClassifier(criterion="entropy", random_state=0)]),
    )


def create_forest_case(data: BenchmarkData) -> Case:
    peers = [RandomForestClassifier(criterion="entropy", n_jobs=jobs, random_state=0) for jobs in (None, -1)]
    return _create_case(data, ml.RandomForest(), _add_encoders(data, peers))


def _create_regression_case(data: BenchmarkData, our_model: Any, peers: list[Any]) -> Case:
    def check(our_result: Any, peer_result: Any) -> tuple[str, bool]:
        our_score, peer_score = r2_score(data.y_true, our_result), r2_score(data.y_true, peer_result)
        return f"R² {our_score:.3f} against {peer_score:.3f}", our_score >= peer_score - 0.02

    return _create_case(data, our_model, peers)._replace(check=check)


def create_knn_regression_case(data: BenchmarkData) -> Case:
    algorithm = "kd_tree" if data.X.shape[1] <= 8 else "brute"
    peers = [KNeighborsRegressor(algorithm=algorithm, n_jobs=jobs) for jobs in (None, -1)]
    return _create_regression_case(data, ml.KNearestNeighborsRegressor(), peers)


def create_tree_regression_case(data: BenchmarkData) -> Case:
    return _create_regression_case(data, ml.DecisionTreeRegressor(), [DecisionTreeRegressor(random_state=0)])


def create_forest_regression_case(data: BenchmarkData) -> Case:
    peer = RandomForestRegressor(n_jobs=-1, random_state=0)
    return _create_regression_case(data, ml.RandomForestRegressor(), [peer])


def create_bayes_case(data: BenchmarkData) -> Case:
    if isinstance(data.X, np.ndarray):
        return _create_case(data, ml.NaiveBayes(), [GaussianNB()], must_match=True)
    fill = [FunctionTransformer(lambda X: X.fillna("missing"))] * bool(data.X.isna().any(axis=None))
    peer = make_pipeline(*fill, OrdinalEncoder(), CategoricalNB())
    return _create_case(data, ml.NaiveBayes(), [peer], must_match=True)


def create_one_row_case(create_case: Callable[[BenchmarkData], Case], data: BenchmarkData) -> Case:
    """Only the prediction is timed."""
    case, row = create_case(data), data.queries[:1]
    our_model, *peers = (clone(run.args[0]).fit(data.X, data.y) for run in [case.run, *case.peers])
    return Case(
        partial(our_model.predict, row),
        [partial(peer.predict, row) for peer in peers],
        lambda our_result, peer_result: (
            "the same" if our_result == peer_result else "different",
            bool(our_result == peer_result),
        ),
    )


def _compare_means(our_result: Any, peer_result: Any) -> tuple[str, bool]:
    return f"mean accuracy {np.mean(our_result):.1%} against {np.mean(peer_result):.1%}", np.mean(
        our_result
    ) >= np.mean(peer_result) - 0.08


def _score_sizes(sizes: range, X: Any, y: Any) -> list[float]:
    model = DecisionTreeClassifier(criterion="entropy", random_state=0)
    return [
        (model.fit(X[:n], y[:n], check_input=False).predict(X[n:], check_input=False) == y[n:]).mean()
        for n in sizes
    ]


def create_learning_curve_case(name: str, step: int) -> Case:
    """The peer gets shuffled, encoded arrays and skips its input checks. Its worker processes are warm."""
    dataset = getattr(ml, f"load_{name}")()
    sizes, order = (
        range(5, len(dataset.data) - 1, step),
        np.random.default_rng(0).permutation(len(dataset.data)),
    )
    X = np.ascontiguousarray(
        np.nan_to_num(_create_ordinal_encoder().fit_transform(dataset.data), nan=-1)[order]
    )
    y = dataset.target.factorize()[0][order]

    def peer(workers: str) -> Any:
        return np.concatenate(
            Parallel(2, prefer=workers)(delayed(_score_sizes)(sizes[i::2], X, y) for i in (0, 1))
        )

    return Case(
        lambda: ml.learning_curve(ml.DecisionTree(), dataset.data, dataset.target, sizes)["accuracy"],
        [partial(peer, "threads"), partial(peer, "processes")],
        _compare_means,
    )


def create_validation_curve_case() -> Case:
    digits, ks = ml.load_digits(), range(1, 51)
    folds = model_selection.StratifiedKFold(10, shuffle=True, random_state=0)
    peer = partial(
        model_selection.validation_curve, KNeighborsClassifier(algorithm="brute"), digits.data, digits.target
    )
    return Case(
        lambda: ml.validation_curve(ml.KNearestNeighbors(), digits.data, digits.target, "k", ks)["accuracy"],
        [lambda: peer(param_name="n_neighbors", param_range=ks, cv=folds, n_jobs=-1)[1]],
        _compare_means,
    )


def _load_weather() -> BenchmarkData:
    weather = ml.load_weather()
    return BenchmarkData(weather.data, weather.target, weather.data, weather.target)


def _load_penguins() -> BenchmarkData:
    frame = ml.load_penguins().frame.dropna()
    return split_dataset(frame.select_dtypes(float).to_numpy(), frame["species"])


MODELS = {
    "kNN": (create_knn_case, create_categorical_knn_case),
    "tree": (create_tree_case, create_tree_case),
    "forest": (create_forest_case, create_forest_case),
    "Bayes": (create_bayes_case, create_bayes_case),
}

# Name: (the ratio to reach, a function that creates the case). A small job also passes if it takes under 2 ms.
CASES: dict[str, tuple[float, Callable[[], Case]]] = {
    "kNN digits": (2, lambda: create_knn_case(load_bundled("digits"))),
    "kNN 20,000×16": (2, lambda: create_knn_case(generate_numeric(20_000, 16))),
    "kNN 100,000×32": (2, lambda: create_knn_case(generate_numeric(100_000, 32))),
    "kNN 20,000×784": (2, lambda: create_knn_case(generate_numeric(20_000, 784))),
    "kNN 500,000×3": (2, lambda: create_knn_case(generate_numeric(500_000, 3))),
    "kNN car": (2, lambda: create_categorical_knn_case(load_bundled("car"))),
    "kNN mushroom": (2, lambda: create_categorical_knn_case(load_bundled("mushroom"))),
    "kNN text 30,000×10": (2, lambda: create_categorical_knn_case(generate_categorical(30_000, 10))),
    "kNN Manhattan 20,000×32": (1.5, lambda: create_knn_case(generate_numeric(20_000, 32), "manhattan")),
    "tree car": (3, lambda: create_tree_case(load_bundled("car"))),
    "tree mushroom": (3, lambda: create_tree_case(load_bundled("mushroom"))),
    "tree text 300,000×20": (3, lambda: create_tree_case(generate_categorical(300_000, 20))),
    "tree 5,000×20": (3, lambda: create_tree_case(generate_numeric(5000, 20))),
    "tree 100,000×20": (3, lambda: create_tree_case(generate_numeric(100_000, 20))),
    "learning curve car": (4, lambda: create_learning_curve_case("car", 1)),
    "learning curve mushroom": (4, lambda: create_learning_curve_case("mushroom", 20)),
    "validation curve digits": (10, create_validation_curve_case),
    "forest mushroom": (2, lambda: create_forest_case(load_bundled("mushroom"))),
    "forest 10,000×20": (2, lambda: create_forest_case(generate_numeric(10_000, 20))),
    "Bayes mushroom": (2, lambda: create_bayes_case(load_bundled("mushroom"))),
    "Bayes text 300,000×20": (2, lambda: create_bayes_case(generate_categorical(300_000, 20))),
    "Bayes 300,000×20": (2, lambda: create_bayes_case(generate_numeric(300_000, 20))),
}
CASES |= {
    "regression: kNN 20,000×16": (2, lambda: create_knn_regression_case(generate_regression(20_000, 16))),
    "regression: kNN 100,000×32": (2, lambda: create_knn_regression_case(generate_regression(100_000, 32))),
    "regression: kNN 500,000×3": (2, lambda: create_knn_regression_case(generate_regression(500_000, 3))),
    "regression: tree 5,000×20": (2, lambda: create_tree_regression_case(generate_regression(5000, 20))),
    "regression: tree 100,000×20": (2, lambda: create_tree_regression_case(generate_regression(100_000, 20))),
    "regression: forest 10,000×20": (
        1.5,
        lambda: create_forest_regression_case(generate_regression(10_000, 20)),
    ),
}
for _name, (_numeric_case, _categorical_case) in MODELS.items():
    CASES |= {
        f"small: {_name} weather": (1, lambda create_case=_categorical_case: create_case(_load_weather())),
        f"small: {_name} penguins": (1, lambda create_case=_numeric_case: create_case(_load_penguins())),
        f"small: {_name} votes": (
            1,
            lambda create_case=_categorical_case: create_case(load_bundled("votes")),
        ),
        f"small: {_name} 500×10": (
            1,
            lambda create_case=_numeric_case: create_case(generate_numeric(500, 10)),
        ),
        f"one row: {_name} mushroom": (
            1,
            lambda create_case=_categorical_case: create_one_row_case(create_case, load_bundled("mushroom")),
        ),
        f"one row: {_name} 10,000×20": (
            1,
            lambda create_case=_numeric_case: create_one_row_case(create_case, generate_numeric(10_000, 20)),
        ),
    }
CASES |= {
    "other: kNN 26 classes, k=51": (
        1,
        lambda: create_knn_case(generate_numeric(20_000, 16, classes=26), k=51),
    ),
    "other: kNN 5,000 values": (
        1,
        lambda: create_categorical_knn_case(
            generate_categorical(30_000, 10, first_cardinality=5000), dense=False
        ),
    ),
    "other: kNN many equal rows": (
        1,
        lambda: create_categorical_knn_case(generate_categorical(30_000, 3, values=3)),
    ),
    "other: kNN wide 1,000×5,000": (1, lambda: create_knn_case(generate_numeric(1000, 5000))),
    "other: kNN 10% missing": (
        1,
        lambda: create_knn_case(
            generate_numeric(20_000, 16, missing=0.1), steps=(SimpleImputer(strategy="median"),)
        ),
    ),
    "other: kNN Chebyshev": (1, lambda: create_knn_case(generate_numeric(20_000, 16), "chebyshev")),
    "other: kNN lists": (1, lambda: create_knn_case(convert_to_lists(generate_numeric(20_000, 16)))),
    "other: tree 26 classes": (1.5, lambda: create_tree_case(generate_numeric(20_000, 16, classes=26))),
    "other: tree digits": (1.5, lambda: create_tree_case(load_bundled("digits"))),
    "other: tree 5,000 values": (
        1,
        lambda: create_tree_case(generate_categorical(100_000, 10, first_cardinality=5000)),
    ),
    "other: tree wide 1,000×5,000": (1, lambda: create_tree_case(generate_numeric(1000, 5000))),
    "other: tree 10% missing": (1, lambda: create_tree_case(generate_numeric(20_000, 20, missing=0.1))),
    "other: tree text lists": (
        1,
        lambda: create_tree_case(convert_to_lists(generate_categorical(30_000, 10))),
    ),
    "other: forest 26 classes": (1, lambda: create_forest_case(generate_numeric(10_000, 16, classes=26))),
    "other: forest 26 letters": (1, lambda: create_forest_case(generate_letters())),
    "other: forest digits": (1, lambda: create_forest_case(load_bundled("digits"))),
    "other: forest wide 1,000×5,000": (1, lambda: create_forest_case(generate_numeric(1000, 5000))),
    "other: Bayes 26 classes": (1, lambda: create_bayes_case(generate_numeric(100_000, 16, classes=26))),
    "other: Bayes wide 1,000×5,000": (1, lambda: create_bayes_case(generate_numeric(1000, 5000))),
}
