"""Render Markdown and TeX as HTML that needs no script. A student's text cannot add markup of its own."""

import re
from contextlib import suppress
from html import escape
from typing import Any, override
from xml.etree import ElementTree

import mistune
from markupsafe import Markup

from mlhelpers.utils.formulas import convert_markdown, render_mathml

MAX_MARKDOWN_LENGTH = 20_000  # longer text is shown as it was typed, since parsing can take quadratic time
MATHML_TAG = re.compile(
    r"math|m(row|[ino]|text|space|su[bp]|subsup|frac|sqrt|root|over|under(over)?|table|t[rd]|style)"
)
MATHML_ATTRIBUTES = {"display", "mathvariant", "stretchy", "fence", "accent", "linethickness", "columnalign"}


class InertRenderer(mistune.HTMLRenderer):
    """Escapes HTML, and writes links and images as text, so no attribute holds anything that a student typed."""

    @override
    def link(self, text: str, url: str, title: str | None = None) -> str:
        return text if escape(url) == text else f"{text} ({escape(url)})"

    @override
    def image(self, text: str, url: str, title: str | None = None) -> str:
        return f"[image: {text}]"

    @override
    def block_code(self, code: str, info: str | None = None) -> str:
        return super().block_code(code)

    @override
    def heading(self, text: str, level: int, **attrs: Any) -> str:
        return f"<p><b>{text}</b></p>"


_convert_trusted = mistune.create_markdown(escape=False, plugins=["table", "strikethrough"])
_convert_untrusted = mistune.create_markdown(
    renderer=InertRenderer(), hard_wrap=True, plugins=["table", "strikethrough"]
)


def render_instructor_markdown(source: str) -> Markup:
    """This keeps the HTML in `source`, so never pass it a student's text."""
    return Markup(convert_markdown(source, lambda text: str(_convert_trusted(text)), _render_formula))


def render_student_markdown(source: str) -> Markup:
    r"""Render `source` with its HTML as text.

    >>> print(render_student_markdown("*a* <b>"), end="")
    <p><em>a</em> &lt;b&gt;</p>
    """
    if len(source) <= MAX_MARKDOWN_LENGTH:
        with suppress(RecursionError):
            return Markup(
                convert_markdown(source, lambda text: str(_convert_untrusted(text)), _render_formula)
            )
    return Markup('<div class="text">{}</div>').format(source)


def _render_formula(formula: str, is_block: bool) -> str:
    """The converter copies text into its output unescaped, so that is parsed again, and only MathML is kept."""
    with suppress(Exception):  # it raises many kinds for TeX that it does not know
        root = ElementTree.fromstring(render_mathml(formula, is_block))
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            element.attrib = {name: value for name, value in element.items() if name in MATHML_ATTRIBUTES}
        if all(MATHML_TAG.fullmatch(element.tag) for element in root.iter()):
            return ElementTree.tostring(root, "unicode", short_empty_elements=False)
    return f"<code>${escape(formula)}$</code>"
