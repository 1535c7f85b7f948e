"""Numbers as people write them. Their text is normalized here, and pandas converts it to floats."""

import re
from collections.abc import Collection, Iterable, Sequence

import numpy as np
import pandas as pd

from mlhelpers.utils.arrays import Floats, Ints

# Among numbers, dates or times these mean that a cell is missing. Among words they are words.
MISSING_MARKERS = {"na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "missing"}
MISSING_MARKERS |= {"-", "--", "\N{EN DASH}", "\N{EM DASH}", "."}
WIDTH_TRANSLATION = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {ord("−"): ord("-")}
UNIT = re.compile(r"(?<=[0-9]) ?(?:[^\W\d]|°)[^\s0-9]{0,7}$")
SIGNS = re.compile(r"[$€£¥%]")
THOUSANDS_SPACES = " '\N{RIGHT SINGLE QUOTATION MARK}"  # between thousands
CHECKBOX_PAIR = re.compile(r"(1?[1-9]|10),(?!\1$)(1?[1-9]|10)")  # a survey's "boxes 1 and 3"


def _compile_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[1-9][0-9]{{0,2}}(?:[{thousands}{THOUSANDS_SPACES}][0-9]{{3}})+|[0-9]+"
    size = rf"(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    return re.compile(rf"[-+]?{size}|\( ?{size} ?\)")  # an accountant's brackets are a minus sign


PATTERNS = {".": _compile_pattern(".", ","), ",": _compile_pattern(",", ".")}


def normalize_width(cell: str) -> str:
    """Replace full-width characters and the Unicode minus sign with ASCII."""
    return cell if cell.isascii() else cell.translate(WIDTH_TRANSLATION)


def factorize_shapes(cells: Sequence[str]) -> tuple[Ints, list[str]]:
    """Factorize `cells` with each nonzero digit replaced by 1. These few shapes still show each cell's type.

    >>> factorize_shapes(["3.75", "12 kg", "9.42"])
    (array([0, 1, 0]), ['1.11', '11 kg'])
    """
    joined = normalize_width("\0".join(cells)).translate(str.maketrans("23456789", "11111111"))
    codes, shapes = pd.factorize(np.array(joined.split("\0")[: len(cells)], dtype=object))
    return codes, shapes.tolist()


def list_decimals(cell: str) -> str:
    """Return the decimal separators with which `cell` would be a number.

    >>> list_decimals("1,25"), list_decimals("1,250"), list_decimals("1,2,5")
    (',', '.,', '')
    """
    cell = SIGNS.sub("", normalize_width(cell)).strip()
    return "".join(decimal for decimal, pattern in PATTERNS.items() if pattern.fullmatch(cell))


def find_proven_decimal(candidates: Iterable[str]) -> str | None:
    """Return the decimal separator that some cells require, if they agree."""
    required = {decimals for decimals in candidates if len(decimals) == 1}
    return required.pop() if len(required) == 1 else None


def infer_decimal(columns: Iterable[Iterable[str]], commas_may_list: bool) -> str | None:
    """Return the decimal separator of the numeric columns, if they agree. With `commas_may_list`, 1,3 is ignored."""
    evidence = []
    for column in columns:
        cells = [
            cell for cell in set(column) if cell and not (commas_may_list and CHECKBOX_PAIR.fullmatch(cell))
        ]
        candidates = [
            list_decimals(UNIT.sub("", shape))
            for shape in factorize_shapes(cells)[1]
            if shape not in MISSING_MARKERS
        ]
        if sum(map(bool, candidates)) > len(candidates) / 2:
            evidence += candidates
    return find_proven_decimal(evidence)


def are_checkbox_lists(cells: Collection[str]) -> bool:
    """Return whether `cells` may be a survey's ticked boxes, even in a file with decimal commas.

    Boxes are listed from low to high. The two sides of a decimal comma are in no such order.

    >>> are_checkbox_lists(["1,2", "3", "2,4", "1,4"]), are_checkbox_lists(["1,5", "2", "2,5", "3,5"])
    (True, False)
    """
    matches = [CHECKBOX_PAIR.fullmatch(cell) for cell in set(cells) if "," in cell or "." in cell]
    pairs = [(int(pair[1]), int(pair[2])) for pair in matches if pair]
    if len(pairs) < max(2, len(matches)) or any(first > second for first, second in pairs):
        return False
    firsts, seconds = map(set, zip(*pairs, strict=True))
    if len(pairs) > 2 and len(firsts) > 1 and len(seconds) > 1:
        return True
    # With less variety, it takes a single box that is also second in a pair. But 1,5 and 2,5 are halves.
    return seconds != {5} and any(str(second) in set(cells) for second in seconds)


def parse_numbers(cells: Sequence[str], decimal: str) -> Floats:
    """Return the value of each cell, or NaN if it is not a number.

    >>> parse_numbers(["1.234,5", "(€7)"], ",").tolist()
    [1234.5, -7.0]
    """
    translation = str.maketrans(f"{decimal}(", ".-", f"{'.,'.replace(decimal, '')}{THOUSANDS_SPACES}$€£¥%)")
    plain = normalize_width("\0".join(cells)).translate(translation).split("\0")[: len(cells)]
    return pd.to_numeric(np.array(plain, dtype=object), errors="coerce").astype(float)
