"""What every figure has: alt text, a representation for notebooks, and a `save` method."""

import zlib
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from io import BytesIO
from os import PathLike
from typing import Any, Protocol, cast

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from PIL import Image

from mlhelpers.plot.style import RC_PARAMS

PIXEL_RATIO = 1.5  # pixels drawn for each pixel of the page
DPI = 96 * PIXEL_RATIO

use_course_style = matplotlib.rc_context(
    RC_PARAMS
)  # a decorator: the user's own Matplotlib settings stay as they are


class Renderable(Protocol):
    @property
    def alt(self) -> str:
        """The alt text."""

    def image(self) -> Image.Image: ...


class Chart(Figure):
    """A Matplotlib figure that is also a `Renderable`."""

    @property
    def alt(self) -> str:
        return str(self.get_label())

    def image(self) -> Image.Image:
        return self.render(RendererAgg(int(self.bbox.width), int(self.bbox.height), self.dpi))

    def render(self, renderer: RendererAgg) -> Image.Image:
        """Draw with `renderer`, which must have the figure's size, and return a copy of its pixels."""
        FigureCanvasAgg(self)
        renderer.clear()
        self.draw(renderer)
        size = int(renderer.width), int(renderer.height)
        return Image.frombytes("RGB", size, renderer.buffer_rgba(), "raw", "RGBX")

    def save(self, path: str | PathLike[str]) -> None:
        """Write the figure to `path`, in the format of its suffix: .png, .svg or .pdf."""
        self.savefig(path, dpi=RC_PARAMS["savefig.dpi"])

    @use_course_style
    def draw(self, renderer: RendererBase) -> None:  # tick labels are made only now
        super().draw(renderer)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return create_mime_bundle(self.image(), self.alt)


@use_course_style
def create_axes(width: float, height: float) -> Axes:
    """Return empty axes on a chart of this size in inches."""
    return Chart((width, height), dpi=DPI, layout="constrained").add_subplot()


def finish_figure(ax: Axes, alt: str) -> Chart:
    """Set the alt text, and return the figure. On a user's own axes, this returns the user's own figure."""
    figure = ax.get_figure(root=True)
    if isinstance(figure, Chart):
        figure.set_label(alt)
    return cast(Chart, figure)


def concatenate_images(images: Sequence[Image.Image], min_size: tuple[int, int] = (0, 0)) -> Image.Image:
    width = max(min_size[0], sum(image.width for image in images))
    height = max([min_size[1], *(image.height for image in images)])
    result = Image.new("RGB", (width, height), "white")
    left = 0
    for image in images:
        result.paste(image, (left, 0))
        left += image.width
    return result


def encode_png(image: Image.Image, strategy: int = zlib.Z_DEFAULT_STRATEGY) -> bytes:
    file = BytesIO()
    image.save(file, "png", compress_type=strategy)
    return file.getvalue()


def create_mime_bundle(image: Image.Image, alt: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the display data. JupyterLab gives alt text only to HTML, and other viewers need a plain PNG."""
    quantized = image.quantize(dither=Image.Dither.NONE)
    data, width = b64encode(encode_png(quantized)).decode(), round(image.width / PIXEL_RATIO)
    html = f'<img alt="{escape(alt)}" width="{width}" src="data:image/png;base64,{data}">'
    return {"text/plain": alt, "text/html": html, "image/png": data}, {
        "image/png": {"width": width, "alt": alt}
    }
