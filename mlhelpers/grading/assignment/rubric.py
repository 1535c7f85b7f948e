"""The rubric of a task that a person marks: the list items with points in its solution or mark scheme."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

from mlhelpers.grading.assignment.cells import Cell
from mlhelpers.grading.assignment.markers import MARKER
from mlhelpers.grading.results import compute_version

BULLET = r"[#\s]*(?:[-*+]|\d+[.)]) +"
POINTS = r"\**(?P<points>\d+(?:[.,]\d+)?) *(?:points?|pts?|marks?)\b\.?\**"
# "- 2 points: text", or "- text (2 points)"
LINE_PATTERNS = [
    re.compile(rf"{BULLET}[(\[]?{POINTS}[)\]]?[\s:*\u2013\u2014-]*(?P<text>\S.*)", re.I),
    re.compile(rf"{BULLET}(?P<text>\S.*?) *[(\[]{POINTS}[)\]]\.?\s*", re.I),
]


class RubricLine(NamedTuple):
    points: float
    text: str


@dataclass(frozen=True)
class Rubric:
    lines: list[RubricLine]
    model_answer: str  # the rest of the cell's source, without its markers

    @classmethod
    def from_cell(cls, cell: Cell) -> Self:
        """A list that students can see is part of the question, and a test has no rubric."""
        lines, other_lines, is_in_item = list[RubricLine](), [], False
        is_all_secret = cell.is_answer and "SOLUTION" not in cell.regions
        for line, region in zip(cell.source.split("\n"), cell.regions, strict=True):
            is_secret = (region or is_all_secret) and not cell.is_test
            match = next(filter(None, (pattern.fullmatch(line) for pattern in LINE_PATTERNS)), None)
            if is_secret and match:
                lines.append(RubricLine(float(match["points"].replace(",", ".")), match["text"].strip()))
                is_in_item = True
            elif is_in_item and cell.kind == "markdown" and re.match(r"\s+[^-*+\s]", line):  # a wrapped item
                lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {line.strip()}")
            else:
                is_in_item = False
                other_lines += [] if MARKER.search(line) else [line]
        return cls(lines, "\n".join(other_lines).strip("\n"))

    @property
    def version(self) -> str:
        """A grader's file records this, so that its line numbers are never applied to another rubric."""
        return compute_version(repr([tuple(line) for line in self.lines]))
