import json
import pickle
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays, scalar_dtypes

import mlhelpers as ml
from mlhelpers.grading.execution.serialization import decode, encode


def round_trip(value):
    return decode(
        json.loads(json.dumps(encode(value, lambda item: pytest.fail(f"{item!r} is not plain")))), {}
    )


ATOMS = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary() | st.fractions()
NESTED = st.recursive(
    ATOMS,
    lambda inner: (
        st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.integers() | st.text(), inner)
    ),
)


@given(NESTED)
def test_round_trip_keeps_builtin_types(value):
    assert repr(round_trip(value)) == repr(value)


@given(arrays(scalar_dtypes(), array_shapes(min_dims=0, min_side=0)))
def test_round_trip_keeps_array_shape_and_dtype(array):
    np.testing.assert_array_equal(round_trip(array), array, strict=True)


@pytest.mark.parametrize(
    "value",
    [
        *(Counter("aab"), OrderedDict(a=1), defaultdict(list, a=[1]), deque([1]), {1}, frozenset({(1, 2)})),
        *(
            range(1, 9, 2),
            1j,
            Decimal("0.10"),
            Fraction(1, 3),
            date(2020, 1, 2),
            namedtuple("P", "x y")(1, 2),
        ),
        *(
            np.dtype("i4"),
            timedelta(1, 2),
            np.float32(0.5),
            np.str_("a"),
            np.str_(""),
            np.array([[1, "a"], [None, (2, 3)]], dtype=object),
        ),
    ],
    ids=lambda value: type(value).__name__,
)
def test_round_trip_keeps_other_common_values(value):
    assert repr(round_trip(value)) == repr(value)


def test_round_trip_keeps_frame_index_and_dtypes():
    birds, cars = ml.load_penguins().frame, ml.load_car().frame
    odd = pd.DataFrame(
        {"when": pd.to_datetime(["2020-01-01", None]), 0: pd.array([1, None]), "any": [1, "a"]}
    )
    for table in birds, cars, odd, birds.groupby(["island", "sex"]).mean(numeric_only=True), pd.DataFrame():
        pd.testing.assert_frame_equal(round_trip(table), table)
    months, days = pd.period_range("2024-01", periods=2, freq="M"), pd.date_range("2024", periods=2, tz="CET")
    for series in pd.Series(months, months), pd.Series([1, 2], days), odd.dtypes, cars.dtypes, birds.dtypes:
        pd.testing.assert_series_equal(round_trip(series), series)
    pd.testing.assert_series_equal(round_trip(cars["class"].value_counts()), cars["class"].value_counts())


@pytest.mark.parametrize(
    "message", [["pickle", encode(pickle.dumps(1), repr)], ["array", ["bytes", "AAAAAAAAAAA="], "O", 1]]
)
def test_decode_refuses_pickles_and_raw_pointers(message):
    with pytest.raises((KeyError, ValueError)):
        decode(message, {})
