"""Adapters for exercises whose function draws on axes or reads a file. Each returns a value that can be compared."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.collections import PathCollection
lazy from matplotlib.container import BarContainer
lazy from matplotlib.figure import Figure

from mlhelpers.exercises.calls import Function

EMPTY_AXES, HAS_LABELS, NAMED_LINES = "nothing", "both axes have a label", "lines in the legend"


def with_file(function: Function) -> Function:
    """Save the case's text to a temporary file, and call `function` with its path."""

    @wraps(function)
    def call(text: str) -> Any:
        with TemporaryDirectory() as directory:
            (path := Path(directory, "data.csv")).write_text(text)
            return function(str(path))

    return call


def with_axes(read: Callable[[Axes], dict[str, Any]]) -> Callable[[Function], Function]:
    """Call a function with new axes before the case's values, and describe what it drew with `read`."""

    def adapt(function: Function) -> Function:
        @wraps(function)
        def call(*case: Any) -> Any:
            ax = Figure().add_subplot()
            result = function(ax, *case)
            if not ax.has_data():
                return ... if result is ... else EMPTY_AXES
            return read(ax) | {HAS_LABELS: bool(ax.get_xlabel() and ax.get_ylabel())}

        return call

    return adapt


def read_points(ax: Axes) -> dict[str, Any]:
    """Return the distinct positions of the markers, from `scatter` or from `plot` with no line."""
    arrays = [item.get_offsets() for item in ax.collections if isinstance(item, PathCollection)]
    arrays += [line.get_xydata() for line in ax.lines if line.get_linestyle() == "None"]
    return {"points": sorted({*map(tuple, np.round(np.asarray(array), 8).tolist()) for array in arrays})}


def read_line(ax: Axes) -> dict[str, Any]:
    """Return the points of the first line, in the order in which they are joined."""
    return {"line": next((np.asarray(line.get_xydata()).tolist() for line in _list_lines(ax)), [])}


def read_named_lines(ax: Axes) -> dict[str, Any]:
    """Return the points of each line under its name in the legend."""
    legend, lines = ax.get_legend(), _list_lines(ax)
    names = [text.get_text() for text in legend.get_texts()] if legend else []
    # `ax.legend(names)` names the lines by their order, and leaves their own labels unset.
    by_name = {line.get_label(): line for line in lines if line.get_label() in names} or dict(
        zip(names, lines, strict=False)
    )
    return {
        NAMED_LINES: {
            str(name).lower(): np.asarray(line.get_xydata()).tolist() for name, line in by_name.items()
        }
    }


def read_named_bars(ax: Axes) -> dict[str, Any]:
    """Return the length of each bar under the label of its nearest tick. The bars may be vertical or horizontal."""
    lengths = {}
    for centre, length, axis in _list_bars(ax):
        tick_index = np.abs(axis.get_majorticklocs() - centre).argmin()
        lengths[axis.get_majorticklabels()[tick_index].get_text()] = length
    return {"bars": lengths}


def read_histogram(ax: Axes) -> dict[str, Any]:
    return {"bars, as (centre, count)": sorted((centre, length) for centre, length, _ in _list_bars(ax))}


def _list_lines(ax: Axes) -> list[Any]:
    """Leave out bare markers, and reference lines from `axhline` and `axvline`, which span the axes."""
    return [
        line for line in ax.lines if line.get_linestyle() != "None" and line.get_transform() == ax.transData
    ]


def _list_bars(ax: Axes) -> list[tuple[float, float, Any]]:
    """Return each bar's centre and length, and the axis on which it stands."""
    return [
        (bar.get_center()[0], bar.get_height(), ax.xaxis)
        if bars.orientation == "vertical"
        else (bar.get_center()[1], bar.get_width(), ax.yaxis)
        for bars in ax.containers
        if isinstance(bars, BarContainer)
        for bar in bars
    ]
