"""Every question type: its form, its answer against an independent one, and its tolerance."""

import re
from collections import Counter
from functools import partial

import nbformat
import numpy as np
import pytest

from mlhelpers.publishing.problems import BUNDLED_PROBLEMS
from mlhelpers.questions import Integers, Mistake, Number, Question, define_question_type
from mlhelpers.questions.catalogue import list_bank_types
from mlhelpers.questions.export.notebooks import create_problem_cells
from mlhelpers.questions.formatting import round_half_up
from mlhelpers.questions.rendering import format_question
from tests.lessons import DECKS
from tests.questions import reference_solvers

TYPES = list_bank_types()
JUDGEMENTS = [one for one in TYPES if "choose_scenario" in one.generator.__code__.co_names]
CALCULATIONS = [one for one in TYPES if one not in JUDGEMENTS]
SEEDS = [pytest.param(range(3), id="quick"), pytest.param(range(200), id="slow", marks=pytest.mark.slow)]


def for_each_type(types):
    return pytest.mark.parametrize("question_type", types, ids=lambda question_type: question_type.name)


def get_printed_text(question):
    return format_question(question, question.figure.alt if question.figure else "", instruction="")


def find_solver(question_type, prefix):
    return getattr(reference_solvers, question_type.name.replace("ask", prefix, 1), None)


def test_bank_covers_every_lesson():
    assert {one.lesson for one in TYPES} == set(range(len(DECKS)))
    assert len({one.name for one in TYPES}) == len({one.title for one in TYPES}) == len(TYPES) >= 48
    assert len(JUDGEMENTS) >= 14


@for_each_type(TYPES)
def test_variants_are_repeatable_and_differ_in_their_answers_but_not_their_marks(question_type):
    questions = [question_type.create_question(seed) for seed in range(40)]
    assert question_type.create_question(0).content == questions[0].content
    assert len({question.marks for question in questions}) == 1
    answer_counts = Counter(str(question.answer.value) for question in questions)
    assert max(answer_counts.values()) <= 0.7 * len(questions)
    for question in questions:
        assert question.answer.accepts(question.answer.text)
        assert question.distractors
        for explanation, distractor in question.distractors.items():
            assert not question.answer.accepts(distractor.text)
            assert question.find_misconception(distractor.text) == explanation
        texts = " ".join([*question.content, *question.steps, *question.distractors])
        assert not re.search(
            r"\d\.\d{6}|np\.(float|int)|\bnan\b|\bNone\b|(?<!to )\b1 (example|error|lea)\w*s\b", texts
        )


@for_each_type(JUDGEMENTS)
def test_judgement_varies_its_answer_and_explains_wrong_options(question_type):
    questions = [question_type.create_question(seed) for seed in range(100)]
    right_indices = {question.answer.options.index(question.answer.value) for question in questions}
    assert len(right_indices) >= len(questions[0].answer.options) - 1 and len(right_indices) > 1
    assert all(len(question.distractors) == len(question.answer.options) - 1 for question in questions)


@pytest.mark.parametrize("seeds", SEEDS)
@for_each_type(CALCULATIONS)
def test_answer_equals_the_independent_one_and_no_distractor_does(question_type, seeds):
    for question in map(question_type.create_question, seeds):
        expected, answer = find_solver(question_type, "solve")(get_printed_text(question)), question.answer
        if isinstance(answer, Number):
            assert answer.value == pytest.approx(expected, abs=1e-6)
            printed_results = reference_solvers.find_numbers(question.steps[-1])
            assert min(abs(number - expected) for number in printed_results) < 0.00051
        else:
            assert answer.value == expected
        response = f"{expected:.6f}" if isinstance(answer, Number) else str(expected)
        assert answer.accepts(response)
        assert question.find_misconception(response) == ""


@pytest.mark.parametrize("seeds", SEEDS)
@for_each_type([one for one in CALCULATIONS if find_solver(one, "round")])
def test_rounding_every_intermediate_result_is_accepted(question_type, seeds):
    for question in map(question_type.create_question, seeds):
        for rounded in (
            partial(round_half_up, decimals=2),
            partial(round, ndigits=2),
            partial(round, ndigits=3),
        ):
            result = find_solver(question_type, "round")(get_printed_text(question), rounded)
            assert question.answer.accepts(f"{result:.{question.answer.decimals}f}"), (question, result)


@for_each_type([one for one in TYPES if one.create_question(0).figure])
def test_figure_shows_the_values_in_its_alt_text(question_type):
    """The solvers read the alt text, and students read the figure."""
    for seed in range(3):
        figure = question_type.create_question(seed).figure
        drawn, numbers = figure.draw(), reference_solvers.find_numbers(figure.alt)
        if figure.alt.startswith("Decision tree"):
            assert (
                re.findall(r"(\w+ is \w+):? (?:then )?(yes|no) \(", drawn.alt)
                == re.findall(r"(\w+ is \w+) then (yes|no)", figure.alt)
                != []
            )
            continue
        (ax,) = drawn.axes
        if figure.alt.startswith("Confusion"):
            assert [int(text.get_text()) for text in ax.texts] == numbers
            assert [label.get_text() for label in ax.get_yticklabels()] == re.findall(
                r"True class (\w+)", figure.alt
            )
        elif figure.alt.startswith("Scatter"):
            groups = {frozenset(map(tuple, line.get_xydata())) for line in ax.lines}
            points = re.findall(r"(\w+) at \((\d), (\d)\)", figure.alt)
            assert groups == {
                frozenset((int(x), int(y)) for name, x, y in points if name == label)
                for label, _, _ in points
            }
        else:
            assert (
                np.concatenate(
                    [np.int_(ax.lines[0].get_xdata()), *(line.get_ydata() for line in ax.lines)]
                ).tolist()
                == numbers
            )


def test_type_whose_mistake_always_equals_its_answer_is_refused():
    @define_question_type(1, "Broken")
    def ask_broken(rng):
        return Question("", "", Integers([1]), ["Step"], [Mistake([1], "Explanation")])

    with pytest.raises(ValueError, match="ask_broken returned None, or a mistake equal to the answer"):
        ask_broken.create_question(0)


def test_problems_notebook_is_the_bank_at_its_fixed_seed():
    """If this fails, run tools/save_problems.py."""
    _, *cells = nbformat.read(BUNDLED_PROBLEMS, 4).cells
    assert [cell.source for cell in cells] == [cell.source for cell in create_problem_cells()]
    assert all(("attachment:" in cell.source) == ("attachments" in cell) for cell in cells)
