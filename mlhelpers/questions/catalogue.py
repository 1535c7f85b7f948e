"""Find question types: the course's own, those in an instructor's file, and those of a range of lessons."""

import re
import runpy
import traceback
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from mlhelpers.questions import bank
from mlhelpers.questions.question import QuestionType
from mlhelpers.utils.validation import check_integer

type Lessons = str | int | Iterable[int | str]

CHECKED_SEED_COUNT = 50  # for each type in an instructor's file


@cache
def list_bank_types() -> tuple[QuestionType, ...]:
    """Return the course's types, in order of lesson."""
    modules = [import_module(f"{bank.__name__}.{module.name}") for module in iter_modules(bank.__path__)]
    types = [*_find_types(vars(module)) for module in modules]
    return tuple(sorted(types, key=lambda question_type: question_type.lesson))


def select_types(lessons: Lessons) -> list[QuestionType]:
    numbers = parse_lessons(lessons)
    return [question_type for question_type in list_bank_types() if question_type.lesson in numbers]


def load_types(path: Path) -> list[QuestionType]:
    """Run the Python file `path`, and return its types. Raise ValueError if one fails, or its marks vary."""
    try:
        types = _find_types(runpy.run_path(str(path)))
        for question_type in types:
            marks = {question_type.create_question(seed).marks for seed in range(CHECKED_SEED_COUNT)}
            if len(marks) > 1 or 0 in marks:
                raise ValueError(
                    f"{question_type.name} must always have the same number of steps, got {sorted(marks)}."
                )
    except Exception as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        location = f"{path}, line {frames[-1].lineno}" if frames else path
        raise ValueError(f"{location}: {type(error).__name__}: {error}") from error
    if not types:
        raise ValueError(f"{path} has no function under @define_question_type.")
    return types


def parse_lessons(lessons: Lessons) -> list[int]:
    """Return the sorted lesson numbers in a text such as "4-10,12", in an integer, or in a collection of those.

    >>> parse_lessons("04 - 06, 12"), parse_lessons(range(1, 3))
    ([4, 5, 6, 12], [1, 2])
    """
    if isinstance(lessons, str):
        text = lessons
    elif isinstance(lessons, Iterable):
        text = ",".join(map(str, lessons))
    else:
        check_integer("lessons", lessons, 0)
        text = str(lessons)
    last_lesson, numbers = list_bank_types()[-1].lesson, set[int]()
    for item in re.findall(r"[^,;\s]+", re.sub(r"\s*(?:[-\u2013\u2014]|to|\.\.)\s*", "-", text)):
        if not (match := re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", item)):
            raise ValueError(f"lessons must be numbers and ranges, such as 4-10,12, got {item!r}.")
        first, last = int(match[1]), int(match[2] or match[1])
        if not first <= last <= last_lesson:
            raise ValueError(f"lessons must run upwards within 0-{last_lesson}, got {item}.")
        numbers.update(range(first, last + 1))
    if not numbers:
        raise ValueError(f"lessons must name at least one lesson, such as 4-10,12, got {lessons!r}.")
    return sorted(numbers)


def format_lessons(numbers: list[int]) -> str:
    """Return sorted `numbers` in the form that `parse_lessons` reads.

    >>> format_lessons([4, 5, 6, 12])
    '4-6,12'
    """
    firsts = [number for number in numbers if number - 1 not in numbers]
    lasts = [number for number in numbers if number + 1 not in numbers]
    return ",".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True))


def _find_types(namespace: Mapping[str, Any]) -> list[QuestionType]:
    return [value for value in namespace.values() if isinstance(value, QuestionType)]
