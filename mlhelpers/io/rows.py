"""Remove the rows of a training file that are not samples."""

import numpy as np
import pandas as pd

from mlhelpers.io.layout import Layout
from mlhelpers.io.source import DelimitedText, ParseContext
from mlhelpers.io.totals import find_total_rows
from mlhelpers.utils.text import normalize_whitespace


def select_samples(grid: pd.DataFrame, context: ParseContext, layout: Layout, target: str) -> pd.DataFrame:
    """Drop empty rows, footnotes, repeats of the header and totals."""

    def drop_rows(records: pd.Index, message: str) -> None:
        nonlocal grid
        if len(records):
            context.notes.append(message.format(describe_rows(records, context.source)))
            grid = grid.drop(records)

    featureless = np.arange(len(grid))  # few remain after the first column
    for name in sorted(grid.columns.drop(target), key=lambda name: grid[name].dtype.kind not in "if"):
        if len(cells := grid[name].iloc[featureless]):
            featureless = featureless[(cells.isna() | cells.isin(["\t", "\xa0"])).to_numpy()]
    labels = grid[target].iloc[featureless]
    is_empty = labels.astype(object).fillna("").map(normalize_whitespace) == ""
    # If the target is the first column, a footnote would otherwise become a class with no features.
    is_footnote = ~is_empty & (target == layout.names[0] and grid.shape[1] > 2)
    if is_footnote.any():
        is_footnote &= ~labels.isin(grid[target].drop(labels.index).unique())
    drop_rows(labels.index[is_empty], "Skipped {} with nothing in any cell.")
    drop_rows(labels.index[is_footnote], "Left out {} with nothing but a remark in the first cell.")

    if layout.header and len(rows := grid[grid[target] == layout.header[layout.names.index(target)]]):
        is_header = rows.astype(object).fillna("").astype(str).map(normalize_whitespace) == layout.header
        drop_rows(rows.index[is_header.all(axis=1)], "Skipped {} that repeated the header.")
    footnote_count = int(
        grid.iloc[:-9:-1, 1:].isna().all(axis=1).cumprod().sum()
    )  # they may follow the totals
    if len(body := grid.iloc[: len(grid) - footnote_count]):
        drop_rows(find_total_rows(body, context.options.inferred_decimal or "."), "Left out {} of totals.")
    return grid


def describe_rows(records: pd.Index, source: DelimitedText) -> str:
    rows = "1 row" if len(records) == 1 else f"{len(records):,} rows"
    if records[0] >= 50_000:  # finding its line would mean parsing the file again up to there
        return rows
    return (
        f"{rows} ({'line' if len(records) == 1 else 'the first on line'} {source.read_record(records[0])[0]})"
    )
