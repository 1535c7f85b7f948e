"""Evidence of copying, for the instructor only. It is always an exact match, and it never changes a mark.

There is no similarity score, because a false accusation costs more than a missed copy.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from mlhelpers.grading.assignment.cells import Cell
from mlhelpers.grading.assignment.markers import MARKER
from mlhelpers.grading.assignment.notebook import Assignment
from mlhelpers.grading.assignment.rubric import Rubric

# Honest answers to a short question can agree word for word, so shorter texts are no evidence.
MIN_WORD_COUNT = 25
CODE_BLOCK = re.compile(r"(?ms)^(`{3,}).*?^\1")


def find_copied_solutions(assignment: Assignment, cells: list[Cell]) -> list[str]:
    """Describe what a submission's `cells` hold that only the instructor's notebook should."""
    evidence = []
    numbers = [
        number for number, cell in enumerate(cells, 1) if any(map(MARKER.search, cell.source.split("\n")))
    ]
    if numbers:
        evidence.append(
            f"It has the instructor's markers, such as BEGIN SOLUTION, in {len(numbers)} of its cells, "
            f"from cell {numbers[0]}."
        )
    handout = _normalize_prose("\n".join(cell.public_source for cell in assignment.cells))
    submission = _normalize_prose("\n".join(cell.source for cell in cells))
    for question in assignment.questions:
        paragraphs = map(_normalize_prose, re.split(r"\n\s*\n", Rubric.from_cell(question).model_answer))
        is_written = question.kind == "markdown"
        if is_written and any(
            _is_long(text) and text in submission and text not in handout for text in paragraphs
        ):
            evidence.append(f"It has a paragraph of the model answer to {question.name}, word for word.")
    return evidence


def find_identical_answers(
    assignment: Assignment, answers: Iterable[tuple[str, Mapping[str, str]]]
) -> list[tuple[str, list[str]]]:
    """Return each task with the labels of the students who gave it one long answer, from (label, answers) pairs.

    Code, printed output and paragraphs that are quoted from the handout do not count.
    """
    handout = _normalize_prose("\n".join(cell.public_source for cell in assignment.cells))
    labels_by_answer = defaultdict(list)
    for label, answers_by_task in answers:
        for task_name, answer in answers_by_task.items():
            paragraphs = re.split(r"\n\s*\n", CODE_BLOCK.sub("", answer))
            text = "".join(one for one in map(_normalize_prose, paragraphs) if one not in handout)
            if _is_long(text):
                labels_by_answer[task_name, " ".join(text.split())].append(label)
    return [(task_name, labels) for (task_name, _), labels in labels_by_answer.items() if len(labels) > 1]


def _normalize_prose(text: str) -> str:
    """Keep the words and numbers in lower case, with a space on each side of each, so that `in` matches whole words."""
    return "".join(f" {word}" for word in re.findall(r"\w+", text.casefold())) + " "


def _is_long(text: str) -> bool:
    return sum(map(str.isalpha, text.split())) >= MIN_WORD_COUNT
