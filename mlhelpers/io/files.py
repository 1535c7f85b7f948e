"""Open a user's file as delimited text."""

import csv
import re
from difflib import get_close_matches
from io import StringIO
from pathlib import Path

import pandas as pd
lazy from scipy.io.arff import loadarff

from mlhelpers.datasets.dataset import Dataset
from mlhelpers.datasets.parse_options import ParseOptions
from mlhelpers.io.separator import SEPARATORS, find_separator
from mlhelpers.io.source import DelimitedText, TableError, check_size
from mlhelpers.io.workbook import is_workbook, read_workbook
from mlhelpers.utils.text import decode_text

MAX_BYTES = 500_000_000


def open_table(path: Path, options: ParseOptions, like: Dataset | None = None) -> DelimitedText:
    """`like` is the training set, if the file has new rows."""
    if not path.exists():
        siblings = [other.name for other in path.parent.iterdir()] if path.parent.is_dir() else []
        raise FileNotFoundError(f"There is no file {str(path)!r}.{suggest_names(path.name, siblings)}")
    if not path.is_file():
        raise TableError(f"{str(path)!r} is not a file. Give the path of a file, such as a CSV file.")
    if path.suffix.lower() in (".xls", ".ods", ".numbers", ".pdf"):
        raise TableError(f"{path.suffix} files cannot be read. Save the table as .xlsx or CSV.")
    check_size(path.stat().st_size, MAX_BYTES, "The file has")
    if is_workbook(path):
        return read_workbook(path, options, like.parse_options if like else None)
    text, encoding = decode_text(content := path.read_bytes(), options.encoding)
    if (index := text.find("\0")) >= 0:
        line = text.count("\n", 0, index) + 1
        raise TableError(f"Line {line} holds a NUL byte, which is not text. Remove it, or set `encoding`.")
    if not text or text.isspace():
        raise TableError("The file is empty.")
    if path.suffix.lower() == ".arff":
        return _read_arff(text)
    separator = options.separator or find_separator(text[:30_000]) or ""
    first_line = text[:30_000].strip().partition("\n")[0]
    if like and not options.separator and not set(first_line) & set(SEPARATORS):
        if (previous := like.parse_options.separator or "\t") in first_line:
            separator = previous
        elif len(like.feature_names) == 1:
            separator = "\t"  # the file has one column, in which a comma is a decimal separator
    if separator == " ":
        return _read_aligned_text(text)
    if len(separator) != 1:
        raise TableError("No comma, semicolon, tab or bar divides the lines into columns. Set `separator`.")
    description = f"{encoding} text divided by {SEPARATORS.get(separator, repr(separator))}"
    if encoding == "utf-8":
        return DelimitedText(content, separator, description, path=path.resolve())
    return DelimitedText(text.encode(), separator, description)


def suggest_names(name: str, choices: list[str]) -> str:
    by_casefold = {choice.casefold(): choice for choice in choices}
    matches = [repr(by_casefold[match]) for match in get_close_matches(name.casefold(), by_casefold)]
    return f" Did you mean {' or '.join(matches)}?" if matches else ""


def _read_aligned_text(text: str) -> DelimitedText:
    """A run of spaces is one separator, so a row with an empty cell would shift. It is rejected."""
    lines = (line.replace("\t", " ").strip() for line in text.splitlines())
    rows = list(csv.reader(lines, delimiter=" ", skipinitialspace=True))
    widths = pd.Series(map(len, rows), range(1, len(rows) + 1)).loc[lambda widths: widths > 0]
    width = widths.mode().max()
    if (is_ragged := widths.loc[(widths == width).idxmax() :] != width).any():
        raise TableError(
            f"Line {is_ragged.idxmax()} does not have {width} cells divided by spaces. Write ? for a missing value "
            "and quote text that has spaces, or set `separator`."
        )
    return DelimitedText.from_rows(rows, "text divided by spaces")


def _read_arff(text: str) -> DelimitedText:
    # Weka allows spaces beside the commas, and SciPy does not.
    text = re.sub(
        r"(?m)^[^'\"@%\n]+$", lambda row: row[0].replace(" ", "") if "," in row[0] else row[0], text
    )
    text = re.sub(
        r"\{[^'\"{}\n]*,[^'\"{}\n]*\}", lambda categories: re.sub(r"\s*,\s*", ",", categories[0]), text
    )
    try:
        records, metadata = loadarff(StringIO(text))
        frame = pd.DataFrame(records).map(lambda cell: cell.decode() if isinstance(cell, bytes) else cell)
    except (OSError, ValueError, NotImplementedError, StopIteration, IndexError) as error:
        raise TableError(
            f"This ARFF file cannot be read ({' '.join(str(error).split())[:120]}). String and relational attributes, "
            "sparse rows and non-ASCII categories are not supported. Export it from Weka as CSV."
        ) from None
    names = tuple(name for name in metadata.names() if metadata[name][0] == "nominal")
    rows = [frame.columns, *frame.astype(object).fillna("").to_numpy()]
    return DelimitedText.from_rows(rows, "ARFF", decimal=".", categorical_names=names)
