import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mlhelpers.utils.arrays import find_unique_with_inverse, reduce_columns


@given(st.lists(st.integers(0, 60), min_size=1))
def test_count_unique_matches_numpy(keys):
    expected = np.unique(keys, return_inverse=True, return_counts=True)
    np.testing.assert_equal(find_unique_with_inverse(np.array(keys), max(keys) + 1), tuple(expected))


@given(st.integers(1, 300), st.integers(0, 4), st.sampled_from("CF"))
def test_reduce_columns_matches_numpy(n_rows, n_columns, order):
    X = np.random.default_rng(n_rows).normal(size=(n_rows, n_columns)).copy(order)
    X[X > 1.5] = np.nan
    np.testing.assert_array_equal(reduce_columns(np.fmax, X), np.fmax.reduce(X))
