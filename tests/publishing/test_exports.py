"""Decks and printed problems, as far as they can be checked with no browser."""

import json
import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import mlhelpers as ml
from mlhelpers.cli import main
from mlhelpers.grading.assignment.notebook import Assignment
from mlhelpers.grading.release import create_student_copy
from mlhelpers.publishing.slides import split_into_slides
from tests.grading.classroom import create_homework, save_notebook
from tests.lessons import each_deck


def set_slide_type(slide_type, cell):
    cell.metadata["slideshow"] = {"slide_type": slide_type}
    return cell


@pytest.fixture
def export_deck(tmp_path):
    def export_deck(code, *options):
        nbformat.write(
            new_notebook(cells=[set_slide_type("slide", new_code_cell(code))]), tmp_path / "my #1.ipynb"
        )
        result = CliRunner().invoke(
            main, ["slides", str(tmp_path / "my #1.ipynb"), "--out", str(tmp_path), *options]
        )
        return result.output if result.exit_code else (tmp_path / "my #1.slides.html").read_text()

    return export_deck


@pytest.mark.slow
def test_slides_execute_notebook_and_escape_captions(export_deck, tmp_path):
    page = export_deck('import mlhelpers as ml\nml.explore.votes(["<b>", "B"])')
    frames = json.loads(BeautifulSoup(page, "html.parser").select_one(".explorer")["data-frames"])
    live = ml.explore.votes(["<b>", "B"])
    for count, frame in enumerate(frames):
        live.controls["votes counted"].value = count
        assert frame["caption"] == live.caption
    assert [frame["sources"] for frame in frames] == [
        [f"frames/my%20%231-0-{count}-{panel}.png" for panel in range(2)] for count in range(3)
    ]
    assert len({path.read_bytes() for path in (tmp_path / "frames").iterdir()}) == 6
    assert "<b>" not in page
    assert ".export_frames(" not in page
    assert not re.search(r'(src|href)="http', page)


def test_slides_refuse_notebook_without_outputs(export_deck):
    assert "never run" in export_deck("1 + 1", "--stills")
    assert "does not run from the top (ZeroDivisionError" in export_deck("1 / 0")


def test_introduction_moves_to_notes_of_next_slide():
    cells = [
        new_markdown_cell("## One"),
        new_markdown_cell("So much for that.\n\nNow look."),
        new_code_cell("2"),
    ]
    slides = split_into_slides([*map(set_slide_type, ["slide", "notes", "slide"], cells, strict=True)])
    assert [[note.source for note in slide.notes] for slide in slides] == [
        ["So much for that."],
        ["Now look."],
    ]


@each_deck
def test_every_slide_has_one_heading(lesson):
    for slide in split_into_slides(nbformat.read(lesson, 4).cells):
        first = slide.cells[0]
        assert bool(slide.heading) != (first.cell_type == "markdown" and first.source.startswith("#")), (
            first.source
        )


def test_problems_print_with_and_without_answers(tmp_path):
    assert CliRunner().invoke(main, ["problems", "--out", str(tmp_path)]).exit_code == 0
    paper, answer_key = ((tmp_path / f"problems{name}.html").read_text() for name in ("", "-with-answers"))
    assert paper.count("<h3") == answer_key.count("<h3") == answer_key.count("<details open") > 30
    assert ("<strong>" in paper, "<details" in paper, "Answer: <strong>" in answer_key) == (
        False,
        False,
        True,
    )
    assert paper.count('src="data:image/png') == answer_key.count('src="data:image/png') > 3


@pytest.mark.parametrize("command", ["slides", "problems"])
@pytest.mark.parametrize("secret_index", [2, 3, 7], ids=["solution", "hidden test", "rubric"])
def test_export_refuses_instructor_cell_and_accepts_students_copy(tmp_path, command, secret_index):
    cells = [set_slide_type("slide", cell) for cell in create_homework()]
    path = save_notebook(tmp_path / "hw.ipynb", cells)
    student_cells = nbformat.reads(create_student_copy(Assignment.from_file(path)), 4).cells
    for cell in student_cells:
        cell.update({"execution_count": 1} if cell.cell_type == "code" else {})
    arguments = [command, str(path), "--out", str(tmp_path / "out"), *["--stills"] * (command == "slides")]

    save_notebook(path, [*student_cells[:secret_index], cells[secret_index]])
    assert f"cell {secret_index + 1}, holds a solution" in CliRunner().invoke(main, arguments).output
    assert not (tmp_path / "out").exists()
    save_notebook(path, student_cells)
    assert CliRunner().invoke(main, arguments).exit_code == 0


def export_problems(directory, cells):
    """Return the HTML of the paper and of the answer key, or the error message."""
    path = save_notebook(
        directory / "exam.ipynb", [new_markdown_cell(c) if isinstance(c, str) else c for c in cells]
    )
    result = CliRunner().invoke(main, ["problems", str(path), "--out", str(directory / "out")])
    names = "problems.html", "problems-with-answers.html"
    return result.output if result.exit_code else [(directory / "out" / name).read_text() for name in names]


PARTS = [
    "QUESTION{0}",
    "`<details>` QUESTION{0}",
    "<details><summary>Show the answer</summary>\n\nSECRET{0}\n\n</details>",
    "<details open><summary><b>Solution (a)</b></summary>SECRET{0}</details> QUESTION{0}",
    '<DETAILS class="x">\n\nSECRET{0}\n\n</DETAILS >',
    "<details><summary>Hint 1</summary><details><summary>It is 5</summary>5</details>SECRET{0}</details>",
    "<details>\n<summary>Why QUESTION{0}?</summary>\n\nSECRET{0}\n\n</details>",
    "<!-- SECRET{0} -->",
]


@given(
    st.sampled_from(["", "# Midterm <1>\n"]),
    st.lists(st.lists(st.sampled_from(PARTS), max_size=3), min_size=1, max_size=2),
)
@pytest.mark.slow
def test_paper_has_title_and_every_question_and_no_answer(tmp_path_factory, title, layout):
    sources = [
        "\n\n".join(part.format(f"{i}{j}") for j, part in enumerate(parts)) for i, parts in enumerate(layout)
    ]
    paper, answer_key = export_problems(tmp_path_factory.getbasetemp(), [title + sources[0], *sources[1:]])
    pattern, page = r"(?:QUESTION|SECRET)\d+", BeautifulSoup(paper, "html.parser")
    assert re.findall(pattern, paper) == re.findall(r"QUESTION\d+", "".join(sources))
    assert re.findall(pattern, answer_key) == re.findall(pattern, "".join(sources))
    assert not page.select("details, summary")
    assert [heading.text for heading in page.select("h1")] == ["Midterm <1>" if title else "Problems"]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("1 + 1? <details>2", "no </details> after it"),
        ("2</details>", "no <details> before it"),
        ("<details><summary>Answer: 2</summary>1 + 1</details>", "may be a question or an answer"),
        *(
            (f"1 + 1?{answer}", "outside <details>")
            for answer in [
                "\n\n**Answer:** 2",
                " Answer: 2",
                "\n**Solution.** It is 2.",
                "\n**Answer (a):** 2",
                "\nCorrect answer: 2",
                "\n### Answer\n2",
                "<detail><summary>Answer</summary>2</detail>",
            ]
        ),
        (new_code_cell("1 + 1", outputs=[new_output("stream", text="2")]), "Tag the cell"),
    ],
)
def test_problems_refuse_ambiguous_cell(tmp_path, cell, message):
    assert re.search(f"cell 2, .*{message}", export_problems(tmp_path, ["# Exam", cell]))


def test_tags_decide_which_page_shows_a_cell(tmp_path):
    cells = [
        new_code_cell("", outputs=[new_output("stream", text=text)], metadata={"tags": [tag]})
        for tag, text in [("question", "GIVEN"), ("Solution", "SECRET")]
    ]
    pages = export_problems(
        tmp_path, ["# Exam\n\nNo calculators. Answer all. Explain your answer: why?\n\nAnswer: ____", *cells]
    )
    assert [re.findall("GIVEN|SECRET|calculator", page) for page in pages] == [
        ["calculator", "GIVEN"],
        ["calculator", "GIVEN", "SECRET"],
    ]


def test_saved_traceback_is_refused_unless_its_cell_is_tagged(tmp_path):
    error = nbformat.v4.new_output("error", ename="KeyError", evalue="'k'", traceback=[])
    cell = nbformat.v4.new_code_cell(
        "{}['k']", execution_count=1, outputs=[error], metadata={"slideshow": {"slide_type": "slide"}}
    )
    for tags, is_refused in ([], True), (["raises-exception"], False):
        cell.metadata.tags = tags
        nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "deck.ipynb")
        result = CliRunner().invoke(
            main, ["slides", str(tmp_path / "deck.ipynb"), "--out", str(tmp_path / "out")]
        )
        assert ("cell 1, shows a traceback" in result.output, result.exit_code != 0) == (
            is_refused,
            is_refused,
        )
