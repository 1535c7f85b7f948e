"""An exercise: a solution, the inputs to try, the usual mistakes and some hints."""

import ast
import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from mlhelpers.exercises.calls import CallResult, Function, call_on_cases
from mlhelpers.exercises.diagnosis import (
    Failure,
    behaves_like,
    find_common_cause,
    find_known_mistake,
    find_plot_cause,
)
from mlhelpers.exercises.feedback import Feedback
from mlhelpers.exercises.inputs import Case, Generator, count_items, generated
from mlhelpers.exercises.values import format_value, to_builtin
from mlhelpers.lab.records import find_kernel_directory, record_solved_exercise

EXERCISES: dict[str, Exercise] = {}
FROM_NOTEBOOK = sentinel("FROM_NOTEBOOK")
Adapter = Callable[[Function], Function]


@dataclass(repr=False)
class Exercise:
    """Get one with `ml.exercise(name)`."""

    reference_solution: Function
    cases: Sequence[Case]  # picked by hand
    generator: Generator
    mistakes: Mapping[str, Function]  # what to say to an answer that behaves like each function
    hints: Sequence[str]
    count: int  # of generated inputs
    adapter: Adapter | None = (
        None  # supplies a first argument, such as axes, and returns what the call did to it
    )
    buggy_version: Function | None = None  # behaves like the code that the lesson gives the learner to fix
    hint_count: int = 0

    @property
    def name(self) -> str:
        return self.reference_solution.__name__

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.reference_solution).parameters)

    @cached_property
    def inputs(self) -> list[Case]:
        """The explicit and the generated cases, smallest first."""
        return sorted([*self.cases, *generated(self.generator, self.count)], key=count_items)

    @cached_property
    def expected(self) -> list[Any]:
        try:
            return [to_builtin(self.adapt(self.reference_solution)(*case)) for case in self.inputs]
        except Exception as error:
            raise RuntimeError(
                f"Your answer was not checked, because the course's own `{self.name}` failed. "
                "Restart the kernel and run the lesson again."
            ) from error

    @property
    def _draws_plot(self) -> bool:
        return "ax" in self.parameters

    def adapt(self, function: Function) -> Function:
        """Return `function` in a form that takes one case, and returns the value to compare."""
        return self.adapter(function) if self.adapter else function

    def check(self, answer: Any = FROM_NOTEBOOK) -> Feedback:
        """Try a function on many inputs. By default, it is the caller's function with the exercise's name.

        The feedback's `status` is "not attempted", "not fixed", "not yet" or "right".
        """
        if answer is FROM_NOTEBOOK:
            answer = sys._getframe(1).f_globals.get(self.name)
            if answer is None:
                return Feedback(
                    "not attempted", f"Define `{self._call}`, run its cell, and then run this one."
                )
        if answer is not ... and not callable(answer):
            return self._reject(f"Give the function itself, with no brackets after it: `check({self.name})`.")
        calls = [] if answer is ... else call_on_cases(answer := self.adapt(answer), self.cases)
        if all(call.result is ... and not call.printed for call in calls):
            return Feedback(
                "not attempted", "Replace the line `return ...` with your answer, then run this cell again."
            )
        if calls[-1].stopped:
            return self._reject_timeout(calls[-1])
        expected, calls = self.expected, call_on_cases(answer, self.inputs)
        if calls[-1].stopped:
            return self._reject_timeout(calls[-1])
        failures = [
            Failure(call, value)
            for call, value in zip(calls, expected, strict=True)
            if call.changed or not call.returned(value)
        ]
        if failures and self.buggy_version and behaves_like(self.buggy_version, calls):
            feedback = self._reject("The bug shows on this input.", self._format_failure(*failures[0]))
            return replace(feedback, status="not fixed")
        if failures:
            return self._reject(self._diagnose(calls, failures), self._format_failure(*failures[0]))
        verdict = f"`{self.name}` gave the right answer on all {len(calls)} inputs."
        try:
            if directory := find_kernel_directory():
                record_solved_exercise(directory, self.name, len(calls))
        except OSError as error:
            return Feedback(
                "right", verdict, closing=f"Keep this output: your progress was not saved ({error})."
            )
        return Feedback("right", verdict)

    def hint(self) -> Feedback:
        """One more hint each time, with the earlier ones above it."""
        self.hint_count = min(self.hint_count + 1, len(self.hints))
        given = " ".join(f"({number}) {hint}" for number, hint in enumerate(self.hints[: self.hint_count], 1))
        closing = "Run this again for the next hint."
        if self.hint_count == len(self.hints):
            closing = f'That was the last hint. `ml.exercise("{self.name}").solution()` shows an answer.'
        return Feedback("hint", given, closing=closing)

    def solution(self) -> Feedback:
        """One good answer, and why it works."""
        source = inspect.getsource(self.reference_solution)
        docstring = next(
            node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)
        ).body[0]
        code = "\n".join([f"def {self._call}:", *source.splitlines()[docstring.end_lineno :]])
        return Feedback("solution", " ".join(str(self.reference_solution.__doc__).split()), code)

    def __repr__(self) -> str:
        return f"Exercise: write {self._call}. Then use .check({self.name}), .hint() or .solution()."

    @property
    def _call(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"

    def _reject(self, reason: str, listing: str = "") -> Feedback:
        closing = f'For a hint, run `ml.exercise("{self.name}").hint()`.'
        folded = (*(Feedback("hint", hint) for hint in self.hints), self.solution())
        return Feedback("not yet", reason, listing, closing, folded)

    def _reject_timeout(self, call: CallResult) -> Feedback:
        reason = (
            "Your function had to be stopped, because it ran on and on with this input. "
            "Is there a loop that never ends?"
        )
        return self._reject(
            reason, self._format_failure(call, self.adapt(self.reference_solution)(*call.case))
        )

    def _diagnose(self, calls: list[CallResult], failures: list[Failure]) -> str:
        smallest = failures[0].call
        if smallest.changed:
            name = self.parameters[smallest.changed[0] - len(smallest.case)]
            if isinstance(smallest.case[smallest.changed[0]], dict):
                return (
                    f"Your function changed its input `{name}`, which the caller may still need. Build new "
                    "dictionaries instead. Even `.copy()` still shares the dictionaries inside."
                )
            return (
                f"Your function changed its input `{name}`, which the caller may still need. Build a new one "
                "instead: `sorted(a)`, `a[::-1]` and `a - b` do, while `a.sort()`, `a.reverse()` and `a -= b` do "
                "not."
            )
        mistakes = {reply: self.adapt(mistake) for reply, mistake in self.mistakes.items()}
        if cause := find_known_mistake(calls, mistakes) or find_common_cause(failures):
            return cause
        if self._draws_plot and (cause := find_plot_cause(failures)):
            return cause
        # No one cause explains them all, so say only what happened to the input that is shown.
        if isinstance(smallest.error, TypeError) and not smallest.line:
            return f"Your function could not be called as `{self._call}`."
        if smallest.error:
            return "Your function stopped with an error on this input."
        if smallest.result is ... or (smallest.result is None and None not in self.expected):
            return (
                "Your function returned no answer for this input. Either a path has no `return`, "
                "or what it returns was never given a value."
            )
        return "Here is the smallest input that it gets wrong. Try working it by hand."

    def _format_failure(self, call: CallResult, expected: Any) -> str:
        indent = max(map(len, [*self.parameters, "you returned"])) + 3
        lines = [
            format_value(*named, indent)
            for named in zip(self.parameters[-len(call.case) :], call.case, strict=True)
        ]
        lines += ["", format_value("expected", expected, indent)]
        if call.stopped:
            lines += ["", f"stopped at {call.line}"] if call.line else []
        elif call.error:
            lines += [
                "",
                call.line,
                f"{type(call.error).__name__}: {call.error}".replace("'ellipsis'", "'...'"),
            ]
        else:
            lines.append(
                format_value("you drew" if self._draws_plot else "you returned", call.result, indent)
            )
        if call.printed:
            lines.append(format_value("you printed", call.printed.strip()[:300], indent))
        return "\n".join(lines)


def register_exercise(
    cases: Sequence[Case],
    generator: Generator,
    mistakes: Mapping[str, Function],
    hints: Sequence[str],
    count: int = 300,
    adapter: Adapter | None = None,
    buggy_version: Function | None = None,
) -> Callable[[Function], Function]:
    """Make an exercise of the function below. Its body is the solution, and its docstring explains that.

    Lower the `count` of generated inputs where one call takes a millisecond or more.
    """

    def register(reference_solution: Function) -> Function:
        EXERCISES[reference_solution.__name__] = Exercise(
            reference_solution, cases, generator, mistakes, hints, count, adapter, buggy_version
        )
        return reference_solution

    return register
