"""Build a question of judgement: fixed options, and several scenarios that have different right ones."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from mlhelpers.questions.answers import Choice
from mlhelpers.questions.question import Mistake, Question


class Option(NamedTuple):
    """`feedback` says when this option would be right. It is shown to a student who chooses it wrongly."""

    text: str
    feedback: str


class Scenario(NamedTuple):
    """`mistakes` replaces the feedback of the options that are tempting in this scenario."""

    answer: Option
    text: str
    reason: str
    mistakes: Mapping[Option, str] = frozendict()


def choose_scenario(rng: Random, prompt: str, options: Sequence[Option], *scenarios: Scenario) -> Question:
    """Return the question for one of `scenarios`. Each option that is right in some is equally likely to be right."""
    answer = rng.choice([option for option in options if any(one.answer == option for one in scenarios)])
    scenario = rng.choice([one for one in scenarios if one.answer == answer])
    return Question(
        scenario.text,
        prompt,
        Choice(answer.text, [option.text for option in options]),
        [scenario.reason],
        [
            *(
                Mistake(option.text, scenario.mistakes.get(option, option.feedback))
                for option in options
                if option != answer
            )
        ],
    )
