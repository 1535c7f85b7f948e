"""From one notebook to its automatic marks. A point is lost only if Jupyter would fail the test too."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from mlhelpers.grading.assignment.cells import read_notebook
from mlhelpers.grading.assignment.includes import exclude_files
from mlhelpers.grading.assignment.notebook import Assignment, Test
from mlhelpers.grading.copying import find_copied_solutions
from mlhelpers.grading.execution.interpreter import InterpreterCache
from mlhelpers.grading.execution.outcome import Outcome
from mlhelpers.grading.execution.runs import IsolatedRun, SameProcessRun
from mlhelpers.grading.execution.sandbox import Sandbox
from mlhelpers.grading.results import Result, TestRequirements
from mlhelpers.grading.submissions.matching import NotebookAlignment

MAX_REPORTED_CRASHES = 10
UNLABELLED_FAILURE = (
    "The visible tests pass, but a hidden test does not. Check the task's rules against cases of your own."
)
LABELLED_FAILURE = (
    "The visible tests pass, but a hidden test does not. The first one that fails is about: {}."
)
SECOND_OPINION = (
    "It fails in the grader, but passes when the test runs inside the student's notebook, as in Jupyter. "
    "Tampering with the test looks the same, so read the code."
)
STALLED = "The code stalled twice, and a busy machine can cause that. The next run tries again."
MISSING_MODULE = (
    "It needs a module that is not here, such as a file of the student's own. "
    "It may have passed on their computer, so look at their other files."
)

type Outcomes = dict[str, Outcome]  # by task


def autograde_notebook(
    assignment: Assignment, sandbox: Sandbox, requirements: TestRequirements, content: bytes
) -> Result:
    alignment = NotebookAlignment(assignment, read_notebook(content))
    files = exclude_files(
        assignment.files, set(requirements.withheld_files) - set(requirements.hidden_inputs)
    )
    run = IsolatedRun(
        alignment.list_steps(), assignment, sandbox, files, requirements.attributes, requirements.altered_data
    )
    with InterpreterCache() as cache:
        result = Autograder(run.run(cache), requirements, cache).compute_result()
    result.warnings[:0] = alignment.list_warnings()
    result.copying_evidence = find_copied_solutions(assignment, alignment.cells)
    _add_manual_parts(result, alignment)
    return result


@dataclass
class Autograder:
    """Turns a finished isolated run into a result, with the further runs that its failures call for."""

    isolated: IsolatedRun
    requirements: TestRequirements
    cache: InterpreterCache  # has met the hidden inputs, so only a second opinion may use it

    def compute_result(self) -> Result:
        outcomes, same_process = dict(self.isolated.tests), self.requirements.same_process
        if same_process:
            outcomes |= self._run_in_same_process(same_process, with_hidden=same_process)
        failures = {name: outcome for name, outcome in outcomes.items() if outcome.failure}
        messages = self._collect_visible_failures(failures)
        # A test whose visible part failed in the student's process has had its second opinion.
        failures |= self._get_second_opinions(
            {
                name: one
                for name, one in failures.items()
                if not (one.is_final or name in messages or name in same_process)
            }
        )

        stopped = [
            (self.isolated.steps[index], outcome) for index, outcome in sorted(self.isolated.stopped.items())
        ]
        has_stalled_cell = any(outcome.is_stalled and not isinstance(step, Test) for step, outcome in stopped)
        stalled_tasks = [name for name, outcome in failures.items() if outcome.is_stalled or has_stalled_cell]
        pending_reasons = {name: MISSING_MODULE for name, outcome in failures.items() if outcome.lacks_module}
        pending_reasons |= {name: one.pending_reason for name, one in failures.items() if one.pending_reason}
        pending_reasons |= dict.fromkeys(stalled_tasks, STALLED)
        crashes = list(dict.fromkeys(self.isolated.crashes.values()))[:MAX_REPORTED_CRASHES]
        return Result(
            warnings=crashes
            + [f"{step.cell.name}: {one.failure}" for step, one in stopped if isinstance(step, Test)],
            points={
                name: outcome.points for name, outcome in outcomes.items() if name not in pending_reasons
            },
            feedback={name: messages.get(name) or _describe_safely(one) for name, one in failures.items()},
            details={name: outcome.failure for name, outcome in failures.items()},
            failed_rules={name: str(outcome.rule) for name, outcome in failures.items() if outcome.rule},
            pending_reasons=pending_reasons,
            stalled_tasks=stalled_tasks,
        )

    def _collect_visible_failures(self, failures: Outcomes) -> dict[str, str]:
        """Return messages that a student may read, from a process that meets only the visible tests.

        Code that has met a hidden test could repeat its input in any later message.
        """
        names = [
            name
            for name, outcome in failures.items()
            if not outcome.is_hidden and not outcome.has_safe_message
        ]
        outcomes = self._run_in_same_process(names, with_hidden=[]) if names else {}
        return {
            name: one.failure for name, one in outcomes.items() if one.failure and not one.has_safe_message
        }

    def _get_second_opinions(self, failures: Outcomes) -> Outcomes:
        """Run the failed tests again in the student's process. That awards nothing, but can leave a task pending."""
        if not failures:
            return {}
        opinions = self._run_in_same_process(failures, with_hidden=self.isolated.tests, cache=self.cache)
        return {
            name: replace(
                outcome,
                is_stalled=opinions[name].is_stalled,
                pending_reason=SECOND_OPINION
                if opinions[name].points > outcome.points
                else outcome.pending_reason,
            )
            for name, outcome in failures.items()
        }

    def _run_in_same_process(
        self, names: Collection[str], with_hidden: Collection[str], cache: InterpreterCache | None = None
    ) -> Outcomes:
        """Run the notebook up to the last of the tests `names`, and return their outcomes."""
        steps, assignment = self.isolated.steps, self.isolated.assignment
        test_names = {index: step.cell.name for index, step in enumerate(steps) if isinstance(step, Test)}
        end = 1 + max(index for index, name in test_names.items() if name in names)
        # A step that had to be stopped is not run again, unless it is a test that needs this kind of run.
        stopped = {
            index: outcome
            for index, outcome in self.isolated.stopped.items()
            if test_names.get(index) not in self.requirements.same_process
        }
        files = exclude_files(assignment.files, [] if with_hidden else self.requirements.withheld_files)
        run = SameProcessRun(
            steps[:end], assignment, self.isolated.sandbox, files, with_hidden, stopped=stopped
        ).run(cache)
        return {name: run.tests[name] for name in names}


def _describe_safely(outcome: Outcome) -> str:
    if outcome.has_safe_message:
        return outcome.failure
    return LABELLED_FAILURE.format(outcome.rule) if outcome.rule else UNLABELLED_FAILURE


def _add_manual_parts(result: Result, alignment: NotebookAlignment) -> None:
    for question in alignment.assignment.questions:
        result.answers[question.name], result.images[question.name] = alignment.get_answer(question)
    result.code = alignment.list_added_code()
    result.outputs, result.output_images = alignment.collect_skipped_outputs()
    texts = [
        text
        for text in alignment.list_added_texts()
        if not any(text in one for one in result.answers.values())
    ]
    if texts and (blank_names := [name for name, answer in result.answers.items() if not answer]):
        result.other_text = "\n\n".join(texts)
        result.warnings.append(
            f"Nothing is under {', '.join(blank_names)}, but there is text elsewhere. See answers.html."
        )
