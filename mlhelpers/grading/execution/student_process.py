"""The program in the student's process: it runs cells and answers calls, one line of JSON at a time.

A submission can tamper with all of this, so nothing here is a guard, and nothing that it says is trusted.
"""

import builtins
import gc
import json
import operator
import os
import pickle
import shutil
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from functools import cache, partial
from importlib import import_module
from io import StringIO
from numbers import Real
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

lazy from IPython.core.interactiveshell import InteractiveShell
lazy from traitlets.config import Config

from mlhelpers.grading.execution.evaluation import CELL, TEST, execute
from mlhelpers.grading.execution.limits import MAX_COPY_BYTES, PRELOAD_VARIABLE
from mlhelpers.grading.execution.serialization import BUILDERS, AlwaysEqualError, Json, decode, encode

RESTART_EXIT_CODE = 75


class InputRequested(BaseException):
    """Not an `Exception`, or a loop that asks again after every error would never end."""


@cache
def get_ipython() -> Any:
    """Return a headless IPython shell. It is slow to start, so it is created by the first magic."""

    class Shell(InteractiveShell):
        def _ignore(self, *args: Any, **options: Any) -> Any:
            return None, None

        showtraceback = showsyntaxerror = showindentationerror = enable_gui = enable_matplotlib = _ignore

        def ask_exit(self) -> NoReturn:
            raise SystemExit

    notebook = sys.modules["__main__"]
    names = dict(vars(notebook))
    shell = Shell.instance(config=Config(HistoryManager={"enabled": False}), user_module=notebook)
    vars(notebook).update(names)  # IPython has names of its own, such as `In` and `open`
    return shell


class TeeStream(StringIO):
    """Stores what is printed, for a test to read, and copies it to stderr, where it counts against the limit."""

    def write(self, text: str) -> int:
        sys.stderr.write(text)
        return super().write(text)


class RpcServer:
    def __init__(self) -> None:
        # The pipes move aside, so that what the notebook reads or prints does not touch them.
        self.requests, self.replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self.object_names: set[str] = set()
        self.opened_paths: set[Path] = set()
        self.roots = [Path.cwd(), *map(Path, sys.argv[1:])]  # of the included files' copies and link targets
        self.exported_objects: dict[int, Any] = {}
        self.builders: dict[str, Callable[..., Any]] = {
            "object": self.exported_objects.__getitem__,
            "pickle": pickle.loads,  # from the instructor's side. Nothing pickled goes the other way.
            "callback": lambda callback_index: partial(self.invoke_callback, callback_index),
        }
        sys.modules["__main__"] = notebook = ModuleType("__main__")
        names = vars(notebook)
        self.actions: dict[str, Callable[..., Any]] = {
            "run": lambda source: execute(f"{source}\nNone", CELL, names),
            "test": lambda source: _extract_points(execute(source, TEST, names)),
            "trace_files": lambda: sys.addaudithook(self.record_open),
            "list_opened_files": self.list_opened_files,
            "add_object_names": self.object_names.update,
            "get": lambda name: eval(name, names),
            "set": names.__setitem__,
            "delete": names.__delitem__,
            "call": lambda function, names, *values: function(
                *values[len(names) :], **dict(zip(names, values, strict=False))
            ),
        }

    def serve(self) -> Any:
        """Handle requests until one carries the return value of a callback, and return that."""
        for line in self.requests:
            action, *arguments = json.loads(line)
            if action == "restart":
                self.send({})
                os._exit(RESTART_EXIT_CODE)
            if action == "return":
                return decode(arguments[0], self.builders)
            with redirect_stdout(TeeStream()) as printed:
                try:
                    reply = self.perform(action, arguments)
                    reply["printed"] = "" if action in ("run", "test") else printed.getvalue()
                except BaseException as error:
                    reply = _describe_error(error)
            self.send(reply)
        os._exit(0)

    def perform(self, action: str, arguments: list[Json]) -> dict[str, Json]:
        values = [decode(value, self.builders) for value in arguments]
        function = self.actions.get(action) or getattr(operator, action, None) or getattr(builtins, action)
        result = function(*values)
        # A test must see it if the function alters an argument, or returns that very object.
        copies = [
            index for index, data in enumerate(arguments) if isinstance(data, list) and data[0] in BUILDERS
        ]
        updated = {index: self.pack(values[index]) for index in copies}
        return {
            "value": self.pack(result),
            "same": [index for index in copies if values[index] is result],
            "altered": [[index, data] for index, data in updated.items() if data != arguments[index]],
        }

    def record_open(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            self.opened_paths.add(Path(os.fsdecode(arguments[0])).absolute())

    def list_opened_files(self) -> list[str]:
        paths = [path.resolve() for path in list(self.opened_paths)]
        return [
            p.relative_to(root).as_posix() for p in paths for root in self.roots if p.is_relative_to(root)
        ]

    def invoke_callback(self, callback_index: int, /, *values: Any, **kwargs: Any) -> Any:
        self.send({"callback": self.pack([callback_index, values, kwargs])})
        return self.serve()

    def pack(self, value: Any) -> Json:
        def export_object(item: Any) -> Json:
            self.exported_objects[id(item)] = item
            return ["object", id(item), type(item).__name__]

        return encode(value, export_object, self.object_names)

    def send(self, message: Json) -> None:
        self.replies.write(json.dumps(message).encode() + b"\n")
        self.replies.flush()


def _extract_points(value: object) -> float | None:
    return float(value) if isinstance(value, Real) and not isinstance(value, bool) else None


def _describe_error(error: BaseException) -> Json:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.line for frame in frames if frame.filename.startswith(CELL)]
    test_line = next((frame.lineno for frame in frames if frame.filename.startswith(TEST)), 1)
    grader_errors = InputRequested, AlwaysEqualError
    kind = next(
        kind for kind in type(error).__mro__ if kind.__module__ == "builtins" or kind in grader_errors
    )
    if type(error).__name__ == "UsageError":  # a magic that is not installed here
        kind = ImportError
    message, line = (
        (error.msg, error.text) if isinstance(error, SyntaxError) else (error, lines and lines[-1])
    )
    return {
        "error": kind.__name__,
        "message": str(message),
        "line": (line or "").strip(),
        "test_line": test_line,
    }


def _refuse_input(prompt: object = "", /) -> NoReturn:
    raise InputRequested


def _copy_or_link(source: str, destination: str) -> None:
    """Copy a small file, so that the notebook can overwrite it. Link to a large one, which stays read-only."""
    if Path(source).stat().st_size > MAX_COPY_BYTES:
        Path(destination).symlink_to(source)
    else:
        shutil.copyfile(source, destination)


def _copy_included_files(include_root: str) -> None:
    shutil.copytree(include_root, ".", copy_function=_copy_or_link, dirs_exist_ok=True)


def _supervise_runs(include_root: str) -> None:
    """Import the notebook's libraries once, and then fork a child for each run. Only a child returns.

    Importing pandas takes half of a typical run. When a child exits for any reason but a restart, so does the parent.
    """
    _copy_included_files(include_root)
    gc.disable()  # imports leave little garbage, and collecting it takes an eighth of their time
    for name in os.environ.pop(PRELOAD_VARIABLE).split():
        with suppress(Exception):  # the notebook's own import then raises it
            import_module(name)
    gc.freeze()  # or a child's first collection would copy every page
    gc.enable()
    while child_id := os.fork():
        if os.waitstatus_to_exitcode(os.waitpid(child_id, 0)[1]) != RESTART_EXIT_CODE:
            os._exit(0)
        for path in Path.cwd().iterdir():
            shutil.rmtree(path) if path.is_dir(follow_symlinks=False) else path.unlink()
        _copy_included_files(include_root)


if __name__ == "__main__":
    gc.set_threshold(50_000)  # collecting less often makes a notebook's imports a fifth faster
    this_module = sys.modules["__main__"]  # the notebook takes over its name
    if sys.argv[1:]:  # in a sandbox
        _supervise_runs(sys.argv[1])
    vars(builtins).update(input=_refuse_input, get_ipython=get_ipython, display=lambda *_, **__: None)
    sys.path.insert(0, "")
    RpcServer().serve()
