"""Read a notebook for publication, and render its cells as HTML."""

from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
lazy from nbconvert import HTMLExporter

from mlhelpers.grading.assignment.cells import Cell
from mlhelpers.publishing.details import expand_details, split_details
from mlhelpers.utils.formulas import render_mathml, replace_formulas

TEMPLATES = Environment(
    loader=PackageLoader("mlhelpers.publishing", "."), autoescape=True, undefined=StrictUndefined
)


def read_notebook(path: Path) -> Any:
    """Load `path`. Raise ValueError if it is damaged, or if publishing it could disclose an answer."""
    try:
        notebook = nbformat.read(path, as_version=4)
    except ValueError, nbformat.ValidationError:
        raise ValueError(f"{path} is damaged, or is not a notebook.") from None
    for number, cell in enumerate(notebook.cells, 1):
        if Cell.from_node(cell).has_secret:
            raise ValueError(
                f"{path.name}, cell {number}, holds a solution, a hidden test or a rubric. "
                "Use the students' copy that `mlhelpers release` writes."
            )
        try:
            split_details(cell.source if cell.cell_type == "markdown" else "")
        except ValueError as error:
            raise ValueError(f"{path.name}, cell {number}, {error}.") from None
    return notebook


def has_answer_tag(cell: Any) -> bool:
    return any(tag.lower() in ("answer", "solution") for tag in cell.metadata.get("tags", []))


def render_cell(cell: Any, answer_class: str = "") -> Markup:
    """Render `cell` with its formulas as MathML, and its answers open and in the CSS class `answer_class`."""
    source = cell.source
    if cell.cell_type == "markdown":
        source = replace_formulas(expand_details(source, answer_class), render_mathml)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.from_dict({**cell, "source": source})])
    return Markup(_get_exporter().from_notebook_node(notebook)[0])


@cache
def _get_exporter() -> Any:
    return HTMLExporter(
        template_name="basic",
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        exclude_anchor_links=True,
    )
