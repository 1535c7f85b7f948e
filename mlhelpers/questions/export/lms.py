"""What Moodle and Canvas have in common: a question is either numeric or multiple choice."""

from dataclasses import replace
from random import Random

from mlhelpers.questions.answers import Choice, Integers, Number
from mlhelpers.questions.question import Mistake, Question
from mlhelpers.questions.rendering import format_answer, format_steps


def convert_for_lms(question: Question) -> Question:
    """Turn a sequence into a choice among it and its distractors, since an LMS would compare its punctuation too."""
    if not isinstance(question.answer, Integers):
        return question
    mistakes = [Mistake(answer.text, explanation) for explanation, answer in question.distractors.items()]
    if not mistakes:
        raise ValueError(
            f"In an LMS, a question with an Integers answer needs mistakes, got none for {question.prompt!r}."
        )
    options = [question.answer.text, *(mistake.value for mistake in mistakes)]
    Random(str(question.content)).shuffle(options)
    return replace(question, answer=Choice(question.answer.text, options), mistakes=mistakes)


def explain_option(question: Question, option: str) -> str:
    """Return the misconception behind `option` of a multiple-choice question, or ""."""
    return next((text for text, distractor in question.distractors.items() if distractor.value == option), "")


def get_lms_instruction(question: Question) -> str:
    """An LMS reads no fractions or percentages, so the instruction for a decimal answer says so."""
    answer = question.answer
    if isinstance(answer, Number) and answer.decimals:
        return f"{answer.instruction} Use a decimal point, and no fraction or % sign."
    return answer.instruction


def format_lms_solution(question: Question) -> str:
    """The answer has no letter, because an LMS may number or shuffle the options in its own way."""
    answer = (
        f"**{question.answer.value}**" if isinstance(question.answer, Choice) else format_answer(question)
    )
    return f"{format_steps(question, with_marks=False)}\n\nAnswer: {answer}"
