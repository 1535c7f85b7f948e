"""The checks, hints and solutions for the lessons' exercises. There is one module for each lesson and lab."""

from difflib import get_close_matches
from importlib import import_module
from pkgutil import iter_modules

from mlhelpers.exercises import lessons
from mlhelpers.exercises.checker import EXERCISES, Exercise

for _lesson in iter_modules(lessons.__path__):
    import_module(f"{lessons.__name__}.{_lesson.name}")


def exercise(name: str) -> Exercise:
    """The exercise with this name, which is also the name of the function that it asks for.

    Examples
    --------
    >>> exercise("count_errors").check(lambda truth, guesses: sum(t != g for t, g in zip(truth, guesses))).status
    'right'
    """
    if name not in EXERCISES:
        near = get_close_matches(str(name), EXERCISES) or sorted(EXERCISES)
        raise ValueError(
            f"There is no exercise called {name!r}. Did you mean {' or '.join(map(repr, near))}?"
        )
    return EXERCISES[name]
