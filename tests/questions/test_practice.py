"""`ml.practice`, without a browser."""

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlhelpers as ml
from mlhelpers.lab.copies import copy_lessons
from mlhelpers.lab.records import record_solved_exercise
from mlhelpers.questions.catalogue import format_lessons, list_bank_types, parse_lessons, select_types
from mlhelpers.questions.scheduling import REPEAT_DELAY, PracticeQueue


def test_wrong_answer_gets_its_misconception_and_the_solution():
    practice = ml.practice(9, seed=1)
    (explanation, distractor), *_ = practice.question.distractors.items()
    practice.submit(distractor.text)
    practice.submit(practice.question.answer.text)  # too late
    assert practice.score == "0 right out of 1"
    assert all(text in practice.feedback for text in ["Not this time", explanation, *practice.question.steps])


def test_unreadable_response_costs_nothing_and_reveals_nothing():
    practice = ml.practice(9, seed=1)
    practice.submit("<b>hmm</b>")
    assert practice.feedback.startswith("Type")
    assert "lesson" not in str(practice.widget.state).lower()
    practice.submit(practice.question.answer.text)
    assert practice.score == "1 right out of 1"


def test_repeated_message_does_not_skip_a_question():
    practice = ml.practice(9, seed=1)
    for action in "solution", "next", "next":
        practice.widget._handle_custom_msg({"action": action, "number": 1, "response": ""}, [])
    assert (practice.widget.state["number"], practice.widget.state["status"]) == (2, "open")


@given(
    st.integers(0, 99),
    st.sampled_from(["3", "4-6", "15-16"]),
    st.lists(st.booleans(), min_size=8, max_size=12),
)
def test_missed_type_returns_soon_with_new_numbers(seed, lessons, misses):
    queue, asked = PracticeQueue(select_types(lessons), seed), []
    for is_missed in misses:
        asked.append(queue.pop_question())
        if is_missed:
            queue.schedule_repeat(asked[-1][0])
    for index, is_missed in enumerate(misses[: -REPEAT_DELAY - 1]):
        (question_type, question), (later_type, later_question) = (
            asked[index],
            asked[index + REPEAT_DELAY + 1],
        )
        assert not is_missed or (later_type == question_type and later_question.content != question.content)


def test_practice_mixes_lessons_and_reaches_every_type():
    queue = PracticeQueue(types := select_types("8-13"), seed=0)
    asked = [queue.pop_question()[0] for _ in types]
    assert len({one.lesson for one in asked[:6]}) == 6
    assert set(asked) == set(types)


def test_seed_repeats_the_questions_and_the_default_does_not():
    assert ml.practice(2, seed=3).question.content == ml.practice(2, seed=3).question.content
    assert ml.practice(2).question.content != ml.practice(2).question.content


def test_default_lessons_are_those_whose_exercises_were_reached(tmp_path, monkeypatch):
    copy_lessons(tmp_path)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match="not reached the exercises of any lesson"):
        ml.practice()
    record_solved_exercise(tmp_path, "city_block", 300)
    for pattern, cell_text in ("08*", ".check("), ("09*", "import "):
        notebook = nbformat.read(path := next(tmp_path.glob(pattern)), 4)
        next(
            cell for cell in notebook.cells if cell.cell_type == "code" and cell_text in cell.source
        ).execution_count = 1
        nbformat.write(notebook, path)
    assert repr(ml.practice()).startswith("Practice on lessons 1,8.")


@given(st.sets(st.integers(0, list_bank_types()[-1].lesson), min_size=1))
def test_parse_lessons_inverts_format_lessons(numbers):
    text = format_lessons(sorted(numbers))
    for spelling in text, text.replace("-", " to ").replace(",", "; "), text.replace("-", "\u2013"), numbers:
        assert parse_lessons(spelling) == sorted(numbers)


@pytest.mark.parametrize("lessons", ["", [], "trees", "9-4", 24, -1, [-1], [4, -6], 1.5, True, "4,,-"])
def test_invalid_lessons_are_named(lessons):
    with pytest.raises(ValueError, match=r"^lessons must"):
        ml.practice(lessons)
