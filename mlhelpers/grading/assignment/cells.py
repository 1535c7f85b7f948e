"""One cell in nbgrader's format: its role, and what students see of it."""

import math
import re
from dataclasses import dataclass, field
from typing import Any, Self

lazy import nbformat
lazy from nbformat import NotebookNode

from mlhelpers.grading.assignment.attachments import Attachments
from mlhelpers.grading.assignment.markers import (
    MARKER,
    announces_hidden_tests,
    has_marker_syntax,
    resembles_marker,
)
from mlhelpers.grading.assignment.static_analysis import parse_statements

STUBS = {"code": ["# YOUR CODE HERE", "raise NotImplementedError()"], "markdown": ["YOUR ANSWER HERE"]}


def read_notebook(content: bytes) -> NotebookNode:
    """Parse `content`. Tolerate what Jupyter does, such as repeated cell IDs, and otherwise raise ValueError."""
    try:
        notebook = nbformat.convert(nbformat.reader.reads(content), 4)
        for cell in notebook.cells:
            Cell.from_node(cell)
    except Exception as error:  # what nbformat raises depends on which part is damaged
        raise ValueError("it is damaged, or it is not a Jupyter notebook") from error
    return notebook


@dataclass(frozen=True)
class Cell:
    kind: str  # code, markdown or raw
    source: str
    name: str  # nbgrader's grade_id, if it has one
    metadata: dict[str, Any]  # nbgrader's
    is_skipped: bool  # by nbclient's tag, which nbgrader obeys too
    attachments: Attachments = field(repr=False)

    @classmethod
    def from_node(cls, node: NotebookNode) -> Self:
        metadata = dict(node.metadata.get("nbgrader") or {})
        is_skipped = "skip-execution" in (node.metadata.get("tags") or [])
        source = re.sub(r"\r\n?", "\n", node.source)
        attachments = dict(node.get("attachments") or {})
        return cls(
            str(node.cell_type), source, str(metadata.get("grade_id", "")), metadata, is_skipped, attachments
        )

    @property
    def is_executable(self) -> bool:
        return self.kind == "code" and not self.is_skipped

    @property
    def is_answer(self) -> bool:
        return bool(self.metadata.get("solution"))

    @property
    def is_graded(self) -> bool:
        return bool(self.metadata.get("grade") or self.metadata.get("task"))

    @property
    def is_test(self) -> bool:
        """Whether it is graded automatically. A person marks the other graded cells."""
        return self.kind == "code" and bool(self.metadata.get("grade")) and not self.is_answer

    @property
    def points(self) -> float:
        """NaN if it has none. Old versions of nbgrader's editor saved the number as text."""
        try:
            return float(self.metadata["points"])
        except KeyError, TypeError, ValueError:
            return math.nan

    @property
    def regions(self) -> list[str]:
        """The region of each line: "SOLUTION", "HIDDEN", "MARK", or "" if students may see it."""
        regions, open_region = [], ""
        for number, line in enumerate(self.source.split("\n"), 1):
            marker = MARKER.search(line)
            edge, region = (
                re.split("[ _]+", re.sub(r"^\W+", "", marker[0]).upper())[:2] if marker else ("", "")
            )
            region = "SOLUTION" if region.startswith("SOLUTION") else region
            if edge and open_region != ("" if edge == "BEGIN" else region):
                raise ValueError(
                    f"line {number}, {line.strip()!r}, does not pair up with the marker before it"
                )
            regions.append(open_region or region)
            open_region = {"BEGIN": region, "END": ""}.get(edge, open_region)
        if open_region:
            raise ValueError(f"BEGIN {open_region} has no END")
        return regions

    @property
    def has_secret(self) -> bool:
        """Whether it has a marker or something like one, or is an answer cell that has no stub."""
        lines, stub = self.source.split("\n"), STUBS.get(self.kind, STUBS["markdown"])[0]
        if any(MARKER.search(line) or resembles_marker(line, self.kind == "code") for line in lines):
            return True
        return self.is_answer and bool(self.source.strip()) and stub not in self.source

    def find_unrecognized_marker(self) -> tuple[int, str] | None:
        """Return the number and text of the first line that students would get although it looks like a marker."""
        public_lines, is_code = set(self.public_source.split("\n")), self.kind == "code"
        # Beside a real marker, or with no code after it, "# hidden tests" only tells students that there are some.
        may_hide_tests = self.is_test and not any(self.regions)
        for number, line in enumerate(lines := self.source.split("\n"), 1):
            if (
                may_hide_tests
                and announces_hidden_tests(line)
                and parse_statements("\n".join(lines[number:]))
            ):
                return number, line.strip()
            is_public = line in public_lines or line.rstrip() in public_lines
            if is_public and (resembles_marker(line, is_code) or has_marker_syntax(line, is_code)):
                return number, line.strip()
        return None

    @property
    def public_source(self) -> str:
        """The source as students get it."""
        regions, stub = self.regions, STUBS.get(self.kind, STUBS["markdown"])
        if self.is_answer and "SOLUTION" not in regions:
            return "\n".join(stub)
        lines = []
        for line, region in zip(self.source.split("\n"), regions, strict=True):
            if not region:
                lines.append(line)
            elif region == "SOLUTION" and (marker := MARKER.search(line)) and "BEGIN" in marker[0].upper():
                lines += [line[: len(line) - len(line.lstrip())] + part for part in stub]
        return "\n".join(lines).rstrip()
