"""Render the successive figures of one panel of an explorer."""

from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import Bbox
from PIL import Image

from mlhelpers.plot.figures import Chart, Renderable

BORDER_PIXELS = 8  # less than the layout's padding, and more than any gap within a label


class Panel:
    """Keeps the margins of its first chart, and widens them only when a label would be cut off.

    So the axes stay still while a control moves, and most redraws skip the layout, which is a third of their time.
    The renderer is kept too, because Matplotlib caches the sizes of text for each renderer.
    """

    def __init__(self) -> None:
        self._layouts: dict[tuple[int, int], tuple[RendererAgg, Bbox]] = {}  # by size in pixels

    def render(self, figure: Renderable) -> Image.Image:
        if not isinstance(figure, Chart):
            return figure.image()
        (ax,), engine = figure.axes, figure.get_layout_engine()
        size = int(figure.bbox.width), int(figure.bbox.height)
        if size in self._layouts:
            renderer, position = self._layouts[size]
            figure.set_layout_engine("none")
            ax.set_position(position)
            if has_blank_border(image := figure.render(renderer)):
                return image
            figure.set_layout_engine(engine)
            ax.set_in_layout(True)
        else:
            renderer, position = RendererAgg(*size, figure.dpi), Bbox.unit()
        image = figure.render(renderer)
        self._layouts[size] = (
            renderer,
            Bbox.intersection(position, ax.get_position(original=True)) or position,
        )
        return image


def has_blank_border(image: Image.Image) -> bool:
    """Return whether the outermost pixels are all white, in which case no label is cut off."""
    (width, height), border = image.size, BORDER_PIXELS
    strips = [(0, top, width, top + border) for top in (0, height - border)]
    strips += [(left, 0, left + border, height) for left in (0, width - border)]
    return all(image.crop(strip).getextrema() == ((255, 255),) * 3 for strip in strips)
