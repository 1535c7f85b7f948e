"""Scatter plots of two numeric features: samples, neighbours and decision regions."""

from textwrap import fill, shorten
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from mlhelpers.models.explanation import format_feature_value
from mlhelpers.models.neighbours.metric import DistanceMetric, distances
from mlhelpers.models.neighbours.model import KNearestNeighbors
from mlhelpers.plot.figures import Chart, create_axes, finish_figure, use_course_style
from mlhelpers.plot.geometry import compute_unit_circle
from mlhelpers.plot.markers import add_class_legend, assign_label_styles, draw_markers, format_label_counts
from mlhelpers.plot.style import BLUE, GREY, INK, QUERY_STYLE, ClassStyle, format_number, lighten_colour
from mlhelpers.preprocessing.features import format_feature_name
from mlhelpers.preprocessing.schema import Schema, as_frame, wrap_sample
from mlhelpers.preprocessing.targets import as_labels, check_same_length
from mlhelpers.utils.arrays import Floats, Values

MAX_LABELLED_POINTS = 12


@use_course_style
def points(X: Any, y: Any, query: Any = None, ax: Axes | None = None) -> Chart:
    """Draw each sample as a marker of its class, and the query, if there is one, as a star.

    Examples
    --------
    >>> points([[0, 1], [1, 0]], ["A", "B"]).alt
    'Scatter plot of column 1 against column 0: 1 A, 1 B.'
    """
    ax = ax or create_axes(6, 4.4)
    xy, labels = _set_up_axes(ax, X, y)
    _draw_samples(ax, xy, labels, assign_label_styles(y))
    add_class_legend(
        ax, assign_label_styles(y), [] if query is None else _draw_query(ax, _encode_query(query, X))
    )
    return finish_figure(
        ax, f"Scatter plot of {ax.get_ylabel()} against {ax.get_xlabel()}: {format_label_counts(y)}."
    )


@use_course_style
def neighbours(
    X: Any,
    y: Any,
    query: Any,
    k: int,
    reach: float | None = None,
    p: float = 2,
    scale: str | None = None,
    ax: Axes | None = None,
) -> Chart:
    """Draw the smallest circle around `query` that holds k samples, with a line to each neighbour.

    `reach` zooms in, to that distance on each side of the query. `p` and `scale` change what distance means, and
    with it the shape of the circle.

    Examples
    --------
    >>> neighbours([[0, 1], [3, 4]], ["A", "B"], [0, 0], k=1).alt
    'A circle of radius 1 around the query (0, 0) holds 1 A.'
    """
    ax = ax or create_axes(5.6, 4.8)
    (xy, labels), centre = _set_up_axes(ax, X, y), _encode_query(query, X)
    model = KNearestNeighbors(k, "minkowski", p, scale=scale).fit(xy, labels)
    indices, radius = model.voters([centre])[0], model.kneighbors([centre])[0].max()
    outline = (
        centre
        + radius
        * compute_unit_circle(p)
        * DistanceMetric.from_training_set(model.schema_, xy, "minkowski", p, scale).scales
    )
    circle = Polygon(outline, facecolor=lighten_colour(BLUE, 0.09), edgecolor=BLUE, zorder=0)
    # If the features have very different ranges, equal axes would leave nothing to see.
    has_similar_ranges = (
        np.ptp(xy, axis=0).max() <= 10 * np.ptp(xy, axis=0).min() or len(xy) <= MAX_LABELLED_POINTS
    )
    ax.add_artist(circle)
    if has_similar_ranges:
        ax.update_datalim(outline)  # `add_patch` would do this one segment at a time
    segments = np.stack(np.broadcast_arrays(centre, xy[indices], np.nan), axis=1)  # NaN separates the lines
    ax.plot(*segments.reshape(-1, 2).T, color=BLUE, lw=1.2, zorder=1)
    if len(xy) > MAX_LABELLED_POINTS:  # fade the samples that are not neighbours
        is_visible = np.abs(xy - centre).max(axis=1) < 0.95 * (reach or np.inf)
        draw_markers(
            ax,
            xy[is_visible, 0],
            xy[is_visible, 1],
            labels[is_visible],
            assign_label_styles(y),
            alpha=0.4,
            ms=9 if reach else 7,
        )
        draw_markers(
            ax,
            xy[indices, 0],
            xy[indices, 1],
            labels[indices],
            assign_label_styles(y),
            mec=INK,
            ms=11 if reach else 7,
        )
    else:
        _draw_samples(ax, xy, labels, assign_label_styles(y))
    add_class_legend(ax, assign_label_styles(y), _draw_query(ax, centre))
    ax.set_aspect("equal" if has_similar_ranges else "auto")
    if reach is not None:
        ax.set(xlim=(centre[0] - reach, centre[0] + reach), ylim=(centre[1] - reach, centre[1] + reach))
    coordinates = ", ".join(map(format_number, centre))
    alt = f"A circle of radius {format_number(radius)} around the query ({coordinates}) "
    alt += f"holds {format_label_counts(labels[indices])}."
    return finish_figure(ax, alt)


@use_course_style
def regions(
    model: Any,
    X: Any,
    y: Any,
    ring_errors: bool = False,
    within: Any = None,
    ax: Axes | None = None,
    *,
    features: Any = None,
) -> Chart:
    """Draw the samples over a fitted model's decision regions.

    `ring_errors` circles the misclassified samples. `within` is a larger dataset whose whole range is shown.
    `features` names the two numeric columns to draw if `X` has more. The background then holds the others at their
    median or mode, so a row can lie in another class's region and still be predicted correctly.

    Examples
    --------
    >>> X, y = [[0, 1], [1, 0]], ["A", "B"]
    >>> regions(KNearestNeighbors(1).fit(X, y), X, y).alt
    'The plane of column 0 and column 1, coloured by the predicted class. It gets 0 of the 2 examples wrong.'
    """
    ax = ax or create_axes(6.4, 4.6)
    xy, labels = _set_up_axes(ax, _select_features(X, features), y)
    extent_points = xy if within is None else Schema.infer(_select_features(within, features))[1]
    lower, upper = np.nanmin(extent_points, axis=0), np.nanmax(extent_points, axis=0)
    margin = np.where(upper > lower, (upper - lower) * 0.06, 1)
    x_grid, y_grid = np.linspace(lower - margin, upper + margin, 240).T
    grid_points = np.dstack(np.meshgrid(x_grid, y_grid)).reshape(-1, 2)
    frame = as_frame(X)
    grid = pd.DataFrame(grid_points, columns=frame.columns if features is None else list(features))
    constants = {
        name: _find_typical_value(frame[name]) for name in frame.columns.difference(grid.columns, sort=False)
    }
    for name, value in constants.items():
        grid[name] = value
    grid = grid[frame.columns]
    y_pred = model.predict(grid if isinstance(X, pd.DataFrame) else grid.to_numpy())
    constants_text = ", ".join(format_feature_value(name, value) for name, value in constants.items())
    if constants_text:
        ax.annotate(
            fill(shorten(f"Background: {constants_text}", 200), 70),
            (0.5, 0),
            (0, -6),
            xycoords=ax.xaxis.label,
            textcoords="offset points",
            ha="center",
            va="top",
            fontsize="small",
            parse_math=False,
        )
    codes, predicted_classes = pd.factorize(as_labels(y_pred))
    styles = assign_label_styles([*predicted_classes, *labels])
    colours = ListedColormap([lighten_colour(styles[label].colour, 0.25) for label in predicted_classes])
    extent = (x_grid[0], x_grid[-1], y_grid[0], y_grid[-1])
    ax.imshow(codes.reshape(len(y_grid), -1), colours, origin="lower", extent=extent, aspect="auto")
    draw_markers(ax, xy[:, 0], xy[:, 1], labels, styles)
    is_wrong = as_labels(model.predict(X)) != labels
    rings = ax.plot(*xy[is_wrong].T, "o", ms=14, mfc="none", mec=INK, label="wrong") if ring_errors else []
    add_class_legend(ax, styles, rings)
    return finish_figure(
        ax,
        f"The plane of {ax.get_xlabel()} and {ax.get_ylabel()}, coloured by the predicted class"
        f"{f' where {constants_text}' if constants_text else ''}. "
        f"It gets {is_wrong.sum()} of the {len(is_wrong)} examples wrong.",
    )


@use_course_style
def right_triangle(query: Any, point: Any, ax: Axes | None = None) -> Chart:
    """Draw the differences between two points as the legs of a right triangle, and their distance as its hypotenuse.

    Examples
    --------
    >>> right_triangle([0, 0], [3, 4]).alt
    'A right triangle with sides 3 and 4. The long side, from the query to the point, is 5.'
    """
    ax = ax or create_axes(5.2, 4.2)
    (start, end), _ = _set_up_axes(ax, [query, point], [0, 0])
    corner = np.array([end[0], start[1]])
    ax.plot(*np.transpose([start, corner, end]), color=GREY, ls="--")
    ax.plot(*np.transpose([start, end]), color=BLUE, lw=2.5, marker="o", markevery=[1], ms=11)
    dx, dy, length = (format_number(side) for side in (*np.abs(end - start), distances(start, [end])[0]))
    sides = [
        (start, corner, f"difference {dx}"),
        (corner, end, f"difference {dy}"),
        (start, end, f"distance {length}"),
    ]
    for side_start, side_end, text in sides:
        ax.annotate(
            text, (side_start + side_end) / 2, ha="center", va="center", bbox={"fc": "white", "ec": "none"}
        )
    add_class_legend(
        ax, {}, [*_draw_query(ax, start), Line2D([], [], ls="", marker="o", ms=9, color=BLUE, label="point")]
    )
    ax.margins(0.2)
    ax.set_aspect("equal")
    alt = (
        f"A right triangle with sides {dx} and {dy}. The long side, from the query to the point, is {length}."
    )
    return finish_figure(ax, alt)


def _select_features(X: Any, features: Any) -> Any:
    if features is None:
        return X
    frame = as_frame(X)
    if isinstance(features, str) or len(set(features)) != 2 or not set(features) <= set(frame.columns):
        raise ValueError(f"features must be two of the columns {frame.columns.tolist()}, got {features!r}.")
    return frame[list(features)]


def _find_typical_value(values: pd.Series) -> Any:
    """Return the median of a numeric feature, or the mode of a categorical one."""
    if values.isna().all():
        return None
    return values.median() if Schema.infer(values.to_frame())[0].is_numeric[0] else values.mode().iloc[0]


def _set_up_axes(ax: Axes, X: Any, y: Any) -> tuple[Floats, Values]:
    """Label the axes, and return the coordinates and the class labels."""
    (schema, xy), labels = Schema.infer(X), as_labels(y)
    check_same_length(len(xy), len(labels))
    names = [format_feature_name(feature.name) for feature in schema.features]
    if len(names) != 2 or not schema.is_numeric.all():
        raise ValueError(f"X must have exactly two numeric features for this figure, got {names}.")
    ax.set(xlabel=names[0], ylabel=names[1])
    ax.locator_params(nbins=5)
    return xy, labels


def _encode_query(query: Any, X: Any) -> Floats:
    return Schema.infer(X)[0].encode(wrap_sample(query))[0]


def _draw_query(ax: Axes, centre: Floats) -> list[Line2D]:
    return ax.plot(centre[0], centre[1], label="query", **QUERY_STYLE)


def _draw_samples(ax: Axes, xy: Floats, labels: Values, styles: dict[Any, ClassStyle]) -> None:
    if len(xy) > MAX_LABELLED_POINTS:
        draw_markers(ax, xy[:, 0], xy[:, 1], labels, styles)
        return
    for point in np.unique(xy, axis=0):
        rows = (xy == point).all(axis=1).nonzero()[0]
        for layer, row in enumerate(rows):  # samples at the same point are drawn one inside another
            draw_markers(
                ax, xy[[row], 0], xy[[row], 1], labels[[row]], styles, ms=14 + 9 * (len(rows) - 1 - layer)
            )
        name = f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows))}"
        background = {"boxstyle": "round,pad=0.15", "fc": "white", "ec": "none"}
        ax.annotate(
            name, point, (0, 8 + 5 * len(rows)), textcoords="offset points", ha="center", bbox=background
        )
    ax.margins(0.22)
    ax.set_aspect("equal")
