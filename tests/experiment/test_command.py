"""`mlhelpers experiment` on a user's own file."""

import json
import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import mlhelpers as ml
from mlhelpers.cli import main
from mlhelpers.datasets.bundled import LOADERS

pytestmark = pytest.mark.slow

RNG = np.random.default_rng(0)
NOISE = pd.DataFrame({"noise": RNG.normal(size=120).round(2), "label": ["a"] * 60 + ["b"] * 60})


@pytest.fixture
def run(tmp_path):
    def run(table, *options):
        table.to_csv(tmp_path / "mine.csv", index=False)
        return CliRunner().invoke(
            main, ["experiment", str(tmp_path / "mine.csv"), "--out", str(tmp_path), *options]
        )

    return run


def read_summary(directory):
    return json.loads((directory / "summary.json").read_text())


def test_command_prints_and_writes_result_of_compare(run, tmp_path):
    birds = ml.load_penguins()
    output = run(birds.frame.iloc[:, ::-1], "--target", "SPECIES", "--drop", "Year").stdout
    result = ml.compare(ml.load_table(tmp_path / "mine.csv", "species"), drop="year")
    assert read_summary(tmp_path) == result.summary
    assert (result.summary["left_out"], round(result.baseline, 3)) == (["year"], round(152 / 344, 3))
    assert all(re.search(f"{name} +{score:.1%}", output) for name, score in result.scores.items())
    assert not (tmp_path / "predictions.csv").exists()


def test_identifier_is_excluded_unless_kept(run, tmp_path):
    table = NOISE.assign(id=range(120))
    honest = run(table, "--target", "label").stdout
    assert "Left out the feature 'id'" in honest
    assert "No model is clearly ahead" in honest
    assert "strongest single feature is 'id'" in run(table, "--target", "label", "--keep", "id").stdout
    assert read_summary(tmp_path)["scores"]["pruned tree"] > 0.98


def test_tiny_table_with_rare_class_is_accepted(run):
    assert (
        "c (1)" in run(pd.DataFrame({"x": [1.5, 1.2, 1.4, 5.5, 5.1, 5.3, 9.5], "y": list("aaabbbc")})).stdout
    )


def test_large_table_is_subsampled_unless_all_rows(run, monkeypatch, tmp_path):
    monkeypatch.setattr("mlhelpers.experiment.comparison.MAX_ROWS", 50)
    table = NOISE.assign(label=["a"] * 96 + ["b"] * 24)
    assert "random 50 of the 120 rows" in run(table).stdout
    assert read_summary(tmp_path)["baseline"] == pytest.approx(0.8)
    assert "of the 120 rows" not in run(table, "--all-rows").stdout


def test_new_and_unlabelled_rows_keep_their_order_and_text(run, tmp_path):
    days = pd.date_range("2024-01-01", periods=40).strftime("%d/%m/%Y")
    table = pd.DataFrame(
        {"day": days, "doors": ["2", "more"] * 20, "plan": "Gold", "big": ["no", "yes"] * 20}
    )
    table.loc[39, "big"] = None
    new = "name;Plan;DOORS;day\n=cmd();gold;2;03/02/2024\n \t\nBo;silver;2;04/02/2024\n"
    (tmp_path / "new.csv").write_text(new)
    output = run(table, "--predict", str(tmp_path / "new.csv")).stdout
    predictions, unlabelled = (
        pd.read_csv(tmp_path / name, dtype=str, keep_default_na=False)
        for name in ("predictions.csv", "unlabelled-predictions.csv")
    )
    assert predictions.columns.tolist() == [
        "name",
        "Plan",
        "DOORS",
        "day",
        "predicted",
        "chance_right",
        "warning",
    ]
    assert predictions.drop(columns="chance_right").to_numpy().tolist() == [
        ["'=cmd()", "gold", "2", "03/02/2024", "no", ""],
        [" \t", "", "", "", "", ""],
        ["Bo", "silver", "2", "04/02/2024", "no", "unseen: plan"],
    ]
    assert unlabelled.iloc[:, :5].to_numpy().tolist() == [["09/02/2024", "more", "Gold", "", "yes"]]
    assert "New row 3 (counting from 1) has a value of 'plan' that training never saw: 'silver'" in output


def test_predictions_keep_signs_units_and_times_as_typed(run, tmp_path):
    table = pd.DataFrame({"start": ["18:12", "9:30"] * 6, "change": ["-20%", "5%"] * 6, "y": ["a", "b"] * 6})
    (tmp_path / "new.csv").write_text("start,change\n18:12,-20%\n?,n/a\n")
    output = run(table, "--predict", str(tmp_path / "new.csv")).stdout
    _, first, second = (tmp_path / "predictions.csv").read_text().splitlines()
    assert first.startswith("18:12,-20%,a,")
    assert re.fullmatch(r'\?,n/a,[ab],[\d.]+,"missing: start, change"', second)
    assert "predictions.csv: Column 'change': 'n/a' counted as missing." in output


def test_integer_target_rule_is_reported_and_can_be_overridden(run, tmp_path):
    table = NOISE.assign(label=np.arange(120) % 11)
    assert "so the task is regression. If it is classification, set --task." in run(table).stdout
    assert "--task" not in run(table, "--task", "classification").stdout
    assert read_summary(tmp_path)["task"] == "classes"
    assert "so the task is classification" in run(table.assign(label=np.arange(120) % 10)).stdout


def test_every_bundled_dataset_has_a_name(tmp_path):
    assert {f"load_{name}" for name in LOADERS} == {
        name for name in ml.__all__ if name.startswith("load_")
    } - {"load_table"}
    CliRunner().invoke(main, ["experiment", "Weather", "--out", str(tmp_path)])
    assert sorted(read_summary(tmp_path)["columns"]) == sorted(ml.load_weather().feature_names)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("new.csv", "noise,other\n0.5,1\nloud,2\n", "Line 3, column 'noise': 'loud' is not a number"),
        ("new.csv", "sound,other\n0.5,1\n", "new.csv: The header must name the features, such as 'noise'"),
        ("predictions.csv", "noise,other\n0.5,1\n", "would be written over"),
    ],
)
def test_invalid_new_rows_are_rejected(run, tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    result = run(NOISE[::4], "--predict", str(tmp_path / name))
    assert (result.exit_code, message in result.output, (tmp_path / name).read_text()) == (1, True, text)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_report_escapes_user_text_and_is_self_contained(run, tmp_path):
    special_texts = ["<script>x</script>", "{{ 7 * 7 }} $$ \x1b[31m"]
    table = pd.DataFrame({'<i>"pipe': special_texts * 10, "<u>": ["<18", "R&D"] * 10})
    result = run(table)
    assert result.exit_code == 0
    assert r"\x1b[31m" in result.stdout
    page = Page((tmp_path / "report.html").read_text())
    assert not page.tags & {"script", "i", "u"}
    assert 'if <i>"pipe is <script>x</script> then <18' in page.text
    assert "{{ 7 * 7 }} $$" in page.text
    assert [address[:22] for address in page.addresses] == ["data:image/png;base64,"]
    assert not Page(ml.load_table(tmp_path / "mine.csv")._repr_html_()).tags & {"script", "i", "u"}


def test_possible_time_feature_is_queried(run):
    table = NOISE.assign(week=[*RNG.integers(1, 9, 119), "T"])[["week", "noise", "label"]]
    assert "--missing" in run(table).output
    assert "Does 'week' say when each row happened?" in run(table, "--missing", "T").output
    assert "Does 'week'" not in run(table, "--missing", "T", "--time", "week").output
