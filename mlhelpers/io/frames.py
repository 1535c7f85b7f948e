"""Parse the text in a DataFrame's columns as that in a file would be."""

from copy import copy

import pandas as pd

from mlhelpers.datasets.parse_options import ColumnFormat, ParseOptions
from mlhelpers.io.dates import DATE
from mlhelpers.io.source import DelimitedText, ParseContext
from mlhelpers.io.text_column import TextColumn
from mlhelpers.io.type_inference import parse_column, parse_column_like


def parse_frame(X: pd.DataFrame, options: ParseOptions, notes: list[str], like: pd.DataFrame) -> pd.DataFrame:
    """Parse text that is numeric or a date in `like`. If `like` is `X`, parse dates, and text among numbers."""
    parsed = X.copy(deep=False)
    context = ParseContext(DelimitedText(b"\n" * len(X), ",", "one line for each row"), options, notes)
    for name, values in X.reset_index(drop=True).items():
        if (content := pd.api.types.infer_dtype(values)) == "period":
            parsed[name] = values.dt.to_timestamp().array
        elif content not in ("string", "mixed", "mixed-integer") or name not in like or not values.count():
            continue
        elif like[name].dtype.kind in "iufM":
            column = TextColumn(values, context, 2, copy(options.formats.get(name, ColumnFormat(unit=""))))
            parsed[name] = parse_column_like(like[name], column).array
        elif like is X and (content != "string" or all(map(DATE.fullmatch, values.dropna().iloc[:20]))):
            column = TextColumn(values, context, 2, options.formats.setdefault(name, ColumnFormat()))
            parsed[name] = parse_column(column).array
    return parsed
