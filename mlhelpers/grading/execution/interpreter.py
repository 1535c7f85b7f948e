"""Start a student's process, exchange messages with it, and enforce the limits on it."""

import json
import os
import signal
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from io import BufferedReader
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import IO, Self, cast

import psutil

from mlhelpers.grading.assignment.includes import IncludedFiles
from mlhelpers.grading.execution.limits import MAX_PROCESSES, MB, WALL_TIME_FACTOR
from mlhelpers.grading.execution.sandbox import Sandbox
from mlhelpers.grading.execution.serialization import Json

STARTUP_TIMEOUT = 60  # seconds, which do not count against the first cell


class ProcessStopped(BaseException):
    """The student's process has ended. It is not an `Exception`, so that a test cannot catch it by accident."""


class Interpreter:
    def __init__(self, sandbox: Sandbox, files: IncludedFiles, modules: Sequence[str]) -> None:
        self.limits, self.stop_reason, self.closed = sandbox.limits, "", Event()
        self.scratch = TemporaryDirectory(ignore_cleanup_errors=True)
        self.process = sandbox.start(Path(self.scratch.name), files, modules)
        self.requests, self.replies = (
            cast(IO[bytes], self.process.stdin),
            cast(IO[bytes], self.process.stdout),
        )
        self.processes = {psutil.Process(self.process.pid)}
        self.is_stalled, self.cpu_used, self.cpu_limit = False, 0.0, float(STARTUP_TIMEOUT)
        self.max_bytes = int(self.limits.max_output * MB)
        self.deadline, self.output_bytes, self.stderr_tail = time.monotonic() + STARTUP_TIMEOUT, 0, b""
        for target in (self._enforce_limits, self._count_output):
            Thread(target=target, daemon=True).start()

    def __enter__(self) -> Self:
        try:
            self.request(["run", ""])
        except ProcessStopped as stop:
            self.__exit__()
            stderr = self.stderr_tail.decode(errors="replace")
            raise ValueError(f"Python could not start, because it {stop}. {stderr}") from None
        return self

    def __exit__(self, *error: object) -> None:
        self.stop("was closed")
        self.closed.set()
        with suppress(AttributeError, OSError):  # catches `!command &` too, where there are process groups
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.scratch.cleanup()

    def restart(self) -> bool:
        """Discard the notebook's state and its working files, and return whether that worked."""
        self.begin_step()
        with suppress(ProcessStopped):
            self.request(["restart"])
            self.request(["run", ""])
        return not self.stop_reason

    def begin_step(self) -> None:
        self.cpu_limit, self.output_bytes = self.cpu_used + self.limits.timeout, 0
        self.deadline = time.monotonic() + WALL_TIME_FACTOR * self.limits.timeout

    def request(self, message: Json) -> dict[str, Json]:
        max_bytes, line = self.max_bytes, b""
        with suppress(OSError):
            self.requests.write(json.dumps(message).encode() + b"\n")
            self.requests.flush()
            line = self.replies.readline(max_bytes)
        with suppress(ValueError, RecursionError):
            if not self.stop_reason and isinstance(reply := json.loads(line), dict):
                return reply
        self.stop(
            f"gave back more than {self.limits.max_output:g} MB"
            if len(line) == max_bytes
            else "ended its process"
        )
        raise ProcessStopped(self.stop_reason)

    def stop(self, reason: str) -> None:
        self.stop_reason = self.stop_reason or reason
        for process in self._list_processes():
            with suppress(psutil.Error):
                process.kill()

    def _list_processes(self) -> set[psutil.Process]:
        """Return the live process tree, and any earlier member that has outlived its parent."""
        with suppress(psutil.Error):
            if self.process.poll() is None:
                self.processes = self.processes | {*psutil.Process(self.process.pid).children(recursive=True)}
        self.processes = {process for process in self.processes if process.is_running()}
        return self.processes

    def _enforce_limits(self) -> None:
        while not self.closed.wait(0.1):
            processes, memory = self._list_processes(), 0
            cpu = 0.0
            for process in processes:
                with suppress(psutil.Error):
                    memory += process.memory_info().rss
                    cpu += sum(process.cpu_times()[:4])  # its own, and that of its children that have ended
            self.cpu_used = cpu
            if self.process.poll() is not None:
                self.stop("ended its process")
            elif memory > self.limits.max_memory * MB:
                self.stop(f"used more than {self.limits.max_memory:g} MB of memory")
            elif len(processes) > MAX_PROCESSES:
                self.stop(f"started more than {MAX_PROCESSES} processes")
            elif cpu > self.cpu_limit:
                self.stop(f"ran for more than {self.limits.timeout:g} seconds")
            elif time.monotonic() > self.deadline and not self.stop_reason:
                self.is_stalled = True
                self.stop(
                    f"had not finished after {WALL_TIME_FACTOR * self.limits.timeout:g} seconds on the clock"
                )

    def _count_output(self) -> None:
        with cast(BufferedReader, self.process.stderr) as output:
            while chunk := output.read1():
                self.output_bytes += len(chunk)
                self.stderr_tail = (self.stderr_tail + chunk)[-1000:]
                if self.output_bytes > self.limits.max_output * MB:
                    self.stop(f"printed more than {self.limits.max_output:g} MB")


class InterpreterCache(ExitStack):
    """Keeps one interpreter for the successive runs of one notebook.

    A run can leave information in the sandbox for the next. So a run of a student's code that awards points, or whose
    messages the student reads, must come first or have a cache of its own.
    """

    _interpreter: Interpreter | None = None
    _files: IncludedFiles | None = None

    def acquire(self, sandbox: Sandbox, files: IncludedFiles, modules: Sequence[str]) -> Interpreter:
        """Return an interpreter in which nothing has run."""
        if not (
            self._interpreter and sandbox.bubblewrap and files == self._files and self._interpreter.restart()
        ):
            self.close()
            self._interpreter, self._files = self.enter_context(Interpreter(sandbox, files, modules)), files
        return self._interpreter
