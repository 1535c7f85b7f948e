"""The solutions of a lab's stages, put together, give the result that its last part promises."""

import numpy as np
import pytest

import mlhelpers as ml
from tests.exercises.answers import list_lab_stages
from tests.lessons import LABS, list_code_cells


def run_lab(number):
    """Return the lab's variables, with the reference solution of each stage."""
    sources = [cell.source for cell in list_code_cells(LABS[number - 1])]
    namespace = {name: ml.exercise(name).reference_solution for name in list_lab_stages("\n".join(sources))}
    exec("\n".join(source for source in sources if not list_lab_stages(source)), namespace)
    return namespace


def test_knn_reads_the_published_number_of_digits():
    assert eval("(predict_knn(X_train, y_train, X_test, 1) == y_test).sum()", run_lab(1)) == 1761


def test_id3_grows_the_finished_models_tree():
    lab = run_lab(2)
    tree = lab["grow_tree"](lab["train_examples"], lab["train_labels"])
    assert tree == lab["model"].to_dict()
    y_pred = [lab["predict_tree"](tree, example) for example in lab["test_examples"]]
    assert y_pred == lab["model"].predict(lab["X_test"]).tolist()


def test_pruning_gives_the_finished_models_tree():
    lab = run_lab(3)
    assert (
        eval("prune_tree(full_tree, val_examples, val_labels)", lab)
        == lab["pruned_model"].to_dict()
        != lab["full_tree"]
    )


def test_boosting_matches_scikit_learn():
    lab = run_lab(4)
    X_train, y_train, X_test, y_test = (lab[name] for name in ("X_train", "y_train", "X_test", "y_test"))
    stumps = lab["fit_boosting"](X_train, y_train, 50, 0.3)
    train_pred, test_pred = (
        lab["predict_boosting"](stumps, X, y_train.mean(), 0.3) for X in (X_train, X_test)
    )
    assert train_pred == pytest.approx(lab["model"].predict(X_train))
    assert np.abs(y_test - test_pred).mean() == pytest.approx(
        np.abs(y_test - lab["model"].predict(X_test)).mean(), abs=3
    )


def test_check_without_an_argument_finds_the_callers_function():
    namespace = {"ml": ml, "find_majority": ml.vote}
    assert eval('ml.exercise("find_majority").check()', namespace).status == "right"
