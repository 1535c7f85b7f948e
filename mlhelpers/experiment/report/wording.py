"""The findings of an experiment, in sentences for someone who knows no machine learning."""

from collections.abc import Iterable

import pandas as pd

from mlhelpers.experiment.evaluation import Evaluation
from mlhelpers.experiment.findings import Findings
from mlhelpers.experiment.leakage import TIME_NAME
from mlhelpers.experiment.metrics import MIN_CLASS_SIZE, BalancedAccuracy
from mlhelpers.experiment.strategies import CVStrategy, FoldType
from mlhelpers.experiment.vetting import MAX_CLASSES, is_evenly_spaced
from mlhelpers.model_selection.metrics import confusion_matrix
from mlhelpers.preprocessing.features import CategoricalFeature, format_feature_name
from mlhelpers.preprocessing.targets import MAX_NUMBERED_CLASSES


def describe_verdict(findings: Findings) -> str:
    """Return two sentences: can the target be predicted, and how well?"""
    target, metric, score = findings.table.target.name, findings.measure, findings.scores[findings.best]
    rows, result = _describe_rows(findings.headline.validator.strategy), _describe_score(findings, score)
    guessing = f"{metric.baseline_description} scores {metric.format_score(findings.baseline)}"
    if findings.winner:
        verdict = f"For {rows}, {target!r} can be predicted better than by guessing."
        return f"{verdict} The best model {result}, where {guessing}."
    ending = ", and that gap could be luck." if metric.sign * (score - findings.baseline) > 1e-9 else "."
    return (
        f"For {rows}, this table gives no clear evidence that {target!r} can be predicted. "
        f"No model is clearly ahead: the best {result}, where {guessing}{ending}"
    )


def _describe_score(findings: Findings, score: float) -> str:
    text = findings.measure.format_score(score)
    if findings.is_regression:
        return f"is off by {text} on average"
    is_balanced = isinstance(findings.measure, BalancedAccuracy)
    return f"gets {text} right{' if each class counts equally' if is_balanced else ''}"


def _describe_rows(strategy: CVStrategy) -> str:
    if strategy.fold_type == FoldType.GROUPED:
        return "rows that are not copies" if strategy.column is None else f"a new {strategy.column!r}"
    return (
        "new rows like these"
        if strategy.fold_type == FoldType.SHUFFLED
        else f"rows later in {strategy.column!r}"
    )


def _describe_known_rows(findings: Findings) -> str:
    """Return the rows that shuffled folds test, as opposed to the headline's."""
    strategy = findings.headline.validator.strategy
    if strategy.fold_type == FoldType.FORWARD:
        return "rows in between known ones"
    return (
        "a copy of a known row" if strategy.column is None else f"another row of a known {strategy.column!r}"
    )


def describe_best_model(findings: Findings) -> str:
    if not findings.winner and (shuffled := findings.evaluations[FoldType.SHUFFLED]).winner:
        result = _describe_score(findings, shuffled.scores[shuffled.best])
        return f"For {_describe_known_rows(findings)}, though, the {shuffled.winner} model beats guessing: it {result}."
    if not findings.winner:
        return "More rows, or more informative features, may help."
    if not (tied := findings.headline.tied):
        return f"The clear best is the {findings.winner} model."
    names = _join_words(f"the {name}" for name in [findings.winner, *tied]).replace("the naive", "naive")
    return f"It is a tie between {names}: the gaps could be luck."


def describe_method(findings: Findings) -> str:
    validator = findings.headline.validator
    strategy, n_folds = validator.strategy, len(validator.splits)
    if strategy.fold_type == FoldType.FORWARD:
        times = findings.X.loc[validator.X.index, strategy.column]
        horizon = max(
            times.iloc[split.test].max() - times.iloc[split.train].max() for split in validator.splits
        )
        distance = (
            f"{horizon / pd.Timedelta(days=1):.3g} days ahead"
            if times.dtype.kind in "mM"
            else f"{horizon:g} ahead in {strategy.column!r}"
        )
        return (
            f"The later half of the rows, by {strategy.column!r}, was cut into {n_folds} blocks. Each model was tested "
            f"on each block after training only on what came before it. So the scores hold for up to {distance}, "
            "and may be worse beyond that."
        )
    groups = "equal rows" if strategy.column is None else f"the rows of each {strategy.column!r}"
    together = f", with {groups} kept together" if strategy.fold_type == FoldType.GROUPED else ""
    return (
        f"The rows were shuffled and cut into {n_folds} folds{together}. Each model was tested on each fold after "
        "training on all the others."
    )


def list_notes(findings: Findings) -> list[str]:
    validator, (name, score) = findings.headline.validator, findings.headline.strongest_feature
    notes = [*_describe_other_folds(findings), *_describe_task(findings)]
    notes.append(
        f"The strongest single feature is {name!r}: a small tree with only that {_describe_score(findings, score)}. "
        "If you would not know it when you need a prediction, name it in `drop`."
    )
    for name, reason in findings.excluded.items():
        if reason:
            notes.append(f"Left out the feature {name!r}: {reason}. To use it, name it in `keep`.")
    for name in findings.importances.index[:3]:
        if findings.winner and is_evenly_spaced(findings.X[name]):
            notes.append(
                f"The values of {name!r} are evenly spaced. If they are serial numbers, name it in `drop`."
            )
    if list(findings.evaluations) == [FoldType.SHUFFLED]:
        notes += [
            f"Does {name!r} say when each row happened? To test on later rows, name it in `time`."
            for name, column in findings.X.items()
            if TIME_NAME.fullmatch(str(name)) and column.dtype.kind in "iuf" and column.nunique() > 2
        ]
    if len(validator.y) < len(findings.y):
        sample = {
            FoldType.SHUFFLED: "a random",
            FoldType.GROUPED: "whole groups with",
            FoldType.FORWARD: "the latest",
        }
        notes.append(
            f"The models were tested with {sample[validator.strategy.fold_type]} {len(validator.y):,} of the "
            f"{len(findings.y):,} rows. To test with them all, set `all_rows`. Predictions always use them all."
        )
    if not findings.is_regression:
        counts = validator.y.value_counts().loc[lambda counts: counts.between(1, MIN_CLASS_SIZE - 1)]
        if len(counts):
            classes = ", ".join(f"{label} ({count})" for label, count in counts.items())
            notes.append(f"These classes have so few rows that the scores say little about them: {classes}.")
    return notes


def _describe_task(findings: Findings) -> list[str]:
    """Only a target of integers could call for either task."""
    y = findings.table.target
    if (
        not findings.is_task_inferred
        or y.dtype.kind not in "iuf"
        or (y % 1).any()
        or not 2 < y.nunique() <= MAX_CLASSES
    ):
        return []
    task, other = (
        ("regression", "classification") if findings.is_regression else ("classification", "regression")
    )
    count = (
        f"{y.nunique():,} different integers, which is {'' if findings.is_regression else 'not '}more than"
    )
    return [
        f"{y.name!r} has {count} {MAX_NUMBERED_CLASSES}, so the task is {task}. If it is {other}, set `task`."
    ]


def _describe_other_folds(findings: Findings) -> list[str]:
    """Give the result of each strategy besides the headline's."""
    (headline, *others), format_score = findings.evaluations.values(), findings.measure.format_score

    def describe_result(evaluation: Evaluation) -> str:
        verdict = "" if evaluation.winner else ", which is not clearly better than guessing"
        return f"the best model {_describe_score(findings, evaluation.scores[evaluation.best])}{verdict}"

    notes = []
    for evaluation in others:
        if (strategy := evaluation.validator.strategy).fold_type != FoldType.SHUFFLED:
            notes.append(f"For {_describe_rows(strategy)}, {describe_result(evaluation)}.")
            continue
        notes.append(
            f"For {_describe_known_rows(findings)}, {describe_result(evaluation)}. This report is about "
            f"{_describe_rows(headline.validator.strategy)}. For a report on the other case, set `shuffled`."
        )
    evaluated = [
        evaluation.validator.strategy.column
        for evaluation in (headline, *others)
        if evaluation.validator.strategy.fold_type != FoldType.SHUFFLED
    ]
    return notes + [
        f"In a quick test, the {findings.measure.name} was {format_score(test.score)} for "
        f"{_describe_rows(test.strategy)}, and {format_score(test.shuffled_score)} on shuffled rows."
        for test in findings.leakage_tests
        if test.strategy.column not in evaluated
    ]


def compute_confusion_matrix(findings: Findings) -> pd.DataFrame:
    validator = findings.headline.validator
    return confusion_matrix(
        validator.y.iloc[validator.test_indices], findings.headline.predictions[findings.best].y_pred
    )


def describe_classes(findings: Findings) -> list[str]:
    """Return each class's recall and false positives."""
    matrix, lines = compute_confusion_matrix(findings), []
    for label in matrix.index:
        if size := matrix.loc[label].sum():
            true_count = matrix.loc[label, label]
            false_count = matrix[label].sum() - true_count
            lines.append(
                f"{label}: finds {true_count:,} of {size:,} (recall {true_count / size:.0%}), "
                f"with {false_count:,} false alarm{'' if false_count == 1 else 's'}"
            )
    return lines


def simplify_negations(text: str, findings: Findings) -> str:
    """Replace "is not False" with "is True" in the small tree's `text`, for each feature that has just two values."""
    for feature in findings.small_tree.schema_.features:
        if (
            isinstance(feature, CategoricalFeature)
            and len(feature.categories) == 3
            and findings.X[feature.name].notna().all()
        ):
            name, (first, second, _) = format_feature_name(feature.name), feature.categories
            for value, other in (first, second), (second, first):
                text = f" {text} ".replace(f" {name} is not {value} ", f" {name} is {other} ")[1:-1]
    return text


def _join_words(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}"
