"""Type inference, and conflicts between a file and an argument."""

import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlhelpers as ml

SAVED = Path(__file__).parent / "libreoffice"  # one sheet, as LibreOffice 7.4 saves it in several ways


@pytest.fixture
def write(tmp_path):
    def write(separator=";", name="table.csv", encoding="utf-8", **columns):
        rows = len(next(iter(columns.values())))
        table = pd.DataFrame({**columns, "y": columns.get("y", ["ab"[n % 2] for n in range(rows)])})
        if name.endswith(".xlsx"):
            table.to_excel(tmp_path / name, index=False)
        else:
            table.to_csv(tmp_path / name, sep=separator, index=False, encoding=encoding)
        return tmp_path / name

    return write


@pytest.mark.parametrize("path", sorted(SAVED.iterdir()), ids=lambda path: path.name)
def test_libreoffice_exports_give_typed_values(path):
    table, n = ml.load_table(path, encoding="cp1252" if "cp1252" in path.name else None), np.arange(12)
    clubs = pd.Series(["Zürich", "Besançon", "Málaga"]).repeat(4).reset_index(drop=True)
    typed = {
        "club": clubs
        if path.suffix == ".xlsx"
        else clubs.where(n % 4 == 0),  # CSV forgets that cells were merged
        "day": pd.date_range("2024-03-09", periods=12, unit="us"),
        "start": 60 * (8 + n) + 15,
        "time": 50.5 + 2 * n,
        "balance": (n - 3) * 500.25,
        "share": n / 16,
        "distance": 1.125 + n,
        "qualified": ["no", "yes"] * 6,
    }
    pd.testing.assert_frame_equal(table.frame, pd.DataFrame(typed))
    assert "'ask the judge'" in " ".join(table.notes)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["9:15", "23:00"], [555, 1380]),
        (["12:30 am", "12:30 PM", "1:00 p.m."], [30, 750, 780]),
        (["4:02.4", "1:30"], [4.04, 1.5]),
        (["58:30", "1:02:30"], [58.5, 62.5]),
        (["-0:30:00", "26:00:00"], [-30, 1560]),
        (["(21.50)", "3.25", "($1,000.00)"], [-21.5, 3.25, -1000]),
        (["(1)", "(2)"], ["(1)", "(2)"]),
        (["90210"] * 300 + ["02134"], ["90210"] * 300 + ["02134"]),
        (["01", "12"], [1, 12]),
        (["2:1", "0:3"], ["2:1", "0:3"]),
    ],
)
def test_column_is_parsed_as_written(write, cells, expected):
    assert ml.load_table(write(x=cells)).data["x"].tolist() == pytest.approx(expected)


@given(st.lists(st.timedeltas(datetime.timedelta(0), datetime.timedelta(days=9)), min_size=2, max_size=6))
def test_workbook_durations_are_minutes(tmp_path_factory, durations):
    book, path = openpyxl.Workbook(), tmp_path_factory.getbasetemp() / "durations.xlsx"
    for row in [["took", "y"], *([duration, "a"] for duration in durations)]:
        book.active.append(row)
    book.save(path)
    minutes = [duration.total_seconds() / 60 for duration in durations]
    assert ml.load_table(path).data["took"].tolist() == pytest.approx(minutes, abs=1e-4)


MEASURED = [f"{n / 10}" for n in range(5, 25)]


@pytest.mark.parametrize(
    ("cells", "arguments", "message"),
    [
        (["9:15", "1:02:30"], {}, "'9:15' could begin with hours or minutes"),
        (["9:15"] * 20 + ["9:75"], {}, "Line 22.*'9:75' is not a time"),
        (["1,5", "2.5"], {"decimal": "."}, "Line 2.*'1,5' does not have a decimal point"),
        (["1,5", "2.5"], {"decimal": ","}, "Line 3.*'2.5' does not have a decimal comma"),
        (
            ["03/04/2024", "12/25/2024"],
            {"dayfirst": True},
            "Line 3.*cannot begin with the day, as `dayfirst`",
        ),
        (["25.12.2024"] * 2, {"dayfirst": False}, "Line 2.*cannot begin with the month, as `dayfirst`"),
        (["25/12/2024", "26/12/2024", "12/27/2024"], {}, "Line 4.*as the other dates do"),
        ([*MEASURED, *["<0.5"] * 9], {}, "Line 22.*'<0.5'.*seems to be measured.*`missing`"),
        ([*MEASURED, *["trace"] * 9], {}, "Line 22.*'trace'.*`missing`"),
    ],
)
def test_invalid_cell_is_named(write, cells, arguments, message):
    with pytest.raises(ValueError, match=message):
        ml.load_table(write(x=cells), **arguments)


def test_missing_markers_apply_to_all_columns_and_new_rows(write):
    columns = {"rain": ["0.5", "T", "2"], "depth": ["-999", "3", "-999.0"], "soil": ["clay", "t", "sand"]}
    table = ml.load_table(write(**columns), missing=["T", -999])
    is_missing = [[False, True, False], [True, False, True], [False, True, False]]
    assert table.data.isna().to_numpy().tolist() == is_missing
    assert "Column 'soil': 't' counted as missing." in table.notes
    assert ml.load_table(write(**columns), like=table).data.isna().to_numpy().tolist() == is_missing
    assert ml.load_table(write(x=[1, -999.0, 2.5]), missing=-999).data["x"].isna().tolist() == [
        False,
        True,
        False,
    ]


def test_na_label_is_ambiguous_unless_among_codes(write):
    path = write(x=[1, 2, 3], y=["male", "NA", "female"])
    with pytest.raises(ValueError, match=r"Line 3.*class or a missing label.*`missing`.*`categories`"):
        ml.load_table(path)
    assert ml.load_table(path, missing="NA").target_names == ["female", "male"]
    assert ml.load_table(path, categories="y").target_names == ["NA", "female", "male"]
    assert ml.load_table(write(x=[1, 2, 3], y=["EU", "NA", "APAC"])).target_names == ["APAC", "EU", "NA"]


@pytest.mark.parametrize("name", ["table.csv", "table.xlsx"])
def test_checkbox_lists_are_not_parsed_as_decimals(write, name):
    path = write(",", name, pets=["1,2", "3", "2,4"], height=["1.125", "1.750", "2.000"])
    with pytest.raises(ValueError, match=r"'1,2' could be one number or a list"):
        ml.load_table(path)
    assert ml.load_table(path, categories="pets").data.iloc[0].tolist() == ["1,2", 1.125]


@pytest.mark.parametrize("name", ["table.csv", "table.xlsx"])
def test_point_separates_thousands_beside_decimal_commas(write, name):
    table = ml.load_table(write(";", name, mass=["39,5", "40,25"], price=["7.216", "950"]))
    assert table.data.to_numpy().tolist() == [[39.5, 7216], [40.25, 950]]
    assert "points were read as thousands, so '7.216' is 7216" in " ".join(table.notes)


@pytest.mark.parametrize("decimal", [None, ","])
def test_stored_workbook_numbers_ignore_decimal_argument(write, decimal):
    path = write(name="table.xlsx", typed=["39,5", "40,25"], stored=[7.216, 1.125])
    assert ml.load_table(path, decimal=decimal).data["stored"].tolist() == [7.216, 1.125]


def test_new_rows_must_keep_training_units(write):
    table = ml.load_table(write(mass=["3 kg", "4 kg"], lap=["28:30", "19:00"]))
    assert ml.load_table(write(mass=["5 kg"], lap=["19:30"]), like=table).data.iloc[0].tolist() == [5, 19.5]
    with pytest.raises(ValueError, match="'5 lb' has another unit"):
        ml.load_table(write(mass=["5 lb"], lap=["19:30"]), like=table)


def test_header_argument_selects_one_of_several_header_rows(tmp_path):
    path = tmp_path / "survey.csv"
    path.write_text("Q1,Q2\nYour age?,Come again?\nid-one,id-two\n" + "30,yes\n41,no\n" * 3)
    with pytest.raises(ValueError, match=r"Lines 1 to 3 .*`header`"):
        ml.load_table(path)
    for line, name in (1, "Q1"), (2, "Your age?"):
        assert ml.load_table(path, header=line).data[name].tolist() == [30, 41] * 3


def test_note_beside_header_is_not_target(tmp_path):
    path = tmp_path / "noted.csv"
    path.write_text("x,z,y,,Checked in May\n" + "1,5,a,,\n2,6,b,,\n" * 3)
    assert ml.load_table(path).frame.columns.tolist() == ["x", "z", "y"]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("seed", range(8))
def test_generated_checkbox_lists_are_ambiguous_and_decimals_are_parsed(write, separator, seed):
    rng = np.random.default_rng(seed)
    masses = [f"{mass:.2f}".replace(".", ",") for mass in rng.uniform(20, 90, 40)]
    ticks = [",".join(sorted(rng.choice(list("12345"), count, replace=False))) for count in [1, 2] * 20]
    with pytest.raises(ValueError, match="one number or a list"):
        ml.load_table(write(separator, x=ticks, mass=masses))
    for values in (
        rng.integers(10, 99, 40) / 10,
        rng.integers(2, 11, 40) / 2,
        rng.integers(15, 20, 40) / 10,
    ):
        cells = [f"{value:g}".replace(".", ",") for value in values]
        assert ml.load_table(write(separator, x=cells, mass=masses)).data["x"].tolist() == values.tolist()


@pytest.mark.parametrize(
    ("old", "new", "cell"),
    [
        ((";", "old.csv"), (";", "new.xlsx"), 1.125),
        ((";", "old.xlsx"), (";", "new.xlsx"), 1.125),
        ((";", "old.csv"), (";", "new.csv"), "1,125"),
        ((";", "old.csv"), (",", "new.csv"), "1.125"),
        ((",", "old.csv"), (",", "new.csv"), "1,125"),
    ],
)
def test_new_row_keeps_magnitude_after_decimal_commas(write, old, new, cell):
    table = ml.load_table(write(*old, x=["39,5", "40,25"], n=[1, 2]))
    assert ml.load_table(write(*new, x=[cell], n=[3]), like=table).data["x"].tolist() == [1.125]


def format_time(seconds, style):
    hours, minutes = seconds // 3600, seconds // 60
    return {
        "h:mm:ss": f"{hours}:{minutes % 60:02}:{seconds % 60:02}",
        "h:mm": f"{hours}:{minutes % 60:02}",
        "m:ss": f"{minutes}:{seconds % 60:02}",
    }[style]


@pytest.mark.parametrize("new_first", [False, True])
@pytest.mark.parametrize(
    ("style", "step", "maximum"),
    [("h:mm", 60, 1440), ("h:mm", 60, 3000), ("m:ss", 1, 1400), ("m:ss", 1, 3500)],
)
def test_new_time_matches_training_value_or_is_rejected(write, style, step, maximum, new_first):
    old, new = ("h:mm:ss", style) if new_first else (style, "h:mm:ss")
    parsed_count = 0
    for seed in range(10):
        times = step * np.random.default_rng(seed).integers(61, maximum, size=12)
        table = ml.load_table(write(t=[format_time(time, old) for time in times]))
        for row in range(3):
            try:
                again = ml.load_table(write(t=[format_time(times[row], new)]), like=table)
            except ValueError as error:
                message = str(error)
            else:
                assert again.data["t"][0] == pytest.approx(table.data["t"][row])
                parsed_count += 1
                continue
            assert "as in training" in message
    if (style, maximum) == ("h:mm", 1440):
        assert parsed_count == 30  # times of day, which a spreadsheet gives a third part
