"""The three regressors."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import ensemble, neighbors, tree
from sklearn.datasets import make_friedman1

import mlhelpers as ml
from mlhelpers.models.tree.formatting import format_prediction
from tests import reference_models
from tests.strategies import datasets, tree_parameters

X, y = make_friedman1(1500, 6, noise=1, random_state=0)
X, QUERIES, y, Y_TEST = X[:1000].astype(np.float32), X[1000:].astype(np.float32), y[:1000], y[1000:]
each_regressor = pytest.mark.parametrize(
    "model",
    [ml.KNearestNeighborsRegressor(1), ml.DecisionTreeRegressor(), ml.RandomForestRegressor(5)],
    ids=repr,
)


def list_splits(model):
    return [(node.feature, node.threshold, node.value, node.size) for node in model.root_.walk()]


@given(datasets(), tree_parameters)
def test_tree_matches_reference(table, limits):
    expected = reference_models.grow_tree(table.rows, table.targets, criterion="variance", **limits)
    model = ml.DecisionTreeRegressor(**limits).fit(table.rows, table.targets)
    assert model.to_dict() == expected
    assert model.predict(table.queries).tolist() == [
        reference_models.predict_with_tree(expected, row) for row in table.queries
    ]


@given(
    datasets(), st.sampled_from([(1e-200, 0), (1e140, 0), (0.1, 273.15), (0.01, 1e6), (1, 1e9), (-1.8, 32)])
)
def test_tree_is_invariant_to_target_scale_and_shift(table, scale):
    (unit, origin), model = scale, ml.DecisionTreeRegressor()
    expected, importances = list_splits(model.fit(table.rows, table.targets)), model.feature_importances_
    assert list_splits(model.fit(table.rows, np.array(table.targets) * unit + origin)) == expected
    np.testing.assert_allclose(model.feature_importances_, importances, atol=1e-6)


def test_outlier_target_does_not_affect_other_nodes():
    with_outlier = ml.DecisionTreeRegressor(4).fit(np.vstack([X, np.full(6, 9)]), [*y, 1e13])
    assert list_splits(with_outlier)[1:-1] == list_splits(ml.DecisionTreeRegressor(3).fit(X, y))


@given(datasets(), st.lists(st.integers(-2, 3), min_size=6, max_size=6))
def test_reduced_error_pruning_matches_reference(table, y_true):
    full = reference_models.grow_tree(table.rows, table.targets, criterion="variance", binary=True)
    pruned = ml.DecisionTreeRegressor().fit(table.rows, table.targets).pruned(table.queries, y_true)
    assert (
        pruned.to_dict()
        == reference_models.prune_tree(full, table.queries, y_true, reference_models.sum_squared_errors)[0]
    )


@given(datasets(), st.integers(1, 7), st.sampled_from(["uniform", "distance"]))
def test_knn_matches_reference(table, k, weights):
    k, expected = min(k, len(table.rows)), []
    for query in table.queries:
        _, numbers, sample_weights = zip(
            *reference_models.select_neighbours(
                reference_models.compute_distances(query, table.rows), table.targets, k, weights
            ),
            strict=True,
        )
        expected.append(np.average(numbers, weights=np.array(sample_weights, dtype=float)))
    model = ml.KNearestNeighborsRegressor(k, weights=weights).fit(table.rows, table.targets)
    np.testing.assert_allclose(model.predict(table.queries), expected, atol=1e-12)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_knn_matches_sklearn(weights):
    reference = neighbors.KNeighborsRegressor(7, weights=weights).fit(X, y)
    fitted = ml.KNearestNeighborsRegressor(7, weights=weights).fit(X, y)
    assert fitted.predict(QUERIES) == pytest.approx(reference.predict(QUERIES))
    assert fitted.score(QUERIES, Y_TEST) == pytest.approx(reference.score(QUERIES, Y_TEST))


def test_tree_matches_sklearn_without_ties():
    reference = tree.DecisionTreeRegressor(min_samples_leaf=15, random_state=0).fit(X, y)
    fitted = ml.DecisionTreeRegressor(min_samples_leaf=15).fit(X, y)
    np.testing.assert_allclose(fitted.predict(QUERIES), reference.predict(QUERIES))
    np.testing.assert_allclose(fitted.feature_importances_, reference.feature_importances_)


def test_forest_approximates_sklearn():
    reference = ensemble.RandomForestRegressor(oob_score=True, random_state=0).fit(X, y)
    fitted = ml.RandomForestRegressor().fit(X, y)
    assert np.abs(fitted.predict(QUERIES) - reference.predict(QUERIES)).mean() < 0.07 * y.std()
    assert fitted.oob_score_ == pytest.approx(reference.oob_score_, abs=0.01)
    np.testing.assert_allclose(fitted.feature_importances_, reference.feature_importances_, atol=0.02)


def test_exports_show_means_and_sizes():
    frame = pd.DataFrame({"sky": ["sun", "sun", "sun", "rain"]})
    model = ml.DecisionTreeRegressor().fit(frame, [10, 20, 70, 123456])
    assert model.rules() == [
        "if sky is rain then 123456 (1 example)",
        "if sky is not rain then 33.33 (3 examples)",
    ]
    assert model.explain(["fog"]) == "sky is not rain\nso predict 33.33 (the mean of the 3 examples here)"
    assert all(
        words in ml.plot.tree(model).dot for words in ("4 examples, mean 30889", "<b>33.33</b>", "not rain")
    )


def test_format_prediction_distinguishes_close_means():
    model = ml.DecisionTreeRegressor().fit([[0], [1]], [2026.25, 2026.5])
    assert [format_prediction(node) for node in model.root_.children.values()] == ["2026.25", "2026.5"]


@each_regressor
@pytest.mark.parametrize(
    ("targets", "message"),
    [
        ([1, "tall"], "'tall' is not a number"),
        ([1, None], "row 1"),
        ([1, np.inf], "row 1 .* inf"),
        ([1], "X has 2 samples, but y has 1"),
    ],
)
def test_fit_rejects_invalid_targets(model, targets, message):
    with pytest.raises(ValueError, match=message):
        model.fit([[0], [1]], targets)


@each_regressor
def test_fit_copies_targets(model):
    targets = np.array([5.0, 5.0])
    model.fit([[0], [1]], targets)
    targets[:] = 0
    assert model.predict([[0]]).tolist() == [5]
