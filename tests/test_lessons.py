"""Checks on the lessons that nbval does not make."""

import ast
import re
import subprocess
import sys
from contextlib import redirect_stdout
from io import StringIO
from itertools import pairwise, product

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest

import mlhelpers as ml
from tests.lessons import DECKS, LABS, LESSONS, ROOT, each_deck, list_code_cells, list_slide_types


@pytest.mark.parametrize("lesson", LESSONS + LABS, ids=lambda path: path.stem)
def test_lesson_is_saved_from_one_clean_run(lesson):
    cells = list_code_cells(lesson)
    # nbval compares nothing for a cell that was never run.
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    for cell in cells:
        fails = any(output.output_type == "error" for output in cell.outputs)
        assert cell.metadata.get("tags", []) == ["raises-exception"] * fails
        assert "NBVAL" not in cell.source
        assert all(output.get("name") != "stderr" for output in cell.outputs)
    assert "jupyter.widget" not in lesson.read_text()


@pytest.mark.parametrize(
    "page", [*LESSONS, *LABS, ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda path: path.stem
)
def test_link_targets_exist(page):
    targets = re.findall(r"\]\((?!https?:|attachment:)([\w./-]+)[^)]*\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.slow
def test_nbval_detects_changed_digit_in_value_and_alt_text(tmp_path):
    notebook = nbformat.read(ROOT / "notebooks" / "01_distances_with_tile.ipynb", as_version=4)
    results = [
        output.data for cell in notebook.cells for output in cell.get("outputs", []) if "data" in output
    ]
    value = next(data for data in results if data["text/plain"].startswith("array([1.281"))
    figure = next(data for data in results if "1.281" in data.get("text/html", ""))
    value["text/plain"] = value["text/plain"].replace("1.281", "1.282")
    figure["text/html"] = figure["text/html"].replace("1.281", "1.282")
    nbformat.write(notebook, tmp_path / "changed.ipynb")
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-n0",
        "-c",
        ROOT / "pyproject.toml",
        tmp_path / "changed.ipynb",
    ]
    assert " 2 failed, " in subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout


def read_sections(lesson):
    """The text under each main heading, by the link to it. The whole lesson has the link with no heading."""
    text = "\n".join(cell.source for cell in nbformat.read(lesson, 4).cells).replace("*", "")
    parts = (part.partition("\n") for part in text.split("\n## ")[1:])
    texts = {
        f"{lesson.name}#{title.replace('`', '').replace(' ', '-')}": title + text for title, _, text in parts
    }
    return texts | {lesson.name: text}


def test_glossary_terms_occur_in_linked_sections():
    texts = {link: text.casefold() for lesson in DECKS for link, text in read_sections(lesson).items()}
    (glossary,), (formulas,) = (
        nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", 4).cells for name in ("glossary", "formulas")
    )
    entries = re.findall(r"- \*\*(.+?)\.\*\* (.*)", glossary.source)
    assert len(entries) == glossary.source.count("\n- ") > 100
    links = [(word, link) for word, meaning in entries for link in re.findall(r"\]\((\S+)\)", meaning)]
    assert [(word, link) for word, link in links if word.casefold() not in texts[link]] == []
    assert set(re.findall(r"\d\]\((\S+)\)", formulas.source)) <= texts.keys()


@each_deck
def test_lesson_links_to_glossary_and_formulas(lesson):
    assert {"glossary", "formulas"} <= set(re.findall(r"\]\((\w+)\.ipynb", lesson.read_text()))


def execute_cell(source, names):
    """Return what a cell prints and what it displays."""
    *steps, last = ast.parse(source).body
    with redirect_stdout(StringIO()) as printed:
        try:
            exec(ast.unparse(steps), names)
            shown = (eval if isinstance(last, ast.Expr) else exec)(ast.unparse(last), names)
        except (IndexError, KeyError, TypeError) as error:  # some cells fail on purpose
            shown = error
    plt.close("all")
    return printed.getvalue(), getattr(shown, "alt", None) or getattr(shown, "caption", None) or repr(shown)


@pytest.mark.slow
@each_deck
def test_rerun_cell_gives_same_output(lesson):
    """A learner who scrolls back and runs a cell again sees what its text describes."""
    sources, names = [cell.source for cell in list_code_cells(lesson)], {}
    first = [execute_cell(source, names) for source in sources]
    volatile_snippets = ("milliseconds(", 'pebbles["Pip"] + 1')  # a timing, and a counter
    for source, shown in zip(sources, first, strict=True):
        if not any(text in source for text in volatile_snippets):
            assert execute_cell(source, dict(names)) == shown, source


def test_readme_example_runs(tmp_path):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    assert float(subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path)) > 0.9
    assert (tmp_path / "tree.png").exists()


@each_deck
def test_slides_keep_long_prose_in_notes_and_answers_in_fragments(lesson):
    cells = list(zip(nbformat.read(lesson, 4).cells, list_slide_types(lesson), strict=True))
    assert set(list_slide_types(lesson)) == {"slide", "fragment", "notes", "skip"}
    shown = [
        cell.source for cell, kind in cells if kind in ("slide", "fragment") and cell.cell_type == "markdown"
    ]
    assert max(len(paragraph.split()) for text in shown for paragraph in text.split("\n\n")) <= 75
    for (question, its_kind), (answer, kind) in pairwise(cells):
        if "<details>" in answer.source:
            assert answer.source.startswith("<details>")
            assert (kind, its_kind in ("slide", "fragment"), "**Predict:**" in question.source) == (
                "fragment",
                True,
                True,
            )


@each_deck
def test_lesson_has_objectives_and_alt_text(lesson):
    assert "**By the end, you will be able to**" in lesson.read_text()
    assert all(cell.metadata.get("alt") for cell in list_code_cells(lesson) if "plt.show()" in cell.source)


def test_lesson_12_gives_a_tie_to_the_lower_threshold():
    (source,) = [cell.source for cell in list_code_cells(DECKS[12]) if "def best_threshold" in cell.source]
    exec(source.rpartition("\n")[0], names := {"np": np, "ml": ml})
    for labels in product("AB", repeat=7):
        if len(set(labels)) == 2:
            expected = ml.DecisionTree().fit(np.arange(7)[:, None], labels).root_.threshold
            assert names["best_threshold"](np.arange(7), labels) == expected, labels
