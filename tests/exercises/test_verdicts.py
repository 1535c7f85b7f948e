"""No wrong answer is called right, and no right answer wrong."""

import inspect

import pytest

import mlhelpers as ml
from mlhelpers.exercises import EXERCISES
from mlhelpers.exercises.calls import call_on_cases
from mlhelpers.exercises.inputs import generated
from mlhelpers.exercises.values import to_builtin
from tests.exercises import alternative_solutions
from tests.exercises.answers import check, define_function
from tests.exercises.equivalent_mutants import EQUIVALENT_MUTANTS
from tests.mutation import generate_mutants

# One call of these draws a figure, reads a file or fits a model.
SLOW_EXERCISES = {
    *(name for name in EXERCISES if name.startswith("plot_")),
    *[
        "predict_weighted",
        "predict_standardised",
        "tune_and_test",
        "count_limited_leaves",
        "encode_test_set",
        "compute_poison_recall",
        "fit_gaussians",
        "count_missing",
        "find_lowest_error",
        "score_new_groups",
        "fit_boosting",
    ],
}


def generate_further_inputs(exercise):
    """Other inputs than the check's: more, and larger."""
    return generated(
        exercise.generator, count=1500 if exercise.count >= 200 else 5 * exercise.count, largest=14, seed=1
    )


def passes(exercise, answer):
    """As `check` would say, but with no time spent on a diagnosis for what fails at once."""
    calls = call_on_cases(exercise.adapt(answer), exercise.inputs[::25])
    plausible = all(call.returned(value) for call, value in zip(calls, exercise.expected[::25]))
    return plausible and exercise.check(answer).status == "right"


@pytest.mark.slow
@pytest.mark.parametrize("name", EXERCISES)
def test_alternative_solution_passes(name):
    feedback = ml.exercise(name).check(getattr(alternative_solutions, name))
    assert feedback.status == "right", feedback


@pytest.mark.parametrize("name", EXERCISES)
def test_exercise_has_minimum_input_count(name):
    assert len(ml.exercise(name).inputs) > (25 if name in SLOW_EXERCISES else 200)


@pytest.mark.slow
@pytest.mark.parametrize("name", EXERCISES)
def test_only_equivalent_mutants_pass(name):
    exercise = ml.exercise(name)
    variants = generate_mutants(exercise.solution().listing)
    passing = {edit for edit, code in variants.items() if passes(exercise, define_function(name, code))}
    assert len(variants) >= 3
    assert passing == EQUIVALENT_MUTANTS.get(name, set())


@pytest.mark.slow
@pytest.mark.parametrize("name", EXERCISES)
def test_passing_mutants_are_correct_on_further_inputs(name):
    exercise, other = ml.exercise(name), getattr(alternative_solutions, name)
    solution = exercise.solution().listing
    answers = {
        edit: define_function(name, generate_mutants(solution)[edit])
        for edit in EQUIVALENT_MUTANTS.get(name, [])
    }
    for edit, code in generate_mutants(inspect.getsource(other)).items():
        exec(code, names := dict(vars(alternative_solutions)))
        if passes(exercise, names[name]):
            answers[edit] = names[name]
    cases = generate_further_inputs(exercise)
    expected_values = [to_builtin(exercise.adapt(exercise.reference_solution)(*case)) for case in cases]
    for edit, answer in {"no edit": other, **answers}.items():
        pairs = zip(call_on_cases(exercise.adapt(answer), cases), expected_values, strict=True)
        assert [call.case for call, value in pairs if not call.returned(value)][:1] == [], edit


@pytest.mark.parametrize(
    ("name", "piece", "wrong_rule"),
    [
        ("vote_within", "ml.vote(near)", "max({label: 1 for label in near})"),
        ("vote_within", "ml.vote(near)", "near[-1]"),
        ("vote_within", "ml.vote(near)", "near[0]"),
        ("vote_within", "ml.vote(near)", "labels[np.argmin(distances)]"),
        ("weighted_vote", "key=itemgetter(1)", "key=itemgetter(1, 0)"),
        ("weighted_vote", "1 / distance", "1 / distance**2"),
        ("weighted_vote", "1 / distance", "1 / (distance + 0.001)"),
        ("leaders", "count == top", "count >= len(votes) / len(tally)"),
        ("estimate", ".mean()", ".sum() // (distances <= radius).sum()"),
        ("estimate", "ml.distances(query, points)", "np.abs(points - query).sum(axis=1)"),
        ("nearest_other", "ml.distances(points[row], points)", "np.abs(points - points[row]).sum(1) * 1.0"),
        ("leave_one_out", "(k=k)", "(k=k, metric='manhattan')"),
        ("leave_one_out", "(k=k)", "(k=k, weights='distance')"),
        ("leave_one_out", "(k=k)", "(k=k, scale='range')"),
        ("from_centre", "points.mean(axis=0)", "np.median(points, axis=0)"),
        ("best_cut", "for threshold in thresholds", "for threshold in sorted(thresholds)"),
        ("smoothest_good_k", "max(good)", "good[-1]"),
        ("cheapest", "min(costs)", "min(costs, key=lambda offer: offer[0])"),
        ("next_question", "ml.information_gain", "ml.gain_ratio"),
        ("oob_accuracy", "ml.vote(votes)", "ml.vote(sorted(votes))"),
        ("pooled", "accuracy * size", "int(accuracy * size)"),
        ("nearest_other", "np.inf", "999"),
        ("count_errors", "!=", "is not"),
        ("count_errors", "prediction != label", "prediction[0] != label[0]"),
        ("best_cut", "len(flippers) + 1", "10"),
        ("best_cut", "return best", "return int(best)"),
        ("leaders", "tally.items()", "tally.most_common(4)"),
        ("yes_no_gain", "column == value", "column.str.contains(value)"),
        ("city_block", "axis=1)", "axis=1).round(2)"),
        ("mixed_distance", "width is None", "not isinstance(x, int)"),
        ("nearly_unique", "frame.columns", "frame.select_dtypes(exclude='number')"),
        ("out_of_bag", "if row not in drawn", "if str(row) not in str(drawn)"),
    ],
)
def test_plausible_incorrect_rule_fails(name, piece, wrong_rule):
    solution = ml.exercise(name).solution().listing
    assert piece in solution
    feedback = check(name, solution.replace(piece, wrong_rule))
    assert (feedback.status, "you returned" in feedback.listing) == ("not yet", True)
