"""Sphinx's settings for `tools/build_site.py`."""

from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator

from mlhelpers import publishing
from mlhelpers.utils.formulas import render_mathml

project = html_title = "Neighbours and trees"
author = "the mlhelpers authors"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

nb_execution_mode = "off"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
default_role = "code"
autodoc_typehints = "none"
napoleon_use_ivar = True

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "use_fullscreen_button": False,
    "footer_content_items": [],
    "navbar_persistent": [],
}
html_static_path = ["static", *map(str, Path(publishing.__file__).parent.glob("explorer.*s"))]
html_css_files, html_js_files = ["explorer.css", "course.css"], ["explorer.js", "course.js"]
html_copy_source = html_use_index = False
html_math_renderer = "mathml"


def _visit_formula(page: HTML5Translator, node: nodes.Element) -> None:
    block = isinstance(node, nodes.math_block)
    formula = render_mathml(node.astext(), block)
    page.body.append(f'<div class="formula">{formula}</div>' if block else formula)
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (_visit_formula, None), (_visit_formula, None))
