"""Predict each new row with the model that suits its kind, and calibrate its confidence on rows of that kind.

A row's group is known or new, its time is inside the training period or some way after it, and it has a pattern of
missing values. Shuffled, grouped and forward folds test the first two, and the pattern is found or simulated in them.
"""

import math

import numpy as np
import pandas as pd

from mlhelpers.experiment import held_out
from mlhelpers.experiment.anomalies import Anomalies, describe_new_rows
from mlhelpers.experiment.calibration import calibrate_probabilities, compute_intervals
from mlhelpers.experiment.candidates import Predictions
from mlhelpers.experiment.evaluation import Evaluation
from mlhelpers.experiment.findings import Findings
from mlhelpers.experiment.strategies import FoldType
from mlhelpers.preprocessing.features import infer_feature
from mlhelpers.utils.arrays import Bools, Floats


def predict_rows(
    findings: Findings, rows: pd.DataFrame, warnings: list[str], positions: pd.Index | None = None
) -> pd.DataFrame:
    """Return `predicted`, the confidence and `warning` for each row. `positions` number the rows in `warnings`."""
    evaluations, X = findings.evaluations, findings.X
    features = evaluations[FoldType.SHUFFLED].validator.X.columns
    fold_columns = [evaluation.validator.strategy.column for evaluation in evaluations.values()]
    required = set.intersection(*(set(evaluation.validator.X) for evaluation in evaluations.values()))
    X = X[[name for name in X if name in features or name in fold_columns]]
    rows = rows.reindex(columns=[*rows, *(name for name in X if name not in rows and name not in required)])
    anomalies = Anomalies.from_rows(rows, X)

    is_new_group, horizons = _find_new_groups(findings, rows, anomalies), _measure_horizons(findings, rows)
    fold_types = np.where(
        horizons > 0, FoldType.FORWARD, np.where(is_new_group, FoldType.GROUPED, FoldType.SHUFFLED)
    )
    parts = []
    for fold_type, evaluation in evaluations.items():
        if len(indices := np.flatnonzero(fold_types == fold_type)):
            subset = Anomalies(*(mask.iloc[indices] for mask in anomalies))
            part = _predict_subset(findings, evaluation, rows.iloc[indices], subset, horizons[indices])
            parts.append(part.set_axis(indices))
            if not evaluation.winner:
                warnings.append(
                    "No model clearly beat the baseline on such rows, so predictions may be no better than guesses."
                )
    results = pd.concat(parts).sort_index()

    confidence_columns = results.columns.drop("predicted")
    # No fold tests a new group in a later period. Duplicates have no column, and every new row is taken as distinct.
    if (
        FoldType.GROUPED in evaluations
        and evaluations[FoldType.GROUPED].validator.strategy.column is not None
    ):
        results.loc[is_new_group & (horizons > 0), confidence_columns] = np.nan
    reported = Anomalies(*(mask[features] for mask in anomalies))
    results["warning"] = reported.format_warnings()
    positions = results.index if positions is None else positions
    warnings[:] = dict.fromkeys(
        warnings + Anomalies(*(mask.set_axis(positions) for mask in reported)).summarize(rows, X[features])
    )
    if (is_unknown := results[confidence_columns[0]].isna()).any():
        results.loc[is_unknown, "warning"] = (
            results["warning"] + "; unlike any tested row"
        ).str.removeprefix("; ")
        warnings.append(
            f"{describe_new_rows(is_unknown.set_axis(positions))} no confidence, since no tested row was like that."
        )
    return results


def _find_new_groups(findings: Findings, rows: pd.DataFrame, anomalies: Anomalies) -> Bools:
    if (evaluation := findings.evaluations.get(FoldType.GROUPED)) is None:
        return np.zeros(len(rows), dtype=bool)
    # A measurement may mark the groups in training, but a new row can have the same value by chance.
    name = evaluation.validator.strategy.column
    if name is None or (findings.X[name].dtype.kind == "f" and (findings.X[name] % 1).any()):
        return np.ones(len(rows), dtype=bool)
    feature, known = infer_feature(name, findings.X[name])
    return anomalies.is_missing[name].to_numpy() | ~np.isin(feature.encode(rows[name]), known)


def _measure_horizons(findings: Findings, rows: pd.DataFrame) -> Floats:
    """Return how far each row is after the training period. A row with no time counts as just after it."""
    if (evaluation := findings.evaluations.get(FoldType.FORWARD)) is None:
        return np.zeros(len(rows))
    name = evaluation.validator.strategy.column
    feature, known = infer_feature(name, findings.X[name])
    return np.nan_to_num(feature.encode(rows[name]) - np.nanmax(known), nan=1e-300)


def _predict_subset(
    findings: Findings, evaluation: Evaluation, rows: pd.DataFrame, anomalies: Anomalies, horizons: Floats
) -> pd.DataFrame:
    validator, is_forward = evaluation.validator, evaluation.validator.strategy.fold_type == FoldType.FORWARD
    try:
        predictions = findings.fit_final_model(evaluation).predict(rows[validator.X.columns])
    except ValueError as error:
        if not (
            is_incomplete := (anomalies.is_missing | anomalies.is_unseen)[validator.X.columns].any(axis=1)
        ).any():
            raise
        raise ValueError(
            f"{describe_new_rows(is_incomplete)} missing or unseen values, which the model {evaluation.best!r} "
            "rejects. Give it an imputer and an encoder that accepts unknown categories, or remove those rows."
        ) from error
    confidence = np.full((len(rows), 2 if findings.is_regression else 1), np.nan)

    kinds = pd.DataFrame(
        {"pattern": held_out.encode_patterns(evaluation, anomalies.is_missing, anomalies.is_unseen)}
    )
    times = (
        held_out.encode_times(findings.X.loc[validator.X.index, validator.strategy.column])
        if is_forward
        else None
    )
    kinds["horizon"] = 0 if times is None else held_out.bin_horizons(horizons, evaluation, times)
    # The folds themselves test values of their own column that training lacks.
    is_far = anomalies.is_far_out_of_range[
        validator.X.columns.difference([validator.strategy.column], sort=False)
    ]
    for (pattern, horizon_bin), members in kinds[~is_far.any(axis=1).to_numpy()].groupby(
        ["pattern", "horizon"]
    ):
        indices = members.index.to_numpy()
        templates = Anomalies(*(mask.iloc[indices] for mask in anomalies))
        if times is not None:
            similar = held_out.simulate_rows(
                evaluation, held_out.list_rows_at_horizon(evaluation, times, horizon_bin), templates
            )
        else:
            tests = [split.test for split in validator.inspected_splits]
            similar = held_out.select_matching_rows(evaluation, pattern) or held_out.simulate_rows(
                evaluation, tests, templates
            )
        if similar is None:
            continue
        new = Predictions(*(array[indices] for array in predictions))
        if findings.is_regression:
            confidence[indices] = np.transpose(
                compute_intervals(new.y_pred, similar.predictions.y_pred, similar.y_true, is_forward)
            )
        else:
            confidence[indices, 0] = calibrate_probabilities(
                new, *similar, has_winner=bool(evaluation.winner)
            )

    if not findings.is_regression:
        return pd.DataFrame({"predicted": predictions.y_pred, "chance_right": confidence[:, 0].round(2)})
    low, high = confidence.T.clip(0 if findings.y.min() >= 0 else None, 0 if findings.y.max() <= 0 else None)
    results = pd.DataFrame({"predicted": predictions.y_pred.astype(float), "low": low, "high": high})
    score = evaluation.scores[evaluation.best]  # digits beyond its third would be noise
    return results.round(2 - math.floor(math.log10(score))) if score > 0 else results
