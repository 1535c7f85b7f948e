"""Parse new rows with the columns and formats of a training file, so that a model of that file can predict them."""

from copy import copy
from itertools import islice

import pandas as pd

from mlhelpers.datasets.dataset import Dataset
from mlhelpers.datasets.parse_options import ColumnFormat
from mlhelpers.io.layout import Layout, pad_row
from mlhelpers.io.source import DelimitedText, ParseContext
from mlhelpers.io.text_column import TextColumn
from mlhelpers.io.type_inference import downcast_integers, parse_column_like


def match_names(like: Dataset, names: list[str], has_header: bool) -> list[str]:
    """Return `names` as `like` spells them: matched in any letter case, or by index if there is no header."""
    features, target = like.feature_names, like.target.name
    if not has_header and len(names) == len(features):
        return features
    known = {str(name).casefold(): name for name in [target, *features]}
    exact = {*features, target} & set(names)
    renamed = [known.get(name.casefold(), name) for name in names]
    return [name if name in exact or new in exact else new for name, new in zip(names, renamed, strict=True)]


def read_raw_rows(source: DelimitedText, layout: Layout, records: pd.Index) -> pd.DataFrame:
    """Return the cells of `records` as they were typed, under the header as it was typed."""
    selected, rows = set(records), islice(source.iterate_records(skip_spaces=False), records[-1] + 1)
    cells = [pad_row(row, len(layout.names)) for index, (_, row) in enumerate(rows) if index in selected]
    return pd.DataFrame(cells, records, layout.names, dtype=object)


def parse_rows_like(like: Dataset, grid: pd.DataFrame, context: ParseContext) -> pd.DataFrame:
    """Parse the columns that `like` has as its own were parsed. Other columns stay as text."""
    previous, known, columns = like.parse_options, like.frame, dict(grid.items())
    context.options.missing = tuple({*previous.missing, *context.options.missing})
    for name, values in grid.select_dtypes(exclude="number").items():
        column_format = copy(previous.formats.get(name, ColumnFormat(unit="")))
        column = TextColumn(values, context, grid.shape[1], column_format)
        columns[name] = parse_column_like(known[name], column) if name in known else column.to_text()
    return pd.DataFrame({name: downcast_integers(v) for name, v in columns.items()}).reset_index(drop=True)
