"""The verdict on tables whose truth is known. `benchmarks/verdicts.py` does this many more times."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import balanced_accuracy_score, mean_absolute_error

import mlhelpers as ml
from mlhelpers.experiment.metrics import BalancedAccuracy, MeanAbsoluteError
from mlhelpers.experiment.report import wording
from mlhelpers.experiment.strategies import CVStrategy
from mlhelpers.experiment.vetting import find_excluded_features
from tests.experiment import simulated
from tests.experiment.simulated import GENERATORS, measure_outcome, run_comparison

pytestmark = pytest.mark.slow


def generate_table(generate, signal=0):
    return generate(np.random.default_rng(0), signal)[0]


def test_noise_seldom_wins_and_signal_is_scored_accurately():
    assert sum(measure_outcome(generate, 0, seed)[0] for generate in GENERATORS for seed in range(3)) <= 1
    winners, gaps = zip(*(measure_outcome(generate, 2, 0) for generate in GENERATORS), strict=True)
    assert all(winners)
    assert abs(np.mean(gaps)) < 0.04


@pytest.mark.parametrize(
    ("generate", "folds", "by"),
    [
        (simulated.generate_plain, "shuffled", [None]),
        (
            simulated.generate_grouped,
            "grouped",
            ["who", "a", "b"],
        ),  # a patient's measurements mark the patient too
        (simulated.generate_duplicated, "grouped", [None]),
        (simulated.generate_drifting, "in time order", ["day"]),
    ],
)
def test_dependent_rows_get_stricter_folds(generate, folds, by):
    result = run_comparison(generate_table(generate))
    assert (result.summary["folds"], result.winner) == (folds, None)
    assert result.summary["by"] in by
    assert ("For a report on the other case" in repr(result)) == (folds != "shuffled")


def test_fold_strategy_can_be_chosen():
    table = generate_table(simulated.generate_grouped)
    assert run_comparison(table, shuffled=True).scores["random forest"] > 0.8
    assert run_comparison(table, group="WHO").summary["by"] == "who"
    with pytest.raises(ValueError, match="only one"):
        run_comparison(table, group="who", shuffled=True)


def test_chance_duplicates_and_few_categories_are_not_groups():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(4, size=(200, 3)), columns=["ShopID", "size", "day"])
    result = run_comparison(table.assign(label=np.where(table["ShopID"] % 2, "yes", "no")))
    assert (result.summary["folds"], result.summary["left_out"], result.importances.index[0]) == (
        "shuffled",
        [],
        "ShopID",
    )
    assert result.headline.strongest_feature == ("ShopID", pytest.approx(1))
    assert "It is a tie between the pruned tree" in wording.describe_best_model(result)


def test_result_is_invariant_to_row_order():
    table = generate_table(simulated.generate_small, signal=2)
    assert run_comparison(table).summary == run_comparison(table.sort_values(["label", "a"])).summary


def test_baseline_of_balanced_classes_is_half():
    table = simulated.generate_features(np.random.default_rng(0), 30).assign(label=["yes", "no"] * 15)
    assert run_comparison(table).baseline == pytest.approx(0.5)


def test_rare_class_gets_balanced_accuracy_and_calibrated_alarms():
    table, fresh = simulated.generate_imbalanced(np.random.default_rng(0), 2)
    result = run_comparison(table)
    assert (result.summary["measure"], result.baseline) == ("balanced accuracy", pytest.approx(0.5))
    assert f"of {(table['label'] == 'yes').sum()} (recall" in repr(result)
    predicted = result.predict(fresh, notes=[])
    alarms = predicted[predicted["predicted"] == "yes"]
    assert (predicted["predicted"][fresh["label"] == "yes"] == "yes").mean() > 0.6
    assert alarms["chance_right"].mean() == pytest.approx((alarms["label"] == "yes").mean(), abs=0.15)


def test_chance_right_is_class_frequency_without_winner():
    for seed in range(300, 304):
        table, fresh = simulated.generate_small(np.random.default_rng(seed), 0)
        predictions = run_comparison(table).predict(fresh, notes=[]).dropna()  # far out of range, it is NaN
        frequencies = predictions["predicted"].map(table["label"].value_counts(normalize=True))
        assert predictions["chance_right"].tolist() == pytest.approx(frequencies.tolist(), abs=0.006)


def test_chance_right_is_calibrated():
    tables = [simulated.generate_plain(np.random.default_rng(seed), 2) for seed in range(4)]
    predictions = pd.concat(
        [run_comparison(table).predict(fresh, notes=[]) for table, fresh in tables]
    ).dropna()
    for _, group in predictions.groupby(predictions["chance_right"] > 0.8):
        right = group["predicted"] == group["label"]
        assert group["chance_right"].mean() == pytest.approx(right.mean(), abs=0.07)


def test_regression_has_median_baseline_and_calibrated_interval():
    table, fresh = simulated.generate_regression(np.random.default_rng(0), 2)
    result = run_comparison(table)
    assert result.baseline == pytest.approx((table["label"] - table["label"].median()).abs().mean(), rel=0.03)
    assert (result.summary["task"], result.summary["columns"][0]) == ("amounts", "a")
    predicted = result.predict(fresh, notes=[])
    predicted = predicted.dropna()
    assert len(predicted) > 0.95 * len(fresh)
    assert predicted["label"].between(predicted["low"], predicted["high"]).mean() == pytest.approx(
        0.8, abs=0.07
    )


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1))
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_metrics_match_sklearn(pairs):
    y_true, predicted = np.array(pairs).T
    assert MeanAbsoluteError().score(y_true, predicted) == pytest.approx(
        mean_absolute_error(y_true, predicted)
    )
    balanced = BalancedAccuracy(np.arange(3)).score(y_true, predicted)
    assert balanced == pytest.approx(balanced_accuracy_score(y_true, predicted))


@given(
    st.lists(st.integers(0, 30), min_size=12, max_size=80).filter(lambda keys: len(set(keys)) > 2),
    st.integers(10, 90),
)
def test_folds_keep_groups_whole_and_respect_time_in_subsample(keys, size):
    column, target = pd.Series(keys, name="key"), pd.Series(np.arange(len(keys)) / 2)
    for strategy in CVStrategy.from_groups(column), CVStrategy.from_times(column):
        rows = strategy.subsample(target, size)
        if column[rows].nunique() > 1:
            for split in strategy.take(rows).create_splits(target[rows], 5):
                train, test = (column[rows[part]] for part in split)
                assert (
                    train.max() < test.min()
                    if strategy.fold_type != "grouped"
                    else not set(train) & set(test)
                )


@pytest.mark.parametrize(
    ("name", "values", "is_excluded"),
    [
        ("ticket", np.arange(120), True),
        ("Sample No.", np.arange(120) ** 2, True),
        ("who", [f"person {n}" for n in range(120)], True),
        ("Has ID", ["yes", "no"] * 60, False),
        ("income", np.arange(120) ** 2 + 9000, False),
        ("specimen", np.arange(120) * 7 + 1000, True),
        ("exam score", np.arange(30) + 60, False),
        ("entered", pd.date_range("2024-01-01", periods=120), False),
        ("town", [f"town {n % 50}" for n in range(120)], False),
    ],
)
def test_only_identifiers_are_excluded(name, values, is_excluded):
    table = pd.DataFrame({name: values, "other": 0.5})
    for rows in table, table.sample(frac=1, random_state=0):
        assert (name in find_excluded_features(rows, (), ())) == is_excluded


def test_voices_are_grouped_by_person():
    assert ml.compare(ml.load_voices()).summary["by"] == "person"
