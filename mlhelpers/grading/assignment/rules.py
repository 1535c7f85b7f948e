"""The comments that label hidden checks, as in `# RULE: tied votes (lesson 03)`. nbgrader ignores them."""

import re
from typing import NamedTuple

from mlhelpers.grading.assignment.cells import Cell

RULE_COMMENT = re.compile(r"\s*#+ *RULE *: *(?P<label>\S.*?)(?: *\(lesson +(?P<lesson>[^()]+)\))?\s*", re.I)


class Rule(NamedTuple):
    """What a hidden check is about. The text is the instructor's, so a student who fails the check may read it."""

    label: str
    lesson: str = ""

    def __str__(self) -> str:
        return f"{self.label}, lesson {self.lesson}" if self.lesson else self.label


def find_rule(cell: Cell, line_number: int) -> Rule | None:
    """Return the rule of the last label above `line_number`, which counts from 1, in the same hidden region."""
    lines = list(zip(cell.source.split("\n"), cell.regions, strict=True))[:line_number]
    for line, region in reversed(lines):
        if region != "HIDDEN":
            break
        if match := RULE_COMMENT.fullmatch(line):
            return Rule(match["label"], match["lesson"] or "")
    return None
