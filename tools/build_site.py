"""Build the course as a static site in `site/`: `uv run --group site tools/build_site.py`.

The lessons are run, to draw their explorers, and nothing is fetched. A broken link inside the site fails the build.
"""

import re
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote, urlsplit

import nbformat
from bs4 import BeautifulSoup
from myst_parser.mdit_to_docutils.base import default_slugify
from sphinx.cmd.build import build_main

import mlhelpers as ml
from mlhelpers.publishing.explorers import FRAMES_DIRECTORY, render_explorers
from mlhelpers.utils.files import write_atomically
from mlhelpers.utils.parallel import map_in_threads

ROOT = Path(__file__).parent.parent
PAGES = [
    "docs/*.*",
    "notebooks/*.ipynb",
    "notebooks/labs/*.ipynb",
    "notebooks/assignments/*.ipynb",
    "data/README.md",
    "CHANGELOG.md",
    "LICENSE",
]
MENU = {
    "Start": ["docs/getting-started", "docs/installing"],
    "Lessons": [
        "notebooks/[0-9]*",
        "notebooks/problems",
        "notebooks/glossary",
        "notebooks/formulas",
        "notebooks/choosing_a_model",
    ],
    "Labs": ["notebooks/labs/*"],
    "Assignments": ["notebooks/assignments/*"],
    "For instructors": [
        "docs/teaching",
        "docs/questions",
        "docs/grading",
        "docs/writing-assignments",
        "docs/sandbox",
    ],
    "Manual": ["docs/models", "docs/your-own-data", "api/*", "docs/performance"],
    "About": ["data/README", "docs/contributing", "CHANGELOG"],
}


def collect_sources(source: Path) -> None:
    """Copy the sources in their own layout, so that the links between them hold."""
    for path in (path for pattern in PAGES for path in ROOT.glob(pattern)):
        (copy := source / path.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    list(
        map_in_threads(
            prepare_notebook,
            sorted([*source.glob("notebooks/*.ipynb"), *source.glob("notebooks/labs/*.ipynb")]),
        )
    )
    menus = [
        "\n".join(["```{toctree}", ":hidden:", ":glob:", f":caption: {caption}", *pages, "```"])
        for caption, pages in MENU.items()
    ]
    front = (ROOT / "README.md").read_text()
    (source / "index.md").write_text("\n\n".join([front, *menus]))
    (source / "api").mkdir()
    for module in ml, ml.plot, ml.explore:
        (source / "api" / f"{module.__name__}.rst").write_text(format_api_page(module))


def prepare_notebook(path: Path) -> None:
    """Pre-render the explorers, embed the attachments, and spell links to headings as Sphinx does."""
    notebook, frames = render_explorers(path)
    for name, png in frames.items():
        write_atomically(path.parent / name, png)
    for cell in notebook.cells:
        if "alt" in cell.metadata:
            cell.metadata.mystnb = {"image": {"alt": cell.metadata.alt}}
        for name, data in cell.pop("attachments", {}).items():  # which Sphinx does not know
            cell.source = cell.source.replace(
                f"attachment:{name}", f"data:image/png;base64,{data['image/png']}"
            )
        cell.source = re.sub(r"(?<=\.ipynb#)[^)]+", lambda match: default_slugify(match[0]), cell.source)
    nbformat.write(notebook, path)


def format_api_page(module: object) -> str:
    title = f"API: {module.__name__}"
    parts = [f"{title}\n{'=' * len(title)}", f".. automodule:: {module.__name__}"]
    members = {name: getattr(module, name) for name in module.__all__}
    entries = [name for name, member in members.items() if callable(member)]
    for name in sorted(entries, key=lambda name: not name[0].isupper()):
        is_class = isinstance(members[name], type)
        parts.append(
            f".. autoclass:: {name}\n   :members:\n   :inherited-members:"
            if is_class
            else f".. autofunction:: {name}"
        )
    return "\n\n".join(parts) + "\n"


def find_broken_links(site: Path) -> list[str]:
    """Sphinx checks the links that it makes. This also checks those in raw HTML, and every anchor and picture."""
    pages = {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in site.resolve().rglob("*.html")}
    anchors = {path: {"", *(tag["id"] for tag in page.find_all(id=True))} for path, page in pages.items()}
    broken = []
    for path, page in pages.items():
        for tag in page.select("a[href], img[src]") if "_static" not in path.parts else []:
            link = urlsplit(tag.get("href") or tag.get("src") or "")
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            if not link.scheme and not (
                target.exists() and unquote(link.fragment) in anchors.get(target, {""})
            ):
                broken.append(f"{path.name}: {link.geturl()}")
    return broken


def build_site(source: Path, site: Path) -> list[str]:
    """Build the site, and return the errors."""
    options = ["--conf-dir", str(ROOT / "tools" / "site"), "--doctree-dir", str(source / ".doctrees")]
    failed = build_main([*options, "--quiet", "--fail-on-warning", str(source), str(site)])
    if (frames := source / "notebooks" / FRAMES_DIRECTORY).exists():
        shutil.copytree(frames, site / "notebooks" / FRAMES_DIRECTORY)
    errors = find_broken_links(site)
    if failed:
        errors.append("Sphinx gave the warnings above.")
    return errors


if __name__ == "__main__":
    with TemporaryDirectory() as directory:  # myst-nb leaves files beside the site
        collect_sources(source := Path(directory, "source"))
        if errors := build_site(source, site := Path(directory, "site")):
            sys.exit("\n".join(errors))
        shutil.rmtree(ROOT / "site", ignore_errors=True)
        shutil.move(site, ROOT / "site")
    print("Open site/index.html.")
