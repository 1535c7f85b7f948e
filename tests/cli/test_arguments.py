from importlib.metadata import version

import pytest
from click.testing import CliRunner
from PIL import Image

import mlhelpers as ml
from mlhelpers.cli import main


def compute_shuffled_car_score():
    cars = ml.load_car()
    X, X_test, y, y_test = ml.train_test_split(cars.data, cars.target, 1500)
    return ml.DecisionTree().fit(X, y).score(X_test, y_test)


@pytest.mark.parametrize(
    ("arguments", "lines"),
    [
        (
            ["car", "--in-order"],
            ["decision tree: 68.8% (majority baseline, always unacc: 59.5%)", "acc 93 68 0 0"],
        ),
        (["mushroom", "--in-order"], ["decision tree: 48.6%", "poisonous 3660 154", "kNN, k=5: "]),
        (
            ["Car", "--train-size", "1500"],
            [
                "1,500 rows drawn at random, testing on the other 228",
                f"decision tree: {compute_shuffled_car_score():.1%}",
            ],
        ),
    ],
)
def test_experiment_prints_scores_and_writes_figures(tmp_path, arguments, lines):
    result = CliRunner().invoke(main, ["experiment", *arguments, "--out", str(tmp_path / "new")])
    assert result.exit_code == 0
    assert [line for line in lines if line not in " ".join(result.output.split())] == []
    assert "Its rules" in (tmp_path / "new" / "report.html").read_text()
    for name in "tree.png", "learning-curve.png":
        with Image.open(tmp_path / "new" / name) as image:
            assert len(image.convert("RGB").getcolors(1 << 24)) > 10


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["experiment", "car", "--train-size", "5000"], "1,728"),
        (["experiment", "car", "--train-size", "3"], "at least 5"),
        (["experiment", "car", "--out", __file__], "a directory is needed"),
        (["experiment", "no-such.csv"], "There is no file"),
        (["experiment", "car", "--target", "safety"], "do not apply to car"),
        (["lab", __file__], "a directory is needed"),
        (["progress", "nowhere"], "no lessons in"),
    ],
)
def test_invalid_arguments_print_one_line(arguments, message):
    result = CliRunner().invoke(main, arguments)
    assert (result.exit_code, len(result.output.splitlines())) == (1, 1)
    assert message in result.output


def test_version_matches_installed_distribution():
    assert CliRunner().invoke(main, ["--version"]).output == f"mlhelpers {version('mlhelpers')}\n"


@pytest.mark.parametrize("arguments", [[], *([name] for name in main.commands)])
def test_short_help_option_equals_long_one(arguments):
    short, long = (CliRunner().invoke(main, [*arguments, flag]) for flag in ("-h", "--help"))
    assert (short.exit_code, short.output) == (0, long.output)
