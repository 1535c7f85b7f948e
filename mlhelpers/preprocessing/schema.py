"""Validate `X` and encode it as a float array of shape (n_samples, n_features)."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mlhelpers.preprocessing.features import NUMBER_TYPES, Feature, NumericFeature, infer_feature
from mlhelpers.utils.arrays import Bools, Floats


@dataclass(frozen=True)
class Schema:
    """The features that a model was trained on. Encoding keeps numbers as they are, and turns categories into codes.

    >>> schema, X = Schema.infer([["sunny", 85], ["rainy", 70]])
    >>> X
    array([[ 1., 85.],
           [ 0., 70.]])
    """

    features: tuple[Feature, ...]
    has_names: bool

    @classmethod
    def infer(cls, X: Any) -> tuple[Schema, Floats]:
        """Return the schema of a training set, and the training set encoded."""
        if _is_numeric_array(X):
            schema = cls(tuple(map(NumericFeature, range(X.shape[1]))), has_names=False)
            return schema, schema._check_training_values(X, {X.dtype}, X.astype(float, copy=False))
        frame = as_frame(X)
        if frame.empty:
            raise ValueError(
                f"X has 0 {'feature(s)' if len(frame) else 'rows'} (shape={frame.shape}) "
                "while a minimum of 1 is required."
            )
        dtypes = frame.dtypes.tolist()
        if _are_numeric_dtypes(dtypes):
            schema = cls(tuple(map(NumericFeature, frame.columns.tolist())), _has_names(X))
            return schema, schema._check_training_values(frame, dtypes, frame.to_numpy(dtype=float))
        features, columns = zip(*(infer_feature(*item) for item in frame.items()), strict=True)
        schema = cls(features, _has_names(X))
        return schema, schema._check_training_values(frame, dtypes, np.array(columns).T)

    def encode(self, X: Any, model_name: str = "the model") -> Floats:
        if self._has_only_numbers and _is_numeric_array(X) and X.shape[1] == len(self.features):
            return self._check_finite(X.astype(float, copy=False))
        frame = self.align_columns(X, model_name)
        if self._has_only_numbers and _are_numeric_dtypes(frame.dtypes.tolist()):
            return self._check_finite(frame.to_numpy(dtype=float))
        pairs = zip(self.features, frame.items(), strict=True)
        return self._check_finite(np.array([feature.encode(column) for feature, (_, column) in pairs]).T)

    def to_record(self, row: Any) -> dict[Any, Any]:
        """Return one sample as a dictionary from feature name to value, with None for missing."""
        pairs = zip(self.features, self.align_columns(wrap_sample(row)).iloc[0], strict=True)
        return {feature.name: None if pd.isna(value) else value for feature, value in pairs}

    def align_columns(self, X: Any, model_name: str = "the model") -> pd.DataFrame:
        """Put the columns in training order: by name if both `X` and the schema have names, otherwise by index."""
        frame, expected = as_frame(X), [feature.name for feature in self.features]
        if not len(frame):
            raise ValueError("X has no rows, while a minimum of 1 is required to predict.")
        actual = frame.columns.tolist()
        if self.has_names and _has_names(X):
            if actual == expected:
                return frame
            if absent := [name for name in expected if name not in frame.columns]:
                raise ValueError(f"The model needs the columns {absent}, but X has only {actual}.")
            return frame.reindex(columns=expected)
        if len(actual) != len(expected):
            raise ValueError(
                f"X has {len(actual)} features, but {model_name} is expecting {len(expected)} features as input."
            )
        return frame

    @cached_property
    def is_numeric(self) -> Bools:
        mask = np.array([type(feature) is NumericFeature for feature in self.features])
        mask.flags.writeable = False  # every model that has this schema shares it
        return mask

    @cached_property
    def _has_only_numbers(self) -> bool:
        return {getattr(feature, "inferred_type", None) for feature in self.features} <= NUMBER_TYPES

    def _check_training_values(self, original: Any, dtypes: Any, X: Floats) -> Floats:
        """Return `X`. Raise ValueError if it is infinite, or if converting `original` to float merged two values."""
        if self.is_numeric.any() and any(dtype.kind in "iuO" for dtype in dtypes) and _has_large_value(X):
            for index, (name, values) in enumerate(as_frame(original).items()):
                is_large = self.is_numeric[index] and _has_large_value(X[:, index])
                if is_large and values.nunique() > pd.Series(X[:, index]).nunique():
                    raise ValueError(
                        f"Column {name!r} has integers beyond ±2**53 that differ but become equal as floats. "
                        "Subtract the column's minimum, or convert it to text if it is an identifier."
                    )
        return self._check_finite(X)

    def _check_finite(self, X: Floats) -> Floats:
        if self.is_numeric.any() and (is_infinite := np.isinf(X)).any():
            row, column = np.argwhere(is_infinite)[0]
            raise ValueError(
                f"Column {self.features[column].name!r} is infinite in row {row} (counting from 0). "
                "Replace it with a finite number or NaN."
            )
        return X


def as_frame(X: Any) -> pd.DataFrame:
    """Convert a DataFrame, a 2-D array or a list of rows to a DataFrame, without a copy if possible."""
    if isinstance(X, pd.DataFrame):
        if not X.columns.is_unique:
            raise ValueError(f"Two columns are called {X.columns[X.columns.duplicated()][0]!r}. Rename one.")
        return X
    if _is_polars_like(X):
        return as_frame(pd.DataFrame({name: X.get_column(name).to_list() for name in X.columns}))
    if isinstance(X, list | tuple) and all(map(pd.api.types.is_list_like, X)):
        if len(set(map(len, X))) > 1 and not _has_names(X):
            index = next(index for index, row in enumerate(X) if len(row) != len(X[0]))
            raise ValueError(f"Row {index} has {len(X[index])} values, but row 0 has {len(X[0])}.")
        return pd.DataFrame(list(X))
    if hasattr(X, "__array__") and (array := np.asanyarray(X)).ndim == 2:
        return pd.DataFrame(array, copy=False)
    if hasattr(X, "toarray"):
        raise ValueError("X is a sparse matrix, but dense data is required. Convert it with .toarray().")
    raise ValueError(
        f"X must be a DataFrame, a 2-D array or a list of rows, got a {type(X).__name__} that is not 2-D. "
        "Reshape your data: one sample is written [[1, 2]], and one feature [[1], [2]]."
    )


def wrap_sample(row: Any) -> Any:
    """Return a 2-D input that holds the single `row`: a list, an array, a dictionary or a Series."""
    if not pd.api.types.is_list_like(row):
        return [[row]]
    if getattr(row, "ndim", 1) == 1 and not any(pd.api.types.is_list_like(value) for value in row):
        return [row]
    if len(row) != 1:
        raise ValueError(f"Expected one row, got {len(row)}.")
    return row


def _has_large_value(X: Floats) -> bool:
    """Return whether `X` reaches 2**53, from where a float cannot hold every integer."""
    return bool(np.fmax.reduce(X, axis=None) >= 2**53 or np.fmin.reduce(X, axis=None) <= -(2**53))


def _is_numeric_array(X: Any) -> bool:
    """Return whether `X` can skip pandas, which for a small dataset would take longer than the model."""
    return type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype.kind in "iuf"


def _are_numeric_dtypes(dtypes: list[Any]) -> bool:
    """Return whether a DataFrame of these `dtypes` can be converted whole, and not a column at a time."""
    return all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in dtypes)


def _is_polars_like(X: Any) -> bool:
    return hasattr(X, "columns") and hasattr(X, "get_column")


def _has_names(X: Any) -> bool:
    if isinstance(X, list | tuple):
        return isinstance(X[0], Mapping | pd.Series)
    return isinstance(X, pd.DataFrame) or _is_polars_like(X)
