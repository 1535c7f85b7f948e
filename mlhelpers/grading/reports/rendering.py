"""What the three kinds of page share: the template environment and the names of the feedback pages."""

import re
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from mlhelpers.grading.reports.markup import render_instructor_markdown, render_student_markdown
from mlhelpers.grading.sheets import format_points

SAFE_NAME = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)\b)\w[\w ,.()@-]{0,59}", re.I)


def get_page_name(label: str) -> str:
    """Return `label` as a file name if every system allows it, and otherwise a similar name that is unique."""
    if not SAFE_NAME.fullmatch(label) or label.casefold() != label.lower():  # macOS takes ß for ss
        label = f"{re.sub(r'[^0-9A-Za-z]+', '_', label)[:40]}_{sha256(label.encode()).hexdigest()[:8]}"
    return f"{label}.html"


def stream_page(template_name: str, **context: Any) -> Iterator[bytes]:
    """Render a page piece by piece, since a class's answers may hold many images."""
    return (
        chunk.encode(errors="replace") for chunk in TEMPLATES.get_template(template_name).generate(context)
    )


TEMPLATES = Environment(loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined)
TEMPLATES.filters |= {
    "points": format_points,
    "page_name": get_page_name,
    "instructor_markdown": render_instructor_markdown,
    "student_markdown": render_student_markdown,
}
