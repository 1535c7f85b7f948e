"""Align a student's notebook with the assignment. It may have lost its metadata, its order or some cells."""

import ast
import re
from collections import Counter
from dataclasses import dataclass

lazy from nbformat import NotebookNode

from mlhelpers.grading.assignment.cells import Cell
from mlhelpers.grading.assignment.notebook import Assignment, Test
from mlhelpers.grading.assignment.static_analysis import (
    DEFINITIONS,
    IMPORTS,
    find_bound_names,
    find_read_names,
    parse_statements,
    split_statements,
)

IMAGE_TYPES = (
    "image/png",
    "image/jpeg",
    "image/gif",
    "image/webp",
)  # a browser tells them apart by their content


@dataclass(frozen=True)
class Statement:
    """One top-level statement of the student's code."""

    cell: int  # its number in the student's notebook, from 1
    source: str
    cell_source: str
    origin: int  # the cell's index in the assignment, or -1 if the student added it
    is_independent: bool  # the rest of its cell is not run, so an error in it says nothing about the next one

    @property
    def binds_names(self) -> bool:
        return any(map(find_bound_names, parse_statements(self.source)))


class NotebookAlignment:
    def __init__(self, assignment: Assignment, notebook: NotebookNode) -> None:
        self.assignment, self.nodes = assignment, notebook.cells
        self.cells = [Cell.from_node(node) for node in notebook.cells]
        by_name = {cell.name: index for index, cell in enumerate(assignment.cells) if cell.name}
        texts = [_normalize_text(cell.kind, cell.public_source) for cell in assignment.cells]
        self.given_texts = Counter(texts)
        by_text = {text: index for index, text in enumerate(texts) if self.given_texts[text] == 1}
        # For each of the student's cells, its index in the assignment, if it has one.
        self.origins = [
            by_name.get(c.name, by_text.get(_normalize_text(c.kind, c.source))) for c in self.cells
        ]

    @property
    def is_attempt(self) -> bool:
        """Whether this is an attempt at the assignment, however poor."""
        is_known = [
            origin is not None
            for cell, origin in zip(self.cells, self.origins, strict=True)
            if cell.is_graded
        ]
        if sum(is_known) < len(is_known) / 2:
            return False
        if not (names := self.assignment.answer_names):
            return any(origin is not None for origin in self.origins)
        text = "\n".join(cell.source for cell in self.cells if cell.kind == "code")
        defined, mentioned = re.findall(r"(?m)^(?:def|class) +(\w+)", text), re.findall(r"\w+", text)
        return bool(names.intersection(defined)) or len(names.intersection(mentioned)) >= len(names) / 3

    def list_steps(self) -> list[Statement | Test]:
        """Return the student's statements in order, with each of the instructor's tests once, at its position.

        Tests come from the instructor's copy, and the instructor's skipped cells are not run. But what a student
        adds to those cells runs, and so do their definitions if the student's code uses them.
        """
        student_code, given_code = {}, {}
        for index, cell in enumerate(self.cells):
            if cell.kind == "code":
                excluded = self._list_excluded_statements(index)
                texts = split_statements(cell.source)
                student_code[index] = [text for text in texts if _normalize_code(text) not in excluded]
                given_code[index] = [text for text in texts if _normalize_code(text) in excluded]
        lines = [line for texts in student_code.values() for text in texts for line in parse_statements(text)]
        undefined_names = (
            set[str]().union(*map(find_read_names, lines)).difference(*map(find_bound_names, lines))
        )

        remaining_tests, steps = (
            [(self._find_test_index(test), test) for test in self.assignment.tests],
            list[Statement | Test](),
        )
        for index in student_code:
            while remaining_tests and remaining_tests[0][0] < index:
                steps.append(remaining_tests.pop(0)[1])
            definitions = {text: names for text in given_code[index] if (names := _find_defined_names(text))}
            selected = student_code[index] + (
                list(definitions) if undefined_names & set().union(*definitions.values()) else []
            )
            source, origin = self.cells[index].source, self.origins[index]
            steps += [
                Statement(index + 1, text, source, -1 if origin is None else origin, bool(given_code[index]))
                for text in split_statements(source)
                if text in selected and text.strip()
            ]
        return steps + [test for _, test in remaining_tests]

    def _list_excluded_statements(self, index: int) -> set[str]:
        """Return the instructor's statements that must not run from the student's cell at `index`."""
        cells, origin = self.assignment.cells, self.origins[index]
        if origin is not None and cells[origin].is_test:
            sources = [cells[origin].source, cells[origin].public_source]
        elif self.cells[index].is_skipped or (origin is not None and cells[origin].is_skipped):
            sources = [cell.source for cell in cells if cell.is_skipped]
        else:
            return set()
        return {_normalize_code(text) for source in sources for text in split_statements(source)}

    def _find_test_index(self, test: Test) -> int:
        """Return the index of the last copy of `test`, or if it was deleted, of the cell before its successor."""
        copies = [index for index, origin in enumerate(self.origins) if origin == test.index]
        later = [
            index - 1
            for index, origin in enumerate(self.origins)
            if origin is not None and origin > test.index
        ]
        return max(copies, default=min(later, default=len(self.cells)))

    def get_answer(self, question: Cell) -> tuple[str, list[str]]:
        """Return the Markdown and the images of the answer's cell, and of the new cells around it."""
        cells = self.assignment.cells
        origins = cells.index(self.assignment.get_prompt(question)), cells.index(question)
        parts, images, is_in_answer = [], [], False
        for cell, node, origin in zip(self.cells, self.nodes, self.origins, strict=True):
            is_in_answer = origin in origins or (is_in_answer and origin is None)
            if is_in_answer and self._is_added_by_student(cell):
                texts, cell_images = _extract_outputs(node)
                parts += [
                    cell.source if cell.kind == "markdown" else _fence_code(cell.source),
                    *map(_fence_code, texts),
                ]
                images += cell_images
        return _join_paragraphs(parts), images

    def collect_skipped_outputs(self) -> tuple[str, list[str]]:
        """Return the text and the images that are saved under the cells that the grader skips."""
        saved = [
            _extract_outputs(node)
            for cell, node, origin in zip(self.cells, self.nodes, self.origins, strict=True)
            if cell.is_skipped or (origin is not None and self.assignment.cells[origin].is_skipped)
        ]
        return _join_paragraphs([text for texts, _ in saved for text in texts])[:5000], [
            image for _, images in saved for image in images
        ]

    def list_warnings(self) -> list[str]:
        """Return a warning for each code answer whose cell has another type, and so cannot run."""
        pairs = enumerate(zip(self.cells, self.origins, strict=True), 1)
        return [
            f"Cell {number} should hold an answer in code, but it is a {cell.kind} cell and was not run."
            for number, (cell, origin) in pairs
            if origin is not None
            and cell.is_answer
            and cell.kind != "code" == self.assignment.cells[origin].kind
        ]

    def list_added_texts(self) -> list[str]:
        """Return the source of each text cell that the student added or changed."""
        return [
            cell.source.strip("\n")
            for cell in self.cells
            if cell.kind != "code" and self._is_added_by_student(cell)
        ]

    def list_added_code(self) -> list[str]:
        """Return the source of each code cell that the student added or changed."""
        return [cell.source for cell in self.cells if cell.kind == "code" and self._is_added_by_student(cell)]

    def _is_added_by_student(self, cell: Cell) -> bool:
        return bool(cell.source.strip()) and _normalize_text(cell.kind, cell.source) not in self.given_texts


def _normalize_text(kind: str, source: str) -> tuple[str, ...]:
    """Return a key that ignores differences in whitespace."""
    return kind, *source.split()


def _normalize_code(text: str) -> str:
    """Return a key that ignores differences in layout and comments."""
    return "".join(map(ast.dump, parse_statements(text))) or text


def _find_defined_names(text: str) -> set[str]:
    kinds = (*IMPORTS, *DEFINITIONS, ast.Assign)
    return set[str]().union(
        *(find_bound_names(line) for line in parse_statements(text) if isinstance(line, kinds))
    )


def _extract_outputs(node: NotebookNode) -> tuple[list[str], list[str]]:
    """Return a cell's printed text, and its images in Base64."""
    outputs = node.get("outputs", [])
    texts, images = [output["text"] for output in outputs if "text" in output], []
    for bundle in [*(output.get("data", {}) for output in outputs), *node.get("attachments", {}).values()]:
        if mime_type := next(filter(bundle.__contains__, IMAGE_TYPES), None):
            images.append(str(bundle[mime_type]))
        else:
            texts.append(bundle.get("text/plain", ""))
    return texts, images


def _fence_code(text: str) -> str:
    text = str(text).strip("\n")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}" if text else ""


def _join_paragraphs(parts: list[str]) -> str:
    return "\n\n".join(str(part).strip("\n") for part in parts if part)
