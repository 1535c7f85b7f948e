"""Explorers of entropy and information gain."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from mlhelpers import plot
from mlhelpers.explore.explorer import (
    Explorer,
    ExplorerOutput,
    create_dropdown,
    create_selection_slider,
    create_slider,
)
from mlhelpers.models import impurity
from mlhelpers.models.impurity import compute_entropy, gain_ratio, information_gain
from mlhelpers.plot.figures import create_axes
from mlhelpers.preprocessing.features import format_feature_name
from mlhelpers.preprocessing.schema import as_frame
from mlhelpers.preprocessing.targets import as_labels


def entropy(counts: Mapping[Any, int]) -> Explorer:
    """Change how many there are of each class, and see the entropy as an area.

    Examples
    --------
    >>> entropy({"cat": 3, "dog": 3}).caption
    'The entropy is 1.000 bits. With 2 classes present, the most it could be is log2(2) = 1.000.'
    """
    classes = list(counts)

    def draw(*class_counts: int) -> ExplorerOutput:
        if not any(class_counts):
            return ExplorerOutput(
                [], "With no examples there is no distribution, and so no entropy. Add one."
            )
        blocks = plot.entropy_blocks(dict(zip(classes, class_counts, strict=True)), ax=create_axes(4.9, 3.7))
        labels, n_present = np.repeat(classes, class_counts), np.count_nonzero(class_counts)
        maximum = f"log2({n_present}) = {np.log2(n_present):.3f}"
        limit = f"With {n_present} classes present, the most it could be is {maximum}."
        caption = f"The entropy is {impurity.entropy(labels):.3f} bits. "
        caption += limit if n_present > 1 else "With only one class, there is nothing to ask."
        return ExplorerOutput([plot.tally(labels, classes, ax=create_axes(3.2, 3.7)), blocks], caption)

    max_count = max(8, *counts.values())
    return Explorer(
        draw,
        *(create_slider(str(label), count, 0, max_count) for label, count in counts.items()),
        largest=[draw(*[max_count] * len(classes))],
    )


def gain(X: Any, y: Any) -> Explorer:
    """Pick a categorical feature of a small dataset, and see its branches beside their information gain.

    Examples
    --------
    >>> gain([["dry"], ["wet"]], ["yes", "no"]).caption
    'Splitting on column 0 gains 1.000 of the 1.000 bits.'
    """
    X, y = as_frame(X).astype("category"), as_labels(y).copy()

    def draw(name: Any) -> ExplorerOutput:
        figures = [
            plot.branches(X[name], y, ax=create_axes(3.9, 3.8)),
            plot.gain_blocks(X[name], y, ax=create_axes(4.3, 3.8)),
        ]
        bits = f"{information_gain(X[name], y):.3f} of the {impurity.entropy(y):.3f} bits"
        return ExplorerOutput(figures, f"Splitting on {format_feature_name(name)} gains {bits}.")

    return Explorer(draw, create_dropdown("feature", X.columns, X.columns[0]))


def many_values(X: Any, y: Any) -> Explorer:
    """Add a feature of random lottery tickets to a dataset, and see how gain and gain ratio rank it.

    Examples
    --------
    >>> many_values([["dry"], ["wet"]], ["yes", "no"]).caption
    'With 2 different tickets, gain prefers column 0 and gain ratio prefers column 0.'
    """
    X, y = as_frame(X), as_labels(y).copy()
    feature_scores = [
        {format_feature_name(name): score(column, y) for name, column in X.items()}
        for score in (information_gain, gain_ratio)
    ]
    order = np.random.default_rng(0).permutation(len(y))

    def draw(count: int) -> ExplorerOutput:
        tickets, figures, winners = (order % count).astype(str), [], []
        for scores, score, axis in zip(
            feature_scores, (information_gain, gain_ratio), ("gain (bits)", "gain ratio"), strict=True
        ):
            winners.append(pd.Series(scores := scores | {"ticket": score(tickets, y)}).idxmax())
            figures.append(plot.bars(scores, axis, winners[-1:], ax=create_axes(4.1, 2.6)))
        return ExplorerOutput(
            figures,
            f"With {count} different tickets, gain prefers {winners[0]} and gain ratio prefers {winners[1]}.",
        )

    counts = [count for count in (2, 5, 10, 20, 50, 100, 150, 200, 300, 350) if count < len(y)]
    return Explorer(draw, create_selection_slider("different tickets", [*counts, len(y)], 2))


def threshold(column: Any, y: Any) -> Explorer:
    """Slide a threshold along a numeric feature, and see the two sides beside the gain of every threshold.

    Examples
    --------
    >>> threshold([1, 2], ["no", "yes"]).caption
    'The threshold 1.5 gains 1.000 bits. The best gains 1.000.'
    """
    column, y = pd.Series(column, dtype=float, copy=True), as_labels(y).copy()
    if column.isna().any() or column.nunique() < 2:
        raise ValueError("column must have at least two different numbers, and none missing.")
    counts = pd.get_dummies(y).groupby(column.to_numpy()).sum()
    values, left_counts = counts.index.to_numpy(), counts.cumsum().to_numpy()
    child_entropies = sum(
        side.sum(axis=1) / len(y) * compute_entropy(side)
        for side in (left_counts[:-1], left_counts[-1] - left_counts[:-1])
    )
    gains = pd.Series(
        (compute_entropy(left_counts[-1]) - child_entropies).clip(0),
        ((values[1:] + values[:-1]) / 2).round(9),
    )
    curve = pd.DataFrame({"threshold": gains.index, "gain": gains.to_numpy()})

    def draw(cut: float) -> ExplorerOutput:
        figures = [
            plot.number_line(column, y, cut, ax=create_axes(4.7, 3.4)),
            plot.lines(curve, "threshold", "bits", at=cut, ax=create_axes(3.5, 3.4)),
        ]
        return ExplorerOutput(
            figures, f"The threshold {cut:g} gains {gains[cut]:.3f} bits. The best gains {gains.max():.3f}."
        )

    return Explorer(
        draw, create_selection_slider("threshold", gains.index.tolist(), gains.index[len(gains) // 4])
    )
