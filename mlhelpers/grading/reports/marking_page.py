"""answers.html: the data that `marking.js` needs, and that script, in one offline file."""

import re
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

from markupsafe import Markup

from mlhelpers.grading.assignment.attachments import embed_attachments
from mlhelpers.grading.assignment.cells import Cell
from mlhelpers.grading.assignment.notebook import Assignment
from mlhelpers.grading.assignment.rubric import Rubric
from mlhelpers.grading.grades import Grade
from mlhelpers.grading.manual.graders import EXPORT_COLUMNS
from mlhelpers.grading.manual.marks import Mark, MergedMark
from mlhelpers.grading.reports.markup import render_instructor_markdown, render_student_markdown
from mlhelpers.grading.reports.rendering import stream_page
from mlhelpers.grading.results import Result, compute_version

SCRIPT_NAMES = "marking_store.js", "marking.js"
CODE_BLOCK = Markup("<pre>{}</pre>")


def render_marking_page(assignment: Assignment, grades: list[Grade]) -> Iterator[bytes]:
    script = "".join(Path(__file__).with_name(name).read_text() for name in SCRIPT_NAMES)
    # The order of the names would tell a grader whose an answer is.
    grades = sorted(grades, key=lambda grade: compute_version(grade.student.label))
    return stream_page(
        "answers.html",
        assignment=assignment,
        settings={"assignment": assignment.path.name, "columns": EXPORT_COLUMNS},
        tasks=[
            _encode_task(assignment, task) for task in sorted(assignment.tasks, key=lambda task: task.is_test)
        ],
        submissions=(_encode_submission(assignment, grade) for grade in grades),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _encode_task(assignment: Assignment, task: Cell) -> dict[str, Any]:
    rubric, prompt = Rubric.from_cell(task), assignment.get_prompt(task)
    return {
        "name": task.name,
        "points": task.points,
        "isAutomatic": task.is_test,
        "prompt": _render_cell(prompt, prompt.public_source) if prompt is not task else "",
        "model": _render_cell(task, rubric.model_answer),
        "lines": [
            {"points": line.points, "html": render_instructor_markdown(line.text)} for line in rubric.lines
        ],
        "rubricVersion": rubric.version,
    }


def _render_cell(cell: Cell, source: str) -> Markup:
    if cell.kind != "markdown":
        return CODE_BLOCK.format(source)
    return render_instructor_markdown(embed_attachments(source, cell.attachments))


def _encode_submission(assignment: Assignment, grade: Grade) -> dict[str, Any]:
    result, answers = grade.load_result(), {}
    for task in assignment.tasks if not result.error_status else []:
        merged = grade.merged_marks.get(task.name, MergedMark())
        if task.name in result.answers:
            html, images = (
                render_student_markdown(result.answers[task.name]),
                result.images.get(task.name, []),
            )
        elif task.name in result.pending_reasons or merged.conflicting_marks or merged.mark:
            html, images = _render_automatic_task(assignment, task, result), []
        else:
            continue
        answers[task.name] = {
            "version": result.compute_answer_version(task.name),
            "html": html,
            "images": images,
            "mergedMark": _encode_mark(merged.mark),
            "outdatedMark": _encode_mark(merged.outdated_mark),
            "conflict": " against ".join(map(str, merged.conflicting_marks)),
        }
    return {
        "student": grade.student.label,
        "answers": answers,
        "otherText": result.other_text,
        "outputs": result.outputs,
        "outputImages": result.output_images,
    }


def _render_automatic_task(assignment: Assignment, task: Cell, result: Result) -> Markup:
    """Show why the task is pending, and then the student's code, with the cells that mention its names first."""
    names = next(test.read_names for test in assignment.tests if test.cell is task) & assignment.answer_names
    cells = sorted(result.code, key=lambda source: names.isdisjoint(re.findall(r"\w+", source)))
    reason = Markup("<p><b>{}</b></p>").format(result.pending_reasons.get(task.name, ""))
    return reason + Markup("<hr>").join(map(CODE_BLOCK.format, [result.details.get(task.name, ""), *cells]))


def _encode_mark(mark: Mark | None) -> dict[str, Any] | None:
    if mark is None:
        return None
    return {
        "points": mark.points,
        "lines": mark.earned_lines,
        "comment": mark.comment,
        "source": mark.source,
    }
