"""ARFF, aligned columns, a workbook's formats, and rows of totals."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlhelpers as ml


def write_text(directory, text, name="table.csv"):
    (directory / name).write_text(text)
    return directory / name


def write_workbook(directory, rows, first_format="General", edit=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell in book.active["A"][1:]:
        cell.number_format = first_format
    edit(book.active)
    book.save(directory / "table.xlsx")
    return directory / "table.xlsx"


def test_arff_keeps_declared_types(tmp_path):
    header = "% Plums, by hand\n@relation plums\n@attribute 'dry mass' real\n@attribute grade {1,2}\n"
    text = f"{header}@attribute ripe {{'not yet',yes}}\n@data\n1.250,1,'not yet'\n?, 2, yes\n3,?,yes\n"
    frame = ml.load_table(write_text(tmp_path, text, "plums.arff")).frame
    assert frame.columns.tolist() == ["dry mass", "grade", "ripe"]
    assert frame.astype(object).fillna("?").to_numpy().tolist() == [
        [1.25, "1", "not yet"],
        ["?", "2", "yes"],
        [3, "?", "yes"],
    ]


def test_arff_ignores_spaces_between_declared_categories(tmp_path):
    text = "@relation r\n@attribute x {a,b, c}\n@attribute y {p, q}\n@data\nc, p\nb,q\n"
    assert ml.load_table(write_text(tmp_path, text, "t.arff")).frame.to_numpy().tolist() == [
        ["c", "p"],
        ["b", "q"],
    ]


@pytest.mark.parametrize(
    ("attribute", "row"),
    [("string", "a,1"), ("numeric", "{1 1}"), ("{é,e}", "é,1"), ("{a,b}", "c,1"), ("numeric", "1")],
)
def test_unsupported_arff_is_rejected(tmp_path, attribute, row):
    text = f"@relation r\n@attribute x {attribute}\n@attribute y numeric\n@data\n{row}\n"
    with pytest.raises(ValueError, match=r"ARFF file cannot be read.*as CSV"):
        ml.load_table(write_text(tmp_path, text, "table.arff"))


@given(st.integers(0, 999), st.integers(2, 6), st.booleans())
def test_aligned_columns_round_trip(tmp_path_factory, seed, n_columns, has_header):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        (rng.normal(size=(8, n_columns)) * 10.0 ** rng.integers(3, size=n_columns)).round(2)
    ).add_prefix("x")
    path = write_text(
        tmp_path_factory.getbasetemp(), frame.to_string(index=False, header=has_header), "a.data"
    )
    np.testing.assert_allclose(ml.load_table(path).frame, frame)


def test_aligned_columns_may_end_with_quoted_name(tmp_path):
    text = "".join(f'{18 + n}.0   8   307.0  {n % 3}\t"car {n % 2}"\n' for n in range(6))
    assert ml.load_table(write_text(tmp_path, text, "cars.data")).frame.iloc[1].tolist() == [
        19,
        8,
        307,
        1,
        "car 1",
    ]


def test_aligned_row_with_empty_cell_is_rejected(tmp_path):
    with pytest.raises(ValueError, match="Line 3 does not have 3 cells"):
        ml.load_table(write_text(tmp_path, "1  2  3\n4  5  6\n7     9\n1  1  1\n", "a.data"))


def test_percentages_match_between_workbook_and_csv(tmp_path):
    workbook = write_workbook(tmp_path, [["damp", "y"], [0.07, "a"], [0.255, "b"], [1, "a"]], "0.0%")
    text = write_text(tmp_path, "damp,y\n7%,a\n25.5%,b\n100%,a\n")
    for training, new in (workbook, text), (text, workbook):
        assert ml.load_table(new, like=ml.load_table(training)).data["damp"].tolist() == [7, 25.5, 100]


@pytest.mark.parametrize(("training", "new"), [("25%", "0.25"), ("0.25", "25%")])
def test_per_cent_sign_must_match_training(tmp_path, training, new):
    dataset = ml.load_table(write_text(tmp_path, f"damp,y\n{training},a\n{training},b\n"))
    with pytest.raises(ValueError, match="another unit than the column had in training"):
        ml.load_table(write_text(tmp_path, f"damp\n{new}\n"), like=dataset)


@pytest.mark.parametrize("number_format", ["00000", "General"])
def test_postcode_matches_without_leading_zeros(tmp_path, number_format):
    dataset = ml.load_table(write_text(tmp_path, "code,y\n02134,a\n90210,b\n"))
    new = ml.load_table(write_workbook(tmp_path, [["code"], [2134], [90210]], number_format), like=dataset)
    assert new.data["code"].tolist() == ["02134", "90210"]


def test_hidden_column_is_named_and_is_not_default_target(tmp_path):
    def hide(sheet):
        sheet.column_dimensions["C"].hidden = sheet.row_dimensions[3].hidden = True

    dataset = ml.load_table(
        write_workbook(tmp_path, [["x", "y", "old"], [1, "a", 5], [2, "b", 6]], edit=hide)
    )
    assert (dataset.target.name, len(dataset.data)) == ("y", 2)
    assert ["hides the columns 'old'" in dataset.notes[0], "hides 1 of its rows" in dataset.notes[1]] == [
        True
    ] * 2


def test_long_integer_labels_stay_distinct(tmp_path):
    labels = [str(2**53), str(2**53 + 1)]
    assert ml.load_table(write_text(tmp_path, f"x,y\n1,{labels[0]}\n2,{labels[1]}\n")).target_names == labels


@pytest.mark.parametrize("names", [["a", "b"], ["b", "a"]])
def test_date_order_of_one_column_does_not_resolve_another(tmp_path, names):
    frame = pd.DataFrame({"a": ["25/12/2024"] * 2, "b": ["03/04/2024"] * 2})[names].assign(y=["p", "q"])
    with pytest.raises(ValueError, match=r"column 'b'.*`dayfirst`"):
        ml.load_table(write_text(tmp_path, frame.to_csv(index=False)))


def test_hour_long_lap_is_not_taken_for_minutes(tmp_path):
    dataset = ml.load_table(write_text(tmp_path, "lap,y\n11:45,a\n12:10,b\n"))
    with pytest.raises(ValueError, match="three parts"):
        ml.load_table(write_text(tmp_path, "lap\n1:02:00\n"), like=dataset)


@given(
    st.integers(0, 999),
    st.sampled_from(["grand", "subtotals", "both"]),
    st.sampled_from(["", "Ergebnis", "合計"]),
    st.booleans(),
)
def test_totals_are_found_by_arithmetic(tmp_path_factory, seed, layout, label, has_decimals):
    rng, parts = np.random.default_rng(seed), []
    for region in range(rng.integers(2, 5)):
        values = rng.integers(20, 900, size=(rng.integers(3, 9), 2)) / (100 if has_decimals else 1)
        parts.append(pd.DataFrame({"region": f"r{region}", "area": values[:, 0], "rent": values[:, 1]}))
    expected = pd.concat(parts, ignore_index=True)

    def append_total(frame, rows):
        return pd.concat([frame, pd.DataFrame([{"region": label, **rows[["area", "rent"]].sum().round(2)}])])

    frame = expected if layout == "grand" else pd.concat(append_total(part, part) for part in parts)
    frame = frame if layout == "subtotals" else append_total(frame, expected)
    dataset = ml.load_table(write_text(tmp_path_factory.getbasetemp(), frame.to_csv(index=False)))
    pd.testing.assert_frame_equal(dataset.frame, expected, check_dtype=False)


@given(st.integers(0, 10**6), st.integers(8, 60), st.integers(1, 4))
def test_ordinary_rows_are_not_taken_for_totals(tmp_path_factory, seed, n_rows, n_columns):
    rng = np.random.default_rng(seed)
    values = [rng.poisson(2, (n_rows, n_columns)), rng.integers(-2, 3, (n_rows, n_columns))][seed % 2]
    frame = pd.DataFrame(values).add_prefix("x").assign(y="a")
    assert (
        len(ml.load_table(write_text(tmp_path_factory.getbasetemp(), frame.to_csv(index=False))).data)
        == n_rows
    )


@pytest.mark.parametrize(("last", "n_rows"), [("average,60", 3), ("Average,20", 2), ("Total,", 2)])
def test_word_average_needs_the_arithmetic(tmp_path, last, n_rows):
    assert (
        len(ml.load_table(write_text(tmp_path, f"quality,mass,y\ngood,10,a\npoor,30,b\n{last},a\n")).data)
        == n_rows
    )


@pytest.mark.parametrize("separator", ",;:")
def test_new_rows_may_have_one_column_or_the_training_separator(tmp_path, separator):
    text = "study hours,y\n1.5,a\n2.5,b\n".replace(",", separator)
    dataset = ml.load_table(write_text(tmp_path, text), separator=separator)
    for path in (
        write_text(tmp_path, text),
        write_text(
            tmp_path, "study hours\n1,5\n2,5\n".replace(",", "," if separator == ";" else "."), "new.csv"
        ),
        write_workbook(tmp_path, [["study hours"], [1.5], [2.5]]),
    ):
        assert ml.load_table(path, like=dataset).data["study hours"].tolist() == [1.5, 2.5]


def test_new_rows_are_never_cleaned_away(tmp_path):
    dataset = ml.load_table(write_text(tmp_path, "kind,x,y\nsum,1,a\nTotal,2,b\nother,3,a\n"))
    text = "kind,x\n?,?\nsum,\n" + "other,1\n" * 4 + "Total,4\n\n"
    assert len(ml.load_table(write_text(tmp_path, text), like=dataset).data) == 7


def test_like_rejects_another_target(tmp_path):
    dataset = ml.load_table(path := write_text(tmp_path, "x,y\n1,a\n2,b\n"))
    assert len(ml.load_table(path, "Y", like=dataset).data) == 2
    for target in "typo", "x":
        with pytest.raises(ValueError, match="`like` sets the categories and the target, 'y'"):
            ml.load_table(path, target, like=dataset)


@pytest.mark.parametrize("footer", ["Total,15,30\nAverage,3,6", "Average,3,6\nTotal,15,30", "Average,3,6"])
def test_footer_of_total_and_average_is_left_out(tmp_path, footer):
    text = f"name,x,y\nr1,1,2.5\nr2,4,5\nr3,2,7.5\nr4,6,10\nr5,2,5\n{footer}\n"
    assert len(ml.load_table(write_text(tmp_path, text)).data) == 5


@pytest.mark.parametrize("last", ["Total,11,1,b", "Vega,53,5,b"])
def test_complete_row_that_only_resembles_a_total_is_kept(tmp_path, last):
    rows = "".join(f"firm {n},{30 + n},1,a\n" for n in range(5))
    assert len(ml.load_table(write_text(tmp_path, f"name,age,claims,y\n{rows}{last}\n")).data) == 6


def test_two_digit_year_of_uncertain_century_is_rejected(tmp_path):
    with pytest.raises(ValueError, match=r"Line 3.*'13/01/55' has an ambiguous century"):
        ml.load_table(write_text(tmp_path, "born,y\n14/03/99,a\n13/01/55,b\n"))


def test_total_is_found_under_a_large_table(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).integers(100, size=(12_000, 3))).add_prefix("x")
    text = pd.concat([frame, frame.sum().to_frame().T]).to_csv(index=False)
    pd.testing.assert_frame_equal(ml.load_table(write_text(tmp_path, text)).frame, frame)
