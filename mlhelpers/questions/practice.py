"""`ml.practice`: choose the lessons, and start the widget."""

import secrets

from mlhelpers.lab.progress import list_worked_lessons
from mlhelpers.questions.catalogue import Lessons, parse_lessons
from mlhelpers.utils.validation import check_integer
lazy from mlhelpers.questions.widget import Practice


def practice(lessons: Lessons | None = None, seed: int | None = None) -> Practice:
    """Ask one question at a time, mixed across lessons, with new numbers each time.

    Type an answer and press Enter. You get the worked solution, and a type of question that you miss comes back.

    Parameters
    ----------
    lessons : str, int or list of int, optional
        Such as "4-10,12". By default, the lessons in which you have reached the exercises.
    seed : int, optional
        The same seed and the same answers give the same questions. By default, it is random.

    Examples
    --------
    >>> widget = practice("8-9", seed=0)
    >>> widget.submit(widget.question.answer.text)
    >>> widget.score
    '1 right out of 1'
    """
    if lessons is None and not (lessons := list_worked_lessons()):
        raise ValueError(
            'You have not reached the exercises of any lesson yet. Name some lessons, as in ml.practice("0-4").'
        )
    if seed is not None:
        check_integer("seed", seed, 0)
    return Practice(parse_lessons(lessons), secrets.randbits(64) if seed is None else int(seed))
