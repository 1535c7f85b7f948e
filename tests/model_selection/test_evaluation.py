from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn import metrics, model_selection
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import mlhelpers as ml
from mlhelpers.model_selection.folds import resolve_splits
from mlhelpers.model_selection.splits import take_rows
from tests import reference_models
from tests.strategies import datasets

LABELS = st.lists(st.sampled_from("abc"), min_size=2, max_size=40)


@given(LABELS, st.integers(1, 39), st.booleans(), st.booleans())
def test_split_partitions_samples_and_keeps_labels(labels, size, shuffle, stratify):
    assume(size < len(labels))
    train, test, y_train, y_test = ml.train_test_split(range(len(labels)), labels, size, shuffle, stratify)
    assert (len(train), sorted(train + test)) == (size, list(range(len(labels))))
    assert [labels[row] for row in train + test] == y_train + y_test
    if stratify:
        assert all(
            abs(y_train.count(label) - n * size / len(labels)) < 1 for label, n in Counter(labels).items()
        )


@pytest.mark.parametrize("size", [0, 4, 1.0, 0.01, -1, 2.5, "half"])
def test_split_rejects_empty_subset(size):
    with pytest.raises(ValueError, match=f"train_size={size!r}"):
        ml.train_test_split([[0]] * 4, list("abab"), size)


@given(LABELS, st.randoms(use_true_random=False))
def test_metrics_match_sklearn(y_true, random):
    predicted = [random.choice("abd") for _ in y_true]
    assume(len({*y_true, *predicted}) > 1)
    assert ml.accuracy(y_true, predicted) == metrics.accuracy_score(y_true, predicted)
    assert (
        ml.confusion_matrix(y_true, predicted).to_numpy().tolist()
        == metrics.confusion_matrix(y_true, predicted).tolist()
    )


def test_confusion_matrix_uses_category_order_and_keeps_all_predictions():
    matrix = ml.confusion_matrix(pd.Series(pd.Categorical(["low", "high"], ["low", "high"])), ["low", "odd"])
    assert matrix.index.tolist() == matrix.columns.tolist() == ["low", "high", "odd"]
    assert matrix.loc["high", "odd"] == 1


def test_accuracy_rejects_text_against_numbers():
    with pytest.raises(TypeError, match="like '1' and the predictions like 1"):
        ml.accuracy(["1", "2"], [1, 2])


class ReferenceTree:
    def fit(self, X, y):
        self.tree = reference_models.grow_tree(X, y)

    def predict(self, X):
        return [reference_models.predict_with_tree(self.tree, row) for row in X]


@given(datasets(max_samples=16), st.booleans())
@pytest.mark.slow
def test_batched_learning_curve_matches_reference(table, shuffle):
    assume(len(table.rows) > 1)
    arguments = table.rows, table.labels, range(1, len(table.rows)), shuffle
    pd.testing.assert_frame_equal(
        ml.learning_curve(ml.DecisionTree(), *arguments), ml.learning_curve(ReferenceTree(), *arguments)
    )


def test_learning_curve_matches_train_test_split():
    cars, model = ml.load_car(), ml.KNearestNeighbors()
    curve = ml.learning_curve(model, cars.data, cars.target, [300], repeats=2, random_state=4)
    assert not hasattr(model, "classes_")
    X_train, X_test, y_train, y_test = ml.train_test_split(cars.data, cars.target, 300, random_state=4)
    assert curve["accuracy"][0] == model.fit(X_train, y_train).score(X_test, y_test) != curve["accuracy"][1]


def test_learning_curve_sizes_are_at_least_k():
    X, y = np.arange(40)[:, None], np.arange(40) % 2
    assert ml.learning_curve(ml.KNearestNeighbors(9), X, y)["size"].min() == 9
    with pytest.raises(ValueError, match=r"size of 5 .* k=9"):
        ml.learning_curve(ml.KNearestNeighbors(9), X, y, sizes=[20, 5])


class EstimatorWrapper:
    """Hides one of our models, so that evaluation has only its `fit` and `predict`."""

    def __init__(self, model):
        self.model = model

    def fit(self, X, y):
        self.model.fit(X, y)

    def predict(self, X):
        return self.model.predict(X)


@pytest.mark.parametrize(
    "model",
    [
        ml.KNearestNeighbors(2, scale="range"),
        ml.DecisionTree("gain_ratio", prune=True),
        ml.NaiveBayes(),
        ml.RandomForest(5),
    ],
    ids=repr,
)
@settings(max_examples=50)
@given(datasets())
@pytest.mark.slow
def test_encoding_once_matches_fitting_each_fold(model, table):
    assume(len(table.rows) >= 6)
    quick, slow = (
        ml.cross_validate(each, table.rows, table.labels, cv=3) for each in (model, EstimatorWrapper(model))
    )
    assert quick.tolist() == slow.tolist()


@given(datasets(), st.sampled_from(["uniform", "distance"]))
@pytest.mark.slow
def test_shared_neighbour_search_matches_search_for_each_k(table, weights):
    assume(len(table.rows) >= 8)
    curve = ml.validation_curve(
        ml.KNearestNeighbors(weights=weights), table.rows, table.labels, "k", [4, 1, 2], cv=2
    )
    for (k, fold), scores in curve.set_index(["value", "fold"]).iterrows():
        train, test = (
            [take_rows(part, rows) for part in table[:2]]
            for rows in resolve_splits(*table[:2], 2, 0, None, True)[fold]
        )
        model = ml.KNearestNeighbors(k, weights=weights).fit(*train)
        assert scores.tolist() == [model.score(*train), model.score(*test)]


@given(LABELS, st.integers(2, 10))
def test_folds_partition_samples_and_are_stratified(labels, cv):
    assume(cv <= len(labels))
    splits = resolve_splits(labels, labels, cv, 0, None, True)
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(len(labels)))
    assert all(sorted(np.concatenate(split)) == list(range(len(labels))) for split in splits)
    for label in set(labels):
        assert np.ptp([take_rows(labels, split.test).count(label) for split in splits]) <= 1


def test_validation_curve_accepts_sklearn_model_and_none_value():
    X, y = np.arange(40)[:, None], np.arange(40) // 10
    actual, expected = (
        ml.validation_curve(m, X, y, "max_depth", [1, None])
        for m in (ml.DecisionTree(), DecisionTreeClassifier())
    )
    assert actual["value"].tolist() == [1] * 10 + [None] * 10
    assert actual["train_accuracy"].tolist() == expected["train_accuracy"].tolist() == [0.5] * 10 + [1] * 10


def test_validation_curve_rejects_unknown_parameter():
    with pytest.raises(ValueError, match=r"'depth' .* 'max_depth'"):
        ml.validation_curve(ml.DecisionTree(), [[0], [1]], [0, 1], "depth", [1], cv=2)


X_NUMERIC = np.random.default_rng(0).normal(size=(60, 3))
PATIENTS = np.arange(60) // 4
CLASSES = np.where(X_NUMERIC[:, 0] + X_NUMERIC[:, 2] > 0.5, "ill", "well")


class Spy:
    """Its only column is each row's group. It is right exactly where it has met the group."""

    def fit(self, X, y):
        self.met = {row[0] for row in X}

    def predict(self, X):
        return ["met" if row[0] in self.met else "new" for row in X]


@given(st.lists(st.sampled_from("abcdef"), min_size=4, max_size=30), st.integers(2, 3), st.booleans())
def test_groups_are_disjoint_between_training_and_test(groups, cv, shuffle):
    assume(len(set(groups)) >= cv)
    table = Spy(), [[group] for group in groups], ["met"] * len(groups)
    assert ml.cross_validate(*table, cv, groups=groups).tolist() == [0] * cv
    for folds_too in None, cv:
        curve = ml.learning_curve(*table, shuffle=shuffle, repeats=2, groups=groups, cv=folds_too)
        assert set(curve["accuracy"]) == {0}


@pytest.mark.parametrize(
    "cv", [model_selection.TimeSeriesSplit(4), model_selection.LeaveOneGroupOut()], ids=type
)
@pytest.mark.parametrize(
    ("model", "y", "scoring"),
    [
        (ml.DecisionTree(), CLASSES, None),
        (ml.NaiveBayes(), CLASSES, "accuracy"),
        (ml.KNearestNeighborsRegressor(), X_NUMERIC[:, 2], None),
        (ml.DecisionTreeRegressor(), X_NUMERIC[:, 2], "neg_mean_absolute_error"),
        (ml.RandomForestRegressor(3), X_NUMERIC[:, 2], metrics.max_error),
        (LinearRegression(), PATIENTS, None),
    ],
)
def test_splitters_and_scorers_match_sklearn(model, y, scoring, cv):
    scorer = metrics.make_scorer(scoring) if callable(scoring) else scoring
    groups = PATIENTS if "Group" in repr(cv) else None
    expected = model_selection.cross_val_score(
        model, X_NUMERIC[:, :2], y, cv=cv, groups=groups, scoring=scorer
    )
    np.testing.assert_allclose(
        ml.cross_validate(model, X_NUMERIC[:, :2], y, cv, groups=groups, scoring=scoring), expected
    )


def test_named_scorer_uses_probabilities_with_fold_indices():
    numbers, model = np.arange(60) % 3, ml.NaiveBayes()
    given_folds = model_selection.PredefinedSplit(numbers)
    expected = model_selection.cross_val_score(model, X_NUMERIC, CLASSES, cv=given_folds, scoring="roc_auc")
    np.testing.assert_allclose(
        ml.cross_validate(model, X_NUMERIC, CLASSES, numbers, scoring="roc_auc"), expected
    )


def test_curves_name_other_metrics_score():
    table = ml.KNearestNeighborsRegressor(), X_NUMERIC[:, :2], X_NUMERIC[:, 2]
    curve = ml.validation_curve(*table, "k", [1, 5], cv=3, scoring=metrics.mean_absolute_error)
    assert curve.columns.tolist() == ["value", "fold", "train_score", "score"]
    assert curve["train_score"][:3].tolist() == [0, 0, 0]
    assert (
        curve["score"][3:].tolist()
        == ml.cross_validate(*table, 3, scoring=metrics.mean_absolute_error).tolist()
    )
    assert ml.learning_curve(*table).columns.tolist() == ["size", "repeat", "score"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cv": np.arange(60) % 2, "groups": PATIENTS}, "group 0 in both training and test"),
        ({"cv": 16, "groups": PATIENTS}, "a group for each fold, but the dataset has 15"),
        ({"groups": "patient"}, "one value for each of the 60 rows"),
        ({"groups": [None, *PATIENTS[1:]]}, "row 0 .* missing"),
        ({"cv": [1] * 60}, "nothing to train on"),
        ({"scoring": "acuracy"}, "'acuracy' is not a valid scoring"),
    ],
)
def test_cross_validate_rejects_invalid_folds_and_scoring(options, message):
    with pytest.raises(ValueError, match=message):
        ml.cross_validate(ml.DecisionTree(), X_NUMERIC, CLASSES, **options)


def test_learning_curve_starts_at_smallest_usable_size():
    with_any_k = EstimatorWrapper(ml.DecisionTree())
    with_any_k.k = None
    starts = [
        ml.learning_curve(model, X_NUMERIC, ["a"] * 8 + ["b", "a"] * 26, shuffle=False)["size"].min()
        for model in (
            with_any_k,
            make_pipeline(StandardScaler(), ml.KNearestNeighbors(12)),
            LogisticRegression(),
        )
    ]
    assert starts == [5, 12, 9]
