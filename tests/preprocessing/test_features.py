import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from mlhelpers.preprocessing.features import factorize

VALUES = st.sampled_from([None, np.nan, pd.NA, 1, 1.0, True, "1"]) | st.text("ab", min_size=2, max_size=3)


@given(st.lists(VALUES, min_size=1, max_size=30), st.integers(0, 99), st.sampled_from([1, 2, -1]))
def test_factorize_matches_pandas(objects, seed, stride):
    """Equal strings may be distinct objects, and the array may be a view."""
    values = np.array(objects, dtype=object)[np.random.default_rng(seed).integers(len(objects), size=1200)][
        ::stride
    ]
    (indices, uniques), (expected_indices, expected_uniques) = factorize(values), pd.factorize(values)
    assert indices.tolist() == expected_indices.tolist()
    assert list(map(repr, uniques)) == list(map(repr, expected_uniques))
