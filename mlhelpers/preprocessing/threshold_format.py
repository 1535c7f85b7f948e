"""Write a split's threshold as text that sends values down the same branch as the threshold itself."""

import math
from decimal import Decimal

import numpy as np

from mlhelpers.preprocessing.features import DATETIME_TYPES, DURATION_TYPES, EPOCH, SECOND, NumericFeature
from mlhelpers.preprocessing.schema import Schema
from mlhelpers.utils.arrays import Floats
from mlhelpers.utils.text import format_significant

MAX_DECIMALS = 6
DAY = 86400  # seconds


def measure_resolutions(schema: Schema, X: Floats) -> Floats:
    """Return each feature's resolution: 1, 0.1, ... if all its values are multiples of that, and otherwise 0.

    A feature of whole dates has the resolution `DAY`.

    >>> measure_resolutions(*Schema.infer([[1, 0.5, 1 / 3], [20, 0.25, 0]]))
    array([1.  , 0.01, 0.  ])
    """
    resolutions = np.zeros(X.shape[1])
    pending = np.flatnonzero(schema.is_numeric)
    with np.errstate(all="ignore"):
        for decimals in range(MAX_DECIMALS + 1):
            # The first rows rule out most features, so few need a pass over all the rows.
            candidates = pending[_is_rounded(X[:16, pending], decimals)]
            if len(candidates):
                resolutions[candidates[_is_rounded(X[:, candidates], decimals)]] = 1 / 10**decimals
                pending = pending[resolutions[pending] == 0]
    for index, feature in enumerate(schema.features):
        if getattr(feature, "inferred_type", "") in DATETIME_TYPES and not (X[:, index] % DAY > 0).any():
            resolutions[index] = DAY
    return resolutions


def format_threshold(
    feature: NumericFeature, threshold: float, lower: float, upper: float, resolution: float
) -> str:
    """Return text that divides every multiple of `resolution` as `threshold` does.

    The text is also at least `lower` and below `upper`. With a resolution of 0, that is all that rounding preserves.

    >>> x = NumericFeature("x")
    >>> format_threshold(x, 1.2375, 1.2, 1.275, 0.001), format_threshold(x, 1472.99151124, 1472.61, 1473.37, 0)
    ('1.2375', '1473')
    """
    if feature.inferred_type in DATETIME_TYPES:
        threshold = threshold // DAY * DAY if resolution == DAY else threshold
        text = str((EPOCH + threshold * SECOND).tz_localize(None)).removesuffix(" 00:00:00")
        return f"{text} UTC" if feature.has_time_zone else text
    if feature.inferred_type in DURATION_TYPES:
        return str(threshold * SECOND)
    if resolution and abs(threshold) < 1e14 * resolution:
        step = Decimal(repr(resolution))
        midpoint = round(Decimal(threshold) / step * 2) * step / 2
        # The float midpoint of 0.3 and 0.6 is just below 0.45, so a value of 0.45 goes to the right.
        is_midpoint_above = midpoint % step == 0 and float(midpoint) > threshold
        text = format_significant(float(midpoint - step / 2 if is_midpoint_above else midpoint), 15)
        if lower <= float(text) and not float(text) >= upper:
            return text
    is_short = math.isclose(float(format_significant(threshold, 6)), threshold, rel_tol=1e-13)
    texts = (
        format_significant(threshold, digits)
        for digits in range(17 if resolution else 6 if is_short else 3, 18)
    )
    return next(text for text in texts if lower <= float(text) and not float(text) >= upper)


def _is_rounded(X: Floats, decimals: int) -> np.ndarray:
    return ~(np.abs(X.round(decimals) - X) > 0).any(axis=0)  # NaN compares as False
