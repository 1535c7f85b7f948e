"""Render a tree diagram with Graphviz."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import pygraphviz
from PIL import Image

from mlhelpers.models.tree.node import Node
from mlhelpers.plot.figures import DPI, create_mime_bundle
from mlhelpers.plot.tree_html import render_tree_html
from mlhelpers.utils.validation import check_choice

_LOCK = Lock()


@dataclass(frozen=True, repr=False)
class Diagram:
    """A diagram in Graphviz's DOT language, with its alt text."""

    dot: str
    alt: str
    root: Node

    def image(self) -> Image.Image:
        return Image.open(BytesIO(self.render("png"))).convert("RGB")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the diagram to `path`, in the format of its suffix: .png, .svg, .pdf, .dot or .html."""
        suffix = Path(path).suffix.lower()
        check_choice("file suffix", suffix, [".png", ".svg", ".pdf", ".dot", ".html"])
        Path(path).write_bytes(self.render(suffix[1:]))

    def __repr__(self) -> str:
        return self.alt

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return create_mime_bundle(self.image(), self.alt)

    def render(self, file_format: str) -> bytes:
        """Return the content of a file in the format `file_format`, such as "png"."""
        if file_format in ("dot", "html"):
            return (self.dot if file_format == "dot" else render_tree_html(self.root)).encode()
        with _lock_graphviz():
            graph = pygraphviz.AGraph(string=self.dot)
            if file_format == "png":
                graph.graph_attr.update(dpi=DPI, size="60,60")  # in inches; larger diagrams are shrunk to fit
            return graph.draw(format=file_format, prog="nop2")  # every position is already set


class Size(NamedTuple):
    width: float
    height: float


def measure_boxes(defaults: str, boxes: Sequence[str]) -> list[Size]:
    """Return the size in points of a box with each set of attributes, in the fonts of this machine."""
    statements = "".join(f"{index} [{box}];" for index, box in enumerate(boxes))
    with _lock_graphviz():
        graph = pygraphviz.AGraph(string=f"graph {{ node [{defaults}]; {statements} }}")
        graph.layout("dot")
        sizes = (graph.get_node(index).attr for index in range(len(boxes)))
        return [Size(72 * float(size["width"]), 72 * float(size["height"])) for size in sizes]


@contextmanager
def _lock_graphviz() -> Iterator[None]:
    """Let one thread at a time use Graphviz, which is not thread-safe, with stderr discarded.

    The font library in pygraphviz's wheel warns about newer systems' configuration straight to stderr, which would
    put a red box in a lesson. Real failures are raised as exceptions.
    """
    with _LOCK, Path(os.devnull).open("wb") as null_device:
        stderr = os.dup(2)
        try:
            os.dup2(null_device.fileno(), 2)
            yield
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
