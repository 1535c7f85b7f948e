"""Measure whether shuffled folds leak, because rows share a group, are close in time or are duplicates."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from mlhelpers.experiment.candidates import FOREST, KNN
from mlhelpers.experiment.cross_validation import CrossValidator
from mlhelpers.experiment.metrics import Metric, ScoreDifference
from mlhelpers.experiment.strategies import CVStrategy, FoldType
from mlhelpers.experiment.vetting import ID_NAME
from mlhelpers.preprocessing.encoded_dataset import TrainTestIndices
from mlhelpers.utils.arrays import Floats, Ints

MAX_ORDINARY_CATEGORIES = 12  # a column with no more values, such as four shops, is not a grouping
MAX_COLUMNS_TESTED = 2  # as times, and again as groups
TEST_SAMPLE_SIZE = 2000
GROUP_NAME = re.compile(
    r"(?i)(subject|participant|patient|person|user|customer|client|student|animal|speaker|household|school|site|store"
    r"|firm|batch|device)([ _.-]?(no\.?|nr\.?|num|number|code))?"
)
TIME_NAME = re.compile(
    r"(?i)(?!.*(?:[ _.-]per[ _.-]|birth|built|model))"
    r"(.*[ _.-])?(?:(year|date|period|timestamp)|quarter|month|week|day)([ _.-]n.*)?"
)


class LeakageTest(NamedTuple):
    """The better of two fast models on a strategy's folds, and on shuffled folds of the same sizes."""

    strategy: CVStrategy
    score: float
    lead: ScoreDifference  # over the baseline
    shuffled_score: float
    shuffled_lead: ScoreDifference
    is_autocorrelated: bool  # whether rows that follow one another in time have similar targets

    @property
    def has_leakage(self) -> bool:
        """Whether the score is clearly lower, or is lower and no longer shows that anything can be learned.

        Autocorrelation needs no lower score, since a few blocks of time are too few to make one clear.
        """
        decrease = self.shuffled_lead.value - self.lead.value
        error = float(np.hypot(self.lead.standard_error, self.shuffled_lead.standard_error))
        is_clearly_lower = decrease > max(error, 0.03 * self.shuffled_lead.value)
        seemed_to_learn = self.shuffled_lead.value > self.shuffled_lead.standard_error
        loses_significance = (
            decrease > 0 and seemed_to_learn and not self.lead.is_significant(n_comparisons=4)
        )
        return is_clearly_lower or loses_significance or self.is_autocorrelated


def list_stricter_strategies(columns: pd.DataFrame, X: pd.DataFrame, y: pd.Series) -> Iterator[CVStrategy]:
    """Yield the strategies to test. `columns` also has the excluded features, which may still be a group or a time."""
    counts = columns.nunique()
    dates = [name for name in columns if columns[name].dtype.kind == "M" and counts[name] >= 5]
    for name in (dates or [name for name in columns if _is_numbered_time(columns[name])])[
        :MAX_COLUMNS_TESTED
    ]:
        yield CVStrategy.from_times(columns[name])

    distinct, duplicate_ids = columns, pd.factorize(pd.util.hash_pandas_object(X, index=False))[0]
    if duplicate_ids.max() >= MAX_ORDINARY_CATEGORIES and _has_excess_duplicates(
        len(X) - duplicate_ids.max() - 1, X
    ):
        yield CVStrategy(FoldType.GROUPED, None, duplicate_ids)
        is_first = ~pd.Series(duplicate_ids).duplicated()  # or every column would seem to mark groups
        distinct, y = columns[is_first], y[is_first]

    priorities = {
        name: _prioritize_grouping(column, y)
        for name, column in distinct.items()
        if MAX_ORDINARY_CATEGORIES < counts[name] < 0.9 * column.count()
        and column.dtype.kind != "M"
        and not TIME_NAME.fullmatch(str(name))
    }
    ranked = sorted(
        (name for name in priorities if priorities[name][0]), key=priorities.__getitem__, reverse=True
    )
    for name in ranked[:MAX_COLUMNS_TESTED]:
        yield CVStrategy.from_groups(columns[name])


def _is_numbered_time(column: pd.Series) -> bool:
    """A month, a week or a day with small values may repeat in a cycle, so the report only asks about it."""
    match = TIME_NAME.fullmatch(str(column.name))
    return bool(
        match and column.dtype.kind in "iuf" and column.nunique() >= 5 and (match[2] or column.max() > 53)
    )


def _prioritize_grouping(column: pd.Series, y: pd.Series) -> tuple[int, float]:
    """Return a sort key, whose first element is 0 if `column` is not worth a test.

    Text is always worth one, and so are numbers with a group's name. Other numbers need equally large groups, or
    equal values with similar targets. They are measurements if adjacent values are nearly as similar: age 41 is much
    like age 42, but patient 41 has nothing to do with patient 42.
    """
    is_numeric, rng = column.dtype.kind in "iuf", np.random.default_rng(0)
    codes = pd.factorize(column if is_numeric else column.astype(str), sort=True)[0]
    order = np.argsort(codes, kind="stable")[(codes < 0).sum() :]
    distances, is_same = _compute_target_distances(y, order), np.diff(codes[order]) == 0
    same, adjacent = distances[is_same].mean(), distances[~is_same].mean()
    at_random = _compute_target_distances(y, rng.integers(len(y), size=10_000))
    error = distances.std() * np.sqrt(1 / is_same.sum() + 1 / (~is_same).sum())
    z_score = float((adjacent - same) / error) if error else 0.0
    if has_group_name(column) or not is_numeric:
        return 2 + has_group_name(column), z_score
    is_ordered = at_random.mean() - adjacent > max(
        2 * at_random.std() / np.sqrt((~is_same).sum()), adjacent - same
    )
    sizes = np.bincount(codes[order])
    if (column % 1).any():  # among many rounded measurements, one often reaches a z-score of 2 by chance
        return int(z_score > 3.5 and not is_ordered), z_score
    is_balanced = sizes.mean() >= 2 and sizes.var() < 0.1 * sizes.mean()
    return int((is_balanced or z_score > 2) and not is_ordered), z_score


def has_group_name(column: pd.Series) -> bool:
    return bool(ID_NAME.fullmatch(str(column.name)) or GROUP_NAME.fullmatch(str(column.name)))


def _is_autocorrelated(times: Ints, y: pd.Series) -> bool:
    in_order = _compute_target_distances(y, np.argsort(times, kind="stable"))
    at_random = _compute_target_distances(y, np.random.default_rng(0).integers(len(y), size=50_000))
    return bool(at_random.mean() - in_order.mean() > 2 * at_random.std() / np.sqrt(len(in_order)))


def _compute_target_distances(y: pd.Series, order: Ints) -> Floats:
    """Return how far each target is from the next in `order`: 0 or 1 for classes, and otherwise in ranks."""
    if y.dtype == "category":
        return (np.diff(y.cat.codes.to_numpy()[order]) != 0).astype(float)
    return np.abs(np.diff(y.rank().to_numpy()[order]))


def _has_excess_duplicates(n_duplicates: int, X: pd.DataFrame) -> bool:
    """With a few small categorical features, rows are often equal by chance. Permuting each column shows how often."""
    if n_duplicates < 3:
        return False
    rng = np.random.default_rng(0)
    expected = X.apply(lambda column: rng.permutation(pd.factorize(column)[0])).duplicated().sum()
    return bool(n_duplicates > 2 * expected + 2)


def run_leakage_test(X: pd.DataFrame, y: pd.Series, metric: Metric, strategy: CVStrategy) -> LeakageTest:
    indices = strategy.subsample(y, TEST_SAMPLE_SIZE)
    X, y, sampled, is_forward = (
        X.iloc[indices],
        y.iloc[indices],
        strategy.take(indices),
        strategy.fold_type == FoldType.FORWARD,
    )
    splits, permutation = (
        sampled.create_splits(y, 10 if is_forward else 5),
        np.random.default_rng(0).permutation(len(y)),
    )
    shuffled_splits = [
        TrainTestIndices(permutation[split.train], permutation[split.test]) for split in splits
    ]
    strict = CrossValidator(X.drop(columns=list_group_names(X, strategy)), y, metric, sampled, splits)
    shuffled = CrossValidator(X, y, metric, CVStrategy.from_row_count(len(y)), shuffled_splits)
    is_autocorrelated = is_forward and _is_autocorrelated(sampled.keys, y)
    return LeakageTest(
        strategy, *_score_fast_models(strict), *_score_fast_models(shuffled), is_autocorrelated
    )


def list_group_names(X: pd.DataFrame, strategy: CVStrategy, is_declared: bool = False) -> list[str]:
    """Return the grouping column if it only names the groups. A measurement that marks them may still be useful."""
    if strategy.fold_type != FoldType.GROUPED or strategy.column not in X or X.shape[1] == 1:
        return []
    column = X[strategy.column]
    return [column.name] if is_declared or column.dtype.kind not in "iufM" or has_group_name(column) else []


def _score_fast_models(validator: CrossValidator) -> tuple[float, ScoreDifference]:
    candidates = validator.create_candidates(n_trees=20)
    predictions = [validator.predict_out_of_fold(candidates[name])[0].y_pred for name in (KNN, FOREST)]
    best = max(predictions, key=lambda y_pred: validator.metric.sign * validator.score(y_pred))
    return validator.score(best), validator.compute_difference(best, validator.baseline_predictions)
