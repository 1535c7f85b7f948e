"""What `explain` and `rules` say agrees with what the models do."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.metrics import pairwise_distances

import mlhelpers as ml
from mlhelpers.models.tree.formatting import format_condition

PENGUINS = ml.load_penguins()
X, SPECIES = PENGUINS.data, PENGUINS.target
MEASUREMENTS = X.select_dtypes(float).dropna()
ROW_INDICES = st.integers(0, len(X) - 1)
CLASSIFIERS = [
    model.fit(X, SPECIES)
    for model in (
        ml.KNearestNeighbors(4),
        ml.DecisionTree(),
        ml.NaiveBayes(),
        ml.RandomForest(15, max_depth=3),
    )
]


@given(ROW_INDICES, st.sampled_from(CLASSIFIERS))
def test_explain_ends_with_the_prediction(index, model):
    (expected,) = model.predict(X.iloc[[index]])
    assert model.explain(X.iloc[index]).splitlines()[-1].startswith(f"so predict {expected} (")


@given(st.integers(0, 99), st.sampled_from(["uniform", "distance"]))
def test_knn_explanation_lists_the_nearest_rows_and_their_mean(seed, weights):
    rng = np.random.default_rng(seed)
    points, targets, query = rng.normal(size=(30, 3)), rng.normal(size=30), rng.normal(size=3)
    text = ml.KNearestNeighborsRegressor(weights=weights).fit(points, targets).explain(query)
    distances = pairwise_distances([query], points)[0]
    nearest = distances.argsort()[:5]
    listed = np.array(re.findall(r"row (\d+) at distance (\S+):", text), dtype=float)
    np.testing.assert_allclose(listed, np.c_[nearest, distances[nearest]], rtol=1e-3)
    expected = np.average(targets[nearest], weights=None if weights == "uniform" else 1 / distances[nearest])
    assert float(re.search(r"predict (\S+)", text)[1]) == pytest.approx(expected, rel=1e-5)


@given(ROW_INDICES)
def test_bayes_likelihoods_multiply_to_the_posterior(index):
    model, row = CLASSIFIERS[2], X.iloc[index]
    text = model.explain(row).rpartition("\n")[0]
    products = [
        np.prod(np.array(re.findall(rf"[:,] {name} ([-+.e\d]+)", text), dtype=float))
        for name in model.classes_
    ]
    np.testing.assert_allclose(
        products / np.sum(products), model.predict_proba(X.iloc[[index]])[0], rtol=0.05
    )
    if pd.notna(row["body_mass_g"]):
        masses = X["body_mass_g"][SPECIES == "Gentoo"]
        density = norm.pdf(row["body_mass_g"], masses.mean(), masses.std(ddof=0))
        assert re.search(rf"body_mass_g is .*Gentoo {density:.3g}", text)


@given(st.integers(0, len(MEASUREMENTS) - 1))
def test_forest_effects_are_those_along_each_trees_path(index):
    features, row = MEASUREMENTS.drop(columns="body_mass_g"), MEASUREMENTS.iloc[index]
    forest = ml.RandomForestRegressor(5, max_depth=4).fit(features, MEASUREMENTS["body_mass_g"])
    expected = {}
    for tree in forest.estimators_:
        for node in tree.find_node(row).path[1:]:
            feature = node.parent.feature
            expected[feature] = expected.get(feature, 0) + (node.label - node.parent.label) / 5
    effects = {name: float(value) for name, value in re.findall(r"(\w+) is .*: (\S+)", forest.explain(row))}
    assert effects == pytest.approx(expected, rel=1e-3)


@given(st.lists(st.integers(-3000, 3000), min_size=2, max_size=8, unique=True), st.integers(0, 4), st.data())
def test_printed_thresholds_agree_with_predict_at_the_features_resolution(integers, decimals, data):
    values = np.round(np.array([*integers, 3001]) / 10**decimals, decimals)
    labels = data.draw(st.lists(st.sampled_from("ab"), min_size=len(values), max_size=len(values)))
    tree = ml.DecisionTree().fit(values[:, None], labels)
    grid = np.round(np.arange(-3000, 3002) / 10**decimals, decimals)
    for node in tree.root_.walk():
        if node.children:
            printed = float(format_condition(node.children["<="]).split()[-1])
            np.testing.assert_array_equal(grid <= printed, grid <= node.threshold)


@given(st.floats(-1e9, 1e9), st.floats(1e-3, 1e3))
def test_rules_state_a_continuous_threshold_exactly(value, gap):
    tree = ml.DecisionTree().fit([[value], [value + gap], [-1e9 - 1 / 3]], ["a", "b", "a"])
    assert float(re.search(r"<= (\S+)", tree.rules()[0])[1]) == tree.root_.threshold


@given(st.integers(-50, 100), st.sampled_from([None, "Asia/Tokyo"]))
def test_date_condition_is_true_of_the_explained_row(hours, zone):
    start = pd.Timestamp("2020-01-01", tz=zone)
    tree = ml.DecisionTree().fit(pd.DataFrame({"day": [start, start + pd.Timedelta(days=1)]}), ["a", "b"])
    value = start + pd.Timedelta(hours=hours)
    _, sign, threshold = tree.explain({"day": value}).splitlines()[0].split(maxsplit=2)
    assert (value <= pd.Timestamp(threshold)) == (sign == "<=")
