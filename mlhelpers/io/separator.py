"""Detect the separator of a text file, by parsing it with each candidate and comparing the results.

The usual sniffers go by the number of columns, so they take the decimal commas of `15,5;39,4` for separators.
"""

import csv
import re
from collections import Counter
from io import StringIO
from itertools import islice, pairwise

# In a tie the first wins, because a tab is the least likely to occur inside a cell, and a comma the most.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
# A cell like this suggests the wrong separator. A comma is ordinary before a space ("Ng, Mei") and inside a number.
MISPARSED_CELL = re.compile(r'[\t;|]|^[^"]*"[^"]*$|,(?![ \d])|(?<!\d),\d')
ALIGNED_NUMBERS = re.compile(r"^[^,;|\t]*\d +[-.\d]")


def find_separator(text: str) -> str | None:
    """Return the separator that gives the best table, a space for aligned columns, or None.

    >>> find_separator("My birds, second try\\nbill;flipper\\n39,1;181,0\\n39,5;186,5\\n")
    ';'
    """
    lines = list(islice(StringIO(text, newline=""), 40))
    scores = {separator: _score_separator(lines, separator) for separator in SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    is_divided = scores[best][0]
    # UCI's auto-mpg aligns its numbers with spaces, and has one tab before the name.
    is_aligned = sum(bool(ALIGNED_NUMBERS.match(line)) and "  " in line for line in lines) > len(lines) / 2
    if (is_aligned and best == "\t") or (not is_divided and " " in lines[-1].strip() + lines[0].strip()):
        return " "
    return best if is_divided else None


def _score_separator(lines: list[str], separator: str) -> tuple[bool, float, int]:
    """Return whether any line is divided, the best row's fraction of clean cells, and the count of clean cells."""
    rows = [
        row for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if "".join(row).strip()
    ]
    if not (widths := Counter(len(row) for row in rows if len(row) > 1)):
        return False, 0, 0
    usual = max(widths, key=lambda width: (widths[width], width))
    # A row counts if the next has the same width. That excludes a title above the table and a footnote below.
    table = [row for row, next_row in pairwise(rows) if len(row) == len(next_row) == usual]
    clean_counts = [sum(not MISPARSED_CELL.search(cell) for cell in row) for row in table]
    return True, max(clean_counts, default=0) / usual, sum(clean_counts)
