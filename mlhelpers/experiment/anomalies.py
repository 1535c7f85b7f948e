"""Find the missing, unseen and out-of-range values of new rows."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from mlhelpers.preprocessing.features import CategoricalFeature
from mlhelpers.preprocessing.schema import Schema

MAX_EXTRAPOLATION = 0.1  # of a feature's training range; held-out rows are seldom farther outside it


class Anomalies(NamedTuple):
    """Boolean masks, each with a row for each sample and a column for each feature."""

    is_missing: pd.DataFrame
    is_unseen: pd.DataFrame
    is_out_of_range: pd.DataFrame
    is_far_out_of_range: pd.DataFrame

    @classmethod
    def from_rows(cls, rows: pd.DataFrame, X_train: pd.DataFrame) -> Self:
        """Values are compared after encoding, so they match exactly as they do for the models."""
        schema, training = Schema.infer(X_train)
        X, is_numeric = schema.encode(rows), schema.is_numeric
        n_categories = np.array(
            [len(f.categories) if isinstance(f, CategoricalFeature) else np.nan for f in schema.features]
        )
        lower, upper = np.fmin.reduce(training), np.fmax.reduce(training)
        excess = np.where(is_numeric, np.maximum(lower - X, X - upper), 0)
        is_far = (excess > MAX_EXTRAPOLATION * (upper - lower)) & (
            upper > lower
        )  # a constant feature has no effect
        masks = np.isnan(X) | (n_categories - 1 == X), n_categories == X, excess > 0, is_far
        return cls(*(pd.DataFrame(mask, columns=X_train.columns) for mask in masks))

    def format_warnings(self) -> pd.Series:
        """Return text such as "missing: weight; unseen: colour" for each row, or "" if it is ordinary."""
        parts = []
        for label, mask in (
            ("missing", self.is_missing),
            ("unseen", self.is_unseen),
            ("out of range", self.is_out_of_range),
        ):
            names, flags = np.array([*map(str, mask.columns)]), mask.to_numpy()
            parts.append(texts := np.full(len(mask), "", dtype=object))
            for index in np.flatnonzero(flags.any(axis=1)):
                texts[index] = f"{label}: {', '.join(names[flags[index]])}"
        return pd.Series(["; ".join(filter(None, texts)) for texts in zip(*parts, strict=True)], dtype="str")

    def summarize(self, rows: pd.DataFrame, X_train: pd.DataFrame) -> list[str]:
        notes = []
        for name in X_train:
            if (mask := self.is_out_of_range[name]).any():
                extent = f"{X_train[name].min()} to {X_train[name].max()}".replace(" 00:00:00", "")
                notes.append(
                    f"{describe_new_rows(mask)} {name!r} outside {extent}, the range that was learned from."
                )
            if (mask := self.is_unseen[name]).any():
                values = ", ".join(map(repr, rows[name][mask.to_numpy()].unique().tolist()[:5]))
                notes.append(
                    f"{describe_new_rows(mask)} a value of {name!r} that training never saw: {values}."
                )
        if (is_missing := self.is_missing.loc[:, X_train.notna().all()]).any(axis=None):
            names = ", ".join(map(repr, is_missing.columns[is_missing.any()][:5]))
            notes.append(
                f"{describe_new_rows(is_missing.any(axis=1))} empty cells where no training row had, in {names}."
            )
        return notes


def describe_new_rows(mask: pd.Series) -> str:
    first = mask.index[mask.to_numpy().argmax()] + 1
    if mask.sum() == 1:
        return f"New row {first} (counting from 1) has"
    return f"{mask.sum():,} new rows (the first is row {first}, counting from 1) have"
