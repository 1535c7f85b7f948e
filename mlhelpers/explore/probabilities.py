"""Explorers of posterior probabilities and decision thresholds."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from mlhelpers import plot
from mlhelpers.explore.explorer import Explorer, ExplorerOutput, create_selection_slider, create_slider
from mlhelpers.model_selection.metrics import confusion_matrix
from mlhelpers.models.bayes import NaiveBayes
from mlhelpers.plot.figures import create_axes
from mlhelpers.preprocessing.features import format_feature_name
from mlhelpers.preprocessing.schema import Schema, as_frame
from mlhelpers.preprocessing.targets import encode_labels
from mlhelpers.utils.arrays import Ints, Values


def evidence(X: Any, y: Any, row: Any, alpha: float = 1) -> Explorer:
    """Give naive Bayes one sample's features one at a time, and watch the posterior change.

    Examples
    --------
    >>> evidence([["dry"], ["wet"]], ["yes", "no"], ["wet"]).caption
    'After seeing that column 0 is wet: no 66.7%, yes 33.3%.'
    """
    X, (classes, labels), record = as_frame(X), encode_labels(y), Schema.infer(X)[0].to_record(row)
    posteriors = [np.bincount(labels) / len(labels)]
    for n_features in range(1, len(record) + 1):
        posteriors.append(
            NaiveBayes(alpha)
            .fit(X.iloc[:, :n_features], y)
            .predict_proba([[*record.values()][:n_features]])[0]
        )
    history = pd.DataFrame(posteriors, columns=classes)
    captions = [
        "Before any evidence",
        *(f"After seeing that {format_feature_name(name)} is {value}" for name, value in record.items()),
    ]

    def draw(n_features: int) -> ExplorerOutput:
        current, visible_history = (
            history.iloc[n_features],
            history.iloc[: n_features + 1, :1].rename_axis("features seen").reset_index(),
        )
        ax = create_axes(4.6, 3.2)
        figures = [
            plot.lines(visible_history, "features seen", "probability", ax=ax),
            plot.bars(current, "probability", ax=create_axes(3.5, 3.2)),
        ]
        ax.set(xlim=(-0.2, len(record) + 0.2), ylim=(-0.03, 1.03))
        ax.locator_params(axis="x", integer=True)
        return ExplorerOutput(
            figures,
            f"{captions[n_features]}: {', '.join(f'{label} {value:.1%}' for label, value in current.items())}.",
        )

    return Explorer(draw, create_slider("features seen", len(record), 0, len(record)))


def trade_off(truth: Any, shares: Any) -> Explorer:
    """Move the decision threshold for the second of two classes, and see the false negatives and false positives.

    Examples
    --------
    >>> trade_off(["edible", "poisonous"], [0.1, 0.4]).caption
    'Threshold 0.50. False negatives: 1. False positives: 0.'
    """
    classes, labels, shares = *_encode_binary_labels(truth), np.array(shares)

    def count_errors(threshold: float) -> tuple[int, int]:
        is_positive = shares > threshold
        return int((~is_positive[labels == 1]).sum()), int(is_positive[labels == 0].sum())

    curve = pd.DataFrame(
        [(step / 20, *count_errors(step / 20)) for step in range(20)],
        columns=["threshold", "false negatives", "false positives"],
    )

    def draw(threshold: float) -> ExplorerOutput:
        threshold = round(threshold, 2)
        matrix = confusion_matrix(classes[labels], classes[(shares > threshold).astype(int)])
        figures = [
            plot.lines(curve, "threshold", "examples", at=threshold, ax=create_axes(4.4, 3.2)),
            plot.confusion_matrix(matrix, ax=create_axes(3.8, 3.2)),
        ]
        n_false_negatives, n_false_positives = count_errors(threshold)
        return ExplorerOutput(
            figures,
            f"Threshold {threshold:.2f}. "
            f"False negatives: {n_false_negatives:,}. False positives: {n_false_positives:,}.",
        )

    return Explorer(draw, create_slider("threshold", 0.5, 0, 0.95, 0.05))


def roc(truth: Any, shares: Any, thresholds: Sequence[float]) -> Explorer:
    """Move the decision threshold for the second of two classes, and see its point on the ROC curve.

    Examples
    --------
    >>> roc(["edible", "poisonous"], [0.1, 0.4], [0.5, 0.2]).caption
    'Threshold 0.2: recall 100%, false positive rate 0.0%, and precision 100%.'
    """
    classes, labels, shares = *_encode_binary_labels(truth), np.array(shares)

    def draw(threshold: float) -> ExplorerOutput:
        is_positive = shares > threshold
        figures = [
            plot.confusion_matrix(
                confusion_matrix(classes[labels], classes[is_positive * 1]), ax=create_axes(4, 3.4)
            ),
            plot.roc(labels == 1, shares, threshold, ax=create_axes(4, 3.4)),
        ]
        recall, false_positive_rate = is_positive[labels == 1].mean(), is_positive[labels == 0].mean()
        rates = f"recall {recall:.0%}, false positive rate {false_positive_rate:.1%}"
        precision = (
            f"precision {labels[is_positive].mean():.0%}" if is_positive.any() else "no positive predictions"
        )
        return ExplorerOutput(figures, f"Threshold {threshold}: {rates}, and {precision}.")

    return Explorer(draw, create_selection_slider("threshold", thresholds, thresholds[len(thresholds) // 2]))


def _encode_binary_labels(truth: Any) -> tuple[Values, Ints]:
    classes, labels = encode_labels(truth)
    if len(classes) != 2:
        raise ValueError(f"truth must have exactly two classes, got {len(classes)}.")
    return classes, labels
