import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mlhelpers as ml
from mlhelpers.models.tree.criteria import CRITERIA, ClassCriterion
from tests import reference_models
from tests.strategies import datasets, tree_parameters


@pytest.mark.parametrize("criterion", ["gain", "gain_ratio", "gini"])
@given(datasets(), tree_parameters)
def test_tree_matches_reference(criterion, table, limits):
    limits = limits | {"criterion": criterion}
    expected = reference_models.grow_tree(table.rows, table.labels, **limits)
    model = ml.DecisionTree(**limits).fit(table.rows, table.labels)
    assert model.to_dict() == expected
    assert model.predict(table.queries).tolist() == [
        reference_models.predict_with_tree(expected, row) for row in table.queries
    ]


@given(datasets())
def test_tree_is_invariant_to_training_order(table):
    forwards = ml.DecisionTree().fit(table.rows, table.labels)
    backwards = ml.DecisionTree().fit(table.rows[::-1], table.labels[::-1])
    assert forwards.rules() == backwards.rules()


@given(datasets())
def test_entropy_and_gain_match_reference(table):
    values = [row[0] for row in table.rows]
    gain, split = reference_models.find_best_split(values, table.labels) or (0, None)
    ratio = gain and reference_models.compute_gain_ratio(values, gain, split)
    assert ml.gain_ratio(values, table.labels) == pytest.approx(ratio, abs=1e-11)
    assert ml.gini(table.labels) == pytest.approx(reference_models.compute_gini(table.labels), abs=1e-12)
    assert ml.entropy(table.labels) == pytest.approx(
        reference_models.compute_entropy(table.labels), abs=1e-12
    )
    assert ml.information_gain(values, table.labels) == pytest.approx(gain, abs=1e-12)


@pytest.mark.parametrize("colour", ["green", None, np.nan])
def test_predict_uses_majority_when_branch_is_absent(colour):
    model = ml.DecisionTree().fit([["red"], ["red"], ["blue"]], ["yes", "yes", "no"])
    assert model.predict([[colour]]).tolist() == ["yes"]
    assert model.predict_proba([[colour]]).tolist() == [[1 / 3, 2 / 3]]
    assert "which no training example here had" in model.explain([colour])


@pytest.mark.parametrize(
    "pair", [(2.0, np.nextafter(2.0, 3)), (1e308, 1.7e308), (-1.7e308, 1.7e308), (0, 5e-324)]
)
def test_tree_splits_any_two_distinct_floats(pair):
    rows = [[pair[0]], [pair[1]]]
    model = ml.DecisionTree().fit(rows, ["a", "b"])
    assert (model.n_leaves_, model.predict(rows).tolist()) == (2, ["a", "b"])


def test_identical_samples_make_one_leaf():
    model = ml.DecisionTree().fit([[1, "a"]] * 3, ["yes", "yes", "no"])
    assert model.rules() == ["always yes (1 no, 2 yes)"]


def test_tree_learns_xor_despite_zero_gain():
    rows, labels = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    model = ml.DecisionTree().fit(rows, labels)
    assert (model.depth_, model.predict(rows).tolist()) == (2, labels)


def test_deep_tree_needs_no_recursion():
    rows, labels = np.arange(3000)[:, None], np.arange(3000) % 2
    model = pickle.loads(pickle.dumps(ml.DecisionTree().fit(rows, labels)))
    assert model.score(rows, labels) == 1
    assert model.rules()[1500] == "if column 0 > 1499.5 and column 0 <= 1500.5 then 0 (1 of class 0)"
    assert model.to_dict()["threshold"] == 0.5
    assert "2,992 leaves folded away" in ml.plot.tree(model).dot
    assert ml.plot.tree(model, highlight=[2999]).image().width < 2500


def test_exports_use_feature_names():
    weather = ml.load_weather(numeric=True)
    model = ml.DecisionTree().fit(weather.data, weather.target)
    assert "if outlook is sunny and humidity > 77.5 then no (3 no)" in model.rules()
    assert model.explain(weather.data.iloc[0]).splitlines() == [
        "outlook is sunny",
        "humidity > 77.5",
        "so predict no (training examples here: 3 no)",
    ]


def test_date_threshold_is_formatted_as_date():
    frame = pd.DataFrame({"day": pd.to_datetime(["2020-01-01", "2020-01-03", None])})
    model = ml.DecisionTree().fit(frame, ["early", "late", "never"])
    assert model.rules()[0] == "if day <= 2020-01-02 then early (1 early)"
    assert model.predict(frame.astype("datetime64[s]")).tolist() == ["early", "late", "never"]


@settings(max_examples=40)
@given(datasets())
def test_pessimistic_pruning_matches_reference(table):
    expected, _ = reference_models.prune_tree(
        reference_models.grow_tree(table.rows, table.labels),
        table.rows,
        table.labels,
        reference_models.estimate_errors,
    )
    assert ml.DecisionTree(prune=True).fit(table.rows, table.labels).to_dict() == expected


@given(datasets(), st.lists(st.sampled_from("xyz"), min_size=6, max_size=6))
def test_reduced_error_pruning_matches_reference_and_keeps_original(table, y_true):
    model, full = (
        ml.DecisionTree().fit(table.rows, table.labels),
        reference_models.grow_tree(table.rows, table.labels),
    )
    assert (
        model.pruned(table.queries, y_true).to_dict()
        == reference_models.prune_tree(full, table.queries, y_true, reference_models.count_errors)[0]
    )
    assert model.to_dict() == full


def test_pruning_removes_subtree_of_quinlans_example():
    rows, labels = [["n"]] * 6 + [["y"]] * 9 + [["u"]], ["democrat"] * 15 + ["republican"]
    assert [ml.DecisionTree(prune=prune).fit(rows, labels).n_leaves_ for prune in (False, True)] == [3, 1]


@pytest.mark.parametrize("criterion", ["gain", "gini"])
def test_batched_and_threaded_growth_matches_reference(criterion, monkeypatch):
    monkeypatch.setattr("mlhelpers.models.tree.growing.ELEMENTS_PER_TASK", 300)
    rng = np.random.default_rng(0)
    rows = [[f"v{rng.integers(150)}", int(rng.integers(30)), "ab"[rng.integers(2)]] for _ in range(500)]
    labels = [int(row[1] + rng.integers(9)) // 2 for row in rows]
    model, expected = (
        ml.DecisionTree(criterion).fit(rows, labels),
        reference_models.grow_tree(rows, labels, criterion=criterion),
    )
    assert model.to_dict() == expected


def test_predict_follows_high_cardinality_feature_in_deep_node():
    # Each group knows only a few of the 6,000 names, and one name that comes last in the alphabet.
    rows = [[f"group {n // 3}", "zzz" if n % 3 == 0 else f"name {n}"] for n in range(9000)]
    labels = [n // 3 % 50 + (n % 3 == 0) for n in range(9000)]
    model = ml.DecisionTree("gain_ratio").fit(rows + rows, labels + labels)
    queries = [*rows[::7], ["group 5", "name 1"], ["group 5", "unknown"], ["unknown", "zzz"]]
    tree = model.to_dict()
    assert model.predict(queries).tolist() == [
        reference_models.predict_with_tree(tree, row) for row in queries
    ]


@pytest.mark.parametrize("criterion", ["gain", "gini"])
def test_small_nodes_keep_ties_beside_large_node(criterion):
    """Sums over 200,000 rows must not blur the scores of small nodes, where the first column wins a tie."""
    rng = np.random.default_rng(0)
    x, labels = np.concatenate([np.zeros(200_000), np.arange(1, 301)]), rng.integers(3, size=200_300)
    model = ml.DecisionTree(criterion).fit(np.column_stack([x, -x, x]), labels)
    assert {node.feature for node in model.root_.walk()} == {0, None}


def test_binary_split_sends_unseen_category_right():
    colours = pd.DataFrame({"colour": ["red", "red", "blue", "green", "green", "green"]})
    model = ml.DecisionTree(binary=True).fit(colours, list("aabccc"))
    assert model.rules() == [
        "if colour is green then c (3 c)",
        "if colour is blue then b (1 b)",
        "if colour is not green and colour is not blue then a (2 a)",
    ]
    assert model.predict(pd.DataFrame({"colour": ["pink", None]})).tolist() == ["a", "a"]


def test_tie_breaking_ignores_category_order():
    column = pd.DataFrame({"size": pd.Categorical(["small", "big"], ["small", "big"], ordered=True)})
    assert ml.DecisionTree(binary=True).fit(column, ["a", "b"]).root_.value == "big"


def test_pruning_compares_labels_like_score():
    rows, model = [[0], [1]], ml.DecisionTree()
    assert model.fit(rows, [0, 1]).pruned(rows, [False, True]).n_leaves_ == 2
    assert model.fit(rows, [False, True]).pruned(rows, [0.0, 1.0]).n_leaves_ == 2


def test_nodes_are_equal_only_within_one_tree():
    first, second = (ml.DecisionTree().fit([[0], [1]], labels) for labels in (["a", "b"], ["b", "a"]))
    assert first.root_ == first.root_ != second.root_


@given(st.lists(st.floats(-1e15, 1e15), min_size=3, max_size=3, unique=True), st.booleans())
def test_formatted_threshold_partitions_like_tree(values, just_above):
    low, query, high = sorted(values)
    model = ml.DecisionTree().fit([[low], [high]], ["a", "b"])
    assert low <= float(model.rules()[0].split()[4]) < high
    query = np.nextafter(model.root_.threshold, np.inf) if just_above else query
    _, _, sign, shown = model.explain([query]).split()[:4]
    assert (query <= float(shown)) == (sign == "<=")


@pytest.mark.parametrize(
    ("low", "high", "shown"),
    [
        (70, 85, "77.5"),
        (0.1, 0.2, "0.15"),
        (812.3456789, 815.987654, "814"),
        (1.7e12, 1.7e12 + 10, "1700000000005"),
        (0.3, 0.6, "0.45"),
        (0.31, 0.59, "0.445"),  # the float midpoint is below 0.45, which goes to the right
    ],
)
def test_formatted_threshold_has_no_extra_digits(low, high, shown):
    assert f"column 0 <= {shown}: 0 (1 of class 0)" in str(ml.DecisionTree().fit([[low], [high]], [0, 1]))


def test_custom_criterion_needs_only_compute_cost(monkeypatch):
    class Errors(ClassCriterion):
        def compute_cost(self, sizes, statistics):
            return sizes - statistics.max(axis=0)

    monkeypatch.setitem(CRITERIA, "errors", Errors)
    rows, labels = np.arange(9)[:, None], list("aaabaabab")
    assert [ml.DecisionTree(name).fit(rows, labels).root_.threshold for name in ("gain", "errors")] == [
        2.5,
        5.5,
    ]


@pytest.mark.parametrize("n_features", [2, 5])
@pytest.mark.parametrize("binary", [False, True])
def test_large_nodes_of_low_cardinality_features_match_reference(n_features, binary):
    """Such nodes are binned two features at a time, and an odd count leaves one over."""
    rng = np.random.default_rng(n_features)
    codes = rng.integers(4, size=(1500, n_features))
    rows = [["abc"[row[0] % 3], *row[1:]] for row in codes.tolist()]
    labels = ((codes @ rng.normal(size=n_features) + rng.normal(size=1500)).round() % 3).astype(int).tolist()
    expected = reference_models.grow_tree(rows, labels, max_depth=3, binary=binary)
    assert ml.DecisionTree(max_depth=3, binary=binary).fit(rows, labels).to_dict() == expected
