"""Merge the spellings of one category, such as `Yes`, `yes` and `YES`."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from mlhelpers.io.numerals import normalize_width
from mlhelpers.io.text_column import TextColumn, format_values

MAX_UNIFIED_VALUES = 10_000  # text with more different values than this is names, and keeps its letter case
SHORT_WORDS = {"no", "ok", "on", "up", "si", "sí", "ja", "na", "hi", "lo"}  # two letters, but not codes


def fold_spelling(cell: str) -> str:
    return normalize_width(cell).casefold().rstrip(".")


def unify_spellings(column: TextColumn) -> list[str]:
    """Give values that differ only in case or a full stop their most common spelling. Reject them if they are codes."""
    values = column.values.tolist()
    if len(values) > MAX_UNIFIED_VALUES:
        return values
    groups = defaultdict[str, Counter[str]](Counter)
    for value, count in zip(values, column.counts, strict=True):
        groups[fold_spelling(value)][value] += count
    best = {
        key: max(group, key=lambda spelling: (group[spelling], spelling)) for key, group in groups.items()
    }
    conflicts = {key: list(group) for key, group in groups.items() if len(group) > 1}
    for key, (*others, last) in conflicts.items():
        cases = {normalize_width(spelling).rstrip(".") for spelling in [*others, last]}
        irregular = [s for s in cases if s not in (s.lower(), s.upper(), s.title(), s.capitalize())]
        if (len(cases) > 1 and len(key) == 2 and key not in SHORT_WORDS) or len(irregular) > 1:
            problem = f"differs only in case from {format_values(others)}"
            column.reject_values(column.values == last, problem, "If they are the same, spell them alike")
    if conflicts:
        column.add_note(
            f"other spellings were read as {format_values(best[key] for key in sorted(conflicts))}"
        )
    return [best[fold_spelling(value)] for value in values]


def match_spellings(known: Iterable[str], column: TextColumn) -> list[str]:
    """Return the values in the spellings of `known`. A spreadsheet may also have turned the code 02134 into 2134."""

    def get_key(value: str) -> str:
        return value.lstrip("0") if value.isdecimal() else fold_spelling(value)

    uniques = set(known)
    spellings = {get_key(value): value for value in uniques}
    if len(spellings) < len(uniques):
        return column.values.tolist()
    return [spellings.get(get_key(value), value) for value in column.values]
