"""A quiz: the chosen question types, and the variants of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Self

from mlhelpers.questions.question import Question, QuestionType
from mlhelpers.questions.scheduling import interleave_lessons

DEFAULT_COUNT = 10


@dataclass(frozen=True)
class Pool:
    """The different variants of one question. There are fewer than versions if its type has no more."""

    type: QuestionType
    variants: list[Question]

    @property
    def marks(self) -> int:
        return self.variants[0].marks


@dataclass(frozen=True)
class Quiz:
    title: str
    seed: int
    version_count: int
    pools: list[Pool]

    @classmethod
    def from_types(cls, types: Sequence[QuestionType], title: str, seed: int, version_count: int) -> Self:
        pools = [Pool(one, list(islice(one.generate_variants(seed), version_count))) for one in types]
        return cls(title, seed, version_count, pools)

    @property
    def marks(self) -> int:
        return sum(pool.marks for pool in self.pools)

    def get_version(self, index: int) -> list[tuple[QuestionType, Question]]:
        return [(pool.type, pool.variants[index % len(pool.variants)]) for pool in self.pools]


def choose_types(
    available: Sequence[QuestionType], required: Sequence[QuestionType], count: int | None, seed: int
) -> list[QuestionType]:
    """Return `required`, and as many of `available` as make `count`, spread over the lessons and in their order."""
    max_count = len(available) + len(required)
    count = count or max(min(DEFAULT_COUNT, max_count), len(required))
    if count > max_count:
        raise ValueError(
            f"--count is {count}, but those lessons have only {max_count} question types. Lower it, or widen --lessons."
        )
    if count < len(required):
        raise ValueError(
            f"--count is {count}, but --types alone has {len(required)} question types. Raise it."
        )
    chosen = [*required, *interleave_lessons(available, Random(seed))][:count]
    return sorted(chosen, key=lambda question_type: question_type.lesson)
