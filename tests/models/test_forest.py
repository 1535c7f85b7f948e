from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlhelpers as ml
from mlhelpers.models.tree.criteria import Entropy, SquaredError
from mlhelpers.models.tree.export import export_dict
from mlhelpers.models.tree.growing import TreeBuilder, TreeParameters
from mlhelpers.models.tree.node import Node
from mlhelpers.preprocessing.encoded_dataset import EncodedDataset
from tests import reference_models
from tests.strategies import datasets


def list_roots(forest):
    return [
        Node(forest.trees_, forest.schema_, forest.classes_.tolist(), n) for n in range(forest.n_estimators)
    ]


def find_end_node(node, row):
    while (
        not node.is_leaf
        and (answer := reference_models.compute_branch(row[node.feature], export_dict(node))) in node.children
    ):
        node = node.children[answer]
    return node


@given(datasets())
def test_forest_averages_trees_and_oob_score_does_not_leak(table):
    """With a class to each row, any right answer out of bag would be a leak."""
    rows, labels = table.rows[:12], list("abcdefghijkl")[: len(table.rows)]
    forest = ml.RandomForest(5).fit(rows, labels)
    probabilities = np.array(
        [[[*find_end_node(root, row).counts.values()] for row in rows] for root in list_roots(forest)],
        dtype=float,
    )
    probabilities /= probabilities.sum(axis=2, keepdims=True)
    np.testing.assert_allclose(forest.predict_proba(rows), probabilities.mean(axis=0))
    assert all(root.size == len(rows) for root in list_roots(forest))
    assert not forest.oob_score_ > 0  # a tree that lacks a row has never met its class


@given(datasets(max_samples=12), st.sampled_from(["gain", "variance"]), st.integers(0, 99))
def test_builder_counts_repeated_sample_twice(table, criterion, seed):
    is_classification = criterion == "gain"
    targets = table.labels if is_classification else table.targets
    training = (EncodedDataset.from_labels if is_classification else EncodedDataset.from_numeric_targets)(
        table.rows, targets
    )
    sample = np.random.default_rng(seed).integers(len(targets), size=len(targets))
    builder = TreeBuilder(
        training, (Entropy if is_classification else SquaredError)(training), TreeParameters(binary=True)
    )
    root = Node(builder.grow([sample]), training.schema, training.classes.tolist(), 0)
    drawn = [table.rows[row] for row in sample], [targets[row] for row in sample]
    assert export_dict(root) == reference_models.grow_tree(*drawn, criterion=criterion, binary=True)


def test_high_cardinality_noise_feature_costs_under_one_point():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(4400, 4)))
    y = X[0] + X[1] * X[2] + rng.normal(0, 0.3, len(X)) > 0
    noisy = X.assign(postcode=rng.integers(50, size=len(X)).astype(str))
    scores = [
        np.mean(
            [
                ml.RandomForest(random_state=seed).fit(each[:400], y[:400]).score(each[400:], y[400:])
                for seed in range(3)
            ]
        )
        for each in (X, noisy)
    ]
    assert scores[0] > 0.8
    assert scores[1] > scores[0] - 0.01


def test_feature_sampling_is_uniform_over_nonconstant_features():
    X = np.zeros((40, 30))
    X[:, [3, 4, 20]] = np.arange(40)[:, None]
    root_features = Counter(
        root.feature for root in list_roots(ml.RandomForest(300, 1).fit(X, np.arange(40) // 20))
    )
    assert set(root_features) == {3, 4, 20}
    assert min(root_features.values()) > 70


def test_split_uses_only_sampled_features():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 8))
    forest = ml.RandomForest(400, 2).fit(X, X[:, 5] > 0)
    assert np.mean([root.feature == 5 for root in list_roots(forest)]) == pytest.approx(2 / 8, abs=0.06)


def test_forest_is_independent_of_thread_count(monkeypatch):
    monkeypatch.setattr("mlhelpers.models.forest.SAMPLES_PER_BATCH", 2000)
    votes, results = ml.load_votes(), []
    for thread_count in 1, 3:
        monkeypatch.setattr("mlhelpers.utils.parallel.MAX_THREADS", thread_count)
        forest = ml.RandomForest(30).fit(votes.data, votes.target)
        results.append((forest.predict_proba(votes.data).tolist(), forest.oob_score_))
    assert results[0] == results[1]
    assert all(sum(n.size for n in root.walk() if n.is_leaf) == 435 for root in list_roots(forest))


@pytest.mark.parametrize("max_features", [0, 3, 1.5, "half"])
def test_fit_rejects_invalid_max_features(max_features):
    with pytest.raises(ValueError, match=rf"max_features must be .* in \[1, 2\], got {max_features!r}"):
        ml.RandomForest(max_features=max_features).fit([[0, 1]], [0])
