"""`mlhelpers quiz`, read back from the files that it writes."""

import re
import zipfile
from base64 import b64decode
from xml.etree import ElementTree

import nbformat
import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from nbconvert.filters import markdown2html

from mlhelpers.cli import main
from mlhelpers.questions import Number
from mlhelpers.questions.catalogue import list_bank_types
from mlhelpers.questions.export.lms import convert_for_lms
from mlhelpers.questions.export.quiz import Quiz, choose_types
from tests.lessons import ROOT

SEED = 918273645
TITLE = 'A/B <i>"x"</i> & $5 *or* $6 期末'
TYPE_COUNT = len(list_bank_types())


def run_quiz(directory, *options):
    return CliRunner().invoke(main, ["quiz", "--out", str(directory), *map(str, options)])


def write_quiz(directory, *options):
    result = run_quiz(directory, *options)
    assert result.exit_code == 0, result.output
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in directory.glob("[!.]*/*")}


def write_whole_bank(directory, output_format):
    """Write two variants of every type, and return the questions that the files should hold."""
    options = ["--count", TYPE_COUNT, "--versions", 2, "--seed", SEED, "--title", TITLE]
    write_quiz(directory, "--format", output_format, *options)
    return Quiz.from_types(choose_types(list_bank_types(), [], TYPE_COUNT, SEED), TITLE, SEED, 2)


def get_text(html):
    return BeautifulSoup(html, "html.parser").text


def test_pages_have_the_same_marks_and_only_keys_have_answers(tmp_path):
    quiz = write_whole_bank(tmp_path, "html")
    papers, keys = (
        [BeautifulSoup(path.read_bytes(), "html.parser") for path in sorted(tmp_path.glob(f"{name}/*"))]
        for name in ("papers", "keys")
    )
    assert [h.text for h in papers[0].select("h2")] == [h.text for h in papers[1].select("h2")]
    for index, (paper, key) in enumerate(zip(papers, keys, strict=True)):
        assert paper.h1.text == key.h1.text == TITLE
        assert str(SEED) in key.text and str(SEED) not in str(paper)
        assert not re.search(
            r"[Ll]esson|accepted:|\[1\]|<strong>", str(paper).replace("base64", " ").split("<body>")[1]
        )
        sections = zip(paper.select("section"), key.select("section"), quiz.get_version(index), strict=True)
        for on_paper, in_key, (_, question) in sections:
            assert in_key.select_one(".solution strong").text == question.answer.text
            assert in_key.text.count("[1]") == question.marks
            assert "$" not in in_key.text
            assert [*map(str, on_paper.find_all(recursive=False)[1:-1])] == [
                *map(str, in_key.find_all(recursive=False)[1:-1])
            ]
    assert all(
        a.text != b.text or a.img != b.img
        for a, b in zip(*(paper.select("section") for paper in papers), strict=True)
    )


@pytest.mark.parametrize("output_format", ["html", "notebook"])
def test_same_seed_gives_the_same_files(tmp_path, output_format):
    first, second = (write_quiz(tmp_path / name, "--seed", 4, "--format", output_format) for name in "ab")
    assert first == second
    assert len(first) == 4


def test_random_seed_is_logged_so_a_replaced_exam_can_be_written_again(tmp_path):
    first, second = write_quiz(tmp_path, "--lessons", "8-9"), write_quiz(tmp_path, "--lessons", "8-9")
    assert first["papers/version-1.html"] != second["papers/version-1.html"]
    options = re.search(r"quiz (.*)  #", (tmp_path / "seeds.txt").read_text())[1]
    assert write_quiz(tmp_path, *options.split()) == first


@pytest.mark.slow
def test_notebook_paper_has_no_answer_and_keeps_its_title_as_text(tmp_path):
    write_whole_bank(tmp_path, "notebook")
    paper, key = (nbformat.read(tmp_path / name / "version-1.ipynb", 4) for name in ("papers", "keys"))
    nbformat.validate(paper)
    assert get_text(markdown2html(paper.cells[0].source)).startswith(TITLE)
    assert not re.search(rf"{SEED}|<details|Answer:|Lesson", "".join(cell.source for cell in paper.cells))
    for on_paper, in_key in zip(paper.cells[1::2], key.cells[1:], strict=True):
        assert on_paper.source.split("\n\n", 2)[2] in in_key.source
        assert on_paper.get("attachments") == in_key.get("attachments")


@pytest.mark.slow
def test_moodle_xml_has_a_pool_for_each_question_with_its_tolerance_feedback_and_figure(tmp_path):
    quiz = write_whole_bank(tmp_path, "moodle")
    elements = iter(ElementTree.parse(tmp_path / "moodle.xml").getroot())
    assert not (tmp_path / "papers").exists()
    for pool in quiz.pools:
        _, _, title, _ = next(elements).findtext("category/text").split("/")
        assert get_text(title) == TITLE
        for question, element in zip(map(convert_for_lms, pool.variants), elements, strict=False):
            (right,) = element.findall("answer[@fraction='100']")
            if isinstance(question.answer, Number):
                assert float(right.findtext("text")) == question.answer.rounded_value
                assert float(right.findtext("tolerance")) == pytest.approx(question.answer.max_error)
            else:
                assert get_text(right.findtext("text")) == question.answer.value
            feedback = [
                answer.findtext("feedback/text") for answer in element.findall("answer[@fraction='0']")
            ]
            assert len(feedback) == len(question.distractors) and all(feedback)
            assert element.findtext("defaultgrade") == str(pool.marks)
            assert (
                element.findtext("generalfeedback/text").count(r"\(")
                == "".join(question.steps).count("$") / 2
            )
            files = [b64decode(file.text) for file in element.findall("questiontext/file")]
            assert files == ([question.figure.png] if question.figure else [])
    assert next(elements, None) is None


@pytest.mark.slow
def test_qti_has_a_group_for_each_question_with_its_tolerance_feedback_and_figure(tmp_path):
    quiz = write_whole_bank(tmp_path, "qti")
    with zipfile.ZipFile(tmp_path / "qti.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    (content,) = [content for content in files.values() if b"<questestinterop" in content]
    root = ElementTree.fromstring(re.sub(rb'xmlns="[^"]*"', b"", content))
    assert root.find("assessment").get("title") == TITLE
    for pool, group in zip(quiz.pools, root.findall(".//section/section"), strict=True):
        assert (group.findtext(".//selection_number"), float(group.findtext(".//points_per_item"))) == (
            "1",
            pool.marks,
        )
        for question, item in zip(map(convert_for_lms, pool.variants), group.findall("item"), strict=True):
            answer, text = (
                question.answer,
                BeautifulSoup(item.findtext("presentation/material/mattext"), "html.parser"),
            )
            (condition,) = [one for one in item.iter("respcondition") if one.findtext("setvar") == "100"]
            if isinstance(answer, Number):
                bounds = [
                    float(condition.findtext(f".//{tag}")) - answer.rounded_value
                    for tag in ("vargte", "varlte")
                ]
                assert bounds == pytest.approx([-answer.max_error, answer.max_error])
            else:
                label = item.find(f".//response_label[@ident='{condition.findtext('.//varequal')}']")
                assert get_text(label.findtext(".//mattext")).replace("\u2019", "'") == answer.value
            assert len(item.findall("itemfeedback")) == 1 + (
                1 if isinstance(answer, Number) else len(question.distractors)
            )
            assert (
                item.findtext("itemfeedback//mattext").count('class="equation_image"')
                == "".join(question.steps).count("$") / 2
            )
            assert (len(text.select("table[border]")), len(text.select("pre"))) == (
                "|" in question.scenario,
                "```" in question.scenario,
            )
            images = [
                (image["alt"], files[image["src"].partition("/")[2]])
                for image in text.select("img:not(.equation_image)")
            ]
            assert images == ([(question.figure.alt, question.figure.png)] if question.figure else [])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--lessons", "8", "--count", 5], "only 4 question types"),
        (["--lessons", "10-4"], "run upwards within 0-23"),
        (["--lessons", "4-99999999"], "run upwards within 0-23"),
        (["--lessons", "trees"], "such as 4-10,12"),
        (["--count", 0], "--count"),
        (["--versions", 501], "--versions"),
        (["--seed", -1], "--seed"),
        (["--format", "pdf"], "--format"),
        (["--title", " "], "--title"),
        (["--title", "a\x1bb"], "--title"),
    ],
)
def test_invalid_option_is_named_and_nothing_is_written(tmp_path, options, message):
    result = run_quiz(tmp_path / "out", *options)
    assert result.exit_code != 0 and message in result.output
    assert list(tmp_path.iterdir()) == []


def read_documented_type():
    return re.search(r"```python\n(.*?)```", (ROOT / "docs/contributing.md").read_text(), re.DOTALL)[1]


@pytest.mark.parametrize("output_format", ["html", "notebook", "moodle", "qti"])
def test_type_from_the_contributing_guide_is_in_the_quiz(tmp_path, output_format):
    (path := tmp_path / "my_types.py").write_text(read_documented_type())
    files = write_quiz(
        tmp_path / "out",
        "--types",
        path,
        "--count",
        2,
        "--versions",
        2,
        "--seed",
        0,
        "--format",
        output_format,
    )
    assert all(b"Hamming distance" in content for content in files.values()) and files


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Number(count)", "Number(total)", r"my_types.py, line \d+: NameError"),
        ("(rng):", "(rng)", "SyntaxError"),
        ('positions."],', 'positions."] * count,', "same number of steps"),
        ("7 - count", "count", "a mistake equal to the answer"),
        ("@define", "# ", "no function under"),
    ],
)
def test_faulty_type_is_named_and_nothing_is_written(tmp_path, old, new, message):
    (path := tmp_path / "my_types.py").write_text(read_documented_type().replace(old, new))
    assert re.search(message, run_quiz(tmp_path / "out", "--types", path).output)
    assert not (tmp_path / "out").exists()
