"""Select or simulate held-out rows of the same kind as some new rows, to calibrate their confidence on."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from mlhelpers.experiment.anomalies import Anomalies
from mlhelpers.experiment.candidates import Predictions
from mlhelpers.experiment.cross_validation import INSPECTED_SAMPLES, concatenate_predictions
from mlhelpers.experiment.evaluation import Evaluation
from mlhelpers.preprocessing.features import infer_feature
from mlhelpers.utils.arrays import Floats, Ints, Values

KEY_FEATURE_COUNT = 5  # the most important features, each of which counts separately when it is missing
MIN_MATCHING_ROWS = 100  # with fewer held-out rows of a pattern, it is simulated
MIN_HORIZON_ROWS = 20
HORIZON_EDGES = np.array(
    [0, 0.1, 0.2, 0.3, 0.5, 0.7, 1]
)  # as fractions of the longest horizon that can be tested
UNSEEN_CATEGORY = "(a category that no training row has)"


class HeldOutRows(NamedTuple):
    predictions: Predictions
    y_true: Values


def encode_patterns(evaluation: Evaluation, is_missing: pd.DataFrame, is_unseen: pd.DataFrame) -> Ints:
    """Return an integer for each row's pattern of unusable values. It is 0 for a complete row.

    Each key feature is present, missing or unseen. Of the others, only the unusable fraction counts, in three steps.
    """
    states = (is_missing + 2 * is_unseen)[evaluation.validator.X.columns]
    if not states.any(axis=None):
        return np.zeros(len(states), dtype=np.intp)
    keys = (
        states.columns
        if states.shape[1] <= KEY_FEATURE_COUNT
        else evaluation.importances.index[:KEY_FEATURE_COUNT]
    )
    other_fractions = (states.drop(columns=keys) > 0).mean(axis=1).fillna(0)
    return states[keys].to_numpy() @ 3 ** np.arange(1, len(keys) + 1) + np.digitize(
        other_fractions, [0.1, 0.5]
    )


def encode_times(column: pd.Series) -> Floats:
    return infer_feature(column.name, column)[1]


def bin_horizons(horizons: Floats, evaluation: Evaluation, times: Floats) -> Ints:
    """Return the index in `HORIZON_EDGES` that bounds each horizon, or its length if that is too far ahead to test.

    `times` are those of the validator's rows.
    """
    longest = np.nanmax(times) - np.nanmax(times[evaluation.validator.splits[0].train])
    return np.maximum(np.searchsorted(HORIZON_EDGES * longest * (1 + 1e-9), horizons), 1)


def select_matching_rows(evaluation: Evaluation, pattern: int) -> HeldOutRows | None:
    """Return the out-of-fold predictions of the rows that really have `pattern`, if there are enough."""
    validator, predictions = evaluation.validator, evaluation.predictions[evaluation.best]
    is_missing = validator.X.iloc[validator.test_indices].isna()
    is_match = encode_patterns(evaluation, is_missing, is_missing & False) == pattern
    if is_match.sum() < min(MIN_MATCHING_ROWS, len(is_match) / 2):
        return None
    return HeldOutRows(Predictions(*(array[is_match] for array in predictions)), validator.y_true[is_match])


def list_rows_at_horizon(evaluation: Evaluation, times: Floats, horizon_bin: int) -> list[Ints]:
    """For each fold model, return the rows that lie as far after its training set as `horizon_bin` says."""
    selections: list[Ints] = []
    for split in evaluation.validator.inspected_splits:
        horizons = times - np.nanmax(times[split.train])
        selections.append(
            np.flatnonzero((horizons > 0) & (bin_horizons(horizons, evaluation, times) == horizon_bin))
        )
    return selections


def simulate_rows(evaluation: Evaluation, selections: list[Ints], anomalies: Anomalies) -> HeldOutRows | None:
    """Predict each fold model's `selections`, each with the missing and unseen values of a random row of `anomalies`.

    Return None if there are too few rows, or if the model rejects them.
    """
    validator, rng = evaluation.validator, np.random.default_rng(0)
    if sum(map(len, selections)) < min(MIN_HORIZON_ROWS, len(validator.test_indices) / 10):
        return None
    parts, tested = [], []
    for model, indices in zip(evaluation.fold_models, selections, strict=True):
        if not len(indices := indices[:INSPECTED_SAMPLES]):
            continue
        X, templates = (
            validator.X.iloc[indices].copy(),
            rng.integers(len(anomalies.is_missing), size=len(indices)),
        )
        for name in X:
            if (is_unseen := anomalies.is_unseen[name].to_numpy()[templates]).any():
                X[name] = X[name].astype(object).mask(is_unseen, UNSEEN_CATEGORY)
            if (is_missing := anomalies.is_missing[name].to_numpy()[templates]).any():
                X[name] = X[name].mask(is_missing)
        try:
            parts.append(model.predict(X))
        except ValueError:
            return None
        tested.append(indices)
    return (
        HeldOutRows(concatenate_predictions(parts), np.asarray(validator.y)[np.concatenate(tested)])
        if parts
        else None
    )
