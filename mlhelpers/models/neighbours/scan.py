"""Scan the training set for a batch of queries, and keep only the samples that could be neighbours."""

from collections.abc import Callable

import numpy as np

from mlhelpers.utils.arrays import Ints, Values

MAX_PAIRS = 1 << 20
PAIRS_PER_BLOCK = 1 << 20  # few enough approximate distances for the CPU cache


class TooManyPairsError(Exception):
    """So many samples tie that the batch of queries must be divided."""


def scan_samples(
    estimate_distances: Callable[[slice], Values],
    compute_limits: Callable[[Values], Values],
    n_samples: int,
    n_queries: int,
    k: int,
) -> tuple[Ints, Ints]:
    """Return the (query, sample) pairs that could be neighbours. Apart from keeping a few more, this replaces:

        for query in queries:
            distances = estimate_distances(all_samples)[:, query]
            limit = compute_limits(sorted(distances)[k - 1])
            pairs += [(query, sample) for sample in all_samples if distances[sample] <= limit]

    `estimate_distances` returns approximate distances of shape (n_block_samples, n_queries). Given that k samples
    are within some approximate distance, `compute_limits` returns the largest one that a neighbour could have.

    Selecting the k-th smallest of all the distances would be slow. So sample i joins group i % n_groups, and only
    the groups' minima are compared. For one query, with k = 2 and three groups as columns:

        distances    9 4 7          The minima belong to different samples, so two samples are within 4, the
                     8 6 2          second smallest minimum. No neighbour is farther than that. The first group is
                     5 9 3          skipped whole, and the others leave the samples at 4, 2 and 3.
        minima       5 4 2

    There are really 128 groups or more. Nine samples get one each, so just the two nearest remain:

    >>> distances = np.array([[9.0, 4, 7, 8, 6, 2, 5, 9, 3]]).T
    >>> scan_samples(lambda block: distances[block], lambda kth: kth, n_samples=9, n_queries=1, k=2)
    (array([0, 0]), array([5, 8]))
    """
    n_groups = min(n_samples, max(4 * k, 128))
    block_size = n_groups * max(1, PAIRS_PER_BLOCK // (n_groups * n_queries))
    candidates, n_candidates = [], 0
    for block_number, start in enumerate(range(0, n_samples, block_size), 1):
        distances = estimate_distances(slice(start, start + block_size))
        minima = _compute_group_minima(distances, n_groups)
        if start == 0:
            running_minima = minima.copy()
        np.minimum(running_minima[: len(minima)], minima, out=running_minima[: len(minima)])
        # The limits soon converge, so they are updated only after blocks 1, 2, 4, 8, ... and after the last.
        if block_number.bit_count() == 1 or start + block_size >= n_samples:
            coarse_minima = _compute_group_minima(running_minima, max(4 * k, 32)).T
            limits = compute_limits(
                np.sort(coarse_minima.astype(np.result_type(coarse_minima, np.float32), order="C"))[:, k - 1]
            )

        # These are flat indices into (samples, queries), in which a group's members are `minima.size` apart:
        # with 3 groups and 2 queries, group 1 of query 0 is at 2, 8, 14.
        near_groups = np.flatnonzero(minima <= limits)
        members = np.arange(0, distances.size, minima.size)[:, None] + near_groups
        values = distances.take(members, mode="clip")  # the last groups may have one member fewer
        near = np.flatnonzero(values <= limits.take(near_groups % n_queries))
        candidates.append((members.take(near) + start * n_queries, values.take(near)))
        if (n_candidates := n_candidates + len(near)) > MAX_PAIRS and n_queries > 1:
            raise TooManyPairsError
    flat_indices, values = map(np.concatenate, zip(*candidates, strict=True))
    samples, queries = np.divmod(flat_indices, n_queries)
    kept = np.flatnonzero((samples < n_samples) & (values <= limits.take(queries)))
    return queries.take(kept), samples.take(kept)


def _compute_group_minima(distances: Values, n_groups: int) -> Values:
    """Return `[distances[group::n_groups].min(axis=0) for group in range(n_groups)]`, without the empty groups.

    >>> _compute_group_minima(np.array([[9.0, 4, 7, 8, 6, 2, 5]]).T, n_groups=3).T
    array([[5., 4., 2.]])
    """
    if len(distances) <= n_groups:
        return distances
    n_remaining = len(distances) % n_groups
    minima = distances[: len(distances) - n_remaining].reshape(-1, n_groups, distances.shape[1]).min(axis=0)
    if n_remaining:
        np.minimum(minima[:n_remaining], distances[-n_remaining:], out=minima[:n_remaining])
    return minima
