"""A question, and a question type: a function that makes a new variant of it from each seed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from random import Random
from typing import Any, NamedTuple

from mlhelpers.questions.answers import Answer
from mlhelpers.utils.validation import check_integer
lazy from mlhelpers.plot.figures import Renderable
lazy from mlhelpers.questions.figures import encode_figure

MAX_ATTEMPTS = 10_000  # for one variant
MAX_CONSECUTIVE_REPEATS = 100  # after which a type is taken to have no more variants

type Drawer = Callable[[], Renderable]  # an alias is evaluated lazily, so Matplotlib loads only for a figure
type Generator = Callable[[Random], Question | None]


@dataclass(frozen=True)
class Figure:
    """A figure that is drawn on first use. `alt` holds all that the question needs from it, and not the answer."""

    alt: str
    draw: Drawer

    @cached_property
    def png(self) -> bytes:
        return encode_figure(self.draw())


class Mistake(NamedTuple):
    """The wrong answer that a misconception gives. A `value` of None means that it does not apply to this variant."""

    value: Any
    explanation: str


@dataclass(frozen=True)
class Question:
    """One variant of a question. Every text is Markdown, with TeX between dollar signs.

    Parameters
    ----------
    scenario : str
        The given facts.
    prompt : str
        What is asked. It follows the scenario and the figure.
    answer : Number, Integers or Choice
    steps : list of str
        The worked solution. Each step is worth one mark.
    mistakes : list of Mistake, optional
    figure : Figure, optional
    """

    scenario: str
    prompt: str
    answer: Answer
    steps: list[str]
    mistakes: Sequence[Mistake] = ()
    figure: Figure | None = None

    @property
    def marks(self) -> int:
        return len(self.steps)

    @property
    def content(self) -> tuple[str, ...]:
        """What distinguishes this variant from the others of its type."""
        return self.scenario, self.prompt, self.figure.alt if self.figure else ""

    @cached_property
    def distractors(self) -> dict[str, Answer]:
        """The wrong answers by their explanations."""
        return {text: self.answer.replace_value(value) for value, text in self.mistakes if value is not None}

    @property
    def is_ambiguous(self) -> bool:
        """Whether one response could match both the answer and a distractor, or two distractors."""
        answers: list[Any] = [self.answer, *self.distractors.values()]
        return any(first.overlaps(second) for first, second in combinations(answers, 2))

    def find_misconception(self, response: str) -> str:
        """Return the explanation of the distractor that the wrong `response` matches, or ""."""
        return next((text for text, answer in self.distractors.items() if answer.accepts(response)), "")


@dataclass(frozen=True)
class QuestionType:
    name: str
    lesson: int
    title: str
    generator: Generator

    def create_question(self, seed: int | str) -> Question:
        """Return the variant for `seed`. The generator is called until it returns one that is not ambiguous."""
        rng = Random(f"{self.name} {seed}")
        for _ in range(MAX_ATTEMPTS):
            if (question := self.generator(rng)) and not question.is_ambiguous:
                return question
        raise ValueError(
            f"{self.name} returned None, or a mistake equal to the answer or to another, {MAX_ATTEMPTS} times."
        )

    def generate_variants(self, seed: int | str) -> Iterator[Question]:
        """Yield different variants until the type has no more."""
        seen, repeat_count, index = set[tuple[str, ...]](), 0, 0
        while repeat_count < MAX_CONSECUTIVE_REPEATS:
            question = self.create_question(f"{seed} {index}")
            index += 1
            repeat_count = repeat_count + 1 if question.content in seen else 0
            if not repeat_count:
                seen.add(question.content)
                yield question


def define_question_type(lesson: int, title: str) -> Callable[[Generator], QuestionType]:
    """Decorate a function that takes a `random.Random` and returns a Question, or None to draw new numbers.

    Examples
    --------
    >>> from mlhelpers.questions import Number
    >>> @define_question_type(8, "Halving")
    ... def ask_halvings(rng):
    ...     count = rng.randint(2, 6)
    ...     return Question(f"Start at {2**count}.", "How many halvings reach 1?", Number(count), ["Count."])
    >>> ask_halvings.create_question(seed=1).content == ask_halvings.create_question(seed=1).content
    True
    """
    check_integer("lesson", lesson, 0)
    return lambda generator: QuestionType(generator.__name__, lesson, title, generator)
