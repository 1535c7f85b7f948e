"""`scoring`, `cv` and the split sizes, compared with scikit-learn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics, model_selection
from sklearn.linear_model import LinearRegression

import mlhelpers as ml

RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 2))
LABELS, TARGETS = np.where(X[:, 0] + RNG.normal(size=60) > 0, "yes", "no"), X @ [2, 1]


def test_users_function_is_called_whatever_its_name():
    def accuracy(y_true, y_pred):
        return 100 * np.mean(y_true == y_pred)

    scores = ml.cross_validate(ml.DecisionTree(), X, LABELS, scoring=accuracy)
    np.testing.assert_allclose(scores, 100 * ml.cross_validate(ml.DecisionTree(), X, LABELS))


@pytest.mark.parametrize("model", [ml.DecisionTreeRegressor(), LinearRegression()], ids=repr)
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scoring": "accuracy"}, "is a regressor"),
        ({"scoring": metrics.accuracy_score}, "is a regressor"),
        ({"cv": 60}, "R² is undefined"),
        ({"cv": 60, "scoring": "r2"}, "R² is undefined"),
    ],
)
def test_meaningless_regression_score_is_refused(model, options, message):
    with pytest.raises(ValueError, match=message):
        ml.cross_validate(model, X, TARGETS.round(), **options)


def test_default_learning_curve_leaves_two_samples_for_r2():
    assert ml.learning_curve(ml.DecisionTreeRegressor(), X[:10], TARGETS[:10])["size"].max() == 8


@pytest.mark.parametrize("convert", [list, iter])
@pytest.mark.parametrize("scoring", [None, "neg_log_loss", "neg_brier_score"])
def test_explicit_splits_give_scikit_learns_scores(convert, scoring):
    splits, y = list(model_selection.KFold(5).split(X)), LABELS == "yes"
    expected = model_selection.cross_val_score(ml.NaiveBayes(), X, y, cv=splits, scoring=scoring)
    np.testing.assert_allclose(
        ml.cross_validate(ml.NaiveBayes(), X, y, convert(splits), scoring=scoring), expected
    )


def test_log_loss_is_defined_when_a_fold_lacks_a_class():
    y = np.array(["rare", *LABELS[1:20], "rare", *LABELS[21:40], "rare", *LABELS[41:]])
    splits, expected = list(model_selection.KFold(5).split(X)), []
    for train, test in splits:
        model = ml.NaiveBayes().fit(X[train], y[train])
        of_true_class = model.predict_proba(X[test])[y[test, None] == model.classes_]
        expected.append(np.log(np.maximum(of_true_class, np.finfo(float).eps)).mean())
    np.testing.assert_allclose(
        ml.cross_validate(ml.NaiveBayes(), X, y, splits, scoring="neg_log_loss"), expected
    )


@given(st.sampled_from([None, 0.5, 20]), st.sampled_from([0.2, 0.33, 7]), st.integers(0, 9))
def test_split_has_scikit_learns_sizes_and_is_stratified(train_size, test_size, seed):
    options = {"train_size": train_size, "test_size": test_size, "stratify": LABELS, "random_state": seed}
    train, test, *_ = ml.train_test_split(np.arange(60), TARGETS, **options)
    assert [len(train), len(test)] == [len(part) for part in model_selection.train_test_split(X, **options)]
    assert not set(train) & set(test)
    for part in train, test:
        assert abs((LABELS[part] == "yes").sum() - (LABELS == "yes").mean() * len(part)) <= 1


@pytest.mark.parametrize("model", [ml.DecisionTree(), ml.DecisionTreeRegressor()])
def test_oversampled_training_set_matches_sklearn(model):
    rng = np.random.default_rng(0)
    features, labels = rng.normal(size=(40, 2)), rng.integers(2, size=40)
    splits = [(rng.integers(30, size=200), np.arange(30, 40))]
    expected = model_selection.cross_val_score(model, features, labels, cv=splits)
    np.testing.assert_allclose(ml.cross_validate(model, features, labels, splits), expected)


def test_scorer_may_take_the_estimator():
    scores = ml.cross_validate(
        ml.DecisionTree(), [[0], [1]] * 2, [0, 1] * 2, 2, scoring=lambda tree, X, y: tree.n_leaves_
    )
    assert scores.tolist() == [2, 2]


def test_empty_test_set_is_rejected():
    with pytest.raises(ValueError, match="nothing to test on"):
        ml.cross_validate(ml.DecisionTree(), [[0], [1]], [0, 1], [([0, 1], [])])
