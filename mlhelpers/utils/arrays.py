"""Type aliases for arrays, and operations on *segments*: groups of different lengths, concatenated in one array."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Values = NDArray[Any]


class Segments:
    """NumPy's operations for each segment of the last axis, without a Python loop.

    `sum` replaces `[values[..., start : start + length].sum(axis=-1) for start, length in zip(starts, lengths)]`.
    The other methods replace the same loop, with the differences that their docstrings give.

    >>> segments = Segments(lengths=np.array([3, 2]))
    >>> segments.starts, segments.segment_ids
    (array([0, 3]), array([0, 0, 0, 1, 1]))
    """

    def __init__(self, lengths: Ints) -> None:
        self.lengths, self.starts = lengths, compute_starts(lengths)
        self._flat_starts: dict[tuple[int, ...], Ints] = {}

    @cached_property
    def segment_ids(self) -> Ints:
        """The index of each element's segment."""
        return np.arange(len(self.lengths)).repeat(self.lengths)

    def broadcast(self, values: Values) -> Values:
        """Repeat each segment's value for each of its elements.

        >>> Segments(np.array([3, 2])).broadcast(np.array([70, 80]))
        array([70, 70, 70, 80, 80])
        """
        if len(self.lengths) < 256 or self.starts[-1] >= 8 * len(self.lengths):  # not many short segments
            return values.repeat(self.lengths, axis=-1)
        return values.take(self.segment_ids, axis=-1)

    def sum(self, values: Values) -> Values:
        """
        >>> Segments(np.array([3, 2])).sum(np.array([1, 2, 3, 10, 20]))
        array([ 6, 30])
        """
        return self._reduce(np.add, values)

    def cumsum(self, values: Ints, sums: Ints) -> Ints:
        """Return the cumulative sums of integers within each segment, given the `sums` of the segments.

        One flat sum runs through all of them, and subtracting each sum from the next segment's start resets it.

        >>> Segments(np.array([3, 2])).cumsum(np.array([1, 2, 3, 10, 20]), sums=np.array([6, 30]))
        array([ 1,  3,  6, 10, 30])
        """
        flat, starts = values.flatten(), self._get_flat_starts(values)
        resets = np.empty_like(starts)
        resets[...] = sums
        flat[starts.ravel()[1:]] -= resets.ravel()[:-1]
        return flat.cumsum().reshape(values.shape)

    def argmin(self, values: Floats, tolerances: Floats) -> Ints:
        """Return the flat index of the first value in each row and segment that is within tolerance of its minimum.

        >>> Segments(np.array([3, 2])).argmin(np.array([[5, 3.1, 3, 9, 8]]), tolerances=np.array([0.2, 0.2]))
        array([[1, 4]])
        """
        limits = self.broadcast(self._reduce(np.minimum, values) + tolerances)
        near_minimum = np.flatnonzero(values <= limits)
        return near_minimum.take(near_minimum.searchsorted(self._get_flat_starts(values)))

    def _reduce(self, operation: np.ufunc, values: Values) -> Values:
        """Work on the flat array, because NumPy holds the GIL in `reduceat` and `cumsum` along an axis."""
        starts = self._get_flat_starts(values)
        return operation.reduceat(values.ravel(), starts.ravel()).reshape(starts.shape)

    def _get_flat_starts(self, values: Values) -> Ints:
        if values.ndim == 1:
            return self.starts
        if values.shape not in self._flat_starts:
            row_starts = np.arange(0, values.size, values.shape[-1]).reshape(*values.shape[:-1], 1)
            self._flat_starts[values.shape] = row_starts + self.starts
        return self._flat_starts[values.shape]

    def sort(self, values: Ints, n_values: int) -> tuple[Ints, Ints]:
        """Sort integers in [0, n_values) within each segment. Return `segment_id * n_values + value`, and the order.

        As in `sort_with_order`, the index is packed into the key. It counts from the segment's start, so that most
        keys fit in 32 bits, which sort twice as fast.

        >>> [part.tolist() for part in Segments(np.array([3, 2])).sort(np.array([7, 3, 7, 1, 0]), n_values=10)]
        [[3, 7, 7, 10, 11], [1, 0, 2, 4, 3]]
        """
        bits, starts = int(self.lengths.max() - 1).bit_length(), self.broadcast(self.starts)
        dtype = np.uint32 if len(self.lengths) * n_values << bits <= 1 << 32 else np.int64
        offsets = (
            self.broadcast(np.arange(len(self.lengths)) * n_values << bits) + np.arange(len(starts)) - starts
        )
        keys: Values = np.left_shift(values, bits, dtype=dtype, casting="unsafe")
        keys += offsets.astype(dtype)
        keys.sort()
        order = np.add(keys & ((1 << bits) - 1), starts)
        keys >>= bits
        return keys, order


def compute_starts(lengths: Ints) -> Ints:
    """Return the start index of each segment.

    >>> compute_starts(np.array([2, 3, 1]))
    array([0, 2, 5])
    """
    return lengths.cumsum() - lengths


def find_run_starts(values: Values) -> Ints:
    """Return `[i for i in range(len(values)) if i == 0 or values[i] != values[i - 1]]`.

    >>> find_run_starts(np.array([7, 7, 8, 8, 8, 9]))
    array([0, 2, 5])
    """
    differs = np.empty(len(values), dtype=bool)
    differs[:1] = True
    np.not_equal(values[1:], values[:-1], out=differs[1:])
    return differs.nonzero()[0]


def sort_with_order(keys: Ints) -> tuple[Ints, Ints]:
    """Return `np.sort(keys)` and `np.argsort(keys, kind="stable")`, for non-negative integers.

    Each index is packed into the low bits of its key, much as 7, 3, 7 could be written 70, 31, 72. One plain sort
    then gives both results, several times as fast as a stable `argsort`.

    >>> sort_with_order(np.array([7, 3, 7]))
    (array([3, 7, 7]), array([1, 0, 2]))
    """
    bits = len(keys).bit_length()
    dtype = np.uint32 if int(keys.max(initial=0)).bit_length() + bits <= 32 else np.int64
    packed: Values = np.left_shift(keys, bits, dtype=dtype, casting="unsafe")
    packed |= np.arange(len(keys), dtype=dtype)
    packed.sort()
    sorted_keys, order = packed >> bits, packed & ((1 << bits) - 1)
    return sorted_keys.astype(np.intp, copy=False), order.astype(np.intp, copy=False)


def find_unique_with_inverse(keys: Ints, n_keys: int) -> tuple[Ints, Ints, Ints]:
    """Return `np.unique(keys, return_inverse=True, return_counts=True)`, for integers in [0, n_keys).

    >>> find_unique_with_inverse(np.array([7, 3, 7]), n_keys=8)
    (array([3, 7]), array([1, 0, 1]), array([1, 2]))
    """
    if n_keys > 8 * len(keys):  # a table of every key would cost more than sorting
        return np.unique(keys, return_inverse=True, return_counts=True)
    counts, indices = np.bincount(keys, minlength=n_keys), np.empty(n_keys, dtype=np.intp)
    unique = (counts > 0).nonzero()[0]
    indices[unique] = np.arange(len(unique))
    return unique, indices.take(keys), counts.take(unique)


def concatenate_ranges(starts: Ints, lengths: Ints) -> Ints:
    """Return `[*range(start, start + length) for start, length in zip(starts, lengths)]`.

    >>> concatenate_ranges(np.array([10, 50]), np.array([2, 3]))
    array([10, 11, 50, 51, 52])
    """
    indices = (starts - compute_starts(lengths)).repeat(lengths)
    indices += np.arange(len(indices))
    return indices


def reduce_columns(operation: np.ufunc, X: Floats) -> Floats:
    """Return `operation.reduce(X, axis=0)`, for an operation such as `np.fmax` that ignores order and repeats.

    NumPy would loop over the rows, which is slow if they are short. So 64 rows at a time are viewed as one.

    >>> reduce_columns(np.fmax, np.arange(300.0).reshape(100, 3))
    array([297., 298., 299.])
    """
    if X.flags.c_contiguous and len(X) >= 64 and X.size:
        long_rows = X[: len(X) // 64 * 64].reshape(-1, 64 * X.shape[1])
        X = np.concatenate([operation.reduce(long_rows).reshape(64, -1), X[-64:]])
    return operation.reduce(X)


def slice_by_cost(costs: Ints, max_cost: int) -> Iterator[slice]:
    """Yield consecutive slices whose `costs` sum to at most `max_cost`. A slice has at least one item.

    >>> list(slice_by_cost(np.array([2, 3, 9, 1]), max_cost=5))
    [slice(0, 2, None), slice(2, 3, None), slice(3, 4, None)]
    """
    ends, start = costs.cumsum(), 0
    while start < len(costs):
        stop = max(start + 1, int(ends.searchsorted(ends[start] - costs[start] + max_cost, "right")))
        yield slice(start, stop)
        start = stop


def slice_evenly(n_items: int, item_size: int, batch_size: int = 1 << 16) -> list[slice]:
    """Divide `n_items` into equal slices of about `batch_size` elements. The default fits the CPU cache.

    >>> slice_evenly(5, item_size=10, batch_size=30)
    [slice(0, 2, None), slice(2, 5, None)]
    """
    n_slices = min(n_items, -(-n_items * max(item_size, 1) // batch_size))
    return [slice(n_items * i // n_slices, n_items * (i + 1) // n_slices) for i in range(n_slices)]


def raise_mmap_threshold() -> None:
    """Make glibc reuse freed arrays of up to 30 MB, which speeds up code with many temporaries by up to half.

    Its `malloc` returns a large block to the system unless it has seen a larger one freed. This array is never
    touched, so it costs nothing.
    """
    np.empty(30 << 20, dtype=np.uint8)
