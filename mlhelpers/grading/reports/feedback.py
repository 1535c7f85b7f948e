"""Each student's feedback page, and the zip that returns them through an LMS."""

import zipfile
from io import BytesIO
from pathlib import Path

from mlhelpers.grading.assignment.notebook import Assignment
from mlhelpers.grading.assignment.rubric import Rubric
from mlhelpers.grading.grades import Grade
from mlhelpers.grading.lms import FEEDBACK_BUILDERS
from mlhelpers.grading.reports.rendering import TEMPLATES, get_page_name

GENERATOR = b'<meta name="generator" content="mlhelpers">'


def render_feedback(assignment: Assignment, grades: list[Grade]) -> tuple[dict[str, bytes], list[str]]:
    """Return each student's page and feedback.zip by file name, and warnings about the zip."""
    template, files, warnings = TEMPLATES.get_template("feedback.html"), {}, []
    rubrics = {task.name: Rubric.from_cell(task) for task in assignment.tasks}
    with zipfile.ZipFile(content := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for grade in grades:
            page = template.render(
                assignment=assignment, rubrics=rubrics, grade=grade, result=grade.load_result()
            )
            student, name = grade.student, get_page_name(grade.student.label)
            files[f"feedback/{name}"] = page.encode(errors="replace")
            entries = FEEDBACK_BUILDERS[student.system](student, page) if student.system else {name: page}
            for entry_name, text in entries.items():
                archive.writestr(entry_name, text.encode(errors="replace"))
            if not entries:
                warnings.append(f"feedback.zip has nothing for {student.label}. Return that page yourself.")
    return files | {"feedback.zip": content.getvalue()}, warnings


def list_feedback_pages(output_directory: Path) -> list[str]:
    """Return the feedback pages that any version wrote. A stale one could be sent out by mistake."""
    paths = output_directory.glob("feedback/*.html")
    return [f"feedback/{path.name}" for path in paths if path.is_file() and GENERATOR in path.read_bytes()]
