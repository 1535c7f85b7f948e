import os
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pygraphviz
import pytest
from matplotlib.figure import Figure

import mlhelpers as ml
from mlhelpers.plot.style import RC_PARAMS, assign_styles

SPECIAL_TEXTS = pd.DataFrame({'pipe 3" wide': ["$$", r"a\b", r"\N", "<b>", "晴"]})
CLASSES = ["<18", "R&D", "<18", "R&D", "$x^$"]


def list_texts(svg):
    return [element.text for element in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.fixture
def weather_tree():
    weather = ml.load_weather()
    return ml.DecisionTree().fit(weather.data, weather.target)


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.SVG", b"<?xml"), ("a.pdf", b"%PDF"), ("a.dot", b"digraph")]
)
def test_tree_save_uses_suffix_and_prints_nothing(weather_tree, tmp_path, capfd, name, start):
    ml.plot.tree(weather_tree).save(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)
    assert capfd.readouterr().err == ""


def test_bars_keep_negative_bar_and_label_inside_figure():
    (ax,) = ml.plot.bars({"up": 1, "down": -0.1}, "bits").axes
    assert ax.get_xlim()[0] < -0.2


def test_save_with_unknown_suffix_keeps_existing_file(weather_tree, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ValueError, match=r"'\.txt' .* '\.png'"):
        ml.plot.tree(weather_tree).save(tmp_path / "notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_tree_draws_every_node_and_bolds_only_highlighted_path(weather_tree):
    graph = pygraphviz.AGraph(string=ml.plot.tree(weather_tree, highlight=["sunny", "hot", "high", "no"]).dot)
    bold = [edge.attr["label"] for edge in graph.edges() if edge.attr["penwidth"]]
    assert (len(graph.nodes()), len(graph.edges()), len(bold)) == (8, 7, 2)
    assert "sunny" in bold[0]
    assert "high" in bold[1]


@pytest.mark.parametrize(
    "load", [ml.load_weather, ml.load_car, ml.load_mushroom, ml.load_penguins, ml.load_digits]
)
def test_tree_boxes_do_not_overlap(load):
    table = load()
    graph = pygraphviz.AGraph(string=ml.plot.tree(ml.DecisionTree().fit(table.data, table.target)).dot)
    graph.layout("nop2")
    centres = np.array([node.attr["pos"].split(",") for node in graph.nodes()], dtype=float)
    halves = 36 * np.array([(node.attr["width"], node.attr["height"]) for node in graph.nodes()], dtype=float)
    overlaps = (np.abs(centres[:, None] - centres) < halves[:, None] + halves).all(axis=2)
    assert (overlaps == np.eye(len(centres))).all()


def test_tree_escapes_user_text(tmp_path):
    figure = ml.plot.tree(ml.DecisionTree().fit(SPECIAL_TEXTS, CLASSES))
    figure.save(tmp_path / "tree.svg")
    assert {'pipe 3" wide?', *SPECIAL_TEXTS.iloc[:, 0], *CLASSES} <= set(list_texts(tmp_path / "tree.svg"))
    assert figure._repr_mimebundle_()[0]["text/html"].count("<") == 1


def test_chart_escapes_user_text(tmp_path):
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        ml.plot.confusion_matrix(ml.confusion_matrix(CLASSES, CLASSES)).save(tmp_path / "matrix.svg")
    assert set(CLASSES) <= set(list_texts(tmp_path / "matrix.svg"))


@pytest.mark.parametrize(
    "column", [np.arange(20_000).astype(str), np.random.default_rng(0).normal(size=(20_000, 3))]
)
def test_large_tree_is_truncated(column):
    model = ml.DecisionTree().fit(
        column.reshape(20_000, -1), np.random.default_rng(1).integers(50, size=20_000)
    )
    assert model.n_leaves_ > 10_000
    assert len(str(model).splitlines()) < 60
    assert "leaves folded away" in ml.plot.tree(model).dot
    assert max(ml.plot.tree(model).image().size) < 3000


def test_class_styles_stay_distinct_beyond_colour_count():
    assert len(set(assign_styles([*range(200), "yes", "edible"]).values())) == 202


def test_plot_on_user_axes_changes_no_rc_params():
    before, figure = dict(matplotlib.rcParams), Figure()
    assert ml.plot.tally(["A", "B"], ax=figure.add_subplot()) is figure
    assert len(figure.axes[0].lines) == 2
    assert dict(matplotlib.rcParams) == before


@pytest.mark.skipif(
    len(RC_PARAMS["font.family"]) == 1 and not os.environ.get("CI"), reason="There is no Chinese font."
)
@pytest.mark.filterwarnings("error:Glyph")
def test_cjk_text_has_glyphs():
    def figures(word):
        tree = ml.DecisionTree().fit(pd.DataFrame({"天气": [word, "雨"]}), ["yes", "no"])
        return ml.plot.tree(tree).image().tobytes(), ml.plot.tally([word]).image().tobytes()

    assert all(one != other for one, other in zip(figures("晴"), figures("阴"), strict=True))


@pytest.mark.parametrize("sizes", [[16, 450], [3, 12], [5, 9000]])
def test_logarithmic_learning_curve_has_plain_tick_labels(sizes):
    figure = ml.plot.learning_curve(pd.DataFrame({"size": sizes, "score": [1, 2]}), log=True)
    figure.image()
    labels = [label.get_text() for label in figure.axes[0].get_xticklabels(which="both") if label.get_text()]
    assert len(labels) > 1
    assert all(label.replace(",", "").isdigit() for label in labels)
