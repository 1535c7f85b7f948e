"""Categorical and numeric features, and how each is encoded as floats."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from mlhelpers.utils.arrays import Floats, Ints, Values

# The results of `pd.api.types.infer_dtype` that make a feature numeric.
NUMBER_TYPES = {"integer", "floating", "mixed-integer-float", "decimal"}
DATETIME_TYPES = {"datetime64", "datetime", "date"}
DURATION_TYPES = {"timedelta64", "timedelta"}
EPOCH, SECOND = pd.Timestamp(0, unit="s", tz="UTC"), pd.Timedelta(seconds=1)


@dataclass(frozen=True)
class CategoricalFeature:
    """A value's code is its index in `categories`, whose last element, None, stands for missing."""

    name: Hashable
    categories: tuple[Any, ...]

    @classmethod
    def infer(cls, name: Hashable, column: pd.Series) -> tuple[CategoricalFeature, Floats]:
        """Return the feature, and `column` encoded."""
        indices, uniques = _factorize_column(column)
        present = [value for value in uniques if value is not None]
        if not isinstance(column.dtype, pd.CategoricalDtype):
            present.sort(key=lambda value: (str(value), isinstance(value, str)))
        categories = {_normalize_category(value): value for value in present}
        feature = cls(name, (*categories.values(), None))
        return feature, feature._look_up_codes(uniques).take(indices)

    def encode(self, column: pd.Series) -> Floats:
        """Return each value's code. Every category that was not seen in training gets `len(categories)`."""
        indices, uniques = _factorize_column(column)
        return self._look_up_codes(uniques).take(indices)

    @cached_property
    def codes_in_sorted_order(self) -> Ints:
        """The codes, sorted by their category's text, with missing last. A categorical's own order is ignored."""
        texts = [str(value) for value in self.categories[:-1]]
        return np.array([*sorted(range(len(texts)), key=texts.__getitem__), len(texts)])

    def _look_up_codes(self, values: list[Any]) -> Floats:
        def look_up_code(value: Any) -> int:
            aliases: tuple[str, ...] = ()
            if isinstance(value, Real | np.bool_) and value in (0, 1):  # booleans are often stored as 0 and 1
                aliases = ("True", "1") if value else ("False", "0")
            for text in _normalize_category(value), str(value), *aliases:
                if text in self._codes_by_text:
                    return self._codes_by_text[text]
            return len(self.categories)

        return np.array([*map(look_up_code, values)], dtype=float)

    @cached_property
    def _codes_by_text(self) -> dict[str | None, int]:
        return {_normalize_category(value): code for code, value in enumerate(self.categories)}


@dataclass(slots=True)
class NumericFeature:
    """Missing values are encoded as NaN, and dates and durations as seconds."""

    name: Hashable
    inferred_type: str = "floating"
    has_time_zone: bool = False

    def encode(self, column: pd.Series) -> Floats:
        is_number, is_datetime = self.inferred_type in NUMBER_TYPES, self.inferred_type in DATETIME_TYPES
        try:
            if is_number and column.dtype.kind in "mM":
                raise TypeError(f"now has dtype {column.dtype}")
            if not is_number and column.dtype.kind in "iuf" and column.notna().any():
                raise TypeError(f"now has dtype {column.dtype}")
            if is_datetime:
                column = (pd.to_datetime(column, utc=True, format="ISO8601") - EPOCH) / SECOND
            elif not is_number:
                column = pd.to_timedelta(column) / SECOND
            return column.to_numpy(dtype=float, na_value=np.nan)
        except (TypeError, ValueError) as error:
            expected = "numbers" if is_number else "dates" if is_datetime else "durations"
            raise ValueError(f"Column {self.name!r} held {expected} in training, but {error}.") from None


Feature = CategoricalFeature | NumericFeature


def infer_feature(name: Hashable, column: pd.Series) -> tuple[Feature, Floats]:
    """Return the feature and its encoded values. Text, booleans and pandas categoricals are categorical."""
    inferred_type = pd.api.types.infer_dtype(column, skipna=True)
    if inferred_type == "complex":
        raise ValueError(f"Complex data not supported: column {name!r} has no order. Split it in two.")
    if inferred_type in NUMBER_TYPES | DATETIME_TYPES | DURATION_TYPES:
        feature = NumericFeature(name, inferred_type, isinstance(column.dtype, pd.DatetimeTZDtype))
        return feature, feature.encode(column)
    return CategoricalFeature.infer(name, column)


def format_feature_name(name: Hashable) -> str:
    """Return `name` as text. The features of an array have only indices, such as "column 0"."""
    return f"column {name}" if isinstance(name, int) else str(name)


def factorize(values: Values) -> tuple[Ints, Values]:
    """Return `pd.factorize(values)`: an index for each value, or -1 if it is missing, and the distinct values.

    A column of text from a file holds many references to a few string objects. Grouping the references by address
    first is five times as fast as hashing every string, and leaves only one of each object to be compared.

    >>> indices, uniques = factorize(np.array(["red", None, "blue"] * 200, dtype=object))
    >>> indices[:4], uniques
    (array([ 0, -1,  1,  0]), array(['red', 'blue'], dtype=object))
    """
    if values.dtype != object or len(values) < 500 or len(set(map(id, values[:128]))) > 96:
        return pd.factorize(values)
    object_ids, addresses = pd.factorize(np.frombuffer(values.tobytes(), dtype=np.intp), size_hint=128)
    representatives = np.empty(len(addresses), dtype=np.intp)
    representatives[object_ids] = np.arange(len(values))
    indices, uniques = pd.factorize(values.take(representatives))
    return indices.take(object_ids), uniques


def _factorize_column(column: pd.Series) -> tuple[Ints, list[Any]]:
    """Return the indices and the distinct values. Missing values get the index -1, so the list ends with None."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.codes, [*column.dtype.categories.tolist(), None]
    indices, uniques = factorize(np.asarray(column.array))
    return indices, [*uniques.tolist(), None]


def _normalize_category(value: Any) -> str | None:
    """Return the text by which categories match, because the same file may be read as "2", 2 or 2.0."""
    if value is None:
        return None
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
