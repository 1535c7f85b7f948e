"""Results that are published, or that other programs give."""

import numpy as np
import pytest
from sklearn.metrics import mean_absolute_error
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import mlhelpers as ml


def test_four_points_predict_b():
    model = ml.KNearestNeighbors(3).fit([[0, 1], [1, 1], [0, 0], [1, 1]], list("AABB"))
    assert model.predict([[1, 0.2]]).tolist() == ["B"]


def test_neighbours_come_in_the_order_of_argsort():
    model = ml.KNearestNeighbors(8).fit([[value] for value in (11, 56, 3, 1, 88, 33, 96, 2)], [0] * 8)
    assert model.kneighbors([[0]])[1].tolist() == [[3, 7, 2, 0, 5, 1, 4, 6]]


@pytest.mark.parametrize(
    ("load", "entropy", "gains"),
    [
        (
            ml.load_weather,
            0.940286,
            {"outlook": 0.24675, "humidity": 0.151836, "windy": 0.048127, "temperature": 0.029223},
        ),
        (ml.load_car, 1.205741, {"safety": 0.262184}),
        (ml.load_mushroom, 0.999068, {"odor": 0.906075}),
    ],
)
def test_entropy_and_the_best_gains(load, entropy, gains):
    table = load()
    actual = table.data.apply(ml.information_gain, labels=table.target).nlargest(len(gains))
    assert (round(ml.entropy(table.target), 6), actual.round(6).to_dict()) == (entropy, gains)


@pytest.mark.parametrize(
    ("load", "shape"),
    [
        (ml.load_weather, ("outlook", 2, 5)),
        (ml.load_car, ("safety", 6, 296)),
        (ml.load_mushroom, ("odor", 4, 24)),
        (ml.load_votes, ("physician-fee-freeze", 8, 35)),
    ],
)
def test_id3_grows_the_known_trees(load, shape):
    table = load()
    tree = ml.DecisionTree().fit(table.data, table.target)
    assert (tree.root_.feature, tree.depth_, tree.n_leaves_) == shape


def split_in_file_order(table):
    X_train, X_test, y_train, y_test = ml.train_test_split(table.data, table.target, 1000, shuffle=False)
    return X_train, X_test, y_test, ml.DecisionTree().fit(X_train, y_train).predict(X_test)


def test_car_score_in_file_order():
    X_train, _, y_true, predicted = split_in_file_order(ml.load_car())
    matrix = ml.confusion_matrix(y_true, predicted)
    assert ((y_true == predicted).sum(), len(y_true)) == (501, 728)
    assert "low" not in set(X_train["buying"])
    assert matrix[["good", "vgood"]].to_numpy().sum() == 0
    assert (matrix.loc[["good", "vgood"]].to_numpy().sum(), matrix.loc["acc", "unacc"]) == (134, 93)


def test_mushroom_score_in_file_order():
    X_train, X_test, y_true, predicted = split_in_file_order(ml.load_mushroom())
    assert ml.confusion_matrix(y_true, predicted).to_numpy().tolist() == [[3310, 0], [3660, 154]]
    assert (~X_test["odor"].isin(X_train["odor"]) & (y_true != predicted)).sum() == 3540


@pytest.mark.parametrize(
    ("load", "mean", "within"), [(ml.load_car, 0.91, 0.01), (ml.load_mushroom, 0.998, 0.001)]
)
def test_shuffling_mends_both_experiments(load, mean, within):
    table = load()
    curve = ml.learning_curve(ml.DecisionTree(), table.data, table.target, [1000], repeats=30)
    assert curve["accuracy"].mean() == pytest.approx(mean, abs=within)


def test_digits_score_matches_published():
    digits = ml.load_digits()
    X_train, X_test, y_train, y_test = ml.train_test_split(digits.data, digits.target, 3823, shuffle=False)
    assert (ml.KNearestNeighbors(1).fit(X_train, y_train).predict(X_test) == y_test).sum() == 1761


def test_published_mushroom_rules_have_no_false_negative():
    table = ml.load_mushroom().frame
    rules = [
        ~table["odor"].isin(["almond", "anise", "none"]),
        table["spore-print-color"] == "green",
        (table["odor"] == "none")
        & (table["stalk-surface-below-ring"] == "scaly")
        & (table["stalk-color-above-ring"] != "brown"),
        (table["habitat"] == "leaves") & (table["cap-color"] == "white"),
    ]
    missed = ~np.logical_or.accumulate(rules) & (table["class"] == "poisonous").to_numpy()
    assert missed.sum(axis=1).tolist() == [120, 48, 8, 0]


def test_ten_fold_scores_on_the_cars():
    X, y = ml.load_car().data, ml.load_car().target
    one_hot = make_pipeline(OneHotEncoder(), KNeighborsClassifier(5))
    means = [
        ml.cross_validate(model, X, y).mean()
        for model in (ml.DecisionTree(max_depth=0), ml.DecisionTree(), ml.KNearestNeighbors())
    ]
    assert means == pytest.approx([0.700, 0.94, 0.94], abs=0.01)
    assert ml.cross_validate(ml.DecisionTree(), X.apply(lambda c: c.cat.codes), y).mean() == pytest.approx(
        0.98, abs=0.01
    )
    # Cutting ties off at exactly k loses much, though how much depends on which rows the search meets first.
    assert ml.cross_validate(one_hot, X, y).mean() < means[2] - 0.03


def test_scaling_mends_knn_on_the_penguins():
    birds = ml.load_penguins()
    X = birds.data.select_dtypes(float)
    means = [
        ml.cross_validate(ml.KNearestNeighbors(scale=scale), X, birds.target).mean()
        for scale in (None, "range")
    ]
    assert means == pytest.approx([0.80, 0.98], abs=0.02)


def test_voices_are_easy_only_while_each_person_is_in_both_training_and_test():
    voices, model = ml.load_voices(), ml.KNearestNeighbors(1, scale="range")
    X, y, people = voices.data.drop(columns="person"), voices.target, voices.data["person"]
    assert ml.cross_validate(model, X, y).mean() == pytest.approx(0.96, abs=0.01)
    right = ml.cross_validate(
        model, X, y, 32, groups=people, scoring=lambda y_true, y_pred: (y_true == y_pred).sum()
    )
    assert (right.sum(), round((y == "parkinsons").mean(), 3)) == (151, 0.754)


def test_bike_forest_error_in_shuffled_folds_and_next_year():
    bikes, forest = ml.load_bikes(), ml.RandomForestRegressor()
    X, y, first_year = bikes.data, bikes.target, bikes.data["date"].dt.year == 2011
    errors = [
        ml.cross_validate(model, X, y, 5, scoring=mean_absolute_error).mean()
        for model in (ml.DecisionTreeRegressor(max_depth=0), forest)
    ]
    errors.append(
        mean_absolute_error(y[~first_year], forest.fit(X[first_year], y[first_year]).predict(X[~first_year]))
    )
    assert errors == pytest.approx([1580, 450, 2450], rel=0.05)
    assert (y[~first_year] > y[first_year].max()).sum() == 175
