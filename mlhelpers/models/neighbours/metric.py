"""The distance between two samples: Minkowski metrics, feature scaling and the imputation of missing values."""

from dataclasses import dataclass
from numbers import Real
from typing import Any, Self

import numpy as np

from mlhelpers.preprocessing.features import CategoricalFeature
from mlhelpers.preprocessing.schema import Schema, wrap_sample
from mlhelpers.utils.arrays import Bools, Floats
from mlhelpers.utils.parallel import map_row_batches
from mlhelpers.utils.validation import check_choice

# Each metric is Minkowski's with some power p. Counting the nonzero differences is treated as p = 0.
POWERS = {"euclidean": 2.0, "manhattan": 1.0, "minkowski": None, "chebyshev": np.inf, "hamming": 0.0}
MAX_VALUE = 1e300  # beyond this, a sum of differences could overflow


@dataclass(frozen=True)
class DistanceMetric:
    """A metric, and everything that it learns from the training set."""

    p: float
    is_used: Bools  # which features affect the distance; the arrays below have only those
    is_numeric: Bools
    scales: Floats  # the difference in each feature that counts as 1
    X_train: Floats  # with missing numbers imputed, and not scaled

    @classmethod
    def from_training_set(
        cls, schema: Schema, X: Floats, metric: str, p: float, scale: str | None = None
    ) -> Self:
        check_choice("metric", metric, POWERS)
        check_choice("scale", scale, [None, "range", "standard"])
        if not isinstance(p, Real) or not float(p) >= 1:
            raise ValueError(f"p must be a number >= 1, got p={p!r}.")
        # A feature that is always missing has no effect, and nor has a constant one under scaling.
        is_numeric, is_used = schema.is_numeric, np.ones(X.shape[1], dtype=bool)
        missing_codes = np.full(X.shape[1], np.nan)
        missing_codes[~is_numeric] = [
            len(f.categories) - 1 for f in schema.features if type(f) is CategoricalFeature
        ]
        # Only a feature that is missing in the first sample can be missing in all of them.
        for index in (np.isnan(X[0]) | (missing_codes == X[0])).nonzero()[0]:
            is_used[index] = not (np.isnan(X[:, index]) | (X[:, index] == missing_codes[index])).all()
        X_train, scales = _impute_medians(X, is_used), np.ones(X.shape[1])
        if scale is not None:
            for index in (is_numeric & is_used).nonzero()[0]:
                scales[index] = _compute_scale(X[:, index], scale)
            X_train, is_used = X_train.compress(scales[is_used] > 0, axis=1), is_used & (scales > 0)
        power = POWERS[metric]
        return cls(
            float(p) if power is None else power, is_used, is_numeric[is_used], scales[is_used], X_train
        )

    def prepare_queries(self, X: Floats) -> Floats:
        """Select the used features of `X`, and impute its missing numbers, as was done for `X_train`."""
        return _impute_medians(X, self.is_used, self.X_train)

    def compute_paired_distances(self, queries: Floats, samples: Floats) -> Floats:
        """Return the exact distance within each pair: (n_pairs, n_features) -> (n_pairs,). This replaces:

        for query, sample in zip(queries, samples):
            differences = [abs(q - x) / scale if is_numeric else q != x for q, x, scale, is_numeric in features]
            distances.append(sum(difference**p for difference in differences) ** (1 / p))

        For p = inf the distance is the largest difference, and for p = 0 the number that are not zero.
        """
        differences = queries - samples
        np.abs(differences, out=differences)
        if (self.scales != 1).any():
            differences /= self.scales  # after subtracting, so that equal differences stay exactly equal
        if not self.is_numeric.all():
            np.minimum(differences, np.where(self.is_numeric, np.inf, 1), out=differences)
        return _compute_norms(differences, self.p)


def _impute_medians(X: Floats, is_used: Bools, X_train: Floats | None = None) -> Floats:
    """Return a copy of the used features, with each NaN replaced by its feature's median in `X_train` or `X`."""
    source = X if is_used.all() else X[:, is_used]
    result = np.empty(source.shape)

    def copy_and_check(batch: slice) -> bool:
        result[batch] = source[batch]
        return bool(result[batch].min(initial=0) > -MAX_VALUE and result[batch].max(initial=0) < MAX_VALUE)

    if all(map_row_batches(copy_and_check, result.shape)):  # a NaN fails both comparisons
        return result
    if (is_too_large := np.abs(result) > MAX_VALUE).any():
        raise ValueError(
            f"The value {result[is_too_large][0]} is too large for a distance. The limit is ±{MAX_VALUE}."
        )
    is_missing = np.isnan(result)
    for index in np.flatnonzero(is_missing.any(axis=0)):
        column = (result if X_train is None else X_train)[:, index]
        result[is_missing[:, index], index] = np.quantile(column[~np.isnan(column)], 0.5)
    return result


def _compute_scale(column: Floats, scale: str) -> float:
    """Return the range or the standard deviation. The latter is computed on [0, 1], so that no square overflows."""
    values = column[~np.isnan(column)]
    value_range = float(np.ptp(values))
    if scale == "range" or value_range == 0:
        return value_range
    return value_range * float(np.std((values - values.min()) / value_range))


def _compute_norms(differences: Floats, p: float) -> Floats:
    """Return `np.linalg.norm(differences, p, axis=-1)` for non-negative values, without overflow or underflow."""
    if p == 0:
        return np.count_nonzero(differences, axis=-1).astype(float)
    if p == 1:
        return differences.sum(axis=-1)
    if p == np.inf:
        return differences.max(axis=-1, initial=0)
    with np.errstate(over="ignore"):
        if p == 2:
            norms = np.sqrt(np.einsum("pf,pf->p", differences, differences))
        else:
            norms = (differences**p).sum(axis=-1) ** (1 / p)
    # Where a power overflowed or underflowed, recompute relative to the largest difference.
    if (is_extreme := (norms < 1e-280 ** (1 / p)) | (norms == np.inf)).any():
        largest = differences[is_extreme].max(axis=-1, initial=0, keepdims=True)
        ratios = differences[is_extreme] / np.where(largest > 0, largest, 1)
        norms[is_extreme] = largest[:, 0] * (ratios**p).sum(axis=-1) ** (1 / p)
    return norms


def distances(query: Any, points: Any, metric: str = "euclidean", p: float = 2) -> Floats:
    """Return the distance from `query` to each row of `points` (lesson 01).

    Parameters
    ----------
    query : list, array, dictionary or Series
        One sample.
    points : DataFrame, array or list of rows
        Two categories differ by 0 or 1. A missing number is replaced by its feature's median.
    metric : {"euclidean", "manhattan", "minkowski", "chebyshev", "hamming"}
    p : float
        The power of the Minkowski metric.

    Examples
    --------
    >>> distances([0, 0], [[3, 4], [0, 1]])
    array([5., 1.])
    """
    schema, X = Schema.infer(points)
    fitted = DistanceMetric.from_training_set(schema, X, metric, p)
    return fitted.compute_paired_distances(
        fitted.prepare_queries(schema.encode(wrap_sample(query))), fitted.X_train
    )
