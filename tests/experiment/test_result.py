"""The result of `ml.compare`, and its predictions for each kind of row."""

import pickle
from dataclasses import FrozenInstanceError

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import mean_absolute_error
from sklearn.svm import LinearSVC

import mlhelpers as ml
from tests.experiment.row_kinds import generate_drifting, generate_grouped, measure_calibration

pytestmark = pytest.mark.slow

RNG = np.random.default_rng(0)
X = pd.DataFrame(RNG.normal(size=(150, 2)), columns=["a", "b"])
LINEAR = X.assign(y=3 * X["a"] - X["b"] + RNG.normal(0, 0.1, len(X)))


def test_users_estimator_competes_and_is_not_modified():
    estimator = LinearRegression()
    result = ml.compare(LINEAR, target="y", models={"mine": estimator})
    assert (result.winner, len(result.scores), hasattr(estimator, "coef_")) == ("mine", 4, False)
    np.testing.assert_allclose(result.model.coef_, LinearRegression().fit(X, LINEAR["y"]).coef_)
    assert "The clear best is the mine model" in result._repr_html_()


@pytest.mark.parametrize("estimator", [LogisticRegression(alpha=1e-5), LinearSVC(C=100)])
def test_users_classifier_sets_the_task(estimator):
    many = ml.compare(X.assign(y=np.arange(150) % 12), models={"mine": estimator})
    assert many.summary["task"] == "classes"
    result = ml.compare(X.assign(y=LINEAR["y"] > 0), models={"mine": estimator})
    assert result.winner == "mine"
    assert result.predict(X[:1].assign(a=1.0, b=0.0), notes=[]).loc[
        0, ["predicted", "chance_right"]
    ].tolist() == [True, pytest.approx(0.96, abs=0.04)]


def test_conflicting_task_is_rejected():
    with pytest.raises(ValueError, match="is for regression, but `task`"):
        ml.compare(LINEAR, models={"mine": LinearRegression()}, task="classification")


def test_result_is_immutable_picklable_and_independent_of_its_input():
    frame, new = LINEAR.copy(), X[:20].mask(X[:20] > 1)
    result = ml.compare(frame)
    expected = result.predict(new, notes=[])
    frame.iloc[:] = 0
    result.scores.clear()
    with pytest.raises(FrozenInstanceError):
        result.winner = "mine"
    unpickled = pickle.loads(pickle.dumps(result))
    assert (unpickled.summary, repr(unpickled)) == (result.summary, repr(result))
    pd.testing.assert_frame_equal(unpickled.predict(new, notes=[]), expected)


def test_final_model_is_fitted_to_every_row(monkeypatch):
    monkeypatch.setattr("mlhelpers.experiment.comparison.MAX_ROWS", 50)
    result = ml.compare(LINEAR, models={"mine": LinearRegression()})
    assert len(result.headline.validator.y) == 50
    np.testing.assert_allclose(result.model.coef_, LinearRegression().fit(X, LINEAR["y"]).coef_)


def test_rows_without_a_target_are_set_aside():
    result = ml.compare(LINEAR.assign(y=LINEAR["y"].mask(X["a"] > 1)), shuffled=True)
    pd.testing.assert_frame_equal(result.table.unlabelled, X[X["a"] > 1])


def test_model_must_beat_the_median():
    claims = np.where(RNG.random(400) < 0.8, 0, RNG.exponential(500, 400))
    result = ml.compare(pd.DataFrame({"risk": RNG.random(400), "claim": claims}))
    assert (result.winner, result.baseline) == (None, pytest.approx(claims.mean()))


def test_learning_curve_ends_at_the_best_score():
    result = ml.compare(LINEAR)
    assert result.headline.learning_curve.iloc[-1].tolist() == [135, result.scores[result.best]]


@pytest.fixture(scope="module")
def districts():
    training, fresh = generate_grouped(np.random.default_rng(0), 500, is_regression=True)
    return ml.compare(training), fresh


def test_known_group_is_used_and_both_results_are_reported(districts):
    result, fresh = districts
    known, new = (result.predict(fresh[kind], notes=[]) for kind in ("known group", "new group"))
    assert mean_absolute_error(known["y"], known["predicted"]) < 0.8 * mean_absolute_error(
        new["y"], new["predicted"]
    )
    assert (result.summary["by"], result.summary["other_folds"][0]["folds"]) == ("district", "shuffled")
    assert "For another row of a known 'district'" in repr(result)
    assert new["warning"].str.contains("unseen: district").all()
    assert min(known["low"].min(), new["low"].min()) >= 0


def test_prediction_does_not_depend_on_other_rows_or_the_index(districts):
    result, fresh = districts
    rows = pd.concat([part[:3] for part in fresh.values()])
    together = result.predict(rows, notes=[])
    apart = pd.concat(result.predict(rows[index : index + 1], notes=[]) for index in range(len(rows)))
    pd.testing.assert_frame_equal(together, apart)


def test_untestable_row_gets_no_confidence():
    training, fresh = generate_drifting(np.random.default_rng(0), 300, is_regression=True)
    rows = fresh["up to 50 days after"][:3].assign(a=[0, 0, 40], b=0, c=0)
    rows.loc[1, "day"] = pd.Timestamp("2040-01-01")
    result = ml.compare(training, time="day")
    predictions = result.predict(rows, notes := [])
    assert predictions["predicted"].notna().all()
    assert predictions["low"].isna().tolist() == [False, True, True]
    assert predictions["warning"][2] == "out of range: a, day; unlike any tested row"
    assert "2 new rows (the first is row 2, counting from 1) have no confidence" in notes[-1]
    assert "days ahead" in repr(result)


@pytest.mark.parametrize(
    ("name", "is_time"), [("year", True), ("Visits per month", False), ("birth year", False)]
)
def test_numbered_time_is_tested_without_a_flag(name, is_time):
    years = np.arange(200) % 25 + 1995
    result = ml.compare(
        pd.DataFrame({name: years, "x": RNG.normal(size=200), "y": 9 * years + RNG.normal(size=200)})
    )
    assert (result.summary["folds"] == "in time order") == is_time
    assert "say when each row happened" not in repr(result)


def test_report_states_a_boolean_without_negation():
    frame = pd.DataFrame({"member": [True, False] * 20, "y": ["a", "b"] * 20})
    html = ml.compare(frame)._repr_html_()
    assert ("member is True" in html, "is not False" in html) == (True, False)


@pytest.mark.parametrize("is_regression", [True, False])
def test_confidence_holds_for_each_kind_of_row(is_regression):
    """`benchmarks/confidence.py` does this with more and larger tables, and for each quarter."""
    runs = pd.concat(measure_calibration(generate_grouped, is_regression, 700, seed) for seed in range(3))
    means = runs.groupby("kind").mean()
    np.testing.assert_allclose(means["actual"], means["promised"], atol=0.07)


def test_named_group_gets_a_full_evaluation_without_a_flag():
    subjects = np.arange(20).repeat(8)
    frame = pd.DataFrame({"Subject": subjects + 300, "dose": RNG.normal(size=160)})
    summary = ml.compare(frame.assign(y=frame["dose"] + RNG.normal(0, 0.3, 160))).summary
    results = {result["folds"]: result["winner"] for result in (summary, *summary["other_folds"])}
    assert (sorted(results), all(results.values())) == (["grouped", "shuffled"], True)


@pytest.mark.parametrize("seed", range(3))
def test_replicated_dose_is_not_a_group(seed):
    doses = np.tile(np.arange(10, 160, 10), 8)
    frame = pd.DataFrame({"dose": doses, "z": np.random.default_rng(seed).normal(size=120), "y": doses > 75})
    summary = ml.compare(frame).summary
    assert (summary["folds"], summary["scores"][summary["winner"]]) == ("shuffled", pytest.approx(1))


def test_text_in_a_dataframe_is_parsed_as_in_a_file(tmp_path):
    days = pd.date_range("2024-01-01", periods=60).strftime("%d/%m/%Y")
    frame = pd.DataFrame(
        {"day": days, "x": [*RNG.normal(size=59).round(2), "n/a"], "y": RNG.normal(size=60).cumsum().round(2)}
    )
    frame.to_csv(path := tmp_path / "table.csv", index=False)
    from_frame, from_file = ml.compare(frame), ml.compare(path)
    assert (from_frame.summary, from_frame.summary["by"]) == (from_file.summary, "day")
    assert (
        from_frame.predict(frame, [])["predicted"].tolist()
        == from_file.predict(path, [])["predicted"].tolist()
    )


def test_fractions_are_not_taken_for_percentages(tmp_path):
    (path := tmp_path / "table.csv").write_text(
        "rate,y\n" + "".join(f"{n}%,{n > 50}\n" for n in range(0, 100, 3))
    )
    result = ml.compare(path)
    with pytest.raises(ValueError, match="seems to hold fractions"):
        result.predict(pd.DataFrame({"rate": [0.64]}))
    assert result.predict(pd.DataFrame({"rate": ["64%", "0.5%"]}), [])["predicted"].tolist() == [
        "True",
        "False",
    ]


def test_errors_name_the_users_own_row():
    with pytest.raises(ValueError, match="infinite in row 4 "):
        ml.compare(LINEAR.assign(a=X["a"].mask(X.index == 4, np.inf)))
    with pytest.raises(ValueError, match=r"New row 2 .* which the model 'mine' rejects"):
        ml.compare(LINEAR, models={"mine": LinearRegression()}).predict(X[:2].assign(a=[0, np.nan]))


def test_declared_group_may_be_absent_from_new_rows():
    result = ml.compare(LINEAR.assign(g=np.arange(150) % 15), "y", group="g")
    assert result.predict(X[:1], [])["warning"].tolist() == ["missing: g"]
