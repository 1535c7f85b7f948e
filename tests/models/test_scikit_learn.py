"""The models inside scikit-learn's tools, and beside its models where the definitions are the same."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.base import clone, is_classifier
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import mutual_info_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import mlhelpers as ml

X, y = make_classification(1500, 6, n_informative=4, n_classes=3, random_state=0)
X, QUERIES, y = X[:1000].astype(np.float32), X[1000:].astype(np.float32), y[:1000]
MODELS = [ml.KNearestNeighbors(), ml.DecisionTree(), ml.NaiveBayes(), ml.RandomForest(10)]
REGRESSORS = [ml.KNearestNeighborsRegressor(), ml.DecisionTreeRegressor(), ml.RandomForestRegressor(10)]


def list_expected_failures(model):
    if isinstance(model, ml.KNearestNeighbors):
        return {"check_classifiers_train": "A drawn vote goes to the nearest voter, not to the first class."}
    return {}


@parametrize_with_checks(
    MODELS + REGRESSORS, expected_failed_checks=list_expected_failures, xfail_strict=True
)
def test_estimator_passes_sklearn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_estimator_works_in_pipeline_and_cross_validation(model):
    votes = ml.load_votes()
    assert is_classifier(model)
    assert (
        cross_val_score(model, votes.data, votes.target, scoring="roc_auc", error_score="raise").mean() > 0.9
    )
    assert make_pipeline(StandardScaler(), clone(model)).fit(X, y).score(X, y) > 0.6


@pytest.mark.slow
def test_grid_search_runs_in_two_processes():
    cars = ml.load_car()
    grid = [{"model": MODELS}, {"model": [ml.DecisionTree()], "model__max_depth": [0]}]
    pipeline = Pipeline([("model", ml.DecisionTree())])
    search = GridSearchCV(
        pipeline, grid, cv=KFold(3, shuffle=True, random_state=0), n_jobs=2, error_score="raise"
    )
    *real, majority = search.fit(cars.data, cars.target).cv_results_["mean_test_score"]
    assert majority == pytest.approx(1210 / 1728)
    assert min(real) > 0.8


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "minkowski", "chebyshev"])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize(
    ("scale", "scaler"), [(None, None), ("range", MinMaxScaler()), ("standard", StandardScaler())]
)
def test_knn_matches_sklearn(metric, weights, scale, scaler):
    rows, queries = X.astype(float), QUERIES.astype(float)
    reference = make_pipeline(scaler, KNeighborsClassifier(7, metric=metric, p=3, weights=weights)).fit(
        rows, y
    )
    fitted = ml.KNearestNeighbors(7, metric, 3, weights, scale).fit(rows, y)
    np.testing.assert_allclose(fitted.predict_proba(queries), reference.predict_proba(queries), atol=1e-9)


@pytest.mark.parametrize(("criterion", "reference_criterion"), [("gain", "entropy"), ("gini", "gini")])
def test_tree_matches_sklearn_without_ties(criterion, reference_criterion):
    fitted = ml.DecisionTree(criterion, max_depth=5, min_samples_split=100).fit(X, y)
    reference = DecisionTreeClassifier(
        criterion=reference_criterion, max_depth=5, min_samples_split=100, random_state=0
    ).fit(X, y)
    np.testing.assert_allclose(fitted.predict_proba(QUERIES), reference.predict_proba(QUERIES))
    np.testing.assert_allclose(fitted.feature_importances_, reference.feature_importances_)


def test_bayes_matches_sklearn():
    cars = ml.load_car()
    codes = cars.data.apply(lambda column: column.cat.codes)
    by_counts = ml.NaiveBayes(0.5).fit(cars.data, cars.target).predict_proba(cars.data)
    np.testing.assert_allclose(
        by_counts, CategoricalNB(alpha=0.5).fit(codes, cars.target).predict_proba(codes)
    )
    by_curves = GaussianNB(var_smoothing=0).fit(X.astype(float), y).predict_proba(QUERIES.astype(float))
    np.testing.assert_allclose(ml.NaiveBayes().fit(X, y).predict_proba(QUERIES), by_curves)


def test_forest_approximates_sklearn():
    fitted = ml.RandomForest(200).fit(X, y)
    reference = RandomForestClassifier(200, criterion="entropy", oob_score=True, random_state=0).fit(X, y)
    assert np.abs(fitted.predict_proba(QUERIES) - reference.predict_proba(QUERIES)).mean() < 0.025
    assert fitted.oob_score_ == pytest.approx(reference.oob_score_, abs=0.02)
    np.testing.assert_allclose(fitted.feature_importances_, reference.feature_importances_, atol=0.02)


def test_entropy_and_gain_match_peers():
    cars = ml.load_car()
    assert ml.entropy(cars.target) == pytest.approx(stats.entropy(cars.target.value_counts(), base=2))
    for _, column in cars.data.items():
        assert ml.information_gain(column, cars.target) == pytest.approx(
            mutual_info_score(column, cars.target) / np.log(2)
        )


def test_fit_and_predict_do_not_import_sklearn():
    program = """
import sys, mlhelpers as ml
for name in ml.__all__:
    if name.startswith(("KNearest", "Decision", "Naive", "Random")):
        model = getattr(ml, name)()
        str(model), model.fit([[i] for i in range(8)], [0, 1] * 4).score([[1], [2]], [0, 1]), model.explain([1])
sys.exit("sklearn" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    "call",
    [
        lambda: ml.KNearestNeighbors(n_neighbors=3),
        lambda: ml.KNearestNeighborsRegressor().set_params(n_neighbors=3),
        lambda: ml.validation_curve(ml.KNearestNeighbors(), X, y, "n_neighbors", [1]),
    ],
)
def test_sklearn_parameter_name_gets_advice(call):
    with pytest.raises((TypeError, ValueError), match=r"'n_neighbors'.* is called k"):
        call()


def test_feature_names_are_those_of_last_fit():
    cars = ml.load_car()
    tree = ml.DecisionTree("entropy").fit(cars.data, cars.target)
    assert (tree.feature_names_in_.tolist(), tree.n_leaves_) == (cars.feature_names, 296)
    assert not hasattr(tree.fit(X, y), "feature_names_in_")


def test_forest_limits_and_averages_its_trees():
    forest = ml.RandomForest(3).fit(X, y)
    assert len(forest.estimators_) == 3
    trees = forest.set_params(n_estimators=20, max_depth=4, min_samples_leaf=30).fit(X, y).estimators_
    assert (len(trees), max(tree.depth_ for tree in trees)) == (20, 4)
    assert min(node.size for tree in trees for node in tree.root_.walk()) >= 30
    mean = np.mean([tree.predict_proba(QUERIES) for tree in trees], axis=0)
    np.testing.assert_allclose(mean, forest.predict_proba(QUERIES))


@pytest.mark.parametrize(
    "convert", [np.array, list, pd.DataFrame, lambda rows: pd.DataFrame(rows).assign(c="a")]
)
def test_fit_rejects_integers_that_floats_would_merge(convert):
    with pytest.raises(ValueError, match=r"Column 0 has integers beyond ±2\*\*53"):
        ml.DecisionTree().fit(convert([[2**60], [2**60 + 1]]), ["a", "b"])
    distinct = convert([[2**60], [2**61]])
    assert ml.DecisionTree().fit(distinct, ["a", "b"]).score(distinct, ["a", "b"]) == 1
