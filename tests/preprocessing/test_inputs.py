"""How every classifier validates and encodes `X` and `y`."""

import pickle

import numpy as np
import pandas as pd
import pytest

import mlhelpers as ml

PEOPLE = pd.DataFrame({"height": [150.0, 155, 190, 195], "weight": [90.0, 95, 50, 55]})
LABELS = ["short", "short", "tall", "tall"]


@pytest.fixture(
    params=[ml.DecisionTree, lambda: ml.KNearestNeighbors(1), lambda: ml.NaiveBayes(0.1), ml.RandomForest],
    ids=["tree", "knn", "bayes", "forest"],
)
def model(request):
    return request.param()


def test_columns_are_matched_by_name(model):
    model.fit(PEOPLE, LABELS)
    assert model.predict(PEOPLE[["weight", "height"]].assign(extra=1)).tolist() == LABELS
    with pytest.raises(ValueError, match=r"needs the columns \['weight'\]"):
        model.predict(PEOPLE.rename(columns={"weight": "mass"}))


def test_integer_column_names_are_matched_by_name(model):
    numbered = PEOPLE.set_axis([0, 1], axis=1)
    assert model.fit(numbered, LABELS).predict(numbered[[1, 0]]).tolist() == LABELS


def test_unnamed_columns_are_matched_by_index(model):
    assert model.fit(PEOPLE.set_axis([1, 0], axis=1), LABELS).predict(PEOPLE.to_numpy()).tolist() == LABELS


@pytest.mark.parametrize("two", ["2", 2, 2.0, np.int8(2)])
def test_category_matches_as_text_and_as_number(model, two):
    model.fit([["2"], ["2"], ["more"], ["more"], ["more"]], ["a", "a", "b", "b", "b"])
    assert model.predict([[two]]).tolist() == ["a"]


@pytest.mark.parametrize("container", [list, lambda rows: np.array(rows, dtype=object)])
def test_numeric_feature_stays_numeric_beside_text(model, container):
    model.fit(container([["sunny", 85], ["sunny", 86], ["sunny", 10], ["sunny", 11]]), LABELS)
    assert model.predict(container([["sunny", 13]])).tolist() == ["tall"]


@pytest.mark.parametrize("labels", [[7, 7, 10, 10], [True, True, False, False], [1.0, 1.0, 2.0, 2.0], LABELS])
@pytest.mark.parametrize("container", [list, np.array, pd.Categorical, lambda y: pd.Series(y, [3, 0, 2, 1])])
def test_predictions_have_type_of_labels(model, labels, container):
    predicted = model.fit(PEOPLE, container(labels)).predict(PEOPLE).tolist()
    assert predicted == labels
    assert type(predicted[0]) is type(labels[0])
    assert model.classes_.tolist() == sorted(set(labels))


def test_fit_accepts_one_sample_and_one_class(model):
    assert model.fit([[1, "a"]], ["only"]).predict([[5, "b"]]).tolist() == ["only"]


def test_model_neither_modifies_nor_aliases_input(model):
    rows, labels = PEOPLE.to_numpy(copy=True), np.array(LABELS)
    rows[1, 1] = np.nan
    before = rows.copy()
    model.fit(rows, labels).predict(rows)
    probabilities = model.predict_proba(PEOPLE.to_numpy())
    np.testing.assert_array_equal(rows, before)
    rows[:], labels[:] = 0, "gone"
    unpickled = pickle.loads(pickle.dumps(model))
    assert unpickled.predict_proba(PEOPLE.to_numpy()).tolist() == probabilities.tolist()
    assert unpickled.predict(before).tolist() == LABELS


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (PEOPLE, [1.37, 2.91, 0.2, 4.4], "must be text, booleans or integers, got 1.37"),
        (PEOPLE, ["a", "b", None, "a"], "label of row 2"),
        (PEOPLE, ["a", 1, "b", 2], "mix int and str"),
        (PEOPLE, LABELS[:3], "X has 4 samples, but y has 3"),
        (PEOPLE.replace(50, np.inf), LABELS, "'weight' is infinite in row 2"),
        (PEOPLE[:0], [], "0 rows"),
        (PEOPLE.set_axis(["x", "x"], axis=1), LABELS, "Two columns are called 'x'"),
        ([1, 2, 3, 4], LABELS, "X must be a DataFrame, a 2-D array"),
        ([[1, 2], [3]], LABELS[:2], "Row 1 has 1 values"),
    ],
)
def test_fit_rejects_invalid_input(model, X, y, message):
    with pytest.raises((ValueError, TypeError), match=message):
        model.fit(X, y)


def test_predict_rejects_invalid_input(model):
    with pytest.raises(ValueError, match="Call fit"):
        model.predict(PEOPLE)
    model.fit(PEOPLE, LABELS)
    with pytest.raises(ValueError, match=r"'weight' held numbers in training.*heavy"):
        model.predict([[150, "heavy"]])
    with pytest.raises(ValueError, match=r"X has 1 features, but \w+ is expecting 2"):
        model.predict([[150]])


@pytest.mark.parametrize(
    "prices", [np.arange(100) * 1537 + 90_000, np.arange(60), np.arange(2000) % 300 * 500]
)
def test_classifier_rejects_continuous_integer_target(model, prices):
    rows = np.arange(len(prices))[:, None]
    with pytest.raises(ValueError, match="DecisionTreeRegressor"):
        model.fit(rows, prices)
    for as_classes in prices.astype(str), pd.Categorical(prices):
        assert len(model.fit(rows[:60], as_classes[:60]).classes_) == 60


def test_classifier_accepts_many_small_numbered_classes(model):
    assert len(model.fit(np.arange(40)[:, None], np.arange(40) % 26).classes_) == 26


def test_polars_like_frame_is_matched_by_name(model):
    class Frame:
        """The part of a polars DataFrame that matters."""

        def __init__(self, frame):
            self.columns, self.get_column = list(frame), frame.get

    assert model.fit(Frame(PEOPLE), LABELS).predict(Frame(PEOPLE[["weight", "height"]])).tolist() == LABELS


@pytest.mark.parametrize("query", [[1, 0], [1.0, 0.0], [True, False]])
@pytest.mark.parametrize("column", [[True, False] * 2, pd.Categorical([1, 0] * 2)])
def test_booleans_match_zero_and_one(model, column, query):
    model.fit(pd.DataFrame({"windy": column}), list("abab"))
    assert model.predict(pd.DataFrame({"windy": query})).tolist() == ["a", "b"]
