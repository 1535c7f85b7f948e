"""The three cross-validation strategies: shuffled folds, grouped folds, and forward validation in time."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

import numpy as np
import pandas as pd

from mlhelpers.model_selection.folds import resolve_splits
from mlhelpers.model_selection.splits import train_test_split
from mlhelpers.preprocessing.encoded_dataset import TrainTestIndices
from mlhelpers.utils.arrays import Ints


class FoldType(StrEnum):
    """The values are those of `folds` in summary.json."""

    SHUFFLED = "shuffled"
    GROUPED = "grouped"
    FORWARD = "in time order"


@dataclass(frozen=True, eq=False)
class CVStrategy:
    fold_type: FoldType
    column: str | None  # None for shuffled folds, and for groups of duplicate rows
    keys: Ints  # each row's group, or the rank of its time

    @classmethod
    def from_row_count(cls, n_rows: int) -> Self:
        return cls(FoldType.SHUFFLED, None, np.arange(n_rows))

    @classmethod
    def from_groups(cls, column: pd.Series) -> Self:
        """A row with no group is a group of its own."""
        keys, groups = pd.factorize(column)
        keys[keys < 0] = len(groups) + np.arange((keys < 0).sum())
        if keys.max() < 1:
            raise ValueError(f"Every row has the same {column.name!r}, so no group can be held out.")
        return cls(FoldType.GROUPED, column.name, keys)

    @classmethod
    def from_times(cls, column: pd.Series) -> Self:
        """A row with no time comes first, so it is never tested."""
        if column.dtype.kind not in "iufmM" or column.nunique() < 3:
            raise ValueError(
                f"`time` needs at least 3 different dates or numbers, which {column.name!r} lacks."
            )
        return cls(FoldType.FORWARD, column.name, pd.factorize(column, sort=True)[0])

    def take(self, indices: Ints) -> Self:
        return replace(self, keys=self.keys[indices])

    def subsample(self, y: pd.Series, size: int) -> Ints:
        """Return the indices of about `size` rows: whole groups, or the latest rows, or a stratified sample."""
        indices = np.arange(len(y))
        if len(y) <= size:
            return indices
        if self.fold_type == FoldType.FORWARD:
            indices = np.flatnonzero(
                self.keys >= min(np.sort(self.keys)[-size], np.unique(self.keys)[-3:][0])
            )
        elif self.fold_type == FoldType.GROUPED:
            ranks = np.random.default_rng(0).permutation(self.keys.max() + 1)[self.keys]
            indices = np.flatnonzero(ranks <= max(np.sort(ranks)[size], np.unique(ranks)[:10][-1]))
        if (
            len(indices) > size * 1.1 or self.fold_type == FoldType.SHUFFLED
        ):  # a few huge groups are thinned too
            indices, *_ = train_test_split(indices, y.iloc[indices], size, stratify=y.dtype == "category")
        return np.sort(indices)

    def create_splits(self, y: pd.Series, max_folds: int) -> list[TrainTestIndices]:
        codes, uniques = pd.factorize(self.keys, sort=True)
        if self.fold_type == FoldType.FORWARD:
            # The later half is tested, a block at a time, each after training on everything before it.
            middle = np.clip(np.sort(codes)[len(codes) // 2], 1, len(uniques) - 1)
            blocks = np.array_split(np.arange(middle, len(uniques)), min(max_folds, len(uniques) - middle))
            return [
                TrainTestIndices(np.flatnonzero(codes < block[0]), np.flatnonzero(np.isin(codes, block)))
                for block in blocks
            ]
        groups = codes if self.fold_type == FoldType.GROUPED else None
        return resolve_splits(
            codes, y, min(max_folds, len(uniques)), 0, groups, stratify=y.dtype == "category"
        )
