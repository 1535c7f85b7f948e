"""Validate the options of `mlhelpers quiz`, and write its files."""

import re
import secrets
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from mlhelpers import __version__
from mlhelpers.questions.catalogue import format_lessons, load_types, parse_lessons, select_types
from mlhelpers.questions.export.pages import export_pages, export_pool_key
from mlhelpers.questions.export.quiz import Quiz, choose_types
from mlhelpers.utils.files import Reporter, write_atomically, write_outputs
from mlhelpers.utils.text import normalize_whitespace
lazy from mlhelpers.questions.export.moodle import export_moodle
lazy from mlhelpers.questions.export.notebooks import export_notebooks
lazy from mlhelpers.questions.export.qti import export_qti

SEED_LIMIT = 10**15  # too many to try, for a student who has the package and sees one question
MAX_TITLE_LENGTH = 200  # Moodle and Canvas store 255 characters
SEED_LOG = "seeds.txt"


class OutputFormat(NamedTuple):
    export: Callable[[Quiz], Iterable[tuple[str, bytes]]]
    lms_file: str | None = None


FORMATS = {
    "html": OutputFormat(export_pages),
    "notebook": OutputFormat(lambda quiz: export_notebooks(quiz)),
    "moodle": OutputFormat(
        lambda quiz: [("moodle.xml", export_moodle(quiz)), export_pool_key(quiz)], "moodle.xml"
    ),
    "qti": OutputFormat(lambda quiz: [("qti.zip", export_qti(quiz)), export_pool_key(quiz)], "qti.zip"),
}


def export_quiz(
    *,
    output_directory: Path,
    lessons: str,
    count: int | None,
    version_count: int | None,
    seed: int | None,
    title: str,
    output_format: str,
    types_path: Path | None,
    report: Reporter,
) -> None:
    """Write a quiz into `output_directory`. Nothing is written if an argument is invalid."""
    export, lms_file = FORMATS[output_format]
    title = normalize_whitespace(title)
    if not 0 < len(title) <= MAX_TITLE_LENGTH or re.search(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]", title):
        raise ValueError(f"--title must be 1 to {MAX_TITLE_LENGTH} printable characters, got {title[:40]!r}.")
    seed = secrets.randbelow(SEED_LIMIT) if seed is None else seed
    numbers = parse_lessons(lessons)
    types = choose_types(select_types(numbers), load_types(types_path) if types_path else [], count, seed)
    quiz = Quiz.from_types(types, title, seed, version_count or (20 if lms_file else 2))

    # Drawing the figures takes most of the time. Each one keeps its PNG for the export.
    for question in tqdm([*pool.variants for pool in quiz.pools], "Writing", unit="question", leave=False):
        _ = question.figure and question.figure.png
    options = f"--lessons {format_lessons(numbers)} --count {len(types)} --versions {quiz.version_count} --seed {seed}"
    options += f' --types "{types_path}"' if types_path else ""
    files = list(export(quiz))
    _append_line(output_directory / SEED_LOG, f"mlhelpers {__version__}: quiz {options}  # {title}")
    write_outputs(output_directory, files, report, producer="quiz")

    report(f"{len(types)} questions, {quiz.marks} marks. The seed is {seed}: keep it from the students.")
    for number, pool in enumerate(quiz.pools, 1):
        if len(pool.variants) < quiz.version_count:
            report(f"Question {number} has only {len(pool.variants)} different variants.")
    if lms_file:
        report(
            f"Import {output_directory / lms_file}. To review its questions, open {output_directory / 'keys'}."
        )
    else:
        report(
            f"Wrote the versions into {output_directory / 'papers'}, and their keys into {output_directory / 'keys'}."
        )


def _append_line(path: Path, line: str) -> None:
    """Log each quiz, so that a rerun cannot destroy the only record of a printed exam's seed."""
    content, encoded = path.read_bytes() if path.exists() else b"", f"{line}\n".encode(errors="replace")
    if encoded not in content:
        write_atomically(path, content + encoded)
