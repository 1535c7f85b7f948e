"""Parse a column of dates, times of day or durations."""

import re
import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from mlhelpers.datasets.parse_options import TimeFormat
from mlhelpers.io.numerals import normalize_width
from mlhelpers.io.text_column import TextColumn
from mlhelpers.utils.arrays import Floats

MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]*"
YEAR_FIRST = r"\d{4}[-/.]\d\d?[-/.]\d\d?"
YEAR_LAST = r"(\d\d?)([-/.])(\d\d?)[-/.](?:\d{4}|\d\d)"
IN_WORDS = rf"(?:\d\d?(?:st|nd|rd|th|\.)?[- ]{MONTH}|{MONTH}\.? \d\d?(?:st|nd|rd|th)?)[-,. ]+(?:\d{{4}}|\d\d)"
DATE = re.compile(rf"(?:{YEAR_FIRST}|{YEAR_LAST}|{IN_WORDS})(?:[ T,]+\d\d?:\d\d.*)?")
TIME = re.compile(r"^(-?)(\d{1,6}):([0-5]\d)(?::([0-5]\d))?([.,]\d+)?(?: ?([ap])\.?m\.?)?$", re.IGNORECASE)


def parse_dates(column: TextColumn) -> pd.Series:
    """Return the dates, with NaT for an invalid one. A time with a zone becomes UTC."""
    text = pd.Series([*map(normalize_width, column.values)], dtype=object)
    dayfirst = _infer_dayfirst(column, text)
    parsed = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")
    with warnings.catch_warnings(action="ignore"):
        for one_by_one in False, True:  # one format for all is far quicker, and nearly always enough
            unparsed = text[parsed.isna()]
            for year_first, group in unparsed.groupby(unparsed.str.match(YEAR_FIRST)):
                order = dayfirst and not year_first
                date_format = "mixed" if one_by_one else guess_datetime_format(group.iloc[0], dayfirst=order)
                parsed[group.index] = pd.to_datetime(
                    group, format=date_format, dayfirst=order, errors="coerce", utc=True
                )
    is_short = (parsed.dt.year >= 2040) & ~text.str.contains(r"\d{4}")  # 55 may well be 1955
    column.reject_values(is_short.to_numpy(), "has an ambiguous century", "Write four digits for the year")
    return parsed.dt.tz_localize(None)


def _infer_dayfirst(column: TextColumn, text: pd.Series) -> bool:
    """Return whether dates such as 03/04/2024 begin with the day."""
    parts = text.str.extract(f"^{YEAR_LAST}")
    first, second = parts[0].astype(float).to_numpy(), parts[2].astype(float).to_numpy()
    dayfirst, reason = column.options.dayfirst, "as `dayfirst` says"
    if dayfirst is None:
        reason = "as the other dates do"
        if (first > 12).any() or (second > 12).any():
            dayfirst = bool((first > 12).sum() >= (second > 12).sum())
        elif set(parts[1].dropna()) == {"."}:
            dayfirst = True
        else:
            dayfirst = column.format.dayfirst
    if dayfirst is None:
        column.reject_values(abs(first - second) > 0, "may begin with the day or the month", "Set `dayfirst`")
        return False
    months, first_part = (second, "day") if dayfirst else (first, "month")
    column.reject_values(months > 12, f"cannot begin with the {first_part}, {reason}")
    column.format.dayfirst = dayfirst
    return dayfirst


def parse_times(column: TextColumn) -> Floats:
    """Return minutes, with NaN for an invalid time. Two parts that pass 24, such as 45:30, are 45.5 of the first part.

    Is 11:45 hours and minutes, or minutes and seconds? That only changes the unit, unless 1:02:30 is there too.
    """
    parts = pd.Series([*map(normalize_width, column.values)], dtype=object).str.extract(TIME)
    first, second, third = (parts[index].astype(float).to_numpy() for index in (1, 2, 3))
    fraction = parts[4].fillna("0").str.replace(",", ".").astype(float).to_numpy()
    am_pm = parts[5].fillna("").str.lower().to_numpy()
    first = np.where(am_pm == "", first, first % 12 + 12 * (am_pm == "p"))

    is_short, is_long = np.isnan(third) & ~np.isnan(first), ~np.isnan(third)
    has_am_pm, with_fraction = (am_pm != "").any(), parts[4][is_short].notna().any()
    if is_short.any():
        may_be_hours = not ((first[is_short] > 24).any() or with_fraction)
        inferred = TimeFormat(may_be_hours, is_unambiguous=bool(has_am_pm or with_fraction or is_long.any()))
    else:  # a spreadsheet turns 11:45 into 11:45:00
        inferred = TimeFormat(True if (third[is_long] == 0).all() else None, is_unambiguous=True)
    known = column.format.time or inferred
    if known is inferred and inferred.hours_first and is_long.any() and not has_am_pm:
        column.reject_values(is_short, "could begin with hours or minutes", "Give it three parts")
    if known.hours_first is None and not (has_am_pm or with_fraction):
        column.reject_values(is_short, "is ambiguous. Give it three parts, as in training", None)
    if not known.is_unambiguous:
        # 11:45:00 may be the training file's 11:45, but among laps near 11:45, 1:02:00 is not 1:02.
        is_in_range = pd.Series(60 * first + second).between(*known.value_range).to_numpy()
        same_as_short = bool(known.hours_first) & (third[is_long] == 0).all() & (first > 0) & is_in_range
        column.reject_values(
            is_long & ~same_as_short, "has three parts. Write it with two, as in training", None
        )

    hours_first = inferred.hours_first if known.hours_first is None else known.hours_first
    short_values = (60 * first + second + fraction) / (1 if hours_first else 60)
    parsed = np.where(is_short, short_values, 60 * first + second + (third + fraction) / 60)
    parsed[(parts[0] == "-").to_numpy()] *= -1
    column.format.time = known._replace(value_range=(pd.Series(parsed).min(), pd.Series(parsed).max()))
    column.add_note(f"times were read as numbers, so {column.values[0]!r} is {parsed[0]:.6g}")
    return parsed
