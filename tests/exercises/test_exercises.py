"""Every exercise: its stub, its solution, and wrong answers as a learner might write them."""

from dataclasses import replace

import pytest

import mlhelpers as ml
from mlhelpers.exercises import EXERCISES
from tests.exercises.answers import check, get_lesson_cells, list_lab_stages
from tests.lessons import LABS

# For each exercise: a piece of its solution, a slip that replaces it, and words that the reply must hold.
INCORRECT_SOLUTIONS = {
    "field_guide": [("<= 43", "< 43", "exactly 43"), (">= 208", "> 208", "exactly 208")],
    "count_errors": [("!=", "==", "right predictions"), ("    return", "        return", "inside the loop")],
    "best_cut": [
        ("< fewest", "<= fewest", "kept the last"),
        ("return best", "return fewest", "threshold itself"),
    ],
    "wallpaper": [
        (" // len(pattern)", "", "counts copies"),
        ("columns // len(pattern)", "1", "only one copy"),
    ],
    "city_block": [("axis=1", "axis=0", "wrong axis"), ("np.abs", "", "cancel out")],
    "from_centre": [("mean(axis=0)", "mean()", "single number"), ("np.sqrt", "", "squares")],
    "farthest": [
        ("-distances", "distances", "the nearest"),
        ("(-distances)[:k]", "(distances)[-k:]", "come first"),
    ],
    "ranks": [
        ("return result", "return order", "indices, not ranks"),
        ("= rank\n", "= rank + 1\n", "start at 1"),
    ],
    "nearest_other": [
        ("distances[row] = np.inf", "pass", "found itself"),
        ("distances[row] = np.inf", "distances[np.argmin(distances)] = np.inf", "twin"),
    ],
    "vote_shares": [(" / len(votes)", "", "counts"), ("+ 1 /", "+ 100 /", "percentages")],
    "leaders": [("sorted(result)", "result", "alphabetical"), ("sorted(result)", "result[:1]", "one leader")],
    "weighted_vote": [("1 / distance", "distance", "loudest"), ("tally.get(label, 0) + ", "", "replaced")],
    "vote_within": [("<=", "<", "exactly on the circle"), ("len(near) == 0", "False", "circle is empty")],
    "estimate": [(".mean()", ".sum() / k", "divided by k"), ("[k - 1]", "[k]", "One example too many")],
    "leave_one_out": [
        ("!= row", ">= 0", "vote on itself"),
        ("n_correct / len(points)", "n_correct", "their proportion"),
    ],
    "entropy_of_counts": [
        ("log2", "__import__('math').log", "natural"),
        ("count > 0", "True", "count of 0"),
        ("1 / p", "p", "sign"),
    ],
    "evenness": [("log2(classes)", "classes", "not that number"), ("classes == 1", "False", "one class")],
    "one_at_a_time": [("len(ordered) - 1", "99", "last class"), (", reverse=True", "", "rarest")],
    "gain_from_summary": [
        ("size / sum(sizes)", "1 / len(sizes)", "plain mean"),
        ("before - after", "after", "remains"),
    ],
    "yes_no_gain": [
        ("column == value", "column", "every value"),
        (
            "ml.information_gain(column == value, labels)",
            "ml.entropy(labels) - ml.entropy(labels[column == value])",
            "a branch too",
        ),
    ],
    "next_question": [("[rows]", "", "all the examples"), ("max(", "min(", "gains least")],
    "depth": [("return 0", "return 1", "One too many"), ("max(", "sum(", "not the sum")],
    "questions_asked": [
        ('return [tree["feature"]]\n', "return []\n", "still reached"),
        ('value not in tree["children"]', "False", "Not every value"),
    ],
    "cut_back": [
        ("max_depth == 0", "max_depth < 0", "too deep"),
        ("max_depth - 1", "max_depth", "never shrinks"),
    ],
    "never_seen": [
        (" and value not in unseen", "", "only once"),
        ("sorted(unseen)", "unseen", "alphabetical"),
    ],
    "lead": [("axis=1", "axis=0", "wrong axis"), (" - n_majority", "", "That is the accuracy")],
    "enough_rows": [("break", "continue", "first reaches"), ("< target", "<= target", "exactly equal")],
    "recall": [
        ("y_pred[y_true == label]", "y_true[y_pred == label]", "precision"),
        ("[y_true == label] == label", " == y_true", "accuracy"),
    ],
    "cost": [
        ("price * false_negatives + false_positives", "false_negatives + price * false_positives", "swapped"),
        ("> threshold", ">= threshold", "exactly at"),
    ],
    "widest_gap": [("np.abs", "", "wider than"), ("axis=1", "axis=0", "each feature")],
    "standardise": [("X_train.", "X_test.", "from the test set"), ("axis=0", "", "shared one mean")],
    "mixed_distance": [("abs", "", "cancel"), (" / width", "", "not scaled")],
    "pooled": [
        ("n_correct / sum(sizes)", "sum(accuracies) / len(sizes)", "plain mean"),
        (" / sum(sizes)", "", "number of right"),
    ],
    "smoothest_good_k": [("max(good)", "min(good)", "smallest"), (" - margin", "", "best score")],
    "deal": [
        ("append(counts.get(label, 0)", "append(len(result)", "own counter"),
        ("append(counts.get(label, 0)", "append((counts.get(label, 0) + 1)", "from 0"),
    ],
    "mirror": [("[:, ::-1]", "[::-1]", "Reverse the columns"), (".reshape(-1)", "", "flat row")],
    "all_hamming": [
        ("!=", "==", "agree"),
        ("queries[:, None] != points", "points[:, None] != queries", "swapped"),
    ],
    "distance_to_box": [
        ("query - nearest", "query - low", "corner"),
        ("query - nearest", "query - (low + high) / 2", "centre"),
    ],
    "ratio_from_sizes": [
        ("gain / split_entropy", "gain / len(sizes)", "number of branches"),
        ("len(sizes) == 1", "False", "one branch"),
    ],
    "gini_gain": [
        ("ml.gini", "ml.entropy", "in entropy"),
        ("len(branch) / len(labels)", "1 / column.nunique()", "plain mean"),
    ],
    "pair_gain": [
        ("{a}/{b}", "{a}{b}", "between them"),
        ("(both, labels)", "(first, labels) + ml.information_gain(second, labels)", "do not add up"),
    ],
    "branch_sizes": [
        ("<= threshold).sum(), (values >", "< threshold).sum(), (values >=", "at most"),
        ("(values > threshold)", "(~(values <= threshold))", "as above"),
    ],
    "interval": [
        (
            "max(low, threshold)\n        else:\n            high = min(high, threshold)",
            "threshold\n        else:\n            high = threshold",
            "replaced a tighter",
        ),
        ("[low, high]", "[high, low]", "swapped"),
    ],
    "useful_cuts": [
        ("low_label != high_label", "True", "all the midpoints"),
        ("sorted(", "list(", "not in order"),
    ],
    "worth_keeping": [(" > ", " >= ", "equally good"), (" > ", " <= ", "wrong way round")],
    "cheapest": [("[1]", "[0]", "lowest cost"), (" + alpha * size", "", "fewest errors")],
    "simplify": [
        ("list(children.values())", 'list(tree["children"].values())', "bottom up"),
        ("[leaf] * len(children)", "[]", "Nothing was removed"),
    ],
    "chance_ill": [
        ("ill / (ill + well)", "ill", "all who test positive"),
        ("ill / (ill + well)", "if_ill / (if_ill + if_well)", "how rare"),
    ],
    "smoothed": [
        ("padded.sum()", "counts.sum()", "in the total too"),
        ("padded.sum()", "(counts.sum() + alpha)", "just once"),
    ],
    "overconfidence": [("[is_confident]", "", "Use only"), (">=", ">", "exactly")],
    "out_of_bag": [("not in", "in", "were drawn"), ("len(drawn)", "max(drawn)", "last examples")],
    "majority_right": [
        ("comb(voters, n) * ", "", "several ways"),
        ("voters + 1)", "voters // 2 + 2)", "smallest majority"),
    ],
    "oob_accuracy": [("[~in_bag[:, row]]", "", "Every tree"), ("~", "", "the others")],
    "margin": [
        ("2 * ", "", "half of the margin"),
        (" / n_samples) ** 0.5", ") ** 0.5 / n_samples", "under the root"),
    ],
    "nearly_unique": [(" / len(frame)", "", "not their number"), ("> limit", ">= limit", "exactly")],
    "folds_by_person": [
        (
            "fold_of[person] for person in people",
            "n % n_folds for n in range(len(people))",
            "different folds",
        ),
        ("for person in people:", "for person in sorted(people):", "alphabetically"),
    ],
    "shortage": [("errors[errors > 0]", "errors", "cancelled"), (" / len(errors)", "", "the total")],
    "best_guess": [
        ("np.abs(y - constant)", "((y - constant) ** 2)", "squared"),
        ("sorted(y)", "sorted(y)[::-1]", "highest"),
    ],
    "reduction_from_sums": [
        ("(left + right) / n_samples", "left + right", "total squared"),
        ("(sum_left + sum_right) / n_samples", "(sum_left / n_left + sum_right / n_right) / 2", "two means"),
    ],
    "count_fits": [(" + 1", "", "once again"), (" * n_folds", "", "every fold")],
    "team_variance": [
        ("np.var(means)", "np.std(means)", "standard deviation"),
        ("np.var(means)", "np.var(predictions)", "single predictions"),
    ],
    "weakest_link": [("(count - 1)", "count", "One leaf remains"), ("min(", "max(", "the last subtree")],
    "left_over": [
        ("residual - learning_rate * residual", "learning_rate * residual", "The rest"),
        (
            "for _ in range(n_rounds):\n        residual = residual - learning_rate * residual",
            "residual -= n_rounds * learning_rate * residual",
            "what is left",
        ),
    ],
    "stages": [
        ("learning_rate * ", "", "the rate"),
        ("y_pred = y_pred +", "y_pred = start +", "only one tree"),
    ],
    "stop_early": [("break", "pass", "never stopped"), ("] < errors", "] <= errors", "only equals")],
    "balanced_accuracy": [
        (" / len(recalls)", "", "sum of the recalls"),
        ("len(recalls)", "2", "more than two"),
    ],
    "top_precision": [
        ("-y_score", "y_score", "lowest probabilities"),
        ('-y_score, kind="stable")', 'y_score, kind="stable")[::-1]', "later example"),
    ],
    "area_under": [
        ("recalls[i - 1]", "recalls[i]", "at the right"),
        ("(recalls[i] +", "(recalls[i - 1] +", "at the left"),
    ],
    "already_met": [
        (" / len(test)", "", "number of examples"),
        ("len(met) / len(test)", "len(set(met)) / len(set(test))", "each person once"),
    ],
    "accuracy_by_person": [
        ("np.unique(people)", "people", "by example"),
        ("person].mean()", "person].all()", "only if all"),
    ],
    "recent_error": [("abs", "", "cancelled"), ("[day - window : day]", "[:day]", "all the earlier")],
    "cautious": [
        ("value in seen and ", "", "never seen"),
        ("value in seen and value not in suspects", '(value, "edible") in zip(seen, labels)', "not enough"),
    ],
    "compute_ranges": [("(axis=0)", "()", "whole array"), (" - points.min(axis=0)", "", "largest values")],
    "plot_differences": [
        ("points - query", "points", "themselves"),
        ("points - query", "query - points", "reversed"),
    ],
    "find_nearest_labels": [
        ("(distances)[:k]", "(distances[:k])", "Sort first"),
        ("labels[nearest]", "nearest", "the indices"),
    ],
    "plot_percentages": [("100 * count / len(votes)", "count", "counts"), ("100 * ", "", "proportions")],
    "predict_weighted": [
        (', weights="distance"', "", "the same"),
        ("predict(X_test)", "predict(X_train)", "training set"),
    ],
    "predict_standardised": [
        ("StandardScaler(), ", "", "not scaled"),
        (', metric="manhattan"', "", "Euclidean"),
    ],
    "tune_and_test": [
        ("score(X_test, y_test)", "score(X_val, y_val)", "both chooses"),
        ("score(X_val, y_val)", "score(X_train, y_train)", "prefers k = 1"),
    ],
    "plot_error_rates": [("1 - ", "", "accuracies"), ("ax.legend()", "", "legend")],
    "plot_distances": [(", bins=4", "", "ten bins"), ("(query, points)", "([0, 0], points)", "(0, 0)")],
    "compute_label_entropy": [("-=", "+=", "sign"), ("log2", "__import__('math').log", "natural")],
    "plot_branch_entropies": [
        ("labels.groupby(column)", "column.groupby(labels)", "swapped"),
        ("labels.groupby", "column.groupby", "Measure the labels"),
    ],
    "count_nodes": [
        ("1 + n_below", "n_below", "Only the leaves"),
        ("return 1\n", "return 0\n", "Only the splits"),
    ],
    "plot_threshold_gains": [
        ("(distinct[:-1] + distinct[1:]) / 2", "distinct[:-1]", "midpoints"),
        ("np.unique(values)", "values", "not sorted"),
    ],
    "count_limited_leaves": [
        ("min_samples_leaf", "max_depth", "the depth"),
        ("min_samples_leaf=size", "", "no limit"),
    ],
    "encode_test_set": [
        ("fit(X_train)", "fit(X_test)", "from the test set"),
        ('handle_unknown="ignore"', "", "unseen"),
    ],
    "compute_poison_recall": [
        ('"poisonous"', '"edible"', "specificity"),
        ('recall_score(y_true, y_pred, pos_label="poisonous")', "(y_true == y_pred).mean()", "accuracy"),
    ],
    "fit_gaussians": [("ddof=0", "", "n - 1"), (".std", ".var", "variance")],
    "count_missing": [('sep=";", ', "", "one column"), (', na_values=["?", "-999"]', "", "empty cells")],
    "impute_test_set": [
        ("train.median", "test.median", "own median"),
        ("train.median", "train.mean", "the mean"),
    ],
    "plot_residuals": [
        ("y_true - y_pred", "y_pred - y_true", "reversed"),
        ("scatter(y_pred", "scatter(y_true", "true values"),
    ],
    "find_lowest_error": [("-search", "search", "minus sign"), (", cv=3", "", "five folds")],
    "plot_precision_and_recall": [
        (" > ", " >= ", "exactly"),
        ("    precisions = ", "    y_true = ~y_true\n    precisions = ", "positive class"),
    ],
    "compute_recent_means": [("shift(1)", "shift(-1)", "future"), ("shift(1)", "shift(2)", "two days")],
    "score_new_groups": [
        (".mean()", "", "their mean"),
        (
            "LeaveOneGroupOut()",
            "__import__('sklearn').model_selection.KFold(len(set(groups)))",
            "ignore the groups",
        ),
    ],
    "compute_distance_matrix": [("X_test])", "X_test]).T", "swapped"), ("np.sqrt", "", "squares")],
    "find_neighbours": [
        ("argsort", "sort", "the distances"),
        ("[:k] for row in distances]", " for row in distances][:k]", "first k rows"),
    ],
    "find_majority": [
        ("Counter(labels).most_common()[0][0]", "max(Counter(labels))", "last class"),
        ("Counter(labels)", "Counter(sorted(labels))", "A draw"),
    ],
    "predict_knn": [
        ("X_train), k)", "X_train), 1)", "Pass k"),
        ("matrix(X_test,", "matrix(X_train,", "training set"),
    ],
    "compute_entropy": [("log2", "__import__('math').log", "natural"), ("-sum", "sum", "sign")],
    "compute_gain": [
        ("return gain", "return compute_entropy(labels) - gain", "remains"),
        ("return gain", "return -gain", "sign"),
    ],
    "choose_feature": [
        ("max(gains,", "max(reversed(gains),", "the last"),
        ("default=None", "default=next(iter(examples[0]))", "return None"),
    ],
    "grow_tree": [
        ("len(set(labels)) == 1", "True", "always stops"),
        (
            "choose_feature(examples,",
            "choose_feature([dict(reversed(e.items())) for e in examples],",
            "the last",
        ),
    ],
    "predict_tree": [
        (' and example[tree["feature"]] in tree["children"]', "", "Not every value"),
        ("while ", "while False and ", "the root"),
    ],
    "select_branch": [
        ("[labels[i] for i in indices]", "labels", "not filtered"),
        ("in indices]]", "in indices]][::-1]", "swapped"),
    ],
    "count_tree_errors": [("!=", "==", "correct"), ("while ", "while False and ", "the root")],
    "prune_tree": [(" < ", " <= ", "the leaf wins"), ("errors(subtree", "errors(tree", "bottom up")],
    "compute_split_error": [
        (".sum()", ".sum() / len(y)", "their sum"),
        (
            "left.mean()) ** 2).sum() + ((right - right.mean()",
            "y.mean()) ** 2).sum() + ((right - y.mean()",
            "own mean",
        ),
    ],
    "fit_stump": [
        ("left, right =", "right, left =", "swapped"),
        ("(distinct[:-1] + distinct[1:]) / 2", "distinct[:-1]", "halfway"),
    ],
    "predict_stump": [("<=", "<", "goes left"), ('stump["feature"]', "0", "feature 0")],
    "fit_boosting": [("y - y_pred", "y - y.mean()", "the same"), ("learning_rate * ", "", "left out")],
    "predict_boosting": [
        ("start + ", "", "left out"),
        ("learning_rate * ", "learning_rate / len(stumps) * ", "averaged"),
    ],
}


@pytest.mark.parametrize("name", EXERCISES)
def test_displayed_solution_passes(name):
    assert check(name, ml.exercise(name).solution().listing).status == "right"


@pytest.mark.parametrize("name", EXERCISES)
def test_unchanged_stub_gets_neutral_status(name):
    (stub,) = [cell for cell in get_lesson_cells(name) if f'exercise("{name}").check' in cell]
    exercise, signature = ml.exercise(name), ml.exercise(name).solution().listing.splitlines()[0]
    if list_lab_stages(stub):
        assert eval(stub, {"ml": ml}).status == "not attempted"
        assert any(f"`{signature[4:-1]}`" in lab.read_text() for lab in LABS)
    else:
        assert stub.splitlines()[0] == signature
        assert check(name, stub).status == ("not fixed" if exercise.buggy_version else "not attempted")


@pytest.mark.parametrize("name", EXERCISES)
@pytest.mark.slow
def test_incorrect_solution_gets_specific_message(name):
    assert len(INCORRECT_SOLUTIONS[name]) >= 2
    for piece, replacement, words in INCORRECT_SOLUTIONS[name]:
        feedback = check(name, ml.exercise(name).solution().listing.replace(piece, replacement))
        assert feedback.status == "not yet", replacement
        assert words in feedback.message


@pytest.mark.slow
@pytest.mark.parametrize("name", EXERCISES)
def test_inputs_distinguish_known_mistakes(name):
    exercise = ml.exercise(name)
    assert [exercise.check(mistake).message for mistake in exercise.mistakes.values()] == list(
        exercise.mistakes
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", EXERCISES)
def test_constant_result_fails(name):
    exercise = ml.exercise(name)
    solution = exercise.adapt(exercise.reference_solution)
    pasted = replace(
        exercise,
        adapter=lambda function: solution if function is exercise.reference_solution else function,
        mistakes={},
    )
    assert pasted.check(lambda *_: solution(*exercise.cases[0])).status == "not yet"
