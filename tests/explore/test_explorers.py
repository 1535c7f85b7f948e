from io import BytesIO
from itertools import product

import pytest
from PIL import Image

import mlhelpers as ml

pytestmark = pytest.mark.slow


def load_penguins():
    frame = ml.load_penguins().frame.dropna(subset="bill_length_mm")
    return frame[["bill_length_mm", "flipper_length_mm"]], frame["species"]


def load_bikes(step=1):
    frame = ml.load_bikes().frame[::step]
    return frame[["temperature_c"]], frame["rides"]


def get_X_y(table):
    return table.data, table.target


def create_mushroom_path_explorer():
    X, y = get_X_y(ml.load_mushroom())
    return ml.explore.path(ml.DecisionTree().fit(X, y), X.iloc[4])


EXPLORERS = {
    "examples": lambda: ml.explore.examples(*load_penguins()),
    "tile": lambda: ml.explore.tile([1, 0.2]),
    "argsort": lambda: ml.explore.argsort([11, 56, 3, 1]),
    "votes": lambda: ml.explore.votes(list("ABBC")),
    "neighbours": lambda: ml.explore.neighbours(*load_penguins(), [45.5, 203]),
    "entropy": lambda: ml.explore.entropy({"cat": 4, "dog": 2, "fish": 1}),
    "gain": lambda: ml.explore.gain(*get_X_y(ml.load_weather())),
    "growth": lambda: ml.explore.growth(*get_X_y(ml.load_weather())),
    "training_rows": lambda: ml.explore.training_rows(ml.DecisionTree(), *get_X_y(ml.load_car()), 1000),
    "path": create_mushroom_path_explorer,
    "metric": lambda: ml.explore.metric(*load_penguins(), [45.5, 203]),
    "k": lambda: ml.explore.k(*load_penguins(), [1, 15]),
    "dimensions": ml.explore.dimensions,
    "many_values": lambda: ml.explore.many_values(ml.load_votes().data.iloc[:, :4], ml.load_votes().target),
    "threshold": lambda: ml.explore.threshold(load_penguins()[0]["flipper_length_mm"], load_penguins()[1]),
    "depth": lambda: ml.explore.depth(*load_penguins(), [0, 20]),
    "trade_off": lambda: ml.explore.trade_off(list("ABAB"), [0.1, 0.4, 0.6, 1]),
    "evidence": lambda: ml.explore.evidence(*get_X_y(ml.load_weather()), ["sunny", "cool", "high", "yes"]),
    "forest": lambda: ml.explore.forest(*load_penguins(), [1, 10]),
    "staircase": lambda: ml.explore.staircase(*load_bikes(), "k", [1, 50]),
    "refits": lambda: ml.explore.refits([load_bikes(), load_bikes(9)], *load_bikes(50), "max_depth", [0, 5]),
    "boosting": lambda: ml.explore.boosting(*load_bikes(), [0, 30]),
    "roc": lambda: ml.explore.roc(list("ABAB"), [0.1, 0.4, 0.6, 1], [1, 0]),
    "folds": lambda: ml.explore.folds(*load_penguins(), groups=[row // 30 for row in range(342)]),
}


def list_extreme_values(control):
    if hasattr(control, "options"):
        ends = control.options[0], control.options[-1]
        return [end[1] if isinstance(end, tuple) else end for end in ends]
    return getattr(control, "min", False), getattr(control, "max", True)


@pytest.mark.parametrize("name", ml.explore.__all__)
def test_explorer_draws_every_extreme_value(name):
    explorer = EXPLORERS[name]()
    controls, figures, captions = explorer.controls.values(), set(), set()
    for values in product(*map(list_extreme_values, controls)):
        for control, value in zip(controls, values, strict=True):
            control.value = value
        figures.add(bytes(explorer.image_widget.value))
        captions.add(explorer.caption)
        assert len(explorer.caption.split()) > 3
        has_no_samples = name == "entropy" and not any(values)
        assert "cannot be drawn" not in explorer.caption
        is_blank = Image.open(BytesIO(explorer.image_widget.value)).convert("L").getextrema() == (255, 255)
        assert is_blank == has_no_samples
    assert min(len(figures), len(captions)) > 1


def test_explorer_copies_its_data():
    X, y = get_X_y(ml.load_weather())
    explorer = ml.explore.gain(X, y)
    X.loc[:, "windy"], y[:] = "no", "no"
    explorer.controls["feature"].value = "windy"
    assert explorer.caption == "Splitting on windy gains 0.048 of the 0.940 bits."


def test_path_explorer_reports_absent_branch():
    explorer = create_mushroom_path_explorer()
    explorer.controls["spore-print-color"].value = "purple"
    assert "purple, which no training example here had" in explorer.caption


def test_caption_escapes_user_text():
    assert "<script>" not in ml.explore.votes(["<script>"]).widget.children[-1].value


def test_dropdown_keeps_missing_selected():
    explorer = create_mushroom_path_explorer()
    odor = explorer.controls["odor"]
    odor.index = len(odor.options) - 1
    assert (odor.label, odor.index) == ("(missing)", len(odor.options) - 1)
    assert "odor is (missing), which no training example" in explorer.caption
