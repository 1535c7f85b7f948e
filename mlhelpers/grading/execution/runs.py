"""Run a notebook from top to bottom, with its tests in a separate process or in the student's."""

import re
import traceback
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self

from mlhelpers.grading.assignment.includes import IncludedFiles
from mlhelpers.grading.assignment.notebook import Assignment, Test
from mlhelpers.grading.assignment.rules import Rule, find_rule
from mlhelpers.grading.assignment.static_analysis import (
    DEFINITIONS,
    find_bound_names,
    find_mutated_names,
    parse_statements,
    translate_magics,
)
from mlhelpers.grading.execution.evaluation import TEST, execute
from mlhelpers.grading.execution.forkserver import list_preloaded_modules
from mlhelpers.grading.execution.interpreter import Interpreter, InterpreterCache, ProcessStopped
from mlhelpers.grading.execution.outcome import UNANSWERED, Outcome
from mlhelpers.grading.execution.rpc import InputRequested, RpcClient, TestNamespace
from mlhelpers.grading.execution.sandbox import Sandbox
from mlhelpers.grading.submissions.matching import Statement

# The same line may have worked on the student's own computer.
ENVIRONMENT_ERRORS = ImportError, OSError, EOFError, InputRequested


@dataclass
class Run:
    """The base of both kinds of run. `run` fills in `tests` and `crashes`."""

    steps: Sequence[Statement | Test]
    assignment: Assignment
    sandbox: Sandbox
    files: IncludedFiles  # those that the student's process gets
    trace_files: bool = field(default=False, kw_only=True)  # whether to fill in `opened_files`
    opened_files: set[str] = field(default_factory=set, init=False)
    stopped: dict[int, Outcome] = field(default_factory=dict, kw_only=True)  # by index in `steps`
    tests: dict[str, Outcome] = field(default_factory=dict, init=False)
    crashes: dict[Statement, str] = field(default_factory=dict, init=False)
    unimported_names: set[str] = field(default_factory=set, init=False)  # their module was not found
    retried_steps: set[int] = field(default_factory=set, init=False)

    def run(self, cache: InterpreterCache | None = None) -> Self:
        """Run the steps. If one ends the process, start again without it, so that it alone fails."""
        sources = [step.cell.public_source if isinstance(step, Test) else step.source for step in self.steps]
        modules = list_preloaded_modules("\n".join(sources))
        with InterpreterCache() as own_cache:
            while True:
                client = RpcClient((cache or own_cache).acquire(self.sandbox, self.files, modules))
                with suppress(ProcessStopped):
                    if self.trace_files:
                        client("trace_files")
                    self._run_steps(client)
                    if self.trace_files:
                        with suppress(ProcessStopped):
                            self.opened_files = set(client("list_opened_files"))
                    return self

    def _run_steps(self, client: RpcClient) -> None:
        """An error ends its cell, as in Jupyter. After one of `ENVIRONMENT_ERRORS`, it ends only its statement."""
        failed_cells, stopped_cells, matches_home_run, cell = set[int](), set[int](), True, None
        for index, step in enumerate(self.steps):
            if isinstance(step, Test) or step.cell != cell:
                client.interpreter.begin_step()
            if isinstance(step, Test):
                self._run_test(index, step, client)
                continue
            cell = step.cell
            if index in self.stopped:
                self.crashes[step] = f"Cell {cell}: {self.stopped[index].failure}"
                stopped_cells.add(cell)
                matches_home_run = False
            elif cell not in failed_cells and (cell not in stopped_cells or step.binds_names):
                try:
                    client("run", step.source)
                except (Exception, ProcessStopped) as error:
                    self._restart_if_stopped(index, client.interpreter)
                    matches_home_run &= not isinstance(error, ENVIRONMENT_ERRORS)
                    if matches_home_run and not step.is_independent:
                        failed_cells.add(cell)
                    if isinstance(error, ModuleNotFoundError):
                        self.unimported_names.update(*map(find_bound_names, parse_statements(step.source)))
                    if not isinstance(error, NotImplementedError):  # an untouched stub is no crash
                        self.crashes[step] = f"Cell {cell}: {Outcome.from_error(error).failure}"

    def _run_test(self, index: int, test: Test, client: RpcClient) -> None:
        outcome = self.stopped.get(index) or self._evaluate_test(test, client)
        self._restart_if_stopped(index, client.interpreter)
        self.tests[test.cell.name] = outcome

    def _evaluate_test(self, test: Test, client: RpcClient) -> Outcome:
        raise NotImplementedError

    def _restart_if_stopped(self, index: int, interpreter: Interpreter) -> None:
        if not interpreter.stop_reason:
            return
        if interpreter.is_stalled and index not in self.retried_steps:
            self.retried_steps.add(index)
        else:
            failure = f"The code {interpreter.stop_reason}, and was stopped."
            self.stopped[index] = Outcome(
                0, failure, has_safe_message=True, is_final=True, is_stalled=interpreter.is_stalled
            )
        raise ProcessStopped

    def _describe_failure(self, error: BaseException, test: Test, source: str, line: int) -> Outcome:
        test_line = dict(enumerate(source.split("\n"), 1)).get(line, "").strip()
        outcome = Outcome.from_error(error, f"The test: {test_line}")
        outcome = replace(outcome, lacks_module=self._lacks_module(error, test))
        if outcome.has_safe_message:
            return outcome
        # When the code that should define an answer failed, that says more than the test does.
        causes = [
            crash
            for statement, crash in self.crashes.items()
            if test.read_names.intersection(
                re.findall(r"(?m)^(?:def +|class +)?(\w+) *[(=:]", statement.cell_source)
            )
        ]
        is_hidden = source == test.cell.source and any(test.cell.regions[line - 1 : line])
        # A test's own exception may carry a more exact label than the comment above its line.
        rule = Rule(str(error.rule)) if hasattr(error, "rule") else find_rule(test.cell, line)
        failure = "\n\n".join([outcome.failure, *causes[:1]])
        return replace(outcome, failure=failure, is_hidden=is_hidden, rule=rule if is_hidden else None)

    def _lacks_module(self, error: BaseException, test: Test) -> bool:
        """Whether `error` is a failed import, or the test needs a name that a failed import would have bound."""
        undefined_names = (
            set(re.findall(r"name '(\w+)'", str(error))) if isinstance(error, NameError) else set()
        )
        is_undefined = isinstance(error, NameError | NotImplementedError)
        return (
            isinstance(error, ModuleNotFoundError)
            or bool(self.unimported_names & undefined_names)
            or (
                is_undefined
                and not self.unimported_names.isdisjoint(
                    {"*", *test.read_names & self.assignment.answer_names}
                )
            )
        )


@dataclass
class SameProcessRun(Run):
    """Tests run in the student's own namespace, as in Jupyter. Its code can read them, and forge replies."""

    with_hidden: Collection[str]  # the other tests run only their visible part

    def _evaluate_test(self, test: Test, client: RpcClient) -> Outcome:
        source = test.cell.source if test.cell.name in self.with_hidden else test.cell.public_source
        try:
            return Outcome.from_value(client("test", translate_magics(source)), test.cell.points)
        except (Exception, ProcessStopped) as error:
            return self._describe_failure(error, test, source, getattr(error, "test_line", 1))


@dataclass
class IsolatedRun(Run):
    """Tests run in this process, where the student's code cannot reach them."""

    attributes: Collection[str]  # see RemoteProxy.__getattr__
    altered_data: Mapping[
        str, Collection[str]
    ]  # for each test, the given data that the answers are meant to alter

    def _run_steps(self, client: RpcClient) -> None:
        client.attributes = self.attributes
        client("add_object_names", sorted(self.assignment.object_names))
        self.names, self.failed = TestNamespace(client), list[tuple[int, Test, dict[str, object]]]()
        super()._run_steps(client)
        for index, test, saved_names in self.failed:
            self._retry_at_end(index, test, client, saved_names)

    def _run_test(self, index: int, test: Test, client: RpcClient) -> None:
        for step in test.setup:
            if isinstance(step, str):
                with suppress(Exception, ProcessStopped):  # a test that depends on it fails
                    execute(step, "<given", self.names)
            else:
                self.names.delegate_to_student(step)
        self.names.delegate_to_student(self.altered_data.get(test.cell.name, []))
        super()._run_test(index, test, client)
        if self.tests[test.cell.name].failure and index not in self.stopped:
            self.failed.append((index, test, dict(self.names)))

    def _evaluate_test(self, test: Test, client: RpcClient) -> Outcome:
        self.names.fetched.clear()
        try:
            return Outcome.from_value(execute(test.cell.source, TEST, self.names), test.cell.points)
        except (Exception, ProcessStopped) as error:
            frames = traceback.extract_tb(error.__traceback__)
            line = next((frame.lineno for frame in frames if frame.filename.startswith(TEST)), None)
            return self._describe_failure(error, test, test.cell.source, line or 1)

    def _retry_at_end(self, index: int, test: Test, client: RpcClient, names: dict[str, object]) -> None:
        """Run a failed test again after the last cell, if a later statement defines something that it reads."""
        first_outcome = self.tests[test.cell.name]
        later_statements = [step for step in self.steps[index:] if isinstance(step, Statement)]
        lines = [
            line
            for step in later_statements
            if step.origin < test.index
            for line in parse_statements(step.source)
        ]
        assignments = [
            line for line in lines if (find_bound_names(line) | find_mutated_names(line)) & test.read_names
        ]
        is_undefined = first_outcome.failure == UNANSWERED or "NameError: name '" in first_outcome.failure
        if not (assignments or (is_undefined and later_statements)):
            return
        self.names.clear()
        self.names.update(names)
        client.interpreter.begin_step()
        super()._run_test(index, test, client)
        if is_undefined:
            return
        if self.tests[test.cell.name].failure:
            self.tests[test.cell.name] = first_outcome
        elif not all(isinstance(line, DEFINITIONS) for line in assignments):
            pending_reason = (
                "It passes only with a value that is set below the test, which may be a second guess."
            )
            self.tests[test.cell.name] = replace(first_outcome, pending_reason=pending_reason)
