"""Choose the order of question types, for an exam and for practice."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import count, zip_longest
from random import Random

from mlhelpers.questions.question import Question, QuestionType

REPEAT_DELAY = 2  # the questions between a missed one and its return


def interleave_lessons(types: Sequence[QuestionType], rng: Random) -> list[QuestionType]:
    """Shuffle `types` so that every lesson has one before any has a second, and so on."""
    by_lesson = defaultdict(list)
    for question_type in rng.sample(types, len(types)):
        by_lesson[question_type.lesson].append(question_type)
    return [*filter(None, one_round) for one_round in zip_longest(*by_lesson.values())]


def repeat_variants(question_type: QuestionType, seed: int) -> Iterator[Question]:
    """Yield variants for ever. None is repeated until the type has no others."""
    for cycle_index in count():
        yield from question_type.generate_variants(f"{seed} {cycle_index}")


class PracticeQueue:
    """An endless sequence of questions, in which a missed type returns soon with new numbers."""

    def __init__(self, types: Sequence[QuestionType], seed: int) -> None:
        self._rng = Random(seed)
        self._variants = {question_type: repeat_variants(question_type, seed) for question_type in types}
        self._upcoming = deque[QuestionType]()

    def pop_question(self) -> tuple[QuestionType, Question]:
        # Keep enough types in the queue for `schedule_repeat` to insert behind them.
        while len(self._upcoming) <= REPEAT_DELAY + 1:
            self._upcoming += interleave_lessons(list(self._variants), self._rng)
        question_type = self._upcoming.popleft()
        return question_type, next(self._variants[question_type])

    def schedule_repeat(self, question_type: QuestionType) -> None:
        self._upcoming.insert(REPEAT_DELAY, question_type)
