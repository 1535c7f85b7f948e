"""Call a learner's function, and record its result, exception, output and changes to its arguments."""

import builtins
import inspect
import linecache
import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from traceback import walk_tb
from typing import Any

import pandas as pd

from mlhelpers.exercises.inputs import Case
from mlhelpers.exercises.limits import BoundedStringIO, LimitExceeded, limit_cpu_time
from mlhelpers.exercises.values import are_equal, to_builtin

Function = Callable[..., Any]


@dataclass(frozen=True)
class CallResult:
    case: Case
    result: Any = None
    error: BaseException | None = None
    line: str = ""  # the learner's own line that raised the error
    shadowed_name: str = ""  # a built-in function that this line calls, and that the learner has reassigned
    printed: str = ""
    changed: tuple[int, ...] = ()  # the indices of the arguments that the call mutated

    @property
    def stopped(self) -> bool:
        return isinstance(self.error, LimitExceeded)

    def returned(self, expected: Any) -> bool:
        return self.error is None and are_equal(expected, self.result)

    def behaves_like(self, other: CallResult) -> bool:
        if self.error or other.error:
            return type(self.error) is type(other.error)
        return self.returned(other.result)


def call_on_cases(function: Function, cases: Iterable[Case]) -> list[CallResult]:
    """Call the function on a copy of each case. If a call has to be stopped, it is the last."""
    calls = []
    with warnings.catch_warnings(action="ignore"), limit_cpu_time() as restart_timer:
        for case in cases:
            restart_timer()
            calls.append(_call(function, case))
            if calls[-1].stopped:
                break
    return calls


def _call(function: Function, case: Case) -> CallResult:
    inputs, stdout = deepcopy(case), BoundedStringIO()
    try:
        with redirect_stdout(stdout):
            result = function(*inputs)
            result = to_builtin(result.to_numpy() if isinstance(result, pd.DataFrame) else result)
        changed = [
            index
            for index, item in enumerate(case)
            if not are_equal(to_builtin(item), to_builtin(inputs[index]))
        ]
        return CallResult(case, result, printed=stdout.getvalue(), changed=tuple(changed))
    except (Exception, LimitExceeded, SystemExit) as error:
        line, shadowed_name = _inspect_learner_frame(function, error)
        return CallResult(
            case,
            error=error.with_traceback(None),
            line=line,
            shadowed_name=shadowed_name,
            printed=stdout.getvalue(),
        )


def _inspect_learner_frame(function: Function, error: BaseException) -> tuple[str, str]:
    """Return the deepest line of the traceback in the notebook of `function`, and a built-in name that it shadows."""
    notebook = getattr(inspect.unwrap(function), "__globals__", None)
    frames = [
        (frame, number) for frame, number in walk_tb(error.__traceback__) if frame.f_globals is notebook
    ]
    if not frames or not frames[-1][1]:  # the jump at the end of a loop can belong to no line
        return "", ""
    frame, number = frames[-1]
    source = linecache.getline(frame.f_code.co_filename, number).strip()
    variables = frame.f_globals | dict(frame.f_locals)
    called_builtins = [name for name in re.findall(r"(?<![.\w])(\w+)\(", source) if hasattr(builtins, name)]
    shadowed_names = [name for name in called_builtins if name in variables and not callable(variables[name])]
    return f"line {number}: {source}", next(iter(shadowed_names), "")
