"""Find rows of totals and subtotals by their arithmetic, so that it works in any language."""

import math
import re

import numpy as np
import pandas as pd

from mlhelpers.io.numerals import list_decimals, parse_numbers
from mlhelpers.utils.arrays import Floats

TOTAL_LABEL = re.compile(r"(?i)\s*(?:grand )?(?:(totals?|sum)|average|mean):?\s*")
MIN_SUMMANDS = 4


def find_total_rows(grid: pd.DataFrame, decimal: str) -> pd.Index:
    """Return the rows that are sums in most of the last row's numeric columns, and a footer's total and mean."""
    last, label = grid.iloc[-1], TOTAL_LABEL.fullmatch(str(grid.iloc[-1, 0]))
    names = [name for name in grid if list_decimals(str(last[name]))]
    if len(grid) > 10_000 and not label:  # save a pass over every row, unless the last one is large
        tails = [np.abs(_parse_column(grid[name].iloc[-200:], decimal)) for name in names]
        if 2 * sum(tail[-1] > 1.5 * pd.Series(tail).median() for tail in tails) < len(names):
            return grid.index[:0]
    columns = [_parse_column(grid[name], decimal) for name in names]
    results, has_blank = [_find_sums(values) for values in columns], bool(last.isna().any())
    if len(columns) > 1:  # a value that happens to be a sum in one column is not one in all of them together
        results.append(_find_sums(np.nansum(columns, axis=0)))
    rows = max(results, key=lambda rows: (bool(rows), results.count(rows), len(rows)), default=[])
    match_count = sum(map(bool, results))
    if rows and 2 * match_count + bool(has_blank or label) > len(columns):
        # One column can add up by chance. Then the row must also have a blank, or text that no sample has.
        texts = [name for name in grid if not list_decimals(str(last[name]))]
        if match_count > 2 or any(
            last[name] not in grid[name].drop(grid.index[rows]).dropna().array for name in texts
        ):
            return grid.index[rows]
    if not label or len(grid) < 3 or (grid.iloc[:, 0] == last.iloc[0]).sum() > 1:
        return grid.index[:0]
    # "Total" is also a company and "average" a category, so the numbers must fit too.
    above = find_total_rows(grid.iloc[:-1], decimal)
    others = pd.DataFrame(dict(enumerate(columns)), grid.index).iloc[:-1].drop(above)
    values = np.array([column[-1] for column in columns])
    fits = values > others.max() if label[1] else np.isclose(values, others.mean(), rtol=0.005)
    is_footer = (label[1] and has_blank) or 2 * fits.sum() > len(columns)
    return above.union(grid.index[-1:]) if is_footer else grid.index[:0]


def _parse_column(column: pd.Series, decimal: str) -> Floats:
    if column.dtype.kind in "iuf":
        return column.to_numpy(dtype=float)
    codes, uniques = pd.factorize(column)
    return np.append(parse_numbers([*map(str, uniques)], decimal), np.nan)[codes]


def _find_sums(values: Floats) -> list[int]:
    """Return the indices of the totals, if they account for every value.

    A total is the sum of the ordinary values since the start or an earlier total, and is larger than each of them.

    >>> _find_sums(np.array([1.0, 4, 5, 2, 6, 8, 13])), _find_sums(np.array([1.0, 4, 5, 2, 6, 8, 7]))
    ([2, 5, 6], [])
    """
    values = np.nan_to_num(values)
    tolerance, limit = (
        1e-3 if (values % 1).any() else 0,
        1.01 * np.abs(values).max(),
    )  # decimals may be rounded
    totals, sums, count = (
        list[int](),
        [(0.0, 0.0)],
        0,
    )  # (sum, largest value) since the start and since each total
    for index, value in enumerate(values):
        if any(math.isclose(value, total, rel_tol=tolerance) and abs(value) > top > 0 for total, top in sums):
            totals.append(index)
            sums = [sums[0], *sums[1:][-30:], (0.0, 0.0)]
            continue
        sums, count = [(total + value, max(top, abs(value))) for total, top in sums], count + (value != 0)
        if abs(sums[-1][0]) > limit or index - (totals or [0])[-1] > 10_000:
            break
    if totals[-1:] == [len(values) - 1] and count >= max(MIN_SUMMANDS, len(totals) + 1):
        return totals
    # A value that happens to equal a sum breaks that chain, so the last row is also tried by itself.
    others = values[:-1]
    is_sum = (
        math.isclose(values[-1], others.sum(), rel_tol=tolerance) and np.count_nonzero(others) >= MIN_SUMMANDS
    )
    return [len(others)] if is_sum and abs(values[-1]) > np.abs(others).max() else []
