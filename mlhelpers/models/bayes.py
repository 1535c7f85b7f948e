"""Naive Bayes: assume that the features are independent within each class, and multiply their likelihoods.

    P(class | x)  is proportional to  P(class) × P(x[0] | class) × P(x[1] | class) × ...

Multiplying many small probabilities would underflow to 0, so we add their logarithms.
"""

from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from mlhelpers.models.base import SKLEARN_PARAMETERS, Classifier, find_best_classes
from mlhelpers.models.explanation import format_feature_value, select_likeliest_classes, truncate_lines
from mlhelpers.preprocessing.encoded_dataset import EncodedDataset
from mlhelpers.preprocessing.features import CategoricalFeature
from mlhelpers.preprocessing.schema import wrap_sample
from mlhelpers.utils.arrays import Bools, Floats, Ints, reduce_columns, slice_evenly
from mlhelpers.utils.parallel import map_in_threads
from mlhelpers.utils.validation import reject_unsupported_parameters


class NaiveBayes(Classifier):
    """Naive Bayes, with counts for categorical features and a Gaussian for numeric ones (lesson 16).

    A category that was not seen in training, and a missing number, give no evidence.

    Parameters
    ----------
    alpha : float
        Laplace smoothing. It is added to every count, so that a zero count does not rule a class out.

    Examples
    --------
    >>> model = NaiveBayes().fit([["dry"], ["dry"], ["wet"], ["wet"]], ["go", "go", "go", "stay"])
    >>> model.predict_proba([["wet"]]).round(3)
    array([[0.643, 0.357]])
    """

    _log_prior: Floats
    _log_likelihoods: dict[int, Floats]
    _gaussians: GaussianLikelihood

    @reject_unsupported_parameters(**SKLEARN_PARAMETERS)
    def __init__(self, alpha: float = 1.0) -> None:
        self.alpha = alpha

    def explain(self, row: Any) -> str:
        """List the prior and each feature's likelihood for one `row`, given as a list, a dictionary or a Series.

        The likelihood of a numeric feature is a density. The most decisive feature comes first.

        Examples
        --------
        >>> print(NaiveBayes().fit([["dry"], ["dry"], ["wet"], ["wet"]], ["go", "go", "go", "stay"]).explain(["wet"]))
        prior: go 0.75, stay 0.25
        times the likelihood of each feature:
            column 0 is wet: go 0.4, stay 0.667
        so predict go (posterior: go 64.3%, stay 35.7%)
        """
        X = self._encode_features(wrap_sample(row))
        probabilities = self._predict_proba(X)
        shown = select_likeliest_classes(probabilities[0], find_best_classes(probabilities)[0])

        def format_values(values: Floats, spec: str = ".3g") -> str:
            return ", ".join(f"{self._classes[code]} {values[code]:{spec}}" for code in shown)

        log_likelihoods = self._gaussians.compute_log_densities(X[0])
        for index, table in self._log_likelihoods.items():
            log_likelihoods[index] = table[:, int(X[0, index])]
        ranked_lines = []
        for index, (name, value) in enumerate(self.schema_.to_record(row).items()):
            logs = log_likelihoods.get(index, np.zeros(len(self._classes)))
            evidence = format_values(np.exp(logs)) if logs.any() else "no evidence"
            strength = np.ptp(np.maximum(logs[shown], -1e300))
            ranked_lines.append((-strength, index, f"{format_feature_value(name, value)}: {evidence}"))
        lines = truncate_lines([line for *_, line in sorted(ranked_lines)], "features")
        if np.isneginf(self._log_prior + sum(log_likelihoods.values())).all():
            lines.append("every product is 0, which leaves the prior")
        return "\n".join(
            [
                f"prior: {format_values(np.exp(self._log_prior))}",
                "times the likelihood of each feature:",
                *lines,
                f"so predict {self._classes[shown[0]]} (posterior: {format_values(probabilities[0], '.1%')})",
            ]
        )

    def _fit(self, dataset: EncodedDataset) -> None:
        if not isinstance(self.alpha, Real) or not 0 <= float(self.alpha) < np.inf:
            raise ValueError(f"alpha must be a finite number >= 0, got {self.alpha!r}.")
        y, n_classes = dataset.y, len(dataset.classes)
        self._log_prior = _compute_log(np.bincount(y, minlength=n_classes) / len(y))
        self._log_likelihoods = {
            index: _compute_log(_estimate_likelihoods(feature, dataset.X[:, index], y, n_classes, self.alpha))
            for index, feature in enumerate(dataset.schema.features)
            if isinstance(feature, CategoricalFeature)
        }
        self._gaussians = GaussianLikelihood.from_dataset(dataset)

    def _predict_proba(self, X: Floats) -> Floats:
        """Return the posterior, or the prior for a sample whose products are all 0. This replaces:

        for sample, label in product(samples, classes):
            joint[sample, label] = prior[label] * prod(likelihood(value, label) for value in X[sample])
        return joint / joint.sum(axis=1, keepdims=True)
        """
        log_joint = self._log_prior[:, None] + self._gaussians.sum_log_densities(X)  # (n_classes, n_samples)
        for index, log_likelihoods in self._log_likelihoods.items():
            log_joint += log_likelihoods.take(X[:, index].astype(np.intp), axis=1)
        is_impossible = log_joint.max(axis=0) == -np.inf  # with alpha=0, every class may have probability 0
        log_joint[:, is_impossible] = self._log_prior[:, None]
        joint = np.exp(log_joint - log_joint.max(axis=0))
        return (joint / joint.sum(axis=0)).T


def _estimate_likelihoods(
    feature: CategoricalFeature, codes: Floats, y: Ints, n_classes: int, alpha: float
) -> Floats:
    """Return P(category | class) with Laplace smoothing: shape (n_classes, n_codes). This replaces:

        for label, code in product(classes, set(codes)):
            count = sum((y == label) & (codes == code))
            likelihoods[label, code] = (count + alpha) / (sum(y == label) + alpha * len(set(codes)))

    A code that does not occur in training gets 1 in every class, which favours none.
    """
    n_codes = len(feature.categories) + 1
    flat_counts = np.bincount(y * n_codes + codes.astype(np.intp), minlength=n_classes * n_codes)
    counts = flat_counts.reshape(n_classes, n_codes)
    is_seen, class_sizes = counts.any(axis=0), counts.sum(axis=1, keepdims=True)
    return np.where(is_seen, (counts + alpha) / np.maximum(class_sizes + alpha * is_seen.sum(), 1), 1)


class GaussianLikelihood(NamedTuple):
    """A normal distribution for each class and each numeric feature that is not constant."""

    is_used: Bools  # (n_features,)
    means: Floats  # (n_classes, n_used_features)
    stds: Floats

    @classmethod
    def from_dataset(cls, dataset: EncodedDataset) -> GaussianLikelihood:
        is_used = dataset.schema.is_numeric.copy()
        X = _select_features(dataset.X, is_used)

        def fit_class(label: int) -> tuple[Floats, Floats]:
            return _compute_mean_and_std(X.compress(dataset.y == label, axis=0))

        moments = map_in_threads(fit_class, range(len(dataset.classes)), use_threads=X.size > 1 << 20)
        means, stds = np.array(list(moments)).swapaxes(0, 1)
        if np.isnan(
            means
        ).any():  # a class with no value for a feature takes the distribution of all the classes
            means, stds = np.where(
                np.isnan(means), np.array(_compute_mean_and_std(X))[:, None], [means, stds]
            )

        # A class whose values are all equal would have zero variance, and that feature would override all others.
        # So, as in Weka, std is at least 1/6 of the median step between the feature's distinct values. Finding
        # that step takes a sort, which is skipped if every class is wider than an upper bound on it.
        varies = np.ones(X.shape[1], dtype=bool)
        for index in np.flatnonzero(~(6 * stds.min(axis=0) >= _bound_median_step(X))):
            steps = np.diff(np.unique(X[~np.isnan(X[:, index]), index]) / 2) * 2
            varies[index] = len(steps) > 0  # a constant feature gives no evidence
            if varies[index]:
                stds[:, index] = np.maximum(stds[:, index], np.median(steps) / 6)
        is_used[is_used.copy()] = varies
        return cls(is_used, means[:, varies], stds[:, varies])

    def sum_log_densities(self, X: Floats) -> Floats:
        """Return the log likelihoods, up to a constant: shape (n_classes, n_samples). This replaces:

        for label, sample, feature in product(classes, samples, features):
            if not isnan(value := X[sample, feature]):
                z = (value - means[label, feature]) / stds[label, feature]
                sums[label, sample] += -log(stds[label, feature]) - z**2 / 2
        """
        X, sums = _select_features(X, self.is_used), np.zeros((len(self.means), len(X)))
        for batch in slice_evenly(len(X), X.shape[1]):
            is_missing = np.isnan(X[batch])
            sums[:, batch] = -np.log(self.stds) @ ~is_missing.T
            for label, (mean, std) in enumerate(zip(self.means, self.stds, strict=True)):
                with np.errstate(over="ignore"):  # an overflow gives the class a probability of 0
                    z = (X[batch] - mean) / std
                    z[is_missing] = 0
                    sums[label, batch] -= np.einsum("sf,sf->s", z, z) / 2
        return sums

    def compute_log_densities(self, sample: Floats) -> dict[int, Floats]:
        """Return each class's log density for each feature of `sample` that gives evidence, by feature index."""
        with np.errstate(over="ignore"):
            z = (sample[self.is_used] - self.means) / self.stds
            logs = -np.log(self.stds * np.sqrt(2 * np.pi)) - z**2 / 2
        pairs = zip(np.flatnonzero(self.is_used).tolist(), logs.T, strict=True)
        return {index: class_logs for index, class_logs in pairs if not np.isnan(sample[index])}


def _select_features(X: Floats, mask: Bools) -> Floats:
    return X if mask.all() else X[:, mask]


def _compute_mean_and_std(X: Floats) -> tuple[Floats, Floats]:
    """Return `np.nanmean(X, axis=0)` and `np.nanstd(X, axis=0)`, without their warnings or overflow."""
    with np.errstate(all="ignore"):
        mean = np.einsum("sf->f", X) / len(X)
        squares = np.zeros(X.shape[1])
        for batch in slice_evenly(len(X), X.shape[1]):
            deviations = X[batch] - mean
            squares += np.einsum("sf,sf->f", deviations, deviations)
        std = np.sqrt(squares / len(X))
        # Recompute, more slowly, where a value is missing or a square is too large or too small for a float.
        if (is_invalid := ~((std > 1e-150) & (std < 1e150))).any():
            scale = np.fmax.reduce(np.abs(X[:, is_invalid]), initial=1e-300)
            scaled, count = X[:, is_invalid] / scale, (~np.isnan(X[:, is_invalid])).sum(axis=0)
            scaled_mean = np.nansum(scaled, axis=0) / count
            mean[is_invalid] = scaled_mean * scale
            std[is_invalid] = np.sqrt(np.nansum((scaled - scaled_mean) ** 2, axis=0) / count) * scale
    return mean, std


def _bound_median_step(X: Floats) -> Floats:
    """Return an upper bound on the median step between a feature's m distinct values: 2 × range / (m − 1).

    A subsample gives a lower bound on m. The result is infinite if the subsample's values are all equal.
    """
    subsample = np.sort(X[:: len(X) // 100 + 1], axis=0)
    n_steps = np.count_nonzero(subsample[1:] > subsample[:-1], axis=0)
    with np.errstate(all="ignore"):
        ranges = reduce_columns(np.fmax, X) - reduce_columns(np.fmin, X)
        return np.where(n_steps > 0, 2 * ranges / n_steps, np.inf)


def _compute_log(probabilities: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(probabilities)
