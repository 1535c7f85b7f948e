"""Run array code on every core. NumPy releases the GIL while it works on an array, so threads are enough."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

lazy from threadpoolctl import ThreadpoolController

lazy from mlhelpers.utils.arrays import slice_evenly

CPU_COUNT = os.process_cpu_count() or 1
MAX_THREADS = min(CPU_COUNT, 8)  # more would mostly wait for the GIL
THREAD_NAME_PREFIX = "mlhelpers"


def map_in_threads[Input, Output](
    function: Callable[[Input], Output], items: Iterable[Input], use_threads: bool = True
) -> Iterator[Output]:
    """Yield `function(item)` for each item, in order. A nested call runs in its caller's thread.

    Pass `use_threads=False` when the work costs less than starting a thread pool.

    >>> list(map_in_threads(abs, [-1, -2, 3]))
    [1, 2, 3]
    """
    is_nested = threading.current_thread().name.startswith(THREAD_NAME_PREFIX)
    if not use_threads or MAX_THREADS == 1 or is_nested:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(MAX_THREADS, THREAD_NAME_PREFIX) as pool:
        # The buffer bounds the memory, and lets an interruption take effect soon.
        yield from pool.map(function, items, buffersize=2 * MAX_THREADS)


def map_row_batches[Output](function: Callable[[slice], Output], shape: tuple[int, ...]) -> list[Output]:
    """Return `function(batch)` for slices of the rows of a 2-D array, on every core if the array is large."""
    batches = slice_evenly(shape[0], shape[1], 1 << 18)
    return list(map_in_threads(function, batches, use_threads=len(batches) > 4))


def limit_blas_threads() -> AbstractContextManager[Any]:
    """Limit matrix products to one thread each, for use while `map_in_threads` occupies every core."""
    return _get_controller().limit(limits=1, user_api="blas")


@cache
def _get_controller() -> ThreadpoolController:
    return ThreadpoolController()
