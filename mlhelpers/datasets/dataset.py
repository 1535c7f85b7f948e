"""A dataset: features, a target and a description."""

from dataclasses import dataclass, field
from html import escape
from textwrap import fill
from typing import Any

import pandas as pd

from mlhelpers.datasets.parse_options import ParseOptions
from mlhelpers.preprocessing.targets import is_regression_target
from mlhelpers.utils.text import escape_control_characters, format_significant


@dataclass(frozen=True, repr=False, eq=False)
class Dataset:
    """Features and labels, paired by position. Show it, or print it, for a summary.

    Attributes
    ----------
    data : DataFrame
        One row per sample, one column per feature.
    target : Series
        The label of each row.
    description : str
        What the dataset is about and who made it, or how its file was read.
    notes : tuple of str
        Whatever was skipped, left out or respelt in reading it.
    unlabelled : DataFrame or None
        The rows of its file that had no label, if there were any.

    Examples
    --------
    >>> import mlhelpers as ml
    >>> weather = ml.load_weather()
    >>> weather.feature_names, weather.target_names
    (['outlook', 'temperature', 'humidity', 'windy'], ['no', 'yes'])
    """

    data: pd.DataFrame
    target: pd.Series
    description: str
    notes: tuple[str, ...] = ()
    unlabelled: pd.DataFrame | None = None
    parse_options: ParseOptions = field(default_factory=ParseOptions)  # of its file
    raw_rows: pd.DataFrame | None = None  # the new or unlabelled rows, as they were typed

    @property
    def feature_names(self) -> list[str]:
        return self.data.columns.tolist()

    @property
    def target_names(self) -> list[Any]:
        """The classes, sorted as a model's `classes_` are."""
        return sorted(self.target.unique().tolist())

    @property
    def frame(self) -> pd.DataFrame:
        """The features and the label in one table, with the label last."""
        return pd.concat([self.data, self.target], axis=1)

    @property
    def summary(self) -> list[str]:
        """The dataset's source, size and classes, in sentences."""
        size = f"{len(self.data):,} rows, {self.data.shape[1]:,} features."
        if self.target.isna().all():
            return [self.description, *self.notes, size]
        if is_regression_target(self.target):
            minimum, maximum, mean = self.target.min(), self.target.max(), self.target.mean()
            values = f"numeric, from {minimum:,.10g} to {maximum:,.10g}, "
            values += f"with a mean of {format_significant(mean, 4)}"
            return [self.description, *self.notes, f"{size} Target {self.target.name!r}: {values}."]
        counts = self.target.value_counts(sort=False).sort_index()
        prefix = "of class " * (self.target.dtype.kind in "iuf")
        classes = ", ".join(f"{count:,} {prefix}{label}" for label, count in counts.head(12).items())
        if len(counts) > 12:
            classes += f", and {len(counts) - 12:,} other values"
        return [self.description, *self.notes, f"{size} Label {self.target.name!r}: {classes}."]

    @property
    def columns(self) -> pd.DataFrame:
        """Each feature's type, its number of missing values, and some of its values."""
        rows = [(name, *_describe_column(column)) for name, column in self.data.items()]
        return pd.DataFrame(rows, columns=["feature", "kind", "missing", "values"])

    def __repr__(self) -> str:
        columns = self.columns
        width = columns["feature"].map(lambda name: len(str(name))).max()
        lines = [
            f"{name!s:{width}}  {kind:8} {missing:7,} missing  {values}"
            for name, kind, missing, values in columns.values
        ]
        lines = (
            lines if len(lines) <= 40 else [*lines[:40], f"... and {len(lines) - 40:,} more: see .columns"]
        )
        return escape_control_characters(
            "\n".join([*(fill(sentence, 100) for sentence in self.summary), *lines])
        )

    def _repr_html_(self) -> str:
        sentences = "<br>".join(map(escape, self.summary))
        table = self.columns.to_html(index=False, max_rows=40, border=0)
        return f'<div class="tex2jax_ignore"><p>{sentences}</p>{table}</div>'


def find_empty_rows(raw_rows: pd.DataFrame) -> pd.Series:
    return pd.Series([not "".join(row).strip() for row in raw_rows.to_numpy()], raw_rows.index)


def _describe_column(column: pd.Series) -> tuple[str, int, str]:
    missing = int(column.isna().sum())
    if missing == len(column):
        return "empty", missing, ""
    if column.dtype.kind == "M":
        return "date", missing, f"{column.min():%Y-%m-%d} to {column.max():%Y-%m-%d}"
    if column.dtype.kind in "iuf":
        return "number", missing, f"{column.min():.10g} to {column.max():.10g}"
    values = column.dtype.categories if column.dtype == "category" else column.dropna().unique()
    examples = ", ".join(str(value)[:20] for value in values[:4])
    return "category", missing, examples + (f" and {len(values) - 4:,} more" if len(values) > 4 else "")
