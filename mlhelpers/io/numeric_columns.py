"""Parse a column of numbers, with their decimal separator and their unit."""

import re

import numpy as np

from mlhelpers.io import numerals
from mlhelpers.io.numerals import UNIT
from mlhelpers.io.text_column import TextColumn, format_values
from mlhelpers.utils.arrays import Floats, Values

DECIMAL_NAMES = {".": "a decimal point", ",": "a decimal comma"}


def parse_numeric_column(column: TextColumn) -> Floats:
    codes, shapes = numerals.factorize_shapes(column.values.tolist())
    units = [_extract_unit(shape) for shape in shapes]
    _check_units(column, np.array(units, dtype=object)[codes])
    texts = column.values
    if any(map(UNIT.search, shapes)):
        texts = np.array([UNIT.sub("", numerals.normalize_width(text)) for text in texts], dtype=object)
        shapes = [UNIT.sub("", shape) for shape in shapes]

    candidates = np.array([numerals.list_decimals(shape) for shape in shapes])[codes]
    has_comma, has_point = (np.array([decimal in shape for shape in shapes])[codes] for decimal in ",.")
    if specified := column.options.decimal:
        is_other = candidates == ".,".replace(specified, "")
        column.reject_values(is_other, f"does not have {DECIMAL_NAMES[specified]}, as `decimal` says")
    usual = column.options.inferred_decimal
    commas_may_list = column.source.separator == "," and usual != ","
    only_pairs = all(map(numerals.CHECKBOX_PAIR.fullmatch, column.values[has_comma | has_point]))
    if not specified and only_pairs and (commas_may_list or numerals.are_checkbox_lists(column.values)):
        column.reject_values(has_comma, "could be one number or a list of two", "Set `decimal` to ','")

    decimal = specified or numerals.find_proven_decimal(set(candidates)) or usual
    if decimal is None:
        problem = "could have a decimal comma or a comma for thousands. Set `decimal` to ',' or '.'"
        column.reject_values((candidates == ".,") & has_comma, problem, None)
    parsed, decimals = np.empty(len(texts)), np.where(candidates == ".,", decimal or ".", candidates)
    for separator in ".,":
        mask = decimals == separator
        parsed[mask] = numerals.parse_numbers(texts[mask].tolist(), separator)
    column.reject_values(~np.isfinite(parsed), "is too large for a number")

    if (thousands := has_point & (decimals == ",")).any():
        first = thousands.argmax()
        column.add_note(f"points were read as thousands, so {column.values[first]!r} is {parsed[first]:.15g}")
    if any("(" in shape for shape in shapes):
        column.add_note("brackets were read as minus signs")
    for marker in filter(re.compile(r"-?[0-9]+").fullmatch, column.options.missing):
        parsed[parsed == int(marker)] = np.nan  # so that -999 also stands for -999.0
    return parsed


def _extract_unit(shape: str) -> str:
    unit = UNIT.search(shape)
    return unit[0].strip() if unit else "".join(numerals.SIGNS.findall(shape))


def _check_units(column: TextColumn, units: Values) -> None:
    """A currency sign or a unit may be omitted. A per cent sign may not, since 0.5 could be 50%."""
    uniques, counts = np.unique(units[units != ""], return_counts=True)
    origin = "the column's other cells" if column.format.unit is None else "the column had in training"
    if column.format.unit is None:
        column.format.unit = uniques[counts.argmax()] if len(uniques) else ""
    unit = column.format.unit
    is_wrong = (units != unit) & (((units != "") & (unit != "")) | (units == "%") | (unit == "%"))
    if 0.5 < is_wrong.mean() < 1 and "training" not in origin:
        is_wrong = ~is_wrong  # name the minority
    column.reject_values(is_wrong, f"has another unit than {origin}")
    if len(uniques):
        column.add_note(f"the unit {format_values(uniques)} was dropped")
