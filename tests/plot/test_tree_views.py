"""The whole tree as a page, scikit-learn's trees, and figures that are crowded or drawn in threads."""

import os
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.colors import to_rgb
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, export_text

import mlhelpers as ml
from mlhelpers.models.tree.formatting import format_condition
from mlhelpers.plot.sklearn_trees import convert_sklearn_tree

PENGUINS = ml.load_penguins().frame.dropna()
X, SPECIES = PENGUINS.select_dtypes(float), PENGUINS["species"]


def test_html_outline_nests_every_rule(tmp_path):
    cars = ml.load_car()
    tree = ml.DecisionTree().fit(cars.data.rename(columns={"doors": "<i>doors"}), cars.target)
    ml.plot.tree(tree).save(tmp_path / "tree.html")
    page, rules = BeautifulSoup((tmp_path / "tree.html").read_text(), "html.parser"), []
    for leaf in page.select("details > div"):
        conditions = [details.summary.contents[0].strip() for details in leaf.find_parents("details")][-2::-1]
        rules.append(f"if {' and '.join([*conditions, leaf.text.replace(':', ' then')])}")
    assert (rules, len(rules), page.select("i")) == (tree.rules(), 296, [])


@given(st.integers(0, len(X) - 1), st.integers(1, 5), st.sampled_from([None, "balanced"]))
def test_converted_tree_predicts_and_splits_like_scikit_learns(index, max_depth, class_weight):
    model = DecisionTreeClassifier(max_depth=max_depth, class_weight=class_weight, random_state=index).fit(
        X, SPECIES
    )
    root, leaf = convert_sklearn_tree(model, X.iloc[index])
    assert leaf.label == model.predict(X.iloc[[index]])[0]
    expected = re.findall(r"(\w+) ([<>]=?) +(\S+)", export_text(model, feature_names=X.columns, decimals=2))
    conditions = [format_condition(node).split() for node in root.walk()][1:]
    assert [(name, sign, f"{float(value):.2f}") for name, sign, value in conditions] == expected


def test_scikit_learns_regression_tree_is_drawn_like_ours():
    data = [[1], [2], [8], [9]], [10, 20, 70, 90]
    fitted, reference = (
        cls(max_depth=1).fit(*data) for cls in (ml.DecisionTreeRegressor, DecisionTreeRegressor)
    )
    assert ml.plot.tree(reference, highlight=[3]).dot == ml.plot.tree(fitted, highlight=[3]).dot


def test_long_labels_are_wrapped():
    labels = [f"{word} " * 40 for word in ("left", "rite")]
    image = ml.plot.tree(ml.DecisionTree().fit([["a"], ["b"]], labels)).image()
    assert image.width < 1400


def test_drawing_in_threads_restores_stderr():
    tree, before = ml.DecisionTree().fit(X, SPECIES), os.fstat(2)
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: ml.plot.tree(tree).render("svg"), range(24)))) == 1
    assert os.path.samestat(before, os.fstat(2))


def test_regions_hold_other_features_at_their_median_or_mode():
    class RecordingTree(ml.DecisionTree):
        def predict(self, X):
            grids.append(X)
            return super().predict(X)

    grids, data = [], PENGUINS[["island", *X.columns]]
    model = RecordingTree().fit(data, SPECIES)
    figure = ml.plot.regions(model, data, SPECIES, features=["flipper_length_mm", "bill_length_mm"])
    constants = grids[0][["island", "body_mass_g"]].drop_duplicates().to_numpy().tolist()
    assert constants == [["Biscoe", np.median(X["body_mass_g"])]]
    assert figure.axes[0].get_xlabel() == "flipper_length_mm"
    with pytest.raises(ValueError, match="features must be two of"):
        ml.plot.regions(model, data, SPECIES, features=["flipper", "bill_length_mm"])


def test_no_class_covers_another_in_a_crowded_figure():
    rng = np.random.default_rng(0)
    points, labels = rng.normal(size=(3000, 2)), np.where(rng.random(3000) < 0.28, "a", "b")
    figure = ml.plot.regions(ml.DecisionTree(max_depth=0).fit(points, labels), points, labels)
    pixels = np.asarray(figure.image())[250:450, 380:580]
    counts = [
        (pixels == np.round(np.multiply(to_rgb(line.get_color()), 255))).all(axis=2).sum()
        for line in figure.axes[0].lines[:2]
    ]
    assert 0.2 < counts[0] / sum(counts) < 0.5  # above 0.28, since a circle is larger than a triangle
