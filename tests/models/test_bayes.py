import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlhelpers as ml
from tests import reference_models
from tests.strategies import datasets


@given(datasets(), st.sampled_from([0.1, 1]))
def test_predict_proba_matches_reference(table, alpha):
    expected = [
        reference_models.predict_with_bayes(query, table.rows, table.labels, alpha) for query in table.queries
    ]
    actual = ml.NaiveBayes(alpha).fit(table.rows, table.labels).predict_proba(table.queries)
    np.testing.assert_allclose(actual, expected, atol=1e-9)


def test_predict_proba_without_smoothing_matches_hand_calculation():
    weather = ml.load_weather()
    model = ml.NaiveBayes(0).fit(weather.data, weather.target)
    no, yes = 5 / 14 * 3 / 5 * 1 / 5 * 4 / 5 * 3 / 5, 9 / 14 * 2 / 9 * 3 / 9 * 3 / 9 * 3 / 9
    probabilities = model.predict_proba(
        [["sunny", "cool", "high", "yes"], ["overcast", "cool", "high", "yes"]]
    )
    np.testing.assert_allclose(probabilities, [[no / (no + yes), yes / (no + yes)], [0, 1]])


def test_predict_proba_returns_prior_when_every_likelihood_is_zero():
    model = ml.NaiveBayes(0).fit([["a", "x"], ["b", "y"], ["b", "y"]], [0, 1, 1])
    np.testing.assert_allclose(model.predict_proba([["a", "y"]]), [[1 / 3, 2 / 3]])


@pytest.mark.parametrize(("unit", "shift"), [(1e300, 0), (1e-300, 0), (1, 3e9)])
def test_predict_proba_is_invariant_to_scale_and_shift(unit, shift):
    X, y = np.array([[1.0], [2], [4], [5], [7], [9]]), list("aabbab")
    moved = ml.NaiveBayes().fit(X * unit + shift, y).predict_proba(X * unit + shift)
    np.testing.assert_allclose(moved, ml.NaiveBayes().fit(X, y).predict_proba(X), atol=1e-6 if shift else 0)


def test_fit_rejects_negative_alpha():
    with pytest.raises(ValueError, match=r"alpha must be a finite number >= 0, got -1"):
        ml.NaiveBayes(-1).fit([["a"]], [0])


@pytest.mark.parametrize("filled_in", [0, 0.02])
def test_zero_variance_feature_does_not_override_other_features(filled_in):
    rng = np.random.default_rng(0)
    y = np.arange(1000) < 40
    flag = np.where(y, 0, rng.choice([0, 1, filled_in], 1000, p=[0.96, 0.03, 0.01]))
    X = np.column_stack([rng.normal(size=1000) + y, flag])
    assert ml.NaiveBayes().fit(X, y).score(X, y) >= 0.95
