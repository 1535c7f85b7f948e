"""Run the instructor's own solutions, to check them and to learn what each test needs."""

import json
from contextlib import suppress
from functools import partial

from mlhelpers.grading.assignment.cells import read_notebook
from mlhelpers.grading.assignment.notebook import Assignment, Test
from mlhelpers.grading.execution.interpreter import InterpreterCache, ProcessStopped
from mlhelpers.grading.execution.outcome import Outcome
from mlhelpers.grading.execution.rpc import PLAIN_METHODS, RpcClient
from mlhelpers.grading.execution.runs import IsolatedRun, SameProcessRun
from mlhelpers.grading.execution.sandbox import Sandbox
from mlhelpers.grading.execution.serialization import encode
from mlhelpers.grading.execution.workers import WorkerError, run_in_worker
from mlhelpers.grading.results import TestRequirements
from mlhelpers.grading.submissions.matching import NotebookAlignment
from mlhelpers.grading.withholding import find_withheld_files


class SolutionsRun(IsolatedRun):
    """Also finds the given data that the answers are meant to alter, as in `refill(stock)`."""

    def _evaluate_test(self, test: Test, client: RpcClient) -> Outcome:
        outcome = super()._evaluate_test(test, client)
        if outcome.failure and (
            changed_names := [n for n in test.data_names & self.names.keys() if self._has_changed(n, client)]
        ):
            self.names.delegate_to_student(changed_names)
            self.altered_data = {**self.altered_data, test.cell.name: changed_names}
            return super()._evaluate_test(test, client)
        return outcome

    def _has_changed(self, name: str, client: RpcClient) -> bool:
        with suppress(Exception, ProcessStopped):
            given_value = json.dumps(encode(self.names[name], lambda _: None))
            fits = len(given_value) < client.interpreter.max_bytes / 2
            return fits and given_value != json.dumps(encode(client("get", name), lambda _: None))
        return False


def check_solutions(assignment: Assignment, sandbox: Sandbox) -> TestRequirements:
    """Run the solutions in a worker. Raise ValueError if they do not earn full marks."""
    try:
        return run_in_worker(
            partial(measure_requirements, assignment, sandbox), assignment.files, sandbox.limits.total_timeout
        )
    except WorkerError as error:
        raise ValueError(
            f"The solutions in {assignment.path.name} do not earn full marks.\n{error}"
        ) from None


def measure_requirements(assignment: Assignment, sandbox: Sandbox) -> TestRequirements:
    steps = NotebookAlignment(assignment, read_notebook(assignment.content)).list_steps()
    arguments, trace_files = (steps, assignment, sandbox, assignment.files), bool(assignment.files)
    visible = SameProcessRun(*arguments, with_hidden=(), trace_files=trace_files)
    isolated = SolutionsRun(*arguments, attributes=PLAIN_METHODS, altered_data={}, trace_files=trace_files)
    with InterpreterCache() as cache:
        visible.run(cache)  # first, so that it can find nothing that a hidden test left
        isolated.run(cache)
    same_process = _find_same_process_tests(isolated)
    outcomes = SameProcessRun(*arguments, with_hidden=same_process).run().tests if same_process else {}
    _check_outcomes(visible, {name: outcomes[name] for name in same_process})
    withheld, hidden_inputs = find_withheld_files(visible, isolated)
    return TestRequirements(
        same_process=same_process,
        attributes=sorted(isolated.names.client.attributes_used),
        altered_data={name: sorted(data) for name, data in isolated.altered_data.items()},
        visible_files=sorted(visible.opened_files & assignment.files.keys()),
        withheld_files=sorted(withheld),
        hidden_inputs=sorted(hidden_inputs),
    )


def _find_same_process_tests(isolated: IsolatedRun) -> dict[str, str]:
    """Return the tests that cannot run in a separate process, each with the reason."""
    tests = isolated.assignment.tests
    reasons = {test.cell.name: test.tampering or isolated.tests[test.cell.name].failure for test in tests}
    reasons = {name: reason for name, reason in reasons.items() if reason}
    for test in reversed(tests):
        if test.cell.name in reasons:
            for name in test.dependencies:
                reasons.setdefault(name, f"{test.cell.name} needs what its hidden part defines.")
    return reasons


def _check_outcomes(visible: SameProcessRun, same_process_outcomes: dict[str, Outcome]) -> None:
    """Raise WorkerError if a test fails however it is run, or if its visible part would fail for a student."""
    failures, advice = [], []
    for name, outcome in visible.tests.items():
        if failure := same_process_outcomes.get(name, Outcome()).failure:
            failures.append(f"{name}: {failure}")
            advice.append(
                "Use the instructor's copy, with its solutions, and name each file that it reads with --include."
            )
        elif outcome.failure and (outcome.is_final or not outcome.has_safe_message):
            failures.append(f"{name}: Without the hidden tests: {outcome.failure}")
            advice.append(
                "A visible test needs an import or a value from a hidden region, so it would fail for every student. "
                "Move that line out of the region."
            )
    if failures:
        raise WorkerError(
            "\n".join([_format_list([*failures, *visible.crashes.values()]), *dict.fromkeys(advice)])
        )


def require_same_process(requirements: TestRequirements, is_allowed: bool) -> None:
    if requirements.same_process and not is_allowed:
        tests = _format_list([f"{name}: {reason}" for name, reason in requirements.same_process.items()])
        raise ValueError(
            f"These tests work only in the same process as the student's code.\n{tests}\n"
            "Rewrite them to call the answers and look at what comes back, or add --same-process. "
            "A student can then forge the marks for them."
        )


def list_forgery_warnings(requirements: TestRequirements) -> list[str]:
    if not requirements.same_process:
        return []
    names = ", ".join(requirements.same_process)
    return [f"These tests run beside the student's code, so their marks can be forged: {names}."]


def _format_list(items: list[str]) -> str:
    return "\n".join("- " + item.replace("\n", "\n  ") for item in dict.fromkeys(items))
