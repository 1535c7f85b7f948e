"""How `check`, `hint` and `solution` behave, whatever the exercise."""

import gc
import re
import runpy
import sys
import time
import tracemalloc
from contextlib import suppress
from dataclasses import replace
from unittest.mock import ANY

import numpy as np
import pandas as pd
import pytest

import mlhelpers as ml

EXERCISE = ml.exercise("city_block")


@pytest.mark.parametrize("container", [list, tuple, np.array, pd.Series, iter])
def test_check_accepts_any_container(container):
    assert (
        EXERCISE.check(lambda query, points: container([sum(abs(row - query)) for row in points])).status
        == "right"
    )


def test_feedback_shows_smallest_failing_input():
    feedback = EXERCISE.check(lambda query, points: [0])
    assert [" ".join(line.split()) for line in feedback.listing.splitlines()] == [
        "query [0, 0]",
        "points [[3, 4]]",
        "",
        "expected [7]",
        "you returned [0]",
    ]


def test_feedback_shows_generated_input_if_smallest():
    wrong_from_four_votes = ml.exercise("vote_shares").check(
        lambda votes: {label: votes.count(label) / min(len(votes), 3) for label in votes}
    )
    assert len(re.findall(r"'\w+'", wrong_from_four_votes.listing.splitlines()[0])) == 4


def test_feedback_shows_only_learner_frames():
    def city_block(query, points):
        return np.sum(points, axis=5)

    text = repr(EXERCISE.check(city_block))
    assert "return np.sum(points, axis=5)\nAxisError" in text
    assert ".py" not in text


def changes_its_input(query, points):
    points -= query
    return np.abs(points).sum(axis=1)


def never_stops(query, points):
    return never_stops(query, points)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda query, points: print(7), "printed something but returned no answer"),
        (lambda query, points: None, "returned no answer"),
        (changes_its_input, "changed its input `points`"),
        (lambda query, points: points > 0 and query > 0, "Combine masks with"),
        (lambda query, points: [np.abs(points - query).sum(axis=1)], "inside a list"),
        (lambda query, points: np.abs(points - query).sum(axis=1) + 0.001, "very close"),
        (lambda query, points: sys.exit(), "stopped with an error"),
        (never_stops, "keeps calling itself"),
        (lambda points: 0, "could not be called as `city_block(query, points)`"),
        (lambda query, points: ANY, "smallest input"),
        ([7], "Give the function itself"),
    ],
)
def test_feedback_names_common_cause(answer, message):
    feedback = EXERCISE.check(answer)
    assert feedback.status == "not yet"
    assert message in feedback.message


def test_feedback_escapes_html():
    assert "<script>" not in EXERCISE.check(lambda query, points: "<script>")._repr_html_()


def test_hint_reveals_one_per_call():
    exercise = replace(EXERCISE, hint_count=0)
    first, second, third = exercise.hint(), exercise.hint(), exercise.hint()
    assert [hint in first.message for hint in exercise.hints] == [True, False]
    assert exercise.hints[1] in second.message
    assert third == second


def test_unknown_exercise_gets_suggestion():
    with pytest.raises(ValueError, match="Did you mean 'city_block'"):
        ml.exercise("cityblock")


def empty_by_not(distances, labels, radius):
    near = labels[distances <= radius]
    if not near:
        return "unknown"
    return ml.vote(near)


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        ("wallpaper", lambda pattern, rows, columns: np.tile(pattern, columns // len(pattern)), "One number"),
        ("wallpaper", lambda pattern, rows, columns: np.tile(pattern, rows), "smallest input"),
        ("wallpaper", lambda pattern, rows, columns: np.tile(pattern, columns), "smallest input"),
        ("city_block", lambda query, points: np.abs(points - query).sum(), "`axis`"),
        ("city_block", lambda query, points: 7, "smallest input"),
        ("widest_gap", lambda query, points: np.abs(points - query).max(), "`axis`"),
        ("vote_within", empty_by_not, "`len(a) == 0`"),
        ("farthest", lambda distances, k: np.argsort(-distances)[:k].squeeze(), "Return a list"),
    ],
)
def test_diagnosis_holds_for_all_failures(name, answer, advice):
    message = ml.exercise(name).check(answer).message
    assert advice in message
    assert "`&`" not in message


def test_failing_reference_solution_raises():
    def city_block(query, points):
        raise ZeroDivisionError

    with pytest.raises(RuntimeError, match="not checked"):
        replace(EXERCISE, reference_solution=city_block).check(city_block)


def prints_for_ever(query, points):
    while True:
        print("still going", points)


def spins(query, points):
    while len(points) == 7:  # only some of the generated inputs get stuck
        with suppress(Exception):
            query = query + 0
    return np.abs(points - query).sum(axis=1)


@pytest.mark.parametrize("answer", [prints_for_ever, spins, lambda query, points: iter(lambda: 0, 1)])
def test_infinite_loop_times_out(answer):
    feedback = EXERCISE.check(answer)
    assert (feedback.status, "never ends" in feedback.message) == ("not yet", True)
    assert len(feedback._repr_html_()) < 5000
    assert EXERCISE.check(EXERCISE.reference_solution).status == "right"


def test_unbounded_output_uses_bounded_memory():
    def city_block(query, points):
        while True:
            print("x" * 1000)

    tracemalloc.start()
    feedback = EXERCISE.check(city_block)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 'print("x" * 1000)' in feedback.listing
    assert peak < 5_000_000


def test_sleep_and_slow_import_do_not_time_out(tmp_path, monkeypatch):
    work = "import time\nend = time.process_time() + 1.3\nwhile time.process_time() < end: pass"
    (tmp_path / "slow_library.py").write_text(work)
    monkeypatch.syspath_prepend(tmp_path)
    pauses = [1.3]

    def city_block(query, points):
        __import__("slow_library")
        time.sleep(pauses.pop() if pauses else 0)
        return EXERCISE.reference_solution(query, points)

    assert EXERCISE.check(city_block).status == "right"


def test_hints_are_collapsed_under_failure_only():
    page = EXERCISE.check(lambda query, points: 0)._repr_html_()
    assert re.findall("<details><summary[^>]*>(.*?)<", page) == ["Hint 1", "Hint 2", "A solution"]
    assert "def city_block" not in page.split("<details>")[0]
    assert "def city_block" in page.split("<details>")[-1]
    for feedback in EXERCISE.check(...), EXERCISE.check(EXERCISE.reference_solution):
        assert not re.search("<details|def city_block|squaring", feedback._repr_html_() + repr(feedback))


def test_feedback_names_shadowed_builtin(tmp_path):
    source = "sum = 12\ndef city_block(query, points):\n    return [sum(abs(row - query)) for row in points]"
    (path := tmp_path / "cell.py").write_text(source)
    assert "`del sum`" in EXERCISE.check(runpy.run_path(path)["city_block"]).message


def test_feedback_suggests_tilde_for_negated_mask():
    def vote_within(distances, labels, radius):
        is_far = np.append(distances, 0) > radius
        return labels[not is_far]

    assert "`~mask`" in ml.exercise("vote_within").check(vote_within).message


@pytest.mark.parametrize("answer", [lambda query, points: [...], lambda query, points: 1 + ...])
def test_feedback_never_says_ellipsis(answer):
    feedback = EXERCISE.check(answer)
    assert "three dots" in feedback.message
    assert "ellipsis" not in repr(feedback).lower()


def test_feedback_reports_empty_axes():
    assert "Nothing was drawn" in ml.exercise("plot_residuals").check(lambda ax, y_true, y_pred: None).message


def test_feedback_reports_missing_axis_label():
    feedback = ml.exercise("plot_residuals").check(
        lambda ax, y_true, y_pred: ax.scatter(y_pred, y_true - y_pred)
    )
    assert (feedback.status, "no label" in feedback.message) == ("not yet", True)


def test_slow_garbage_collection_does_not_time_out(monkeypatch):
    """In a kernel that holds many figures, one full collection can take two seconds."""

    def count_collection_seconds():
        return 2 * sum(generation["collections"] for generation in gc.get_stats())

    for clock in "process_time", "monotonic":
        monkeypatch.setattr(f"mlhelpers.exercises.limits.{clock}", count_collection_seconds)
    pauses = [0.3]

    def city_block(query, points):
        if pauses:
            _ = [[] for _ in range(20_000)]  # enough to start a collection
            time.sleep(pauses.pop())
        return EXERCISE.reference_solution(query, points)

    assert EXERCISE.check(city_block).status == "right"
    assert gc.isenabled()


def test_cpu_time_of_many_threads_does_not_time_out(monkeypatch):
    """On 32 cores, scikit-learn's threads use 32 seconds of CPU time in each second."""
    monkeypatch.setattr("mlhelpers.exercises.limits.process_time", lambda: 32 * time.monotonic())
    pauses = [0.3]

    def city_block(query, points):
        time.sleep(pauses.pop() if pauses else 0)
        return EXERCISE.reference_solution(query, points)

    assert EXERCISE.check(city_block).status == "right"
