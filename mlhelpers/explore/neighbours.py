"""Explorers of neighbours and their votes."""

from collections import Counter
from copy import deepcopy
from typing import Any

import numpy as np

from mlhelpers import plot
from mlhelpers.explore.explorer import (
    MAX_MEASURED_OUTPUTS,
    Explorer,
    ExplorerOutput,
    create_dropdown,
    create_selection_slider,
    create_slider,
)
from mlhelpers.models.neighbours.metric import distances
from mlhelpers.models.neighbours.model import KNearestNeighbors
from mlhelpers.plot.figures import create_axes
from mlhelpers.plot.markers import format_label_counts
from mlhelpers.preprocessing.schema import as_frame
from mlhelpers.preprocessing.targets import as_labels


def votes(labels: Any) -> Explorer:
    """Count the votes one by one, and watch the dictionary fill.

    Examples
    --------
    >>> print(votes(["A", "B", "A"]).caption)
    tally.get('A', 0) gives 0, so 'A' now has 1. A leads.
    tally = {'A': 1}
    """
    labels = as_labels(labels).tolist()

    def draw(counted: int) -> ExplorerOutput:
        tally = dict(Counter(labels[:counted]))
        caption = "No vote has been counted."
        if counted:
            last, max_count = labels[counted - 1], max(tally.values())
            leaders = [str(label) for label, count in tally.items() if count == max_count]
            state = f"{leaders[0]} leads" if len(leaders) == 1 else f"A draw: {', '.join(leaders)}"
            caption = (
                f"tally.get({last!r}, 0) gives {tally[last] - 1}, so {last!r} now has {tally[last]}. {state}."
            )
        figures = [
            plot.ballots(labels, counted),
            plot.tally(labels[:counted], labels, ax=create_axes(4.4, 3)),
        ]
        return ExplorerOutput(figures, f"{caption}\ntally = {tally}")

    return Explorer(
        draw,
        create_slider("votes counted", 1, 0, len(labels)),
        largest=[draw(count) for count in range(len(labels) + 1)[-MAX_MEASURED_OUTPUTS:]],
    )


def neighbours(X: Any, y: Any, query: Any, k: int = 5) -> Explorer:
    """Move a query among samples with two numeric features, change k, and see who votes and who wins.

    Examples
    --------
    >>> neighbours([[0, 1], [1, 1], [0, 0], [1, 1]], ["A", "A", "B", "B"], [1, 0.2], k=3).caption
    'With k = 3 the voters are 1 A, 2 B. The prediction is B.'
    """
    X, y = as_frame(deepcopy(X)), as_labels(y).copy()
    plot.neighbours(X, y, query, k)  # raises if X cannot be drawn

    def draw(query_x: float, query_y: float, k: int) -> ExplorerOutput:
        point, model = [query_x, query_y], KNearestNeighbors(k).fit(X, y)
        voters = y[model.voters([point])[0]]
        reach = 1.7 * float(model.kneighbors([point])[0].max()) or None
        figures = [
            plot.neighbours(X, y, point, k, reach, ax=create_axes(4.8, 4.4)),
            plot.tally(voters, y, ax=create_axes(3.3, 4.4)),
        ]
        tie = f" A tie at the edge makes that {len(voters)}." if len(voters) > k else ""
        prediction = model.predict([point])[0]
        return ExplorerOutput(
            figures,
            f"With k = {k} the voters are {format_label_counts(voters)}.{tie} The prediction is {prediction}.",
        )

    position_sliders = []
    for name, (_, column), start in zip(["across", "up"], X.items(), query, strict=True):
        lower, upper = min(column.min(), start), max(column.max(), start)
        step = 10.0 ** np.floor(np.log10((upper - lower or 1) / 20))
        position_sliders.append(
            create_slider(name, start, np.floor(lower / step) * step, np.ceil(upper / step) * step, step)
        )
    return Explorer(draw, *position_sliders, create_slider("k", k, 1, min(len(y), max(15, k))))


def metric(X: Any, y: Any, query: Any, k: int = 15) -> Explorer:
    """Change the scaling and the Minkowski power, and see which samples become the query's neighbours.

    Examples
    --------
    >>> metric([[0, 1], [1, 1], [0, 0], [1, 1]], ["A", "A", "B", "B"], [1, 0.2], k=3).caption
    'With scale=None and p=2, the voters are 1 A, 2 B. The prediction is B.'
    """
    X, y, query = deepcopy(X), as_labels(y).copy(), deepcopy(query)

    def draw(scaling: str, p: float) -> ExplorerOutput:
        scale = None if scaling == "none" else scaling
        model = KNearestNeighbors(k, "minkowski", p, scale=scale).fit(X, y)
        voters, prediction = y[model.voters([query])[0]], model.predict([query])[0]
        figures = [
            plot.neighbours(X, y, query, k, p=p, scale=scale, ax=create_axes(5, 4.2)),
            plot.tally(voters, y, ax=create_axes(3.2, 4.2)),
        ]
        tie = f" Examples that tie to nine digits make that {len(voters)}." if len(voters) > k else ""
        return ExplorerOutput(
            figures,
            f"With {scale=} and {p=}, the voters are {format_label_counts(voters)}.{tie} "
            f"The prediction is {prediction}.",
        )

    return Explorer(
        draw,
        create_dropdown("scale", ["none", "range", "standard"], "none"),
        create_selection_slider("p", [1, 1.5, 2, 3, 5, 20], 2),
    )


def dimensions(rows: int = 1000) -> Explorer:
    """Scatter samples at random in more and more dimensions, and see how far they all are from one query.

    Examples
    --------
    >>> dimensions().caption
    'With 2 features, the nearest of 1,000 points is 2% as far away as the farthest.'
    """
    feature_counts = [1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000]
    X = np.random.default_rng(0).random((rows + 1, feature_counts[-1]))
    query_distances = {
        n_features: distances(X[0, :n_features], X[1:, :n_features]) for n_features in feature_counts
    }

    def draw(n_features: int) -> ExplorerOutput:
        summary = {
            "nearest": query_distances[n_features].min(),
            "typical": np.median(query_distances[n_features]),
            "farthest": query_distances[n_features].max(),
        }
        figures = [
            plot.histogram(query_distances[n_features], "distance from the query", ax=create_axes(4.6, 3)),
            plot.bars(summary, "distance", ax=create_axes(3.6, 3)),
        ]
        ratio = f"{summary['nearest'] / summary['farthest']:.0%} as far away as the farthest"
        return ExplorerOutput(
            figures,
            f"With {n_features:,} feature{'s' * (n_features > 1)}, the nearest of {rows:,} points is {ratio}.",
        )

    return Explorer(draw, create_selection_slider("features", feature_counts, 2))
