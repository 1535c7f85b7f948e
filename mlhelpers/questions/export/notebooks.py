"""Export questions as notebooks of Markdown cells: a quiz's papers and keys, and `problems.ipynb`."""

import re
from base64 import b64encode
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook

from mlhelpers.questions.catalogue import list_bank_types
from mlhelpers.questions.export.pages import INSTRUCTIONS, KEY_NOTE, describe_seed, name_versions
from mlhelpers.questions.export.quiz import Quiz
from mlhelpers.questions.question import Question, QuestionType
from mlhelpers.questions.rendering import (
    format_answer,
    format_marks,
    format_options,
    format_question,
    format_steps,
)

PROBLEMS_SEED = "problems"  # not a number, so no quiz has it
# The first lesson of each section of problems.ipynb.
SECTIONS = {0: "Neighbours", 8: "Trees", 14: "Judging, Bayes and forests", 19: "Going further"}
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def export_notebooks(quiz: Quiz) -> Iterator[tuple[str, bytes]]:
    # As character references, the title's punctuation cannot start Markdown, HTML or TeX.
    title = re.sub(r"[][\\`*_<>&#~|]", lambda match: f"&#{ord(match[0])};", quiz.title).replace(
        "$", "<span>&#36;</span>"
    )
    for index, name in enumerate(name_versions(quiz)):
        marks = format_marks(quiz.marks)
        paper = [new_markdown_cell(f"# {title}\n\n**Version {index + 1}.** {marks}. {INSTRUCTIONS}")]
        key = [
            new_markdown_cell(
                f"# {title}\n\n**Key to version {index + 1}.** {describe_seed(quiz)} {KEY_NOTE}"
            )
        ]
        for number, (question_type, question) in enumerate(quiz.get_version(index), 1):
            paper.append(
                _create_cell(f"### Question {number}\n\n*{format_marks(question.marks)}.*", question)
            )
            paper.append(new_markdown_cell("YOUR ANSWER HERE"))
            key.append(_create_solved_cell(number, question_type, question))
        yield f"papers/{name}.ipynb", encode_notebook(paper)
        yield f"keys/{name}.ipynb", encode_notebook(key)


def create_problem_cells() -> list[Any]:
    """Return the cells of problems.ipynb after its introduction: one variant of every type in the bank."""

    def get_section(item: tuple[int, QuestionType]) -> str:
        return SECTIONS[max(first for first in SECTIONS if first <= item[1].lesson)]

    cells = []
    for section, items in groupby(enumerate(list_bank_types(), 1), get_section):
        cells.append(new_markdown_cell(f"## {section}"))
        cells += [
            _create_solved_cell(number, one, one.create_question(PROBLEMS_SEED)) for number, one in items
        ]
    return cells


def encode_notebook(cells: list[Any]) -> bytes:
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"  # nbformat's are random, and the same seed must give the same file
    return f"{nbformat.writes(new_notebook(cells=cells, metadata={'kernelspec': KERNEL}))}\n".encode()


def _create_solved_cell(number: int, question_type: QuestionType, question: Question) -> Any:
    heading = f"### {number}. {question_type.title}\n\n"
    heading += f"*Lesson {question_type.lesson:02}. {format_marks(question.marks)}.*"
    cell = _create_cell(heading, question)
    solution = f"{format_steps(question, with_marks=True)}\n\nAnswer: {format_answer(question)}"
    cell.source += f"\n\n<details><summary>Show the answer</summary>\n\n{solution}\n\n</details>"
    return cell


def _create_cell(heading: str, question: Question) -> Any:
    figure = question.figure
    image = f"![{figure.alt}](attachment:figure.png)" if figure else ""
    cell = new_markdown_cell(
        "\n\n".join([heading, format_question(question, image), *format_options(question)])
    )
    if figure:
        cell.attachments = {"figure.png": {"image/png": b64encode(figure.png).decode()}}
    return cell
