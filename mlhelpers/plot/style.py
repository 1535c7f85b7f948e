"""The plotting style of the course. The colours are Okabe and Ito's, which colour-blind readers can tell apart."""

from collections.abc import Iterable
from itertools import count
from typing import Any, NamedTuple

from matplotlib import font_manager
from matplotlib.colors import to_hex, to_rgb

INK, GREY, PALE = "#222222", "#6b6b6b", "#e9e9e9"
BLUE, SKY = "#0072b2", "#56b4e9"  # for splits and measurements, never for a class
ORANGE, PURPLE, GREEN, RED, YELLOW = "#e69f00", "#cc79a7", "#009e73", "#d55e00", "#e6d72a"

COLOURS = [ORANGE, PURPLE, GREEN, RED, YELLOW, "#555555", "#8c613c"]
MARKERS = ["o", "^", "s", "X", "D", "v", "P", "*", "<", "p", ">"]
LINE_STYLES = [
    (BLUE, "-"),
    (INK, "--"),
    (SKY, "-."),
    (GREY, ":"),
]  # for models, which must not look like classes

QUERY_STYLE: dict[str, Any] = {
    "linestyle": "",
    "marker": "*",
    "ms": 17,
    "color": INK,
    "mec": "white",
    "zorder": 5,
}

# Each class of the course keeps its index in COLOURS and MARKERS, whichever other classes are in the figure.
CLASS_STYLE_INDICES = {
    **{"A": 0, "B": 1, "C": 2},
    **{"Adelie": 0, "Chinstrap": 1, "Gentoo": 2},
    **{"female": 3, "male": 5, "democrat": 2, "republican": 0},
    **{"yes": 2, "no": 3, "edible": 2, "poisonous": 3},
    **{"unacc": 3, "acc": 4, "good": 2, "vgood": 1},
    **{"cat": 0, "dog": 1, "fish": 2, "rabbit": 4},
}

_CJK_FONTS = ["Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "PingFang SC", "Arial Unicode MS"]
_INSTALLED_FONTS = set(font_manager.get_font_names())

RC_PARAMS: Any = {
    "font.family": ["DejaVu Sans", *[font for font in _CJK_FONTS if font in _INSTALLED_FONTS][:1]],
    "font.size": 11.5,
    "text.parse_math": False,  # a user's "$$" is two dollar signs
    "text.color": INK,
    "text.hinting": "no_hinting",  # it is slow, and gains little at this resolution
    "figure.facecolor": "white",  # opaque, so that dark text survives a dark theme
    "figure.constrained_layout.w_pad": 0.09,
    "figure.constrained_layout.h_pad": 0.07,
    "axes.facecolor": "white",
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 12,
    "axes.axisbelow": True,
    "xtick.color": INK,
    "ytick.color": INK,
    "grid.color": PALE,
    "legend.frameon": False,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.2,
    "savefig.dpi": 192,
}


class ClassStyle(NamedTuple):
    colour: str
    marker: str


def assign_styles(classes: Iterable[Any]) -> dict[Any, ClassStyle]:
    """Return a different colour-and-marker pair for each class.

    >>> assign_styles(["no", "yes"])["yes"] == assign_styles(["yes"])["yes"]
    True
    """
    classes = list(classes)
    labels_by_index = {
        CLASS_STYLE_INDICES[label]: label for label in reversed(classes) if label in CLASS_STYLE_INDICES
    }
    indices = {label: index for index, label in labels_by_index.items()}
    unused = (index for index in count() if index not in labels_by_index)
    return {label: _create_style(indices[label] if label in indices else next(unused)) for label in classes}


def _create_style(index: int) -> ClassStyle:
    # The lists have 7 and 11 items, so a pair repeats only after 77 classes. Then we darken it.
    shade = 0.75 ** (index // (len(COLOURS) * len(MARKERS)))
    red, green, blue = (channel * shade for channel in to_rgb(COLOURS[index % len(COLOURS)]))
    return ClassStyle(to_hex((red, green, blue)), MARKERS[index % len(MARKERS)])


def lighten_colour(colour: str, opacity: float = 0.35) -> str:
    """Mix `colour` with white. A `opacity` of 1 leaves it unchanged."""
    red, green, blue = (1 - opacity * (1 - channel) for channel in to_rgb(colour))
    return to_hex((red, green, blue))


def format_percent(fraction: float, _: Any = None) -> str:
    return f"{100 * fraction:.4g}%"


def format_number(value: Any) -> str:
    """Format a value for a figure, with at most three decimals."""
    return f"{round(value, 3) + 0.0:,.10g}" if isinstance(value, float) else str(value)
