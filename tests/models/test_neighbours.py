import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import mlhelpers as ml
from tests import reference_models
from tests.strategies import datasets

METRICS = ["euclidean", "manhattan", "minkowski", "chebyshev", "hamming"]


@pytest.mark.parametrize("metric", METRICS)
@given(
    datasets(),
    st.integers(1, 7),
    st.sampled_from(["uniform", "distance"]),
    st.sampled_from([None, "range", "standard"]),
)
def test_predictions_match_reference(metric, table, k, weights, scale):
    k = min(k, len(table.rows))
    model = ml.KNearestNeighbors(k, metric, 3, weights, scale).fit(table.rows, table.labels)
    all_distances = [
        reference_models.compute_distances(query, table.rows, metric, 3, scale) for query in table.queries
    ]
    winners, probabilities = zip(
        *(reference_models.count_votes(row, table.labels, k, weights) for row in all_distances), strict=True
    )
    assert model.predict(table.queries).tolist() == list(winners)
    np.testing.assert_allclose(model.predict_proba(table.queries), probabilities)
    distances, rows = model.kneighbors(table.queries)
    np.testing.assert_allclose(distances, np.sort(all_distances)[:, :k])
    assert rows.tolist() == np.argsort(np.round(all_distances, 9), kind="stable")[:, :k].tolist()


@given(datasets(), st.integers(1, 7))
def test_predict_is_invariant_to_training_order(table, k):
    model = ml.KNearestNeighbors(min(k, len(table.rows)), scale="standard")
    forwards = model.fit(table.rows, table.labels).predict(table.queries)
    assert (
        model.fit(table.rows[::-1], table.labels[::-1]).predict(table.queries).tolist() == forwards.tolist()
    )


@pytest.mark.parametrize("metric", METRICS)
def test_distances_match_scipy(metric):
    points = np.random.default_rng(0).normal(size=(50, 6)).round(1)
    parameters = {"p": 3} if metric == "minkowski" else {}
    expected = cdist(points[:1], points, metric.replace("manhattan", "cityblock"), **parameters)[0]
    np.testing.assert_allclose(
        ml.distances(points[0], points, metric, 3), expected * (6 if metric == "hamming" else 1)
    )


def test_tie_breaking_is_independent_of_order_and_labels():
    nearest = ml.KNearestNeighbors(1)
    assert nearest.fit([[2], [6]], ["cat", "dog"]).predict([[4]]).tolist() == ["cat"]
    assert nearest.fit([[6], [2]], ["dog", "cat"]).predict([[4]]).tolist() == ["cat"]
    for far_class in "ant", "wasp":
        assert ml.KNearestNeighbors(2).fit([[1], [5]], [far_class, "bee"]).predict([[4]]).tolist() == ["bee"]


@pytest.mark.parametrize(("others", "columns"), [(0, 1), (50_000, 30)])
def test_kneighbors_is_exact_for_close_large_values(others, columns):
    rows = np.random.default_rng(0).normal(size=(others + 2, columns))
    rows[:2] = 0
    rows[:2, 0] = 3_000_000_000, 3_000_000_003
    model = ml.KNearestNeighbors(2).fit(rows, ["a", "b"] + ["c"] * others)
    query = [[3_000_000_002] + [0] * (columns - 1)]
    assert model.kneighbors(query)[0].tolist() == [[1, 2]]
    assert model.predict(query).tolist() == ["b"]


@pytest.mark.parametrize("columns", [2, 20])
@pytest.mark.parametrize(
    ("size", "query_size"), [(1e-200, 1e-200), (1e200, 1e200), (1e-30, 1e-30), (1, 1e60)]
)
def test_kneighbors_is_exact_at_any_magnitude(size, query_size, columns):
    rng = np.random.default_rng(0)
    rows, queries = rng.normal(size=(3000, columns)), rng.normal(size=(300, columns))
    actual, _ = ml.KNearestNeighbors(3).fit(rows * size, [0] * 3000).kneighbors(queries * query_size)
    np.testing.assert_allclose(actual / size, np.sort(cdist(queries * (query_size / size), rows))[:, :3])


def test_distances_do_not_wrap_small_integers():
    assert ml.distances(np.uint8([20]), np.uint8([[12], [250]])).tolist() == [8, 230]


def test_minkowski_does_not_overflow_for_large_p():
    assert ml.distances([0, 0], [[30, 50]], "minkowski", p=400) == pytest.approx([50])


def test_distance_weights_give_exact_match_all_weight():
    model = ml.KNearestNeighbors(3, weights="distance").fit([[7], [7.5], [8]], ["a", "b", "b"])
    assert model.predict_proba([[7]]).tolist() == [[1, 0]]


@pytest.mark.parametrize("scale", ["range", "standard"])
@pytest.mark.parametrize("constant", [0.1, np.nan, None])
def test_scaling_ignores_constant_or_missing_feature(scale, constant):
    model = ml.KNearestNeighbors(2, scale=scale)
    expected, _ = model.fit([[0], [1], [4]], list("abc")).kneighbors([[3]])
    actual, _ = model.fit([[0, constant], [1, constant], [4, constant]], list("abc")).kneighbors([[3, 9]])
    assert actual.tolist() == expected.tolist()


def test_predict_with_all_samples_tied_uses_bounded_memory():
    model = ml.KNearestNeighbors().fit(np.ones((100_000, 3)), [0, 1, 1, 1] * 25_000)
    tracemalloc.start()
    probabilities = model.predict_proba(np.zeros((120, 3)))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert probabilities.tolist() == [[0.25, 0.75]] * 120
    assert peak < 300e6  # holding all the pairs at once takes over 600 MB


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"k": 4}, "got k=4 and n_samples=3"),
        ({"k": 0}, "k must be an integer >= 1, got k=0"),
        ({"k": 2.5}, "k must be an integer >= 1, got k=2.5"),
        ({"k": 1, "p": 0}, "p must be a number >= 1, got p=0"),
        ({"k": 1, "metric": "euclidian"}, "'euclidian' .* 'euclidean', 'manhattan'"),
        ({"k": 1, "weights": "far"}, "'far' .* 'uniform', 'distance'"),
        ({"k": 1, "scale": True}, "True .* None, 'range', 'standard'"),
    ],
)
def test_fit_rejects_invalid_parameter(parameters, message):
    with pytest.raises(ValueError, match=message):
        ml.KNearestNeighbors(**parameters).fit([[0], [1], [2]], list("abc"))


def test_vote_breaks_tie_by_first_occurrence():
    assert [ml.vote(list("BAAB")), ml.vote(list("ABBA")), ml.vote(list("ABB"), [0.3, 0.1, 0.2])] == list(
        "BAA"
    )


@pytest.mark.parametrize(
    ("labels", "weights"), [([], None), (["a"], [1, 2]), (["a"], [-1]), (["a"], [np.nan])]
)
def test_vote_rejects_invalid_input(labels, weights):
    with pytest.raises(ValueError, match=r"labels must contain at least 1|weights must be"):
        ml.vote(labels, weights)


def generate_hard_values(kind, shape, rng):
    """Return values that are hard for an approximate search."""
    continuous = rng.normal(size=shape)
    return {
        "smooth": continuous,
        "few values": continuous.round(),
        "tenths": continuous.round(1) + 1e6,
        "sorted": np.sort(continuous, axis=0),
        "outliers": np.where(rng.random(shape) < 0.001, 1e25 * continuous, continuous),
        "two spots": np.sign(continuous[:, :1]) + np.zeros(shape),
    }[kind]


@pytest.mark.parametrize("kind", ["smooth", "few values", "tenths", "sorted", "outliers", "two spots"])
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(("n_numeric", "n_categorical"), [(2, 0), (14, 0), (3, 2)])
def test_each_candidate_search_matches_brute_force(kind, metric, n_numeric, n_categorical):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(generate_hard_values(kind, (5300, n_numeric), rng))
    for values in (3, 200)[:n_categorical]:
        table[f"of {values}"] = rng.integers(values, size=len(table)).astype(str)
    rows, queries = table[:5001], table[5001:]
    model = ml.KNearestNeighbors(7, metric, p=3).fit(rows, [0] * 5001)
    actual = model.voters(queries)
    has_tree = (n_numeric, n_categorical) == (2, 0) and metric in ("euclidean", "manhattan", "chebyshev")
    expected_search = (
        "KDTreeSearch" if has_tree else "MatrixProductSearch" if metric == "euclidean" else "BruteForceSearch"
    )
    is_quantized = (n_numeric, metric) == (14, "manhattan") and kind not in ("outliers", "two spots")
    assert type(model._search.candidate_search).__name__ == (
        "QuantizedManhattanSearch" if is_quantized else expected_search
    )

    values = table.to_numpy(dtype=float)
    for query, voters in list(zip(values[5001:], actual, strict=True))[::5]:
        differences = np.abs(values[:5001] - query)
        differences[:, n_numeric:] = differences[:, n_numeric:] > 0
        all_distances = np.linalg.norm(
            differences, dict(zip(METRICS, [2, 1, 3, np.inf, 0], strict=True))[metric], axis=1
        )
        assert (
            sorted(voters) == np.flatnonzero(all_distances <= np.sort(all_distances)[6] * (1 + 1e-9)).tolist()
        )


@pytest.mark.parametrize(("n_features", "n_categories"), [(1, 2), (12, 4), (3, 255), (3, 256), (300, 30)])
@pytest.mark.parametrize("n_queries", [7, 700])
def test_categorical_search_matches_brute_force(n_features, n_categories, n_queries):
    """The sizes straddle what one byte can hold, and the queries have categories that training lacks."""
    rng = np.random.default_rng(0)
    X = rng.integers(n_categories, size=(3001, n_features))
    queries = rng.integers(n_categories + 1, size=(n_queries, n_features))
    model = ml.KNearestNeighbors(7).fit(X.astype(str), [0] * len(X))
    assert type(model._search.candidate_search).__name__ == "MismatchCountSearch"
    for query, actual in zip(queries, model.voters(queries.astype(str)), strict=True):
        mismatches = (query != X).sum(axis=1)
        assert sorted(actual) == np.flatnonzero(mismatches <= np.sort(mismatches)[6]).tolist()


@given(st.integers(0, 10**6), st.sampled_from([3, 40, 3000]), st.sampled_from([1e-7, 1e-4, 1e-2, 1]))
def test_matrix_product_search_is_exact_within_tight_clusters(seed, n_features, cluster_std):
    """Far from the centre, float32 cannot tell the members of a cluster apart."""
    rng = np.random.default_rng(seed)
    centres = rng.normal(size=(4, n_features)) * rng.choice([1, 30], size=(4, 1))
    X = centres[rng.integers(4, size=220)] + cluster_std * rng.normal(size=(220, n_features))
    _, actual = ml.KNearestNeighbors(3).fit(X[:200], [0] * 200).kneighbors(X[200:])
    assert actual.tolist() == cdist(X[200:], X[:200]).argsort(axis=1)[:, :3].tolist()


@pytest.mark.parametrize("scale", [None, "range", "standard"])
def test_fit_rejects_values_whose_differences_overflow(scale):
    model = ml.KNearestNeighbors(1, scale=scale)
    with pytest.raises(ValueError, match=r"-1.7e\+308 is too large"):
        model.fit([[-1.7e308], [1.7e308]], ["a", "b"])
    assert model.fit([[-1e300], [1e300]], ["a", "b"]).predict([[1e299]]).tolist() == ["b"]
