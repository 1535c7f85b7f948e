"""`compare`: run the experiment."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from mlhelpers.datasets.dataset import Dataset
from mlhelpers.datasets.parse_options import ParseOptions
from mlhelpers.experiment.candidates import CandidateModel
from mlhelpers.experiment.cross_validation import CrossValidator
from mlhelpers.experiment.evaluation import Evaluation, evaluate_candidates
from mlhelpers.experiment.findings import Findings
from mlhelpers.experiment.leakage import (
    LeakageTest,
    has_group_name,
    list_group_names,
    list_stricter_strategies,
    run_leakage_test,
)
from mlhelpers.experiment.metrics import MeanAbsoluteError, select_classification_metric
from mlhelpers.experiment.prediction import predict_rows
from mlhelpers.experiment.strategies import CVStrategy, FoldType
from mlhelpers.experiment.vetting import Names, find_columns, find_excluded_features, is_an_amount
from mlhelpers.io.frames import parse_frame
from mlhelpers.io.loading import load_table
from mlhelpers.model_selection.evaluation import clone_model
from mlhelpers.model_selection.scorers import get_estimator_type
from mlhelpers.preprocessing.schema import Schema, as_frame
from mlhelpers.utils.text import escape_control_characters
lazy from mlhelpers.experiment.report.rendering import render_html, render_text

MAX_ROWS = 20_000


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Findings):
    """The result of `compare`. It is immutable, and can be pickled. Show it to read the report.

    Attributes
    ----------
    winner : str or None
        The best model, if it clearly beats the baseline.
    scores : dict
        Each model's score on held-out rows.
    model : estimator
        The best model, fitted to every row.
    summary : dict
        What the command writes into summary.json.
    """

    def predict(self, new: Any, notes: list[str] | None = None) -> pd.DataFrame:
        """Predict new rows, each with a confidence that was measured on held-out rows of its kind.

        Parameters
        ----------
        new : DataFrame, Dataset, or the path of a file
            Its columns are matched by name, and a file is read as the training file was.
        notes : list, optional
            Warnings are appended to this list if you give one, and otherwise printed.

        Returns
        -------
        The new rows, then `predicted`, its confidence, and `warning`. For classification, `chance_right` is how often
        such a prediction was correct. For regression, eight in ten such rows lay between `low` and `high`. The
        confidence is NaN if it cannot be measured. `warning` names any missing, unseen or out-of-range value.
        """
        warnings: list[str] = []
        if isinstance(new, str | PathLike):
            new = load_table(new, like=self.table)
            warnings += new.notes
        rows = new.data if isinstance(new, Dataset) else as_frame(new)
        parsed = rows if isinstance(new, Dataset) else _parse_new_frame(rows, self.table, warnings)
        results = predict_rows(self, parsed, warnings)
        if notes is not None:
            notes += warnings
        elif warnings:
            print(escape_control_characters("\n".join(warnings)))
        rows = rows.rename(columns={name: f"{name} (in the file)" for name in results})
        return rows.assign(**{name: column.array for name, column in results.items()})

    def __repr__(self) -> str:
        return escape_control_characters(render_text(self))

    def _repr_html_(self) -> str:
        return render_html(self)


def compare(
    table: Dataset | pd.DataFrame | str | PathLike[str],
    target: str | None = None,
    *,
    models: Mapping[str, Any] | None = None,
    task: str | None = None,
    group: str | None = None,
    time: str | None = None,
    shuffled: bool = False,
    drop: Names = (),
    keep: Names = (),
    all_rows: bool = False,
    report_progress: Callable[[str], None] = lambda step: None,
) -> Comparison:
    """Find out how well a target can be predicted, by which model, and from which features (lesson 18).

    Show the result to read its report, and call its `predict` with new rows.

    Parameters
    ----------
    table : Dataset, DataFrame, or the path of a file
    target : str, optional
        The column to predict. By default it is a Dataset's own target, or else the last column.
    models : dict, optional
        Your own estimators by name, to compare with the built-in ones. They get the features as a DataFrame.
    task : {"classification", "regression"}, optional
        By default it is that of `models`. Otherwise a numeric target with fractions or over 10 values is regression.
    group : str, optional
        The column that says whose each row is. The test is then on groups that the models have not seen.
    time : str, optional
        The column that says when each row happened. The test is then on later rows.
    shuffled : bool
        Test on shuffled rows in any case. If you give none of these three, the choice is made by measuring.
    drop, keep : names of columns
        Features to leave out, and features to use although they look like identifiers.
    all_rows : bool
        Cross-validate on every row, even of a dataset with more than 20,000.
    report_progress : function, optional
        It is called with a description of each step.

    Examples
    --------
    >>> import mlhelpers as ml
    >>> compare(ml.load_weather()).winner is None  # fourteen days are too few to be sure of anything
    True
    """
    if (group is not None) + (time is not None) + shuffled > 1:
        raise ValueError("Give only one of `group`, `time` and `shuffled`.")
    if not isinstance(models, Mapping | None):
        raise TypeError(f'models must be a dictionary such as {{"mine": estimator}}, got {models!r}.')
    dataset, models = _convert_to_dataset(table, target), dict(models or {})
    is_regression = is_an_amount(dataset.target, task := _resolve_task(task, models))
    Schema.infer(dataset.data)  # so that an error names a row of the user's own order
    columns, y = _order_canonically(dataset, is_regression)
    metric = MeanAbsoluteError() if is_regression else select_classification_metric(y)
    excluded, kept = find_excluded_features(columns, drop, keep), find_columns(keep, columns, "keep")
    X, tests = columns.drop(columns=[*excluded]), list[LeakageTest]()

    if group is not None:
        strategies = [CVStrategy.from_groups(columns[find_columns(group, columns, "group")[0]])]
    elif time is not None:
        strategies = [CVStrategy.from_times(columns[find_columns(time, columns, "time")[0]])]
    else:
        for strategy in [] if shuffled else list_stricter_strategies(columns, X, y):
            report_progress(f"Trying folds {strategy.fold_type} by {strategy.column or 'duplicate rows'!r}")
            tests.append(run_leakage_test(X, y, metric, strategy))
        strategies = _order_by_strictness([test for test in tests if test.has_leakage])
    # Rows of a known group or period need shuffled folds. A time, or a column with a group's name, gets a full
    # evaluation even if the quick test shows no leakage.
    strategies.append(CVStrategy.from_row_count(len(y)))
    strategies += [
        strategy
        for strategy, *_ in tests
        if strategy.fold_type == FoldType.FORWARD
        or (strategy.column in columns and has_group_name(columns[strategy.column]))
    ]

    evaluations: dict[FoldType, Evaluation] = {}
    for strategy in strategies:
        if strategy.fold_type in evaluations:
            continue
        indices = strategy.subsample(y, len(y) if all_rows else MAX_ROWS)
        group_names = [name for name in list_group_names(X, strategy, group is not None) if name not in kept]
        features = X.drop(columns=group_names)
        sampled, n_folds = (
            strategy.take(indices),
            10 if len(indices) <= 5000 or strategy.fold_type == FoldType.FORWARD else 5,
        )
        splits = sampled.create_splits(y.iloc[indices], n_folds)
        validator = CrossValidator(features.iloc[indices], y.iloc[indices], metric, sampled, splits)
        candidates = validator.create_candidates(n_trees=100 if len(indices) <= 10_000 else 50)
        candidates |= {name: CandidateModel(clone_model(model), metric) for name, model in models.items()}
        try:
            evaluations[strategy.fold_type] = evaluate_candidates(validator, candidates, report_progress)
        except (KeyError, ValueError) as error:
            if omitted := [*excluded, *group_names]:
                error.add_note(f"The models did not get {omitted}. If yours needs one, name it in `keep`.")
            raise
    if tests and next(iter(evaluations)) == FoldType.SHUFFLED and evaluations[FoldType.SHUFFLED].winner:
        # A winner that stricter folds do not confirm must not be the headline.
        evaluations = dict(sorted(evaluations.items(), key=lambda item: item[1].winner is not None))
    return Comparison(
        dataset, columns, y, task is None, frozendict(excluded), frozendict(evaluations), tuple(tests)
    )


def _convert_to_dataset(table: Any, target: str | None) -> Dataset:
    if isinstance(table, str | PathLike):
        return load_table(table, target)
    dataset = table if isinstance(table, Dataset) else None
    frame = as_frame(dataset.frame if dataset else table)
    name = frame.columns.tolist()[-1] if target is None else find_columns(target, frame, "target")[0]
    X, y = frame.drop(columns=name), frame[name].infer_objects().rename(name)
    if dataset and name == dataset.target.name and y.notna().all():
        return replace(dataset, data=X, target=y)  # copies, so that the result does not depend on its input
    has_label = y.notna().to_numpy()
    notes = (f"Left out {(~has_label).sum():,} rows with no {name!r}.",) if not has_label.all() else ()
    if dataset is None:
        X = parse_frame(X, options := ParseOptions(inferred_decimal="."), parse_notes := list[str](), like=X)
        dataset = Dataset(X, y, "A DataFrame.", tuple(parse_notes), parse_options=options)
    unlabelled = X[~has_label] if notes else None
    return replace(
        dataset,
        data=X[has_label],
        target=y[has_label],
        notes=dataset.notes + notes,
        unlabelled=unlabelled,
        raw_rows=None,
    )


def _parse_new_frame(rows: pd.DataFrame, table: Dataset, warnings: list[str]) -> pd.DataFrame:
    for name, column_format in table.parse_options.formats.items():
        is_percentage = column_format.unit == "%" and name in rows and name in table.data
        if (
            is_percentage
            and rows[name].dtype.kind == "f"
            and rows[name].abs().max() <= 1 < table.data[name].abs().median()
        ):
            raise ValueError(
                f"{name!r} held percentages in training, where 25% was 25, but now seems to hold fractions. "
                "Multiply it by 100, or give it as text such as '0.5%'."
            )
    return parse_frame(rows, table.parse_options, warnings, like=table.data)


def _resolve_task(task: str | None, models: Mapping[str, Any]) -> str | None:
    for name, model in models.items():
        if not (hasattr(model, "fit") and hasattr(model, "predict")) or isinstance(model, type):
            raise TypeError(
                f"models[{name!r}] must be an estimator instance with fit and predict, got {model!r}."
            )
        model_task = {"classifier": "classification", "regressor": "regression"}.get(
            get_estimator_type(model) or ""
        )
        if model_task and task not in (None, model_task):
            raise ValueError(
                f"models[{name!r}] is for {model_task}, but `task` or another model is for {task}."
            )
        task = task or model_task
    return task


def _order_canonically(dataset: Dataset, is_regression: bool) -> tuple[pd.DataFrame, pd.Series]:
    """Return the rows in an order that depends only on their values, so that sorting a sheet changes no result."""
    X, y = dataset.data.reset_index(drop=True), dataset.target.reset_index(drop=True)
    hashes = pd.util.hash_pandas_object(pd.concat([X, y], axis=1), index=False).to_numpy()
    order = np.argsort(hashes, kind="stable")[
        np.random.default_rng(0).permutation(len(y))
    ]  # separates duplicates
    if not is_regression and y.dtype.kind == "f":  # a classifier accepts no fractions
        y = y.astype(str if (y % 1).any() else np.int64)
    y = y.iloc[order].reset_index(drop=True).astype(float if is_regression else "category")
    return X.iloc[order].reset_index(drop=True), y


def _order_by_strictness(tests: list[LeakageTest]) -> list[CVStrategy]:
    """Put the strategies with about the lowest lead first. Among those, the order of `tests` is the priority."""
    limit = min((test.lead.value + test.lead.standard_error for test in tests), default=0)
    return [test.strategy for test in sorted(tests, key=lambda test: test.lead.value > limit)]
