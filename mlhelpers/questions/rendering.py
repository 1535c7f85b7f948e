"""Lay out a question and its solution as Markdown, and convert that to HTML."""

from base64 import b64encode
from functools import cache
from html import escape
from io import BytesIO

from markdown import Markdown
from PIL import Image

from mlhelpers.questions.answers import Choice
from mlhelpers.questions.question import Figure, Question
from mlhelpers.utils.formulas import FormulaRenderer, convert_markdown, render_mathml
lazy from mlhelpers.plot.figures import PIXEL_RATIO

MISTAKE_INTRODUCTION = "Your answer matches a usual mistake. "
# Inline, because an LMS keeps no style sheet.
TABLE_TAG = '<table border="1" cellpadding="4" style="border-collapse: collapse; margin-bottom: 0.8em">'


def format_question(question: Question, image: str, instruction: str | None = None) -> str:
    """Return the Markdown of `question` without its options. `image` is the markup of its figure."""
    instruction = question.answer.instruction if instruction is None else instruction
    paragraphs = [question.scenario.strip(), image, f"{question.prompt} {instruction}".strip()]
    return "\n\n".join(filter(None, paragraphs))


def format_options(question: Question) -> list[str]:
    options = question.answer.options_by_letter if isinstance(question.answer, Choice) else {}
    return [f"({letter}) {text}" for letter, text in options.items()]


def format_steps(question: Question, with_marks: bool) -> str:
    return "\n\n".join(f"{step}\u00a0[1]" if with_marks else step for step in question.steps)


def format_answer(question: Question) -> str:
    accepted_range = question.answer.accepted_range
    return f"**{question.answer.text}**" + (f" (accepted: {accepted_range})" if accepted_range else "")


def format_distractors(question: Question) -> str:
    return "\n".join(f"- *{answer.text}* → {text}" for text, answer in question.distractors.items())


def format_marks(marks: int) -> str:
    return f"{marks} mark{'s' * (marks != 1)}"


def render_image(figure: Figure | None, url: str = "") -> str:
    """Return an `img` element, or "" for no figure. With no `url`, the PNG is embedded."""
    if figure is None:
        return ""
    width = round(Image.open(BytesIO(figure.png)).width / PIXEL_RATIO)
    url = url or f"data:image/png;base64,{b64encode(figure.png).decode()}"
    return f'<img src="{url}" alt="{escape(figure.alt)}" width="{width}" style="max-width: 100%">'


def render_html(source: str, render_formula: FormulaRenderer = render_mathml) -> str:
    """Convert Markdown to HTML.

    >>> render_html("*a* $x_1 * y_1$", lambda formula, is_block: f"[{formula}]")
    '<p><em>a</em> [x_1 * y_1]</p>'
    """
    html = convert_markdown(source, _get_converter().reset().convert, render_formula)
    return html.replace("<table>", TABLE_TAG)


def render_inline_html(source: str, render_formula: FormulaRenderer = render_mathml) -> str:
    return render_html(source, render_formula).removeprefix("<p>").removesuffix("</p>")


@cache
def _get_converter() -> Markdown:
    return Markdown(extensions=["tables", "fenced_code"])
