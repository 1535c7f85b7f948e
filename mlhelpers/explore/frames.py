"""Render an explorer in advance, for many control values, for a page that has no kernel."""

import json
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from itertools import product, zip_longest
from math import prod
from typing import Any, NamedTuple

import ipywidgets as widgets
import numpy as np
from PIL import Image

from mlhelpers.plot.figures import PIXEL_RATIO, concatenate_images, encode_png

MAX_SLIDER_VALUES = 21  # of a slider for which the lesson names no values
MAX_FRAMES = 150
BLANK = Image.new("RGB", (1, 1), "white")


class Frame(NamedTuple):
    """The panels stay apart, so that a narrow screen can put one below another."""

    panels: list[Image.Image]
    alt: str
    caption: str


def export_frames(
    render_frame: Callable[..., Frame], controls: Sequence[Any], requested: Mapping[str, Sequence[Any]]
) -> str:
    if unknown := set(requested) - {control.description for control in controls}:
        raise ValueError(f"This explorer has no control called {', '.join(map(repr, sorted(unknown)))}.")
    choices = [_list_values(control, requested.get(control.description)) for control in controls]
    for index in reversed(
        range(len(choices))
    ):  # if there are too many, the last controls stay where they are
        if prod(map(len, choices)) > MAX_FRAMES:
            choices[index] = _list_values(controls[index], [])

    combinations, rendered = list(product(*(options.values() for options in choices))), list[Frame]()
    for values in combinations:
        try:
            rendered.append(render_frame(*values))
        except ValueError as error:
            rendered.append(Frame([], "No figure.", f"These values cannot be drawn. {error}"))
    # Each panel keeps one size in all the frames, so that the page stays still.
    columns = list(zip_longest(*(frame.panels for frame in rendered), fillvalue=BLANK))
    widths = [max(image.width for image in column) for column in columns]
    height = max(image.height for column in columns for image in column)
    frames = [
        {
            "pngs": [
                _encode_padded(image, width, height) for image, width in zip(panels, widths, strict=True)
            ],
            "alt": frame.alt,
            "caption": frame.caption,
        }
        for frame, *panels in zip(rendered, *columns, strict=True)
    ]
    control_specs = [
        {
            "name": control.description,
            "labels": list(options),
            "start": list(options.values()).index(control.value),
            "is_menu": isinstance(control, widgets.Dropdown | widgets.Checkbox),
        }
        for control, options in zip(controls, choices, strict=True)
        if len(options) > 1
    ]
    first = combinations.index(tuple(control.value for control in controls))
    css_widths = [round(width / PIXEL_RATIO) for width in widths]
    return json.dumps({"controls": control_specs, "frames": frames, "first": first, "widths": css_widths})


def _list_values(control: Any, requested: Sequence[Any] | None) -> dict[str, Any]:
    """Return the values to draw, by their labels. The current one is always among them."""
    if isinstance(control, widgets.Checkbox):
        options: dict[str, Any] = {"off": False, "on": True}
    elif isinstance(control, widgets.Dropdown):
        options = dict(control.options)
    elif isinstance(control, widgets.SelectionSlider):
        options = {str(option): option for option in control.options}
    else:
        count = round((control.max - control.min) / control.step) + 1
        steps = np.linspace(0, count - 1, min(count, MAX_SLIDER_VALUES)).round().astype(int).tolist()
        values = (
            [round(control.min + step * control.step, 9) for step in steps]
            if requested is None
            else requested
        )
        return {f"{value:g}": value for value in sorted({control.value, *values})}
    return {
        label: value
        for label, value in options.items()
        if requested is None or value in requested or value == control.value
    }


def _encode_padded(image: Image.Image, width: int, height: int) -> str:
    return b64encode(
        encode_png(concatenate_images([image], (width, height)).quantize(dither=Image.Dither.NONE))
    ).decode()
