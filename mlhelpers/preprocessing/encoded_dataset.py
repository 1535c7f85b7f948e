"""A training set after validation and encoding."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from mlhelpers.preprocessing.schema import Schema
from mlhelpers.preprocessing.targets import as_numeric_targets, check_same_length, encode_labels
from mlhelpers.utils.arrays import Floats, Ints, Values


class TrainTestIndices(NamedTuple):
    """The row indices of a training set and of its test set."""

    train: Ints
    test: Ints


@dataclass(frozen=True)
class EncodedDataset:
    schema: Schema
    X: Floats  # (n_samples, n_features); it may be the user's own array, so a model copies what it keeps
    y: Values  # indices into `classes`, or numeric targets
    classes: Values  # empty in regression

    def __post_init__(self) -> None:
        check_same_length(len(self.X), len(self.y))

    @classmethod
    def from_labels(cls, X: Any, y: Any) -> Self:
        schema, encoded = Schema.infer(X)
        classes, codes = encode_labels(y)
        return cls(schema, encoded, codes, classes)

    @classmethod
    def from_numeric_targets(cls, X: Any, y: Any) -> Self:
        return cls(*Schema.infer(X), as_numeric_targets(y), np.array([]))

    def take(self, indices: Ints) -> Self:
        """Return the samples at `indices`. The schema and `classes` stay, even if some no longer occur."""
        return replace(self, X=self.X[indices], y=self.y[indices])
