"""The widget that every explorer uses: controls above, and figures and a caption below."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

import ipywidgets as widgets
from PIL import Image

from mlhelpers.explore.frames import Frame, export_frames
from mlhelpers.explore.panel import Panel
from mlhelpers.plot.figures import (
    PIXEL_RATIO,
    Renderable,
    concatenate_images,
    create_mime_bundle,
    encode_png,
)

MAX_MEASURED_OUTPUTS = 8  # each one that is passed as `largest` costs a redraw
LABEL_STYLE = {"description_width": "initial"}
MISSING = sentinel("MISSING")  # replaces None in a menu, where None means that nothing is selected


class ExplorerOutput(NamedTuple):
    """What an explorer shows for one combination of control values."""

    figures: Sequence[Renderable]
    caption: str


class PrerenderedFigure:
    """A figure that is slow to draw, rendered in advance so that the controls stay responsive."""

    def __init__(self, figure: Renderable) -> None:
        self.alt, self._image = figure.alt, figure.image()

    def image(self) -> Image.Image:
        return self._image


class Explorer:
    """Call `draw` with the value of each control, now and whenever one changes.

    If the outputs differ in size, pass those that may be `largest`. Space is reserved, so that the page stays still.

    Attributes
    ----------
    controls : dict
        The widgets by their names. Setting `explorer.controls["k"].value` is the same as moving one.
    caption : str
        The caption that is displayed.

    Examples
    --------
    >>> from mlhelpers import plot
    >>> def draw(n):
    ...     return ExplorerOutput([plot.tally(["A"] * n)], f"{n} votes")
    >>> explorer = Explorer(draw, create_slider("n", 1, 1, 5))
    >>> explorer.controls["n"].value = 3
    >>> explorer.caption
    '3 votes'
    """

    def __init__(
        self, draw: Callable[..., ExplorerOutput], *controls: Any, largest: Sequence[ExplorerOutput] = ()
    ) -> None:
        self.controls = {control.description: control for control in controls}
        self.image_widget = widgets.Image(
            format="png", layout={"max_width": "100%", "align_self": "flex-start"}
        )
        self._draw, self._caption_widget = draw, widgets.HTML()
        sizes = [concatenate_images([figure.image() for figure in output.figures]).size for output in largest]
        self._min_size = (
            max((width for width, _ in sizes), default=0),
            max((height for _, height in sizes), default=0),
        )
        self._panels = defaultdict[int, Panel](Panel)
        self._long_captions = [output.caption for output in largest]
        self._update_output()  # bad data should fail here, in the cell, with its traceback
        for control in controls:
            control.observe(self._handle_change, "value")
        panel = widgets.HBox(controls, layout={"flex_flow": "row wrap"})
        self.widget = widgets.VBox([panel, self.image_widget, self._caption_widget]).add_class(
            "mlhelpers-explorer"
        )

    def export_frames(self, options: Mapping[str, Sequence[Any]]) -> str:
        """Return a frame for every combination of `options`, as JSON. Other controls get evenly spaced values."""
        return export_frames(self._render_frame, list(self.controls.values()), options)

    def _render_frame(self, *values: Any) -> Frame:
        output = self._draw(*(None if value is MISSING else value for value in values))
        panels = [self._panels[index].render(figure) for index, figure in enumerate(output.figures)]
        return Frame(panels, " ".join(figure.alt for figure in output.figures), output.caption)

    def _update_output(self) -> None:
        panels, self._alt, caption = self._render_frame(
            *(control.value for control in self.controls.values())
        )
        self._image = concatenate_images(panels)
        padded = concatenate_images([self._image], self._min_size)
        with self.image_widget.hold_sync():
            self.image_widget.value = encode_png(padded, zlib.Z_RLE)  # the fastest strategy
            self.image_widget.width = round(padded.width / PIXEL_RATIO)
        self._set_caption(caption)

    def _handle_change(self, _: Any) -> None:
        try:
            self._update_output()
        except Exception as error:  # Jupyter would swallow it, and leave the old figure looking current
            self._set_caption(
                f"The figure above is out of date, because these values cannot be drawn. {error}"
            )

    def _set_caption(self, caption: str) -> None:
        self.caption = caption
        style = (
            "grid-area: 1 / 1; white-space: pre-wrap; line-height: 1.5; font-size: 1.15em; min-height: 3em"
        )
        # An Image widget cannot have alt text, so screen readers get it here, out of sight.
        alt = f'<span style="position: absolute; width: 1px; height: 1px; overflow: hidden">{escape(self._alt)}</span>'
        text = f'<div role="status" style="{style}">{escape(caption)}</div>'
        spacer = "".join(
            f'<div style="{style}; visibility: hidden">{escape(text)}</div>' for text in self._long_captions
        )
        self._caption_widget.value = (
            f'<div class="tex2jax_ignore" style="display: grid">{alt}{text}{spacer}</div>'
        )

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the live widget, and a static image for readers who have no kernel."""
        data, metadata = create_mime_bundle(self._image, f"{self._alt} {self.caption}")
        data["text/html"] += (
            f'<p class="tex2jax_ignore" style="white-space: pre-wrap">{escape(self.caption)}</p>'
        )
        return self.widget._repr_mimebundle_() | data, metadata


def create_slider(name: str, value: float, minimum: float, maximum: float, step: float = 1) -> Any:
    options = {
        "description": name,
        "value": value,
        "min": minimum,
        "max": maximum,
        "step": step,
        "style": LABEL_STYLE,
    }
    slider_class = widgets.IntSlider if isinstance(step, int) else widgets.FloatSlider
    track_width = min(420, 60 + 4 * (maximum - minimum) / step)  # pixels: more steps need a longer slider
    return slider_class(**options, layout={"width": f"{95 + 7 * len(name) + track_width:.0f}px"})


def create_dropdown(name: str, options: Iterable[Any], value: Any) -> Any:
    """Return a drop-down list. The option None is shown as "(missing)"."""
    options = list(options)
    pairs = [("(missing)", MISSING) if option is None else (str(option), option) for option in options]
    index = options.index(value)
    layout = {"width": "auto", "margin": "2px 16px 2px 2px"}
    return widgets.Dropdown(description=name, options=pairs, index=index, style=LABEL_STYLE, layout=layout)


def create_selection_slider(name: str, options: Sequence[Any], value: Any) -> Any:
    """Return a slider that takes only the values in `options`."""
    layout = {"width": f"{160 + 7 * len(name) + 16 * min(len(options), 24)}px"}
    return widgets.SelectionSlider(
        description=name, options=list(options), value=value, style=LABEL_STYLE, layout=layout
    )


def create_checkbox(name: str) -> Any:
    return widgets.Checkbox(description=name, indent=False, layout={"width": "auto"})
