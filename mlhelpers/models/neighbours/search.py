"""Find each query's neighbours: every training sample that is as near as the k-th nearest.

Lesson 04 computes the distance to every sample and sorts them all. Here a fast, approximate pass leaves a few
candidates for each query. Only those get an exact distance and are sorted, which gives the same neighbours.
"""

import math
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np

from mlhelpers.models.neighbours.candidates import select_candidate_search
from mlhelpers.models.neighbours.metric import DistanceMetric
from mlhelpers.models.neighbours.scan import TooManyPairsError
from mlhelpers.utils.arrays import (
    Floats,
    Ints,
    Values,
    find_run_starts,
    raise_mmap_threshold,
    slice_evenly,
    sort_with_order,
)
from mlhelpers.utils.parallel import MAX_THREADS, limit_blas_threads, map_in_threads

RELATIVE_TOLERANCE = 1e-9  # distances or vote totals that are this close count as a tie
QueryResults = tuple[Values, ...]  # arrays with one element for each query


@dataclass(frozen=True)
class Neighbours:
    """One element for each (query, neighbour) pair, sorted by query and then by distance.

    Two distances are equal if they are within `RELATIVE_TOLERANCE`.

    Here the first query has the training samples 7, 2 and 5, and the second has 4 and 0:

    >>> neighbours = Neighbours(
    ...     queries=np.array([0, 0, 0, 1, 1]),
    ...     samples=np.array([7, 2, 5, 4, 0]),
    ...     distances=np.array([1.0, 1, 3, 2, 6]),
    ...     starts=np.array([0, 3]),
    ... )
    >>> neighbours.select_with_ties(k=1).samples, neighbours.select_exactly(k=1)[1].tolist()
    (array([7, 2, 4]), [[2], [4]])
    """

    queries: Ints
    samples: Ints
    distances: Floats
    starts: Ints  # the index of each query's first pair

    def select_with_ties(self, k: int) -> Neighbours:
        """For each query, keep `[pair for pair in pairs if pair.distance <= pairs[k - 1].distance]`."""
        radii = self.distances.take(self.starts + k - 1) * (1 + RELATIVE_TOLERANCE)
        kept = (self.distances <= radii.take(self.queries)).nonzero()[0]
        return Neighbours(
            self.queries[kept], self.samples[kept], self.distances[kept], kept.searchsorted(self.starts)
        )

    def select_exactly(self, k: int) -> tuple[Floats, Ints]:
        """For each query, return the distances and samples of `sorted(zip(distances, samples))[:k]`."""
        is_farther = np.ones(len(self.samples), dtype=bool)
        is_farther[1:] = self.distances[1:] > self.distances[:-1] * (1 + RELATIVE_TOLERANCE)
        is_farther[self.starts] = True
        order = sort_with_order(self.samples)[1]
        order = order[sort_with_order(is_farther.cumsum()[order])[1]]
        first_k = self.starts[:, None] + np.arange(k)
        return self.distances[first_k], self.samples[order[first_k]]


class NeighbourSearch:
    def __init__(self, metric: DistanceMetric) -> None:
        raise_mmap_threshold()
        self.metric, self.candidate_search = metric, select_candidate_search(metric)

    def map_neighbours(
        self, function: Callable[[Neighbours], QueryResults], X: Floats, k: int
    ) -> QueryResults:
        """Apply `function` to the neighbours of a batch of queries at a time, and concatenate its results.

        So memory never holds n_queries × n_samples distances, even if they all tie.
        """

        def process_batch(batch: Floats) -> list[QueryResults]:
            try:
                return [function(self._find_neighbours(batch, k))]
            except TooManyPairsError:
                return [*process_batch(part) for part in np.array_split(batch, min(8, len(batch)))]

        queries, inverse = _deduplicate_queries(self.metric.prepare_queries(X))
        use_threads = len(queries) * len(self.metric.X_train) * (queries.shape[1] + 32) > 1 << 27
        n_threads = MAX_THREADS if use_threads else 1
        n_batches = n_threads * math.ceil(len(queries) / self.candidate_search.batch_size / n_threads)
        batches = np.array_split(queries, min(n_batches, len(queries)))
        with limit_blas_threads() if use_threads else nullcontext():
            results = [*parts for parts in map_in_threads(process_batch, batches, use_threads)]
        return tuple(np.concatenate(arrays)[inverse] for arrays in zip(*results, strict=True))

    def _find_neighbours(self, batch: Floats, k: int) -> Neighbours:
        """This replaces:

        for query in batch:
            pairs = sorted((distance(query, X_train[sample]), sample) for sample in find_candidates(query))
            neighbours.append([pair for pair in pairs if pair.distance <= pairs[k - 1].distance])
        """
        queries, samples = self.candidate_search.find_candidates(batch, k)
        distances = np.empty(len(samples))
        for part in slice_evenly(len(samples), batch.shape[1], 1 << 17):
            pairs = batch.take(queries[part], axis=0), self.metric.X_train.take(samples[part], axis=0)
            distances[part] = self.metric.compute_paired_distances(*pairs)
        by_distance = distances.argsort()
        queries, by_query = sort_with_order(queries[by_distance])
        order = by_distance[by_query]
        return Neighbours(
            queries, samples[order], distances[order], find_run_starts(queries)
        ).select_with_ties(k)


def _deduplicate_queries(queries: Floats) -> tuple[Floats, Ints | slice]:
    """Equal queries need only one search. This is a faster `np.unique(queries, axis=0, return_inverse=True)`.

    >>> unique, inverse = _deduplicate_queries(np.array([[5.0, 1], [2, 0], [5, 1]] * 100))
    >>> unique.tolist(), inverse[:3]
    ([[2.0, 0.0], [5.0, 1.0]], array([1, 0, 1]))
    """
    if len(queries) < 256 or queries.shape[1] > 12:  # duplicates are common only with few features
        return queries, slice(None)
    # Sorting by a projection brings equal rows together. It also helps a k-d tree to stay in the cache.
    order = np.einsum("qf,f->q", queries, 0.37 ** np.arange(1.0, queries.shape[1] + 1)).argsort()
    queries, is_first = queries.take(order, axis=0), np.zeros(len(queries), dtype=bool)
    is_first[0] = True
    for column in queries.T:
        is_first[1:] |= column[1:] != column[:-1]
    inverse = np.empty_like(order)
    inverse[order] = is_first.cumsum() - 1
    return queries.compress(is_first, axis=0), inverse
