"""Remote procedure calls from the tests' process to the student's, with proxies for the student's objects."""

import builtins
import pickle
from collections.abc import Callable, Collection
from contextlib import suppress
from types import FunctionType
from typing import Any

import numpy as np
import pandas as pd

from mlhelpers.grading.execution.interpreter import Interpreter
from mlhelpers.grading.execution.serialization import AlwaysEqualError, Json, decode, encode

TESTS_MODULE = "<tests>"
PLAIN_METHODS = {
    name for class_ in (pd.DataFrame, pd.Series, np.ndarray, str, dict, list, set) for name in dir(class_)
}


class RpcClient:
    """Performs an action in the student's process, and reproduces its value, its side effects or its exception here."""

    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter = interpreter
        self.attributes: Collection[str] = ()  # see RemoteProxy.__getattr__
        self.attributes_used: set[str] = set()
        self.callbacks: list[Callable[..., Any]] = []
        self.proxies: dict[int, RemoteProxy] = {}

    def __call__(self, action: str, *values: Any) -> Any:
        reply = self.interpreter.request([action, *map(self._pack, values)])
        while "callback" in reply:
            try:
                callback_index, args, kwargs = self._unpack(reply["callback"])
                result = self._pack(self.callbacks[callback_index](*args, **kwargs))
            except Exception:
                self.interpreter.stop("called a function of the test wrongly")
                raise
            reply = self.interpreter.request(["return", result])
        if "error" in reply:
            raise _rebuild_error(reply, action)
        print(reply["printed"], end="")
        for index, data in reply["altered"]:
            _update_in_place(values[index], self._unpack(data))
        return values[reply["same"][0]] if reply["same"] else self._unpack(reply["value"])

    def _unpack(self, data: Json) -> Any:
        def get_proxy(object_id: int, class_name: str) -> RemoteProxy:
            if object_id not in self.proxies:
                # It is named like the real class, for messages and for `type(x).__name__`.
                proxy_class = type(str(class_name), (RemoteProxy,), {"__doc__": vars(RemoteProxy)["__doc__"]})
                self.proxies[object_id] = proxy_class(self, object_id)
            return self.proxies[object_id]

        return decode(data, {"object": get_proxy})

    def _pack(self, value: Any) -> Json:
        def encode_object(item: Any) -> Json:
            if isinstance(item, RemoteProxy):
                return ["object", item._object_id]
            if getattr(item, "__module__", None) != TESTS_MODULE:
                return ["pickle", encode(pickle.dumps(item), encode_object)]
            if not isinstance(item, FunctionType):
                raise TypeError(
                    "A test cannot pass a class of its own, or an object of one, to the student's code."
                )
            self.callbacks.append(item)
            return ["callback", len(self.callbacks) - 1]

        return encode(value, encode_object)


def _forward(action: str) -> Any:
    return lambda self, *values: self._client(action, self, *values)


def _forward_between_proxies(action: str) -> Any:
    # Given the expected value, `answer == expected` or `answer - expected` could say whatever passes.
    return lambda self, other: (
        self._client(action, self, other) if isinstance(other, RemoteProxy) else NotImplemented
    )


class RemoteProxy:
    """A proxy for an object that is not plain data, and so stays in the student's process."""

    _client: RpcClient
    _object_id: int

    def __init__(self, client: RpcClient, object_id: int) -> None:
        vars(self).update(_client=client, _object_id=object_id)

    def __call__(self, /, *values: Any, **kwargs: Any) -> Any:
        return self._client("call", self, tuple(kwargs), *kwargs.values(), *values)

    def __getattr__(self, name: str) -> Any:
        # Where the solution gave a table or an array, a look-alike must not get to answer `.equals(expected)`.
        imitates_data = name in PLAIN_METHODS and name not in self._client.attributes
        if imitates_data or (name.startswith("__") and name != "__name__"):
            raise AttributeError(
                f"A {type(self).__name__!r} object is not plain data, so the test cannot use its {name!r}."
            )
        self._client.attributes_used.add(name)
        return self._client("getattr", self, name)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, RemoteProxy):
            return False
        return self._client("eq", self, other)

    def __instancecheck__(self, value: Any) -> bool:
        return False  # plain data is of no class of the student's

    __doc__ = property(lambda self: self._client("getattr", self, "__doc__"))
    __setattr__, __getitem__, __setitem__ = map(_forward, ["setattr", "getitem", "setitem"])
    __len__, __iter__, __next__, __bool__ = map(_forward, ["len", "iter", "next", "bool"])
    __str__, __repr__, __hash__ = map(_forward, ["str", "repr", "hash"])
    __lt__, __le__ = map(_forward_between_proxies, ["lt", "le"])
    __add__, __sub__, __mul__ = map(_forward_between_proxies, ["add", "sub", "mul"])


class TestNamespace(dict[str, Any]):
    """The tests' global names. Those that the tests lack are fetched from the student, once for each test."""

    def __init__(self, client: RpcClient) -> None:
        super().__init__(__name__=TESTS_MODULE, display=print, isinstance=_isinstance)
        self.client, self.student_names, self.fetched = client, set[str](), dict[str, Any]()

    def delegate_to_student(self, names: Collection[str]) -> None:
        self.student_names.update(names)
        for name in names:
            self.pop(name, None)

    def __missing__(self, name: str) -> Any:
        # Python itself looks for names such as __lazy_modules__, and expects a KeyError if they are not there.
        if name not in self.student_names and (hasattr(builtins, name) or name.startswith("__")):
            raise KeyError(name)
        if name not in self.fetched:
            self.fetched[name] = self.client("get", name)
        return self.fetched[name]

    # To check that one answer calls another, a test may delete or replace that function for a moment.
    def __setitem__(self, name: str, value: Any) -> None:
        if name in self.student_names and callable(value):
            self.client("set", name, value)
        super().__setitem__(name, value)

    def __delitem__(self, name: str) -> None:
        if name in self.student_names:
            self.client("delete", name)
        self.pop(name, None)
        self.fetched.pop(name, None)


def _isinstance(value: Any, classes: Any) -> bool:
    if isinstance(value, RemoteProxy):
        return value._client("isinstance", value, classes) is True
    return isinstance(value, classes)


class InputRequested(Exception):
    """The student's code called `input`."""


def _rebuild_error(reply: dict[str, Json], action: str) -> Exception:
    """Return an exception of the built-in class that `reply` names, so that a test can catch it."""
    name, message = str(reply["error"]), str(reply["message"])[:1000]
    if known_class := {"InputRequested": InputRequested, "AlwaysEqualError": AlwaysEqualError}.get(name):
        return known_class()
    error: Exception = RuntimeError(f"{name}: {message}")
    # A StopIteration from a call would end a test's `map` early, and what was never checked would pass.
    with suppress(AttributeError, TypeError):
        if issubclass(class_ := getattr(builtins, name), Exception) and (
            class_ is not StopIteration or action == "next"
        ):
            error = class_(message.strip("'") if class_ is KeyError else message)
    vars(error)["test_line"] = int(reply.get("test_line", 1))
    if reply["line"]:
        error.add_note(f"in your line: {str(reply['line'])[:300]}")
    return error


def _update_in_place(original: Any, updated: Any) -> None:
    if isinstance(original, list):
        original[:] = updated
    elif isinstance(original, np.ndarray) and original.flags.writeable:
        original[...] = updated
    elif isinstance(original, dict | set):
        original.clear()
        original.update(updated)
    elif isinstance(original, pd.DataFrame | pd.Series):
        type(original).__init__(original, updated)
    elif isinstance(original, tuple):
        for part, updated_part in zip(original, updated, strict=True):
            _update_in_place(part, updated_part)
