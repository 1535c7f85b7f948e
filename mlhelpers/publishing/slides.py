"""Export lessons as reveal.js decks. Each cell's `slideshow` metadata assigns it to a slide."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from glob import escape
from pathlib import Path
from re import fullmatch
from typing import Any

from markupsafe import Markup
from nbformat.v4 import new_markdown_cell
from pygments.formatters import HtmlFormatter

from mlhelpers.bundle import bundled
from mlhelpers.publishing.details import Details, split_details
from mlhelpers.publishing.explorers import FRAMES_DIRECTORY, is_executed, render_explorers
from mlhelpers.publishing.rendering import TEMPLATES, has_answer_tag, read_notebook, render_cell
from mlhelpers.utils.files import Reporter, write_outputs
from mlhelpers.utils.parallel import map_in_threads

SCRIPTS = ["reveal.js/reveal.js", "reveal.js/notes.js", "explorer.js"]


@dataclass
class Slide:
    heading: str = ""
    cells: list[Any] = field(default_factory=list)
    notes: list[Any] = field(default_factory=list)


def export_slides(paths: Sequence[Path], output_directory: Path, stills: bool, report: Reporter) -> None:
    """Write a deck for each notebook in `paths`, or for every lesson if it is empty.

    Each notebook is executed to render its explorers, unless `stills` is set.
    """
    paths = list(dict.fromkeys(paths)) or sorted(bundled("notebooks").glob("[0-9]*.ipynb"))
    _validate_notebooks(paths, stills)
    output_directory.mkdir(parents=True, exist_ok=True)  # fail before the slow part
    results = map_in_threads(
        lambda path: (read_notebook(path), {}) if stills else render_explorers(path), paths
    )
    for path, (notebook, frames) in zip(paths, results, strict=True):
        name = f"{path.stem}.slides.html"
        files = frames | {name: _render_deck(path.stem, split_into_slides(notebook.cells)).encode()}
        stale_names = _list_frames(output_directory, path.stem)
        write_outputs(
            output_directory, files.items(), report, producer=name, is_public=True, stale_names=stale_names
        )
        report(f"Wrote {output_directory / name}")


def split_into_slides(cells: Sequence[Any]) -> list[Slide]:
    slides: list[Slide] = []
    previous_note = None  # the previous cell, if it is a speaker note that can be split
    for cell in cells:
        metadata = cell.metadata.get("slideshow", {})
        slide_type = metadata.get("slide_type")
        if slide_type == "skip":
            continue
        if slide_type in ("slide", "subslide") or not slides:
            slides.append(Slide(metadata.get("heading", "")))
            if previous_note and previous_note.cell_type == "markdown" and cell.cell_type == "code":
                slides[-1].notes.append(_pop_introduction(previous_note))
        (slides[-1].notes if slide_type == "notes" else slides[-1].cells).append(cell)
        has_answer = cell.cell_type == "markdown" and len(split_details(cell.source)) > 1
        previous_note = cell if slide_type == "notes" and not has_answer else None
    return slides


def _validate_notebooks(paths: Sequence[Path], stills: bool) -> None:
    paths_by_stem: dict[str, Path] = {}
    for path in paths:
        notebook = read_notebook(path)
        if not any("slideshow" in cell.metadata for cell in notebook.cells):
            raise ValueError(f"{path} has no slides: none of its cells has a Slide Type.")
        if stills and not is_executed(notebook):
            raise ValueError(
                f"{path} has cells that were never run. Run it and save it, or leave out --stills."
            )
        for number, cell in enumerate(notebook.cells if is_executed(notebook) else [], 1):
            if _shows_unexpected_error(cell):
                raise ValueError(
                    f"{path.name}, cell {number}, shows a traceback. Fix it and save the notebook, "
                    "or tag the cell `raises-exception` if it fails on purpose."
                )
        if (other := paths_by_stem.setdefault(path.stem.casefold(), path)) != path:
            raise ValueError(f"{other} and {path} would be exported to the same file. Rename one.")


def _shows_unexpected_error(cell: Any) -> bool:
    return (
        any(output.output_type == "error" for output in cell.get("outputs", []))
        and "raises-exception" not in cell.metadata.get("tags", [])
        and cell.metadata.get("slideshow", {}).get("slide_type") != "skip"
    )


def _list_frames(output_directory: Path, stem: str) -> list[str]:
    """Return the names of the frames of the deck `stem` that are on disk."""
    paths = (output_directory / FRAMES_DIRECTORY).glob(f"{escape(stem)}-*.png")
    return [f"{FRAMES_DIRECTORY}/{p.name}" for p in paths if fullmatch(r"(-\d+){3}", p.stem[len(stem) :])]


def _pop_introduction(note: Any) -> Any:
    """Move the last paragraph of `note`, which introduces the next slide, into a new cell.

    A note of one paragraph may also conclude its own slide, so it keeps that paragraph too.
    """
    earlier, _, last = note.source.rpartition("\n\n")
    note.source = earlier or last
    return new_markdown_cell(last)


def _render_slide_cell(cell: Any) -> Markup:
    """Make each answer a fragment, so that it appears one step after its question, unless its cell is one."""
    is_fragment = cell.metadata.get("slideshow", {}).get("slide_type") == "fragment"
    match split_details(cell.source) if is_fragment and cell.cell_type == "markdown" else []:
        case [str(before), Details(has_question=False), str(after)] if not (before + after).strip():
            return render_cell(cell)
    return render_cell(cell, answer_class="fragment")


def _render_deck(title: str, slides: list[Slide]) -> str:
    directory = Path(__file__).parent
    return TEMPLATES.get_template("deck.html").render(
        title=title,
        slides=slides,
        render_slide_cell=_render_slide_cell,
        render_cell=render_cell,
        has_answer_tag=has_answer_tag,
        scripts=[b64encode((directory / name).read_bytes()).decode() for name in SCRIPTS],
        reveal_css=Markup((directory / "reveal.js" / "reveal.css").read_text()),
        syntax_css=Markup("\n".join(HtmlFormatter().get_token_style_defs(".highlight"))),
    )
