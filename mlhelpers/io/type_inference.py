"""Infer whether a column holds numbers, dates, times or categories, and parse it."""

import re

import numpy as np
import pandas as pd

from mlhelpers.io.dates import DATE, TIME, parse_dates, parse_times
from mlhelpers.io.numerals import MISSING_MARKERS, UNIT, factorize_shapes, list_decimals
from mlhelpers.io.numeric_columns import parse_numeric_column
from mlhelpers.io.spelling import MAX_UNIFIED_VALUES, match_spellings, unify_spellings
from mlhelpers.io.text_column import TextColumn, format_values
from mlhelpers.utils.arrays import Values

NUMBER_TYPE, DATE_TYPE, TIME_TYPE, MARKER_TYPE, TEXT_TYPE = "a number", "a date", "a time", "a marker", "text"
UNIT_TYPE = "a number with a unit"
MIN_TYPE_FRACTION = 0.9  # a column with this fraction of numbers is meant to be numeric
MAX_NUMBERED_CATEGORIES = 12  # as in 2, 3, 4 and "5more" doors
CODE = re.compile(r"0[0-9]{2,}")  # such as a postcode: no measurement is written like this
REMEDY = "Correct it, name it in `missing` if it stands for no value"


def infer_cell_type(cell: str) -> str:
    """
    >>> [infer_cell_type(cell) for cell in ("(1,250.50)", "12 kg", "3 Apr 2024", "4:02.5", "N/A", "red")]
    ['a number', 'a number with a unit', 'a date', 'a time', 'a marker', 'text']
    """
    if cell.casefold() in MISSING_MARKERS:
        return MARKER_TYPE
    if list_decimals(cell):
        return NUMBER_TYPE
    if TIME.fullmatch(cell):
        return TIME_TYPE
    if DATE.fullmatch(cell):
        return DATE_TYPE
    return UNIT_TYPE if list_decimals(UNIT.sub("", cell)) else TEXT_TYPE


def parse_column(column: TextColumn) -> pd.Series:
    # A few hundred cells are enough to show that a column of a million names is not numeric.
    subsample = column.values[:: len(column.values) // 500 + 1]
    if len(column.values) > MAX_UNIFIED_VALUES and (_infer_cell_types(subsample) == TEXT_TYPE).mean() > 0.5:
        return column.to_text()
    types = _infer_cell_types(column.values)
    if (value_type := _infer_column_type(column, types)) == TEXT_TYPE:
        return column.expand_values(unify_spellings(column), "str")
    return _parse_values(column, types, value_type)


def parse_column_like(known: pd.Series, column: TextColumn) -> pd.Series:
    """Parse `column` as the type of the training column `known`."""
    if known.dtype.kind not in "iufM":
        return column.expand_values(match_spellings(known.dropna().astype(str).unique(), column), "str")
    types = _infer_cell_types(column.values)
    types[types == UNIT_TYPE] = NUMBER_TYPE
    value_type = DATE_TYPE if known.dtype.kind == "M" else TIME_TYPE if column.format.time else NUMBER_TYPE
    problem = f"is not {value_type}, as the column was in training. Correct it, or leave the cell empty"
    column.reject_values((types != value_type) & (types != MARKER_TYPE), problem, None)
    if (types == MARKER_TYPE).all():
        return pd.Series(None, column.index, known.dtype if value_type == DATE_TYPE else float, column.name)
    return _parse_values(column, types, value_type)


def _infer_cell_types(values: Values) -> Values:
    codes, shapes = factorize_shapes(values.tolist())
    return np.array([*map(infer_cell_type, shapes)], dtype=object)[codes]


def _infer_column_type(column: TextColumn, types: Values) -> str:
    present = types != MARKER_TYPE
    values, counts = column.values[present], column.counts[present]
    if len(values) > 1 and (types[present] == UNIT_TYPE).all():
        matches = map(UNIT.search, factorize_shapes(values.tolist())[1])
        return NUMBER_TYPE if len({unit[0].strip() for unit in matches if unit}) == 1 else TEXT_TYPE

    value_type = max(NUMBER_TYPE, DATE_TYPE, TIME_TYPE, key=lambda name: counts[types[present] == name].sum())
    is_other = present & (types != value_type)
    if value_type not in types or all(value.startswith("(") for value in values):
        return TEXT_TYPE
    if all(map(str.isdecimal, values)) and any(CODE.fullmatch(v) or float(v) >= 2**53 for v in values):
        column.add_note("integers that begin with 0, or are too long for a float, are codes: categories")
        return TEXT_TYPE
    if 1 - column.counts[is_other].sum() / counts.sum() >= MIN_TYPE_FRACTION - 1e-9:
        column.reject_values(is_other, f"is not {value_type}, though nearly all the other cells are", REMEDY)
        return value_type
    # Such as T for a trace of rain, or <0.1 for a level too low to measure.
    others, examples = column.values[is_other], column.values[types == value_type]
    are_placeholders = len(others) <= 5 or all(value.startswith(("<", ">", "≤", "≥")) for value in others)
    if are_placeholders and len(examples) > MAX_NUMBERED_CATEGORIES:
        column.reject_values(is_other, f"is not {value_type}, though the column seems to be measured", REMEDY)
    column.add_note(f"it has {format_values(others)} beside {examples[0]!r}, so it holds categories")
    return TEXT_TYPE


def _parse_values(column: TextColumn, types: Values, value_type: str) -> pd.Series:
    column.mask_markers(types == MARKER_TYPE)
    if value_type == NUMBER_TYPE:
        return column.expand_values(parse_numeric_column(column))
    parsed = parse_dates(column) if value_type == DATE_TYPE else parse_times(column)
    column.reject_values(np.asarray(pd.isna(parsed)), f"is not {value_type} that exists", REMEDY)
    return column.expand_values(parsed)


def downcast_integers(column: pd.Series) -> pd.Series:
    """Convert a float column to int64 if all its values are integers, however the file wrote them."""
    if column.dtype.kind == "f" and len(column) and column.iloc[0].is_integer():
        values = column.to_numpy()
        if (values == np.trunc(values)).all() and (np.abs(values) < 2**53).all():
            return column.astype(np.int64)
    return column
