"""Serialize plain data as JSON. Decoding builds only the types listed here, so a message cannot carry code."""

from base64 import b64decode, b64encode
from collections import Counter, OrderedDict, UserString, defaultdict, deque, namedtuple
from collections.abc import Callable, ItemsView, KeysView, Mapping, Sequence, Set
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from numbers import Complex, Integral, Real
from typing import Any

import numpy as np
lazy import pandas as pd

Json = Any
COLLECTIONS: dict[str, Any] = {kind.__name__: kind for kind in (list, tuple, set, frozenset, deque)}
MAPPINGS: dict[str, Any] = {kind.__name__: kind for kind in (dict, Counter, OrderedDict)}
TEXT_TYPES: dict[type, Any] = {
    complex: complex,
    Decimal: Decimal,
    date: date.fromisoformat,
    datetime: datetime.fromisoformat,
}
# What a value of any other class arrives as. The first that fits counts.
BASE_TYPES: dict[Any, Any] = {
    Counter: Counter,
    Mapping: dict,
    tuple: tuple,
    UserString: str,
    bytearray: bytes,
    Sequence: list,
    Set: set,
    Integral: int,
    Real: float,
    Complex: complex,
}
BUILDERS: dict[str, Callable[..., Any]] = {
    **{name: lambda *items, kind=kind: kind(items) for name, kind in COLLECTIONS.items()},
    **{
        name: lambda keys, values, k=kind: k(dict(zip(keys, values, strict=True)))
        for name, kind in MAPPINGS.items()
    },
    **{kind.__name__: parse for kind, parse in TEXT_TYPES.items()},
    "defaultdict": lambda items, empty: defaultdict(type(empty) if empty is not None else None, items),
    "namedtuple": lambda name, fields, items: namedtuple(name, fields, rename=True)(*items),
    "dict_keys": lambda *keys: dict.fromkeys(keys).keys(),
    "dict_items": lambda *items: dict(items).items(),
    "Fraction": lambda numerator, denominator: Fraction(int(numerator), int(denominator)),
    "range": lambda *bounds: range(*bounds)[:1_000_000],
    "slice": slice,
    "timedelta": timedelta,
    "dtype": lambda name: np.dtype(str(name)),
    "bytes": b64decode,
    "scalar": lambda array: array[()],
    "array": lambda data, dtype, shape: np.frombuffer(data, str(dtype)).reshape(shape).copy(),
    "objects": lambda items, shape: np.fromiter(items, object).reshape(shape),
    "pandas": lambda *parts: _build_pandas(*parts),
}


class AlwaysEqualError(Exception):
    """A value compares equal to any object, and so would pass any test that uses `==`."""


def encode(value: Any, encode_object: Callable[[Any], Json], object_names: Set[str] = frozenset()) -> Json:
    """Return `value` as JSON data. `encode_object` is called for whatever is not plain data.

    Any mapping, sequence, set or number is plain, unless its class or one of its attributes is in `object_names`.

    >>> encode({"a": (1, 2.5)}, repr)
    ['dict', ['list', 'a'], ['list', ['tuple', 1, 2.5]]]
    """
    if value is None or type(value) in (bool, int, float, str):
        return value
    if type(value).__module__.split(".")[0] not in ("builtins", "numpy", "pandas") and _equals_everything(
        value
    ):
        raise AlwaysEqualError
    if parts := _decompose(value):
        return [parts[0], *(encode(part, encode_object, object_names) for part in parts[1:])]
    if isinstance(value, int | float | str):
        return value  # JSON drops a subclass's methods
    for abstract_type, base_type in BASE_TYPES.items():
        if isinstance(value, abstract_type) and not object_names & {
            *dir(value),
            *(c.__name__ for c in type(value).__mro__),
        }:
            return encode(base_type(value), encode_object, object_names)
    return encode_object(value)


def _equals_everything(value: Any) -> bool:
    with suppress(Exception):
        return (value == object()) is True
    return False


def decode(data: Json, extra_builders: dict[str, Callable[..., Any]]) -> Any:
    if not isinstance(data, list):
        return data
    build = BUILDERS.get(data[0]) or extra_builders[data[0]]
    return build(*(decode(part, extra_builders) for part in data[1:]))


def _decompose(value: Any) -> tuple[Any, ...] | None:
    """Return the name of the builder of `value` and its arguments, or None if it has no builder."""
    kind, name = type(value), type(value).__name__
    if kind in COLLECTIONS.values():
        return name, *value
    if isinstance(value, KeysView | ItemsView):  # they are sets, but have an order too
        return "dict_keys" if isinstance(value, KeysView) else "dict_items", *value
    if kind in MAPPINGS.values():
        return name, list(value), list(value.values())
    if kind in TEXT_TYPES:
        return name, str(value)
    if kind is defaultdict:
        factory = value.default_factory
        return (
            name,
            dict(value),
            factory() if factory in (int, float, str, list, set, dict, Counter) else None,
        )
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return "namedtuple", name, value._fields, tuple(value)
    if kind is Fraction:
        return name, value.numerator, value.denominator
    if kind in (range, slice):
        return name, value.start, value.stop, value.step
    if kind is timedelta:
        return name, value.days, value.seconds, value.microseconds
    if kind is bytes:
        return name, b64encode(value).decode()
    if isinstance(value, np.dtype):
        return "dtype", value.str
    if isinstance(value, np.generic):
        return "scalar", np.asarray(value)
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufcSUmM":
        return "array", np.asarray(value).tobytes(), value.dtype.str, value.shape
    if isinstance(value, np.ndarray):
        return "objects", np.asarray(value).ravel().tolist(), value.shape
    if kind.__module__.startswith("pandas") and (parts := _decompose_pandas(value)):
        return "pandas", *parts
    return None


def _decompose_pandas(value: Any) -> tuple[Any, ...] | None:
    def get_values(column: Any) -> Any:
        return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array

    if isinstance(value, pd.DataFrame):
        return "DataFrame", [get_values(column) for _, column in value.items()], value.index, value.columns
    if isinstance(value, pd.Series):
        return "Series", get_values(value), value.index, value.name
    if isinstance(value, pd.MultiIndex):
        return "MultiIndex", list(value), list(value.names)
    if isinstance(value, pd.DatetimeIndex) and value.freq:
        return "DatetimeIndex", get_values(value), value.freqstr, value.name
    if isinstance(value, pd.Index):
        return "Index", get_values(value), value.name
    if isinstance(value, pd.Categorical):
        return "Categorical", value.codes, value.categories, value.ordered
    if isinstance(value, pd.api.extensions.ExtensionArray):
        return "array", value.tolist(), str(value.dtype)
    if isinstance(value, pd.Period):
        return "Period", value.ordinal, value.freqstr
    if isinstance(value, pd.CategoricalDtype):
        return "CategoricalDtype", value.categories, value.ordered
    if isinstance(value, pd.api.extensions.ExtensionDtype):
        return "dtype", str(value)
    if isinstance(value, pd.Interval):
        return "Interval", value.left, value.right, value.closed
    if isinstance(value, pd.Timestamp | pd.Timedelta) or value is pd.NA or value is pd.NaT:
        return type(value).__name__, str(value)
    return None


def _build_pandas(kind: str, *parts: Any) -> Any:
    def build_frame(columns: list[Any], index: Any, names: Any) -> Any:
        series = {index: pd.Series(values, dtype=values.dtype) for index, values in enumerate(columns)}
        return pd.DataFrame(series, pd.RangeIndex(len(index))).set_axis(index).set_axis(names, axis=1)

    builders: dict[str, Callable[..., Any]] = {
        "DataFrame": build_frame,
        "Series": lambda values, index, name: pd.Series(values, index, values.dtype, name),
        "MultiIndex": lambda rows, names: pd.MultiIndex.from_tuples(rows, names=names),
        "Index": lambda values, name: pd.Index(values, values.dtype, name=name, tupleize_cols=False),
        "Categorical": pd.Categorical.from_codes,
        "array": pd.array,
        "DatetimeIndex": lambda values, freq, name: pd.DatetimeIndex(values, freq, name=name),
        "Period": lambda ordinal, freq: pd.Period(ordinal=ordinal, freq=freq),
        "CategoricalDtype": pd.CategoricalDtype,
        "dtype": pd.api.types.pandas_dtype,
        "Interval": pd.Interval,
        "Timestamp": pd.Timestamp,
        "Timedelta": pd.Timedelta,
        "NAType": lambda _: pd.NA,
        "NaTType": lambda _: pd.NaT,
    }
    return builders[kind](*parts)
