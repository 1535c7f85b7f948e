"""Resolve the `cv` and `groups` arguments into a list of splits."""

from typing import Any

import numpy as np
import pandas as pd
lazy from sklearn.model_selection import GroupKFold, KFold

from mlhelpers.preprocessing.encoded_dataset import TrainTestIndices
from mlhelpers.preprocessing.targets import encode_labels
from mlhelpers.utils.arrays import Ints
from mlhelpers.utils.validation import check_integer


def resolve_splits(
    X: Any, y: Any, cv: Any, random_state: int | None, groups: Any, stratify: bool
) -> list[TrainTestIndices]:
    """`cv` and `groups` are as in `cross_validate`. `stratify` applies to an integer `cv` without groups."""
    group_codes = encode_groups(groups, len(y))
    if hasattr(cv, "split") and not isinstance(cv, str):
        cv = cv.split(X, y, **({} if groups is None else {"groups": group_codes}))
    if not pd.api.types.is_list_like(cv):
        check_integer("cv", cv, 2)
        if cv > (count := group_codes.max(initial=-1) + 1):
            unit = "row" if groups is None else "group"
            raise ValueError(
                f"cv={cv} needs a {unit} for each fold, but the dataset has {count}. Use fewer folds."
            )
        if stratify and groups is None:
            return _split_by_fold(_assign_stratified_folds(encode_labels(y)[1], cv, random_state))
        splitter = (KFold if groups is None else GroupKFold)(cv, shuffle=True, random_state=random_state)
        return resolve_splits(X, y, splitter, random_state, groups, stratify)

    items = cv if isinstance(cv, pd.Series) else list(cv)
    if all(isinstance(item, tuple | list) and len(item) == 2 for item in items):
        indices = np.arange(
            len(y)
        )  # indexing it accepts masks too, and rejects an index that is out of range
        splits = [
            TrainTestIndices(*(indices[np.asarray(part)] if len(part) else indices[:0] for part in item))
            for item in items
        ]
    else:
        splits = _split_by_fold(_encode_per_sample("cv", items, len(y)))
    if not splits or not all(len(split.train) and len(split.test) for split in splits):
        raise ValueError("cv leaves nothing to train on, or nothing to test on. Give at least two folds.")
    for split in splits if groups is not None else []:
        if (is_shared := np.isin(group_codes[split.test], group_codes[split.train])).any():
            group = np.asarray(groups).tolist()[split.test[is_shared.argmax()]]
            raise ValueError(
                f"These folds have the group {group!r} in both training and test. Give a number of folds as cv, "
                "or a splitter that keeps groups together, such as GroupKFold."
            )
    return splits


def encode_groups(groups: Any, n_samples: int) -> Ints:
    """Return each sample's group as a code from 0. If `groups` is None, each sample is its own group."""
    return np.arange(n_samples) if groups is None else _encode_per_sample("groups", groups, n_samples)


def _encode_per_sample(name: str, values: Any, n_samples: int) -> Ints:
    if not pd.api.types.is_list_like(values) or np.shape(values) != (n_samples,):
        raise ValueError(f"{name} needs one value for each of the {n_samples:,} rows, such as a column of X.")
    codes, _ = pd.factorize(pd.Series(values), sort=True)
    if (codes < 0).any():
        raise ValueError(
            f"In {name}, row {codes.argmin()} (counting from 0) is missing. Fill it in or drop the row."
        )
    return codes


def _assign_stratified_folds(labels: Ints, n_folds: int, random_state: int | None) -> Ints:
    """Return a stratified fold index in [0, n_folds) for each element of `labels`. This replaces:

    for position, sample in enumerate(sorted(shuffled_samples, key=lambda sample: labels[sample])):
        folds[sample] = position % n_folds
    """
    order = np.random.default_rng(random_state).permutation(len(labels))
    folds = np.empty(len(labels), dtype=np.intp)
    folds[order[labels[order].argsort(kind="stable")]] = np.arange(len(labels)) % n_folds
    return folds


def _split_by_fold(folds: Ints) -> list[TrainTestIndices]:
    return [
        TrainTestIndices(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold))
        for fold in range(folds.max() + 1)
    ]
