"""Turn a model's errors on held-out rows into a probability of being correct, or a prediction interval."""

import numpy as np
import pandas as pd
lazy from sklearn.isotonic import IsotonicRegression

from mlhelpers.experiment.candidates import Predictions
from mlhelpers.utils.arrays import Floats, Values

MIN_WINDOW = 60  # residuals behind one interval


def calibrate_probabilities(
    new: Predictions, held_out: Predictions, y_true: Values, has_winner: bool
) -> Floats:
    """Return how often a held-out prediction of the same class, with a similar probability, was correct.

    It is never below the class's frequency. Without a winner, any apparent skill may be noise, so it is just that.
    """
    chances = np.empty(len(new.y_pred))
    for label in pd.unique(new.y_pred):
        is_new, is_held_out = new.y_pred == label, held_out.y_pred == label
        chances[is_new] = frequency = np.clip(np.mean(y_true == label), 0.01, 0.99)
        if has_winner:
            # One imaginary error at the top and one success at the bottom keep a few rows from promising 100% or 0%.
            curve = IsotonicRegression(y_min=frequency, y_max=0.99, out_of_bounds="clip")
            curve.fit([0, *held_out.probabilities[is_held_out], 1], [1, *(y_true[is_held_out] == label), 0])
            chances[is_new] = curve.predict(new.probabilities[is_new])
    return chances


def compute_intervals(
    y_pred: Floats, held_out: Floats, y_true: Floats, is_symmetric: bool
) -> tuple[Floats, Floats]:
    """Return 80% prediction intervals whose width follows the prediction. Up to interpolation, this replaces:

        for prediction in y_pred:
            nearest = the tenth of the held-out rows whose predictions are nearest in rank
            low, high = prediction + np.quantile(y_true[nearest] - held_out[nearest], [0.1, 0.9])

    `is_symmetric` ignores the sign of the residuals, for later rows, since a drift may change direction.
    """
    order = np.argsort(held_out, kind="stable")
    window = min(len(order), max(MIN_WINDOW, len(order) // 10))
    starts = np.unique(np.linspace(0, len(order) - window, 50).round().astype(int))
    members = order[starts[:, None] + np.arange(window)]
    residuals, centres = y_true[members] - held_out[members], np.median(held_out[members], axis=1)
    if is_symmetric:
        residuals = np.hstack([residuals, -residuals])
    bounds = (
        pd.DataFrame(np.quantile(residuals, [0.1, 0.9], axis=1, method="weibull").T).groupby(centres).mean()
    )
    below, above = (np.interp(y_pred, bounds.index, bounds[side]) for side in bounds)
    return y_pred + np.minimum(below, 0), y_pred + np.maximum(above, 0)
