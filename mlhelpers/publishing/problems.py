"""Export a notebook of problems as two printable pages: the question paper, and a copy with the answers."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from markupsafe import Markup
from nbformat import NotebookNode

from mlhelpers.bundle import bundled
from mlhelpers.publishing.details import Details, remove_comments, split_details
from mlhelpers.publishing.rendering import TEMPLATES, has_answer_tag, read_notebook, render_cell
from mlhelpers.utils.files import Reporter, write_outputs

BUNDLED_PROBLEMS = bundled("notebooks") / "problems.ipynb"
TITLE = re.compile(r"\s*# +(.+)")
ANSWER_LABEL = r"(?:(?:correct|model|worked) )?(?:answer|solution|ans)s?(?: \(?\w{1,2}\)?)?[*_]*"
VISIBLE_ANSWER = re.compile(
    # "Answer: 5" at the start of a sentence, but not "Answer: ____", which is a space to write in
    rf"(?:^|(?<=[.?!] ))[ \t>*_-]*{ANSWER_LABEL}[:.][*_]*[ \t]*[-*$(]*[^\W_].*"
    rf"|^(?:#+ +|\*\*){ANSWER_LABEL}:?[*_]*\s*$"  # a heading
    r"|(?<!`)<summary\b.*",  # its <details> is misspelt
    re.I | re.M,
)


def export_problems(path: Path | None, output_directory: Path, report: Reporter) -> None:
    """Write the two pages for the notebook at `path`, or for the course's own problems if it is None."""
    path = path or BUNDLED_PROBLEMS
    cells = read_notebook(path).cells
    title, has_instructions = _extract_title(cells)
    questions = []
    for number, cell in enumerate(cells, 1):
        try:
            questions.append(_render_question(cell))
        except ValueError as error:
            raise ValueError(f"{path.name}, cell {number}, {error}") from None

    answers = [render_cell(cell) for cell in cells]
    render = partial(
        TEMPLATES.get_template("problems.html").render, title=title, has_instructions=has_instructions
    )
    pages = {
        "problems.html": render(cells=questions, has_answers=False).encode(),
        "problems-with-answers.html": render(cells=answers, has_answers=True).encode(),
    }
    write_outputs(output_directory, pages.items(), report, producer="problems", is_public=True)
    for name in pages:
        report(f"Wrote {output_directory / name}")


def _extract_title(cells: list[Any]) -> tuple[str, bool]:
    """Return the title and whether the author's own text follows it, and remove the title from the first cell.

    The paragraphs of the course's introduction are removed too, since they are about using the notebook.
    """
    if not cells or cells[0].cell_type != "markdown":
        return "Problems", False
    title = TITLE.match(source := cells[0].source)
    _, *introduction = read_notebook(BUNDLED_PROBLEMS).cells[0].source.split("\n\n")
    paragraphs = source[title.end() if title else 0 :].split("\n\n")
    text = cells[0].source = "\n\n".join(one for one in paragraphs if one.strip() not in introduction).strip(
        "\n"
    )
    return title[1].strip() if title else "Problems", bool(text) and not text.startswith("#")


def _render_question(cell: Any) -> Markup:
    """Render `cell` without its answers. Raise ValueError if some part of it could be either."""
    tags = [tag.lower() for tag in cell.metadata.get("tags", [])]
    if has_answer_tag(cell):
        return Markup()
    if cell.cell_type != "markdown":
        if cell.get("outputs") and "question" not in tags:
            raise ValueError("has an output that may be an answer. Tag the cell `question` or `answer`.")
        return render_cell(cell)
    source = "".join(map(_get_question_text, split_details(remove_comments(cell.source))))
    if "question" not in tags and (answer := VISIBLE_ANSWER.search(source)):
        raise ValueError(
            f"has the line {answer[0].strip()!r} outside <details>. Move it inside, or tag the cell `question`."
        )
    return render_cell(NotebookNode(cell, source=source))


def _get_question_text(part: str | Details) -> str:
    if isinstance(part, str):
        return part
    if not part.has_label and not part.has_question:
        raise ValueError(
            f"has the summary {part.summary!r}, which may be a question or an answer. "
            'Move its text above or below it, and write "Show the answer" there.'
        )
    return f"\n\n{part.summary}\n\n" if part.has_question else ""
