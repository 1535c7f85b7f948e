"""Export a quiz as a QTI zip for Canvas, through text2qti, with one question group for each pool of variants."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from text2qti.config import Config
from text2qti.qti import QTI
from text2qti.quiz import Quiz as ParsedQuiz

from mlhelpers.questions.answers import Choice, Number
from mlhelpers.questions.export.lms import (
    convert_for_lms,
    explain_option,
    format_lms_solution,
    get_lms_instruction,
)
from mlhelpers.questions.export.quiz import Quiz
from mlhelpers.questions.question import Question
from mlhelpers.questions.rendering import format_distractors, format_question, render_html

TABLE = re.compile(r"(?:^\|.*\n)+", re.MULTILINE)


def export_qti(quiz: Quiz) -> bytes:
    lines = [f"Quiz title: {quiz.title}"]
    with TemporaryDirectory() as image_directory:  # text2qti reads images only from files
        for number, pool in enumerate(quiz.pools, 1):
            lines += ["GROUP", "Pick: 1", f"Points per question: {pool.marks}"]
            for variant_number, question in enumerate(pool.variants, 1):
                image_path = Path(image_directory, f"figure-{number}-{variant_number}.png")
                lines += [f"Title: Question {number}", f"Points: {pool.marks}"]
                lines += _format_question(convert_for_lms(question), image_path)
            lines.append("END_GROUP")
        return QTI(ParsedQuiz("\n".join(lines), config=Config())).zip_bytes()


def _format_question(question: Question, image_path: Path) -> list[str]:
    answer, image = question.answer, ""
    if question.figure:
        image_path.write_bytes(question.figure.png)
        image = f"![{question.figure.alt}](<{image_path.as_posix()}>)"
    lines = [
        _format_item("1.", format_question(question, image, get_lms_instruction(question))),
        _format_item("...", format_lms_solution(question)),
    ]
    if isinstance(answer, Choice):
        for letter, option in answer.options_by_letter.items():
            lines.append(_format_item(f"{'*' * (option == answer.value)}{letter})", option))
            if explanation := explain_option(question, option):
                lines.append(_format_item("...", explanation))
        return lines
    assert isinstance(answer, Number)
    if question.distractors:  # a numeric question has one text for all wrong answers
        lines.append(_format_item("-", f"Some usual mistakes:\n\n{format_distractors(question)}"))
    return [*lines, f"= {answer.rounded_value} +- {answer.max_error:.4f}"]


def _format_item(marker: str, source: str) -> str:
    """Indent the Markdown `source` under `marker`. Tables become HTML first, so that they get their borders."""
    source = TABLE.sub(lambda table: render_html(table[0], lambda formula, _: f"${formula}$") + "\n", source)
    return marker.ljust(4) + source.replace("\n", "\n    ")
