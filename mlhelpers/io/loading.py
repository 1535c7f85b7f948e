"""`load_table`: read a user's file into a `Dataset`, with a note of each thing that was skipped or converted."""

import re
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from mlhelpers.datasets.dataset import Dataset, find_empty_rows
from mlhelpers.datasets.parse_options import ColumnFormat, ParseOptions
from mlhelpers.io.files import open_table, suggest_names
from mlhelpers.io.grid import read_grid
from mlhelpers.io.layout import Layout
from mlhelpers.io.numerals import infer_decimal
from mlhelpers.io.rows import describe_rows, select_samples
from mlhelpers.io.schema import match_names, parse_rows_like, read_raw_rows
from mlhelpers.io.source import DelimitedText, ParseContext, TableError
from mlhelpers.io.text_column import TextColumn, format_values
from mlhelpers.io.type_inference import downcast_integers, parse_column
from mlhelpers.utils.text import normalize_whitespace
from mlhelpers.utils.validation import check_choice

MISSING_LABELS = {"na", "n/a", "#n/a", "nan", "null"}


def load_table(
    path: str | PathLike[str],
    target: str | None = None,
    *,
    encoding: str | None = None,
    header: bool | int | None = None,
    categories: str | Iterable[str] = (),
    missing: str | float | Iterable[str | float] = (),
    like: Dataset | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    sheet: str | None = None,
) -> Dataset:
    """Read your own CSV, TSV, .data, .arff or .xlsx file. Show the result to see how it was read.

    Most files need only `path` and `target`. If a file could be read in two ways, the error names the
    argument that settles it.

    Parameters
    ----------
    path : str or Path
    target : str, optional
        The name of the column to predict, in any letter case. By default it is the last that is not hidden.
    encoding : str, optional
        Such as "cp1252" or "gbk". By default the file must be UTF-8, or start with a byte-order mark.
    header : bool or int, optional
        Whether the first row holds the columns' names, or the line that holds them, counting from 1.
    categories : names of columns
        These are kept as typed: never read as numbers or dates, and with their letter case.
    missing : markers, such as ["T", -999]
        These stand for a missing value in every column, as an empty cell does.
    like : Dataset, optional
        Read new rows as this table's were: with the same types, matched by name. They need no label, and
        only empty rows are left out.
    separator : str, optional
        The character between cells.
    decimal : {".", ","}, optional
        The decimal separator of every number in the file.
    dayfirst : bool, optional
        How to read a date such as 03/04/2024.
    sheet : str, optional
        The name of a workbook's sheet.

    Examples
    --------
    >>> from mlhelpers.bundle import bundled
    >>> load_table(bundled("data") / "penguins.csv", target="Species").data.shape
    (344, 7)
    """
    check_choice("decimal", decimal, [None, ".", ","])
    markers = [missing] if isinstance(missing, str | int | float) else missing
    markers = tuple(normalize_whitespace(str(marker)) for marker in markers)
    options, notes = ParseOptions(decimal, dayfirst, markers, encoding, separator, sheet), list[str]()
    source = open_table(path := Path(path).expanduser(), options, like)
    source = replace(source, description=f"{path.name}, read as {source.description}.")
    if header is None and (like or source.categorical_names is not None):
        header = source.categorical_names is not None or bool(like and like.parse_options.has_header)
    layout = Layout.infer(context := ParseContext(source, options, notes), header, is_new=like is not None)
    options.separator = "\t" if source.is_converted else source.separator
    options.has_header = bool(layout.header)
    options.inferred_decimal = decimal or _infer_file_decimal(source, layout, like)
    if hidden := [name for index, name in enumerate(layout.names) if index in source.hidden_columns]:
        notes.append(f"The sheet hides the columns {format_values(hidden)}. They were read too.")
    if source.hidden_row_count:
        notes.append(f"The sheet hides {source.hidden_row_count:,} of its rows. They were read too.")
    if like is not None:
        if categories or (target is not None and target.casefold() != str(like.target.name).casefold()):
            raise TableError(f"`like` sets the categories and the target, {like.target.name!r}. Omit them.")
        return _load_new_rows(like, context, layout)
    visible = [name for name in layout.names if name not in hidden] or layout.names
    target = visible[-1] if target is None else _find_name(target, layout.names)
    text_names = [categories] if isinstance(categories, str) else [*categories]
    text_names = [_find_name(name, layout.names) for name in (*text_names, *(source.categorical_names or ()))]
    return _load_dataset(context, layout, target, set(text_names))


def _load_dataset(context: ParseContext, layout: Layout, target: str, text_names: set[str]) -> Dataset:
    source, options, notes = context

    def parse_values(values: pd.Series) -> pd.Series:
        if values.dtype.kind in "iuf":
            return values
        column_format = options.formats[values.name] = ColumnFormat(dayfirst=options.dayfirst)
        column = TextColumn(values, context, len(layout.names), column_format)
        if values.name in text_names:
            return column.to_text()
        parsed = parse_column(column)
        # NA usually stands for an unknown label. Among codes such as EU and SA, it is North America.
        if values.name == target and parsed.dtype == "str" and not _are_region_codes(column.values):
            is_marker = np.array([value.casefold() in MISSING_LABELS for value in column.values], dtype=bool)
            column.reject_values(is_marker, "could be a class or a missing label", "Name it in `missing`")
        return parsed

    grid = select_samples(read_grid(context, layout, {target, *text_names}), context, layout, target)
    y = parse_values(grid.pop(target))
    if len(unlabelled := grid[y.isna()]):
        notes.append(f"Left out {describe_rows(unlabelled.index, source)} with no {target!r}.")
        grid, y = grid[y.notna()], y.dropna()
    features = {name: downcast_integers(parse_values(values)) for name, values in grid.items()}
    headings = dict(zip(layout.names, layout.header or [], strict=False))  # an empty margin is not a feature
    features = {name: v for name, v in features.items() if headings.get(name) or v.notna().any()}
    if not len(y):
        raise TableError(f"No row has a value in {target!r}. Choose the column to predict with `target`.")
    if not features:
        raise TableError(f"The table has only the column {target!r}, so there is nothing to predict it from.")
    X, y = pd.DataFrame(features, copy=False).reset_index(drop=True), y.reset_index(drop=True)
    dataset = Dataset(X, downcast_integers(y), source.description, tuple(notes), parse_options=options)

    # A row with a single cell is more likely a footnote.
    if not len(unlabelled := unlabelled.loc[unlabelled.notna().sum(axis=1) >= min(2, X.shape[1]), X.columns]):
        return dataset
    try:
        rows = parse_rows_like(dataset, unlabelled, context._replace(notes=[]))
    except TableError as error:
        return replace(dataset, notes=(*notes, f"The rows with no {target!r} cannot be predicted. {error}"))
    return replace(dataset, unlabelled=rows, raw_rows=read_raw_rows(source, layout, unlabelled.index))


def _load_new_rows(like: Dataset, context: ParseContext, layout: Layout) -> Dataset:
    """Keep every row that has any text. `raw_rows` also keeps the empty ones between them."""
    names, target = match_names(like, layout.names, bool(layout.header)), like.target.name
    if not set(names) & set(like.feature_names):
        raise TableError(f"The header must name the features, such as {format_values(like.feature_names)}.")
    grid = read_grid(context, replace(layout, names=names), set(names))
    has_text = ~find_empty_rows(raw_rows := read_raw_rows(context.source, layout, grid.index))
    X = parse_rows_like(like, grid[has_text], context)
    y = X.pop(target) if target in X else pd.Series(np.nan, X.index, name=target)
    dataset = Dataset(X, y, context.source.description, tuple(context.notes), None, like.parse_options)
    return replace(dataset, raw_rows=raw_rows.loc[: has_text[::-1].idxmax()])


def _are_region_codes(values: Iterable[str]) -> bool:
    return "NA" in values and all(re.fullmatch("(?!NO$)[A-Z]{2,5}", value) for value in values)


def _find_name(name: str, names: list[str]) -> str:
    name = normalize_whitespace(str(name))
    matches = [name] if name in names else [other for other in names if other.casefold() == name.casefold()]
    if len(matches) != 1:
        choices = suggest_names(name, names) or f" The columns are {', '.join(map(repr, names[:30]))}."
        raise TableError(f"There is no column {name!r}.{choices}")
    return matches[0]


def _infer_file_decimal(source: DelimitedText, layout: Layout, like: Dataset | None) -> str | None:
    """Return the decimal separator that the first rows prove, or else that of the training file.

    But a comma-separated file has decimal points, unless the training file was comma-separated too.
    """
    if source.is_converted:
        return source.decimal
    has_commas, previous = source.separator == ",", like.parse_options if like else ParseOptions()
    inherited = "." if has_commas and previous.separator != "," else previous.inferred_decimal
    return infer_decimal(zip(*layout.sample, strict=True), has_commas) or inherited
