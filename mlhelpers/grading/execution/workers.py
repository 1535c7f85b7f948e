"""Run each notebook's tests in a fresh worker process, several at a time."""

import gc
import os
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from multiprocessing.connection import wait
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil

from mlhelpers.grading.assignment.includes import IncludedFiles, copy_files
from mlhelpers.grading.execution.forkserver import get_context


class WorkerError(ValueError):
    """A job raised an exception, crashed or timed out."""


class RunningJob[Key](NamedTuple):
    key: Key
    process: Any
    deadline: float


def run_in_workers[Key, Value](
    jobs: Iterable[tuple[Key, Callable[[], Value]]], files: IncludedFiles, timeout: float, n_jobs: int
) -> Iterator[tuple[Key, Future[Value]]]:
    """Call each picklable function in a directory that holds `files`, and yield its key with its finished future."""
    remaining, running = iter(jobs), dict[Any, RunningJob[Key]]()
    try:
        while True:
            while len(running) < n_jobs and (item := next(remaining, None)):
                receiver, sender = get_context().Pipe(duplex=False)
                process = get_context().Process(target=_run_job, args=(item[1], files, sender))
                process.start()
                sender.close()
                running[receiver] = RunningJob(item[0], process, time.monotonic() + timeout)
            if not running:
                return
            ready = wait(list(running), timeout=0.5)
            for receiver, job in list(running.items()):
                if receiver in ready or time.monotonic() > job.deadline:
                    future = _receive_outcome(receiver, timeout)
                    _terminate_worker(job.process)
                    del running[receiver]
                    yield job.key, future
    finally:
        for job in running.values():
            _terminate_worker(job.process)


def run_in_worker[Value](function: Callable[[], Value], files: IncludedFiles, timeout: float) -> Value:
    ((_, future),) = run_in_workers([(None, function)], files, timeout, n_jobs=1)
    return future.result()


def _receive_outcome(receiver: Any, timeout: float) -> Future[Any]:
    value, error = (
        None,
        WorkerError(f"It took more than {timeout:g} seconds in all, the limit that --total-timeout sets."),
    )
    if receiver.poll():
        try:
            value, error = receiver.recv()
        except EOFError:
            error = WorkerError("Its tests did not finish.")
    future = Future[Any]()
    if error:
        future.set_exception(error)
    else:
        future.set_result(value)
    return future


def _run_job(function: Callable[[], object], files: IncludedFiles, sender: Any) -> None:
    gc.freeze()  # or the first collection would copy every page of the fork server
    # Ctrl+C goes to the parent, which then terminates this process.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    import_module("mlhelpers.grading.execution.import_blocklist")  # in case there is no fork server
    outcome: tuple[object, WorkerError | None]
    try:
        with (
            TemporaryDirectory(ignore_cleanup_errors=True) as directory,
            chdir(directory),
            Path(os.devnull).open("w", errors="replace") as null_device,
            redirect_stdout(null_device),
            redirect_stderr(null_device),
        ):
            copy_files(files, Path())
            sys.path.insert(0, directory)
            outcome = function(), None
    except WorkerError as error:
        outcome = None, error
    except Exception as error:  # one malformed notebook, or a full disk, must not end the batch
        outcome = None, WorkerError(f"Grading failed: {error}")
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # it is about to exit, and must finish its cleanup
    with suppress(BrokenPipeError):  # the parent was killed
        sender.send(outcome)


def _terminate_worker(process: Any) -> None:
    """End a worker and its descendants. On Windows `terminate` kills it at once, so it cannot end them itself."""
    descendants: list[psutil.Process] = []
    with suppress(psutil.Error):
        descendants = psutil.Process(process.pid).children(recursive=True) if process.is_alive() else []
    process.terminate()  # elsewhere, this lets it close the student's process and delete its files
    process.join(2)
    process.kill()
    process.join()
    for descendant in descendants:
        with suppress(psutil.Error):
            descendant.kill()
