"""Export a quiz as Moodle XML, with one category for each question's pool of variants."""

from base64 import b64encode
from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from mlhelpers.questions.answers import Choice, Number
from mlhelpers.questions.export.lms import (
    convert_for_lms,
    explain_option,
    format_lms_solution,
    get_lms_instruction,
)
from mlhelpers.questions.export.quiz import Quiz
from mlhelpers.questions.question import Question
from mlhelpers.questions.rendering import (
    MISTAKE_INTRODUCTION,
    format_marks,
    format_question,
    render_html,
    render_image,
)


def export_moodle(quiz: Quiz) -> bytes:
    root = Element("quiz")
    for number, pool in enumerate(quiz.pools, 1):
        name = f"{number:02} {pool.type.title.replace('`', '')}"
        # A single slash separates categories, and Moodle removes whatever looks like a tag from their names.
        parts = [quiz.title, f"{name} ({format_marks(pool.marks)})"]
        path = "/".join(escape(part, quote=False).replace("/", "&#47;") for part in parts)
        _add_text(SubElement(root, "question", type="category"), "category", f"$course$/top/{path}")
        for variant_number, question in enumerate(pool.variants, 1):
            root.append(_create_question(f"{name}, variant {variant_number}", convert_for_lms(question)))
    indent(root)
    return tostring(root, "utf-8", xml_declaration=True)


def _create_question(name: str, question: Question) -> Element:
    answer, figure = question.answer, question.figure
    element = Element("question", type="numerical" if isinstance(answer, Number) else "multichoice")
    _add_text(element, "name", name)
    source = format_question(
        question, render_image(figure, "@@PLUGINFILE@@/figure.png"), get_lms_instruction(question)
    )
    text = _add_html(element, "questiontext", source)
    if figure:
        SubElement(text, "file", name="figure.png", path="/", encoding="base64").text = b64encode(
            figure.png
        ).decode()
    _add_html(element, "generalfeedback", format_lms_solution(question))
    SubElement(element, "defaultgrade").text = str(question.marks)

    if isinstance(answer, Choice):
        for tag, value in {"single": "true", "shuffleanswers": "false", "answernumbering": "abc"}.items():
            SubElement(element, tag).text = value
        for option in answer.options:
            choice = _add_html(element, "answer", option)
            choice.set("fraction", "100" if option == answer.value else "0")
            _add_html(choice, "feedback", explain_option(question, option))
    else:
        for explanation, number in [("", answer), *question.distractors.items()]:
            assert isinstance(number, Number)
            choice = _add_text(element, "answer", str(number.rounded_value))
            choice.set("fraction", "0" if explanation else "100")
            SubElement(choice, "tolerance").text = f"{number.max_error:.6f}"
            _add_html(choice, "feedback", explanation and MISTAKE_INTRODUCTION + explanation)
    return element


def _add_text(parent: Element, tag: str, text: str) -> Element:
    element = SubElement(parent, tag)
    SubElement(element, "text").text = text
    return element


def _add_html(parent: Element, tag: str, source: str) -> Element:
    element = _add_text(parent, tag, render_html(source, _render_formula))
    element.set("format", "html")
    return element


def _render_formula(formula: str, is_block: bool) -> str:
    """Use the delimiters of Moodle's MathJax filter."""
    return rf"\[{escape(formula)}\]" if is_block else rf"\({escape(formula)}\)"
