"""What the grader assumes about each learning management system is in `canvas.py` and `moodle.py`."""

from pathlib import Path

from mlhelpers.grading.lms import canvas, moodle
from mlhelpers.grading.lms.gradesheet import NAME_COLUMNS, GradeSheet
from mlhelpers.grading.sheets import Sheet

FEEDBACK_BUILDERS = {"Canvas": canvas.build_feedback_entries, "Moodle": moodle.build_feedback_entries}


def read_grade_sheet(path: Path, encoding: str | None = None) -> GradeSheet:
    """Read `path` in the format that its columns indicate."""
    sheet = Sheet(
        path, *NAME_COLUMNS, *canvas.CanvasExport.account_columns, *moodle.IDENTITY_COLUMNS, encoding=encoding
    )
    formats = moodle.MoodleWorksheet, canvas.CanvasExport, moodle.MoodleCourseExport
    return next((one for one in formats if one.recognizes(sheet)), GradeSheet)(sheet)
