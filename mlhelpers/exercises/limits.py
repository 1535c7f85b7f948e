"""Limit the CPU time and the output of a learner's function."""

import ctypes
import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import StringIO
from threading import Event, Thread, get_ident
from time import monotonic, process_time
from traceback import walk_stack

TIMEOUT_SECONDS = 1  # of CPU time for one input, so a busy computer changes no verdict
MAX_OUTPUT_LENGTH = 200_000  # characters for one input


class LimitExceeded(BaseException):
    """Like KeyboardInterrupt, it gets past `except Exception`."""


class BoundedStringIO(StringIO):
    """Collects what is printed, up to the limit."""

    def write(self, text: str) -> int:
        if self.tell() > MAX_OUTPUT_LENGTH:
            raise LimitExceeded
        return super().write(text)


@contextmanager
def limit_cpu_time(seconds: float = TIMEOUT_SECONDS) -> Iterator[Callable[[], None]]:
    """Raise `LimitExceeded` in the block after `seconds`. Yield a function that restarts the timer.

    Three things are not the block's own work, and do not count: imports, garbage collection, which is postponed, and
    CPU time beyond one core's, which a library's threads use while they wait.
    """
    thread, finished, was_collecting = get_ident(), Event(), gc.isenabled()
    cpu_start, wall_start = process_time(), monotonic()

    def restart() -> None:
        nonlocal cpu_start, wall_start
        cpu_start, wall_start = process_time(), monotonic()

    def watch() -> None:
        while not finished.wait(0.05):
            if _is_importing(thread):  # a library's first import can take seconds
                restart()
            elif min(process_time() - cpu_start, monotonic() - wall_start) > seconds:
                restart()
                # A timer's signal would be plainer, but Windows has none.
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread), ctypes.py_object(LimitExceeded)
                )

    Thread(target=watch, daemon=True).start()
    gc.disable()  # one full collection can take over a second
    try:
        yield restart
    finally:
        finished.set()
        if was_collecting:
            gc.enable()


def _is_importing(thread: int) -> bool:
    stack = walk_stack(sys._current_frames()[thread])
    return any(frame.f_code.co_filename.startswith("<frozen importlib") for frame, _ in stack)
