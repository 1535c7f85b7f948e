"""Formatting that the models' `explain` methods share."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from mlhelpers.preprocessing.features import format_feature_name
from mlhelpers.utils.arrays import Floats, Ints
from mlhelpers.utils.text import format_significant

MAX_LINES = 15
MAX_CLASSES = 4


def format_feature_value(name: Any, value: Any) -> str:
    text = format_significant(value, 6) if pd.api.types.is_float(value) else value
    return f"{format_feature_name(name)} is {'(missing)' if value is None else text}"


def select_likeliest_classes(probabilities: Floats, predicted: int) -> Ints:
    """Return the codes of up to `MAX_CLASSES` classes: `predicted`, and then the others by probability."""
    scores = probabilities.copy()
    scores[predicted] = 2
    return (-scores).argsort(kind="stable")[:MAX_CLASSES]


def truncate_lines(lines: Sequence[str], noun: str) -> list[str]:
    """Indent the first `MAX_LINES` of `lines`, and count the others."""
    omitted_count = len(lines) - MAX_LINES
    kept = [*lines[:MAX_LINES], f"and {omitted_count:,} more {noun}"] if omitted_count > 1 else lines
    return [f"    {line}" for line in kept]
