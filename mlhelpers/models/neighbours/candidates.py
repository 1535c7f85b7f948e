"""Five fast ways to rule out the training samples that cannot be among a query's k nearest.

Each computes approximate distances, and keeps every sample that might be a neighbour once its rounding error is
allowed for. So the choice between them changes the speed, and never the result. Read `MatrixProductSearch` first: it
is the usual one, and it builds on lesson 07.
"""

from functools import cached_property
from typing import Protocol

import numpy as np
lazy from scipy.spatial import KDTree
lazy from scipy.spatial.distance import cdist

from mlhelpers.models.neighbours.metric import DistanceMetric
from mlhelpers.models.neighbours.scan import MAX_PAIRS, TooManyPairsError, scan_samples
from mlhelpers.utils.arrays import Floats, Ints, compute_starts, reduce_columns
from mlhelpers.utils.parallel import map_row_batches


class CandidateSearch(Protocol):
    batch_size: int  # the number of queries to pass at a time

    def find_candidates(self, queries: Floats, k: int) -> tuple[Ints, Ints]:
        """Return the index pairs (query, training sample) that could be neighbours, in any order."""


def select_candidate_search(metric: DistanceMetric) -> CandidateSearch:
    n_samples, n_features = metric.X_train.shape
    is_low_dimensional = n_samples >= 2000 and 0 < n_features <= np.log2(n_samples) / 2
    if is_low_dimensional and metric.is_numeric.all() and metric.p in (1, 2, np.inf):
        return KDTreeSearch(metric)
    return _select_scanning_search(metric)


def _select_scanning_search(metric: DistanceMetric) -> CandidateSearch:
    if metric.p < 1000 and not metric.is_numeric.any():
        return MismatchCountSearch(metric)
    if metric.p == 2:
        return MatrixProductSearch(metric)
    n_samples, n_features = metric.X_train.shape
    can_quantize = metric.p == 1 and metric.is_numeric.all() and n_samples >= 2000 and n_features < 500
    if can_quantize and (search := QuantizedManhattanSearch(metric)).is_precise:
        return search
    return BruteForceSearch(metric)


class FeatureScaler:
    """Centres and scales the numeric features, and divides by `max_extent` so that nothing overflows."""

    def __init__(self, metric: DistanceMetric) -> None:
        self.features = slice(None) if metric.is_numeric.all() else metric.is_numeric
        subsample = metric.X_train[:: len(metric.X_train) // 32 + 1, self.features]
        self.centre = np.sort(subsample, axis=0)[len(subsample) // 2]
        extents = np.abs(subsample - self.centre).max(axis=0) / metric.scales[self.features]
        self.max_extent = max(float(extents.max(initial=0)), float(not metric.is_numeric.all())) or 1.0
        self.divisors = metric.scales[self.features] * self.max_extent

    def transform(self, X: Floats) -> Floats:
        normalized = X[:, self.features] - self.centre
        normalized /= self.divisors
        return normalized


def _widen_limits(distances: Floats, normalized_queries: Floats, p: float) -> Floats:
    """Allow for ties, for rounding in `FeatureScaler`, and for p-th powers that underflow or overflow."""
    tiny = 1e-300 ** (1 / p) if p < np.inf else 1e-300
    limits = distances * (1 + 1e-8) + 1e-14 * np.abs(normalized_queries).sum(axis=1) + tiny
    return np.where(limits < 1 / tiny, limits, np.inf)


class MatrixProductSearch:
    """Get all the squared Euclidean distances from one matrix product, since |q − x|² = |q|² − 2 q·x + |x|².

    |q|² is the same for every sample x, so it cannot change which is nearest. The rest is a single product:

        x = (3, 4) is stored as (3, 4, 25),   q = (1, 0) becomes (−2, 0, 1),   and −6 + 0 + 25 = 19 = 20 − |q|²

    In float32 this is very fast and slightly wrong, so the limits allow for the worst rounding error.
    """

    batch_size = 1024
    MAX_ONE_HOT_CODES = 64  # a feature with more categories is compared directly

    def __init__(self, metric: DistanceMetric) -> None:
        self.scaler, X = FeatureScaler(metric), metric.X_train
        categorical = (~metric.is_numeric).nonzero()[0]
        n_codes = X[:, categorical].max(axis=0).astype(np.intp) + 2  # the last is for unseen categories
        is_one_hot = n_codes <= self.MAX_ONE_HOT_CODES
        self.one_hot_features, self.n_codes = categorical[is_one_hot], n_codes[is_one_hot]
        self.compared_features = categorical[~is_one_hot]
        self.codes = X[:, self.compared_features].astype(np.int32)
        self.matrix, squared_norms = self._embed_samples(X)
        self.relative_error = (self.matrix.shape[1] + len(self.compared_features) + 8) * float(
            np.finfo(np.float32).eps
        )
        self.matrix[:, -1] = np.nan_to_num(
            squared_norms * (1 - self.relative_error), nan=np.inf, posinf=np.inf
        )
        self.max_squared_norm = float(self.matrix[:, -1].max()) + len(self.compared_features)

    def find_candidates(self, queries: Floats, k: int) -> tuple[Ints, Ints]:
        vectors, squared_norms = self._embed_samples(queries)
        vectors *= -2
        vectors[:, -1] = 1
        query_codes = queries[:, self.compared_features].astype(np.int32)
        mismatch_cost = np.float32(max(self.scaler.max_extent, 1) ** -2)

        def estimate_distances(block: slice) -> Floats:
            products = self.matrix[block] @ vectors.T
            for sample_column, query_column in zip(self.codes[block].T, query_codes.T, strict=True):
                products += (sample_column[:, None] != query_column) * mismatch_cost
            return products

        def compute_limits(kth: Floats) -> Floats:
            # Without rounding, the limit would be `kth`. Rounding costs at most error × (|q|² + |x|²), both for
            # the k-th sample and for a neighbour, and |x|² <= 2|q|² + 2|q − x|².
            max_squared_norms = np.minimum(
                2 * squared_norms + 2 * np.abs(kth + squared_norms), self.max_squared_norm
            )
            limits = (
                kth
                + 3
                * self.relative_error
                / max(1 - 8 * self.relative_error, 1e-30)
                * (squared_norms + max_squared_norms)
                + 1e-30
            )
            limits = np.where(np.abs(limits) + squared_norms < 1e28, limits, np.inf).astype(np.float32)
            return np.nextafter(limits, np.float32(np.inf))

        return scan_samples(estimate_distances, compute_limits, len(self.matrix), len(queries), k)

    def _embed_samples(self, X: Floats) -> tuple[Floats, Floats]:
        """Return each sample's normalized numbers, its one-hot categories and an empty column; and its |x|².

        A one-hot column holds √½ and not 1, so that two different categories are 1 apart. A sample that is too large
        for float32 gets zeros and an |x|² of NaN, and a query nearly that large gets an infinite limit.
        """
        n_numeric = len(self.scaler.centre)
        vectors = np.zeros((len(X), n_numeric + self.n_codes.sum() + 1), dtype=np.float32)
        squared_norms = np.empty(len(X))

        def embed_batch(batch: slice) -> None:
            with np.errstate(over="ignore"):
                vectors[batch, :n_numeric] = self.scaler.transform(X[batch])
                if len(self.n_codes):
                    codes = np.minimum(X[batch, self.one_hot_features].astype(np.intp), self.n_codes - 1)
                    columns = n_numeric + compute_starts(self.n_codes) + codes
                    np.put_along_axis(
                        vectors[batch], columns, np.sqrt(0.5) / max(self.scaler.max_extent, 1), axis=1
                    )
                squared_norms[batch] = np.einsum("sf,sf->s", vectors[batch], vectors[batch])

        map_row_batches(embed_batch, X.shape)
        is_too_large = squared_norms > 1e30
        vectors[is_too_large], squared_norms[is_too_large] = 0, np.nan
        return vectors, squared_norms


class MismatchCountSearch:
    """If every feature is categorical, the distance grows with the number that differ: the Hamming distance.

    Codes and counts usually fit in one byte each, so the CPU compares dozens of them in one instruction.
    """

    batch_size = 1024

    def __init__(self, metric: DistanceMetric) -> None:
        self.unseen_code = int(metric.X_train.max(initial=0)) + 1
        self.columns = metric.X_train.astype(np.min_scalar_type(self.unseen_code)).T.copy()

    def find_candidates(self, queries: Floats, k: int) -> tuple[Ints, Ints]:
        query_columns = np.minimum(queries, self.unseen_code).astype(self.columns.dtype).T.copy()
        dtype = np.min_scalar_type(len(query_columns))

        def count_mismatches(block: slice) -> Ints:
            """Return `[[sum(sample != query) for query in queries] for sample in samples[block]]`."""
            sample_columns = self.columns[:, block]
            has_few_queries = len(queries) < 256  # NumPy is fast only if the last axis is long
            outer, inner = (
                (query_columns, sample_columns) if has_few_queries else (sample_columns, query_columns)
            )
            counts = np.zeros((outer.shape[1], inner.shape[1]), dtype=dtype)
            for outer_column, inner_column in zip(outer, inner, strict=True):
                counts += (outer_column[:, None] != inner_column).view(np.uint8)
            return counts.T.copy() if has_few_queries else counts

        return scan_samples(
            count_mismatches, lambda kth: kth.astype(dtype), self.columns.shape[1], len(queries), k
        )


class KDTreeSearch:
    """A k-d tree (lesson 07), which with few features finds the neighbours without visiting most samples."""

    batch_size = 4096

    def __init__(self, metric: DistanceMetric) -> None:
        self.metric, self.scaler = metric, FeatureScaler(metric)
        normalized = self.scaler.transform(metric.X_train)
        self.tree = KDTree(normalized, leafsize=24, balanced_tree=False, compact_nodes=False)

    def find_candidates(self, queries: Floats, k: int) -> tuple[Ints, Ints]:
        """Query for a few more than k. If even the last of them ties with the k-th, query again for more."""
        normalized, pending, p = self.scaler.transform(queries), np.arange(len(queries)), self.metric.p
        pairs = []
        for n_requested in k + 1, 4 * k + 16, 32 * k + 128:
            if n_requested * len(pending) > MAX_PAIRS and len(queries) > 1:
                raise TooManyPairsError
            distances, samples = self.tree.query(normalized[pending], n_requested, p=p)
            is_near = distances <= _widen_limits(distances[:, k - 1], normalized[pending], p)[:, None]
            is_incomplete = is_near[:, -1].copy()
            is_near[is_incomplete] = False
            pairs.append((pending[is_near.nonzero()[0]], samples[is_near]))
            if not len(pending := pending[is_incomplete]):
                break
        else:
            query_indices, samples = self._fallback.find_candidates(queries[pending], k)
            pairs.append((pending[query_indices], samples))
        query_indices, samples = map(np.concatenate, zip(*pairs, strict=True))
        return query_indices, samples

    @cached_property
    def _fallback(self) -> CandidateSearch:
        """This is built only if some query has so many ties that the tree is no help."""
        return _select_scanning_search(self.metric)


class QuantizedManhattanSearch:
    """For Manhattan distances: round every value down to a multiple of `step`, since 16-bit integers add fastest.

    With a step of 0.1, (0.52, 1.07) is (5, 10) and (0.18, 0.31) is (1, 3). They are 11 steps apart, with an error of
    at most one step for each feature.
    """

    batch_size = 128

    def __init__(self, metric: DistanceMetric) -> None:
        self.scaler = FeatureScaler(metric)
        X = self.scaler.transform(metric.X_train)
        self.lower, self.upper = reduce_columns(np.minimum, X), reduce_columns(np.maximum, X)
        max_steps = 2**15 - 1 - X.shape[1]  # any distance must fit in 16 bits
        self.step = (self.upper - self.lower).sum() / max_steps or 1.0
        self.columns = self._quantize_samples(X)
        typical_norm = np.median(np.abs(X[:: len(X) // 64 + 1]).sum(axis=1))
        self.is_precise = bool(typical_norm > 50 * X.shape[1] * self.step)  # one outlier can inflate the step

    def find_candidates(self, queries: Floats, k: int) -> tuple[Ints, Ints]:
        normalized = self.scaler.transform(queries)
        # Clipping a query to the training range brings it nearer to every sample by the same distance.
        query_columns = self._quantize_samples(normalized.clip(self.lower, self.upper))
        # Rounding changes each difference by at most one step, both for the k-th sample and for a neighbour.
        tolerances = 2 * len(query_columns) + 1 + 1e-8 * np.abs(normalized).sum(axis=1) / self.step

        def estimate_distances(block: slice) -> Ints:
            """Return `[[sum(abs(query - sample)) for query in queries] for sample in samples[block]]`."""
            sample_columns = self.columns[:, block]
            sums, differences = np.zeros((2, len(queries), sample_columns.shape[1]), dtype=np.int16)
            for sample_column, query_column in zip(sample_columns, query_columns, strict=True):
                np.subtract(query_column[:, None], sample_column, out=differences)
                sums += np.abs(differences, out=differences)
            return sums.T.copy()

        return scan_samples(
            estimate_distances, lambda kth: kth + tolerances, self.columns.shape[1], len(queries), k
        )

    def _quantize_samples(self, X: Floats) -> Ints:
        """(n_samples, n_features) -> (n_features, n_samples)."""
        return ((X - self.lower) / self.step).T.astype(np.int16, order="C")


class BruteForceSearch:
    """Compute the distance of every pair with SciPy. This works for every metric."""

    batch_size = 128

    def __init__(self, metric: DistanceMetric) -> None:
        self.p, self.scaler = metric.p, FeatureScaler(metric)
        self.is_discrete = ~metric.is_numeric | (metric.p == 0)  # the features that are only equal or not
        self.numbers, self.codes = (
            self.scaler.transform(metric.X_train),
            metric.X_train[:, self.is_discrete],
        )

    def find_candidates(self, queries: Floats, k: int) -> tuple[Ints, Ints]:
        numbers, codes, p = self.scaler.transform(queries), queries[:, self.is_discrete], self.p

        def estimate_distances(block: slice) -> Floats:
            if not self.is_discrete.any():
                return cdist(self.numbers[block], numbers, "minkowski", p=p)
            mismatches = (cdist(self.codes[block], codes, "hamming") * codes.shape[1]).round()
            if p == 0:
                return mismatches
            numeric = (
                cdist(self.numbers[block], numbers, "minkowski", p=p) if numbers.size else 0 * mismatches
            )
            if p == np.inf:
                return np.maximum(numeric, (mismatches > 0) / self.scaler.max_extent)
            with np.errstate(over="ignore"):
                return (numeric**p + mismatches * self.scaler.max_extent**-p) ** (1 / p)

        def compute_limits(kth: Floats) -> Floats:
            return _widen_limits(kth, numbers, p) if p else kth

        return scan_samples(estimate_distances, compute_limits, len(self.numbers), len(queries), k)
