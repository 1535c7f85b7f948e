"""Classification metrics."""

from typing import Any

import numpy as np
import pandas as pd

from mlhelpers.preprocessing.targets import as_labels, compare_labels, encode_labels


def accuracy(truth: Any, predicted: Any) -> float:
    """Return the fraction of predictions that are correct (lesson 04). The two are paired by position.

    Examples
    --------
    >>> accuracy(["a", "a", "b", "b"], ["a", "b", "b", "b"])
    0.75
    """
    return float(compare_labels(truth, predicted).mean())


def confusion_matrix(truth: Any, predicted: Any) -> pd.DataFrame:
    """Count the samples of each pair of true and predicted class (lesson 14).

    There is a row for each true class and a column for each predicted one. They are sorted, or in the
    categorical's own order if `truth` is one.

    Examples
    --------
    >>> confusion_matrix(["a", "a", "b", "b"], ["a", "b", "b", "b"]).loc["a", "b"].item()
    1
    """
    n_samples = len(compare_labels(truth, predicted))
    classes, codes = encode_labels(np.concatenate([as_labels(truth), as_labels(predicted)], dtype=object))
    counts = np.bincount(codes[:n_samples] * len(classes) + codes[n_samples:], minlength=len(classes) ** 2)
    matrix = pd.DataFrame(counts.reshape(len(classes), -1), index=classes, columns=classes)
    if isinstance(getattr(truth, "dtype", None), pd.CategoricalDtype):
        order = truth.dtype.categories.union(matrix.index, sort=False)
        matrix = matrix.reindex(index=order, columns=order, fill_value=0)
    return matrix.rename_axis(index="truth", columns="predicted")
