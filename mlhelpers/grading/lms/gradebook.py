"""Fill in one column of a grade sheet with the final scores."""

import re
from collections import Counter
from pathlib import Path

from mlhelpers.grading.assignment.notebook import Assignment
from mlhelpers.grading.grades import Grade
from mlhelpers.grading.lms import read_grade_sheet
from mlhelpers.grading.lms.gradesheet import NAME_COLUMNS, Person
from mlhelpers.grading.results import Status
from mlhelpers.grading.sheets import encode_sheet, format_points, normalize_heading, parse_points
from mlhelpers.utils.text import escape_formula


class Gradebook:
    def __init__(
        self, path: Path, assignment: Assignment, column_name: str | None, encoding: str | None = None
    ) -> None:
        self.roster = read_grade_sheet(path, encoding)
        self.sheet, self.points = self.roster.sheet, assignment.points
        default_names = self.roster.list_default_columns([assignment.title, assignment.path.stem])
        self.column = self._find_column([column_name] if column_name else default_names)
        self.maximum_text = next(filter(parse_points, self.roster.list_maximum_cells(self.column)), "")

    def list_absent_students(self, grades: list[Grade]) -> list[str]:
        matched = {*self.roster.find_owners(grade.student) for grade in grades}
        return [one.label for one in self.roster.people if one not in matched]

    def build_upload(self, grades: list[Grade]) -> tuple[bytes, list[str]]:
        """Return the sheet to upload, and what the instructor should know before uploading it."""
        owners, warnings = self._match_owners(grades)
        rows, filled_indices, changed_count = [list(row) for _, row in self.sheet.body], set(), 0
        if unfinished_count := sum(grade.status != Status.GRADED for grade in grades):
            warnings.append(f"{unfinished_count} without a final score are left as they were.")
        for grade in grades:
            for person in owners.get(grade.student.label, []) if grade.status == Status.GRADED else []:
                row = rows[person.row_index]
                if self.roster.is_excused(row, self.column):
                    warnings.append(f"{grade.student.label} is excused, and stays so.")
                    continue
                previous = row[self.column].strip()
                row[self.column] = self._format_score(grade.score or 0, warnings)
                filled_indices.add(person.row_index)
                had_mark = previous not in ("", "-", "N/A")
                changed_count += had_mark and parse_points(previous) != parse_points(row[self.column])
        for column in self.sheet.find_columns(*NAME_COLUMNS):
            for row in rows:
                row[column] = escape_formula(row[column])
        table = self.roster.build_upload(rows, self.column, filled_indices)
        summary = (
            f"Filled in {len(filled_indices)} of {len(self.roster.people)} rows of the column "
            f"{self.sheet.header[self.column]!r}. "
            f"Uploading it changes {changed_count} existing mark{'' if changed_count == 1 else 's'}."
        )
        content = encode_sheet(table, ";" if self.sheet.separator == ";" else ",")
        return content, list(dict.fromkeys([summary, *warnings]))

    def _format_score(self, score: float, warnings: list[str]) -> str:
        """Scale `score` to the maximum that the sheet states, and add to `warnings` how it was written."""
        if not (maximum := parse_points(self.maximum_text)):
            warnings.append(f"It states no maximum, so scores are out of {format_points(self.points)}.")
        elif maximum != self.points:
            warnings.append(
                f"Scores are scaled from {format_points(self.points)} points to its {format_points(maximum)}."
            )
            score *= maximum / self.points if self.points else 0
        text = format_points(score).replace(".", self.roster.get_decimal_separator(self.maximum_text))
        if "," in text:
            warnings.append("Scores have a decimal comma. Check one in the preview of the upload.")
        return text

    def _find_column(self, names: list[str]) -> int:
        header = self.sheet.header
        titles = {
            column: _split_words(match[1])
            for column, cell in enumerate(header)
            if (match := re.fullmatch(self.roster.title_pattern, cell.strip(), re.I))
        }
        titles = titles or dict(enumerate(map(_split_words, header)))
        columns = self.sheet.find_columns(*names) or [
            c for c, title in titles.items() if title in map(_split_words, names)
        ]
        if len(columns) != 1:
            raise ValueError(
                f"No single column of {self.sheet.path.name} is called {names[0]!r}. Say with --column which one "
                f"to fill in: {', '.join(repr(header[column]) for column in titles)}."
            )
        return columns[0]

    def _match_owners(self, grades: list[Grade]) -> tuple[dict[str, list[Person]], list[str]]:
        """Return the owners of each submission by its label, and a warning for each submission that has none."""
        matches = {grade.student.label: self.roster.find_owners(grade.student) for grade in grades}
        match_counts = Counter(*people for people in matches.values())
        owners, warnings = {}, []
        for grade in grades:
            if not (people := matches[label := grade.student.label]):
                warnings.append(
                    f"{label} matches no single row. {self.roster.explain_mismatch(grade.student)}"
                )
            elif shared := [person.label for person in people if match_counts[person] > 1]:
                warnings.append(
                    f"{label} is one of several submissions for the row of {shared[0]}, so it is left out."
                )
            else:
                owners[label] = people
        return owners, warnings


def _split_words(title: str) -> list[str]:
    """Return the same key for "Assignment 1: Neighbours" and "Assignment 1 · Neighbours"."""
    return re.findall(r"\w+", normalize_heading(title))
