import datetime
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlhelpers as ml
from mlhelpers.bundle import bundled
from mlhelpers.io.separator import find_separator

TABLES = ["weather", "weather-numeric", "penguins"]


def read_clean_text(name):
    return (bundled("data") / f"{name}.csv").read_text()


@pytest.fixture
def load(tmp_path):
    def load(content, *arguments, **options):
        (tmp_path / "table.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return ml.load_table(tmp_path / "table.csv", *arguments, **options)

    return load


def map_lines(change):
    return lambda text: "".join(f"{change(line)}\n" for line in text.splitlines())


def map_some_lines(change):
    return lambda text: "\n".join(
        change(line) if n % 5 == 3 else line for n, line in enumerate(text.splitlines())
    )


VARIANTS = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "bars": lambda text: text.replace(",", "|"),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16 with tabs": lambda text: text.replace(",", "\t").encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "title": lambda text: f"My notes, second try\n\n{text}",
    "padded title": lambda text: f"My notes,,,,\nSaved on,2024-01-05,,,\n,,,,\n{text}",
    "separator line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "remark below": lambda text: f"{text}\nSource: my notebook\n",
    "row of totals": lambda text: f"{text}Total,,1234,,\n",
    "empty rows": map_some_lines(lambda line: f"\n,,,,\n  \n{line}"),
    "spaces": map_lines(lambda line: " " + line.replace(",", " , ") + " "),
    "no-break spaces": map_some_lines(lambda line: line.replace(",", "\xa0,")),
    "separator at the end": map_lines(lambda line: f"{line},"),
    "empty first column": map_lines(lambda line: f",{line}"),
    "quoted": map_lines(lambda line: '"' + line.replace(",", '","') + '"'),
    "capitals": map_some_lines(str.upper),
    "question marks": lambda text: text.replace(",,", ",?,").replace(",,", ",?,"),
    "header again": lambda text: text + text.splitlines()[0],
}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("name", TABLES)
def test_saved_variant_gives_clean_table(load, name, variant):
    expected = ml.load_penguins() if name == "penguins" else ml.load_weather(numeric="numeric" in name)
    actual = load(VARIANTS[variant](read_clean_text(name)), expected.target.name.title())
    pd.testing.assert_frame_equal(actual.frame, expected.frame)


def save_workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        worksheet = book.create_sheet(title)
        for row in rows:
            worksheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("name", TABLES)
def test_workbook_gives_clean_table(tmp_path, load, name):
    table = pd.read_csv(bundled("data") / f"{name}.csv")
    rows = [["Title"], [], list(table), *table.astype(object).where(table.notna(), None).to_numpy().tolist()]
    actual = ml.load_table(save_workbook(tmp_path / "book.xlsx", about=[["By me"]], data=rows))
    pd.testing.assert_frame_equal(actual.frame, load(read_clean_text(name)).frame)


def test_two_sheets_with_tables_need_sheet_argument(tmp_path):
    rows = [["day", "y"], [datetime.date(2024, 4, 3), "a"]]
    path = save_workbook(tmp_path / "book.xlsx", old=[["x", "y"], [1, "a"]], new=rows)
    with pytest.raises(ValueError, match=r"\['old', 'new'\] .* `sheet`"):
        ml.load_table(path)
    assert ml.load_table(path, sheet="new").data["day"].tolist() == [pd.Timestamp("2024-04-03")]


def load_column(load, cells, separator=";", **options):
    lines = [f"{cell}{separator}{'ab'[index % 2]}" for index, cell in enumerate(cells)]
    values = load("\n".join([f"x{separator}y", *lines]), **options).data["x"]
    return [None if pd.isna(value) else value for value in values]


DAYS = [pd.Timestamp("2024-04-03"), pd.Timestamp("2024-12-25")]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["None", "NA", "", "?", "some"], ["None", "NA", None, None, "some"]),
        (["1", "NA", "n/a", "2.5", "-"], [1, None, None, 2.5, None]),
        (["2", "3", "4", "5more"], ["2", "3", "4", "5more"]),
        (["Yes", "yes", "YES", "yes", "No", "no", "no"], ["yes"] * 4 + ["no"] * 3),
        (["Y", "y", "Y", "N"], ["Y", "Y", "Y", "N"]),
        (["TRUE", "FALSE"], ["TRUE", "FALSE"]),
        (["1.234,5", "2.000", "−3"], [1234.5, 2000, -3]),
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["3 750", "12"], [3750, 12]),
        (["12,5 kg", "3kg"], [12.5, 3]),
        (["\uff18\uff15", "7"], [85, 7]),
        (["dry", "dry.", "dry"], ["dry"] * 3),
        (["$5", "$7.25"], [5, 7.25]),
        (["2024-04-03", "2024/12/25"], DAYS),
        (["03/04/2024", "25/12/2024"], DAYS),
        (["4/3/24", "12/25/24"], DAYS),
        (["03.04.2024", "25.12.2024"], DAYS),
        (["3 Apr 2024", "December 25, 2024"], DAYS),
    ],
)
def test_cells_are_parsed_as_written(load, cells, expected):
    assert load_column(load, cells) == expected


@pytest.mark.parametrize("valid_count", [20, 500], ids=["in the first rows", "far down"])
@pytest.mark.parametrize("invalid", ["12,5 kg", "inf"])
def test_invalid_cell_among_numbers_is_named(load, valid_count, invalid):
    with pytest.raises(
        ValueError, match=rf"Line {valid_count + 2}, column 'x': '{invalid}' is not a number.*`categories`"
    ):
        load_column(load, [*range(valid_count), invalid])


def test_late_missing_markers_follow_column_type(load):
    assert load_column(load, [*range(500), "NA", "none"])[-3:] == [499, None, None]
    assert load_column(load, [2] * 300 + ["NA"] + ["5more"] * 300)[299:302] == ["2", "NA", "5more"]


@pytest.mark.parametrize(
    ("cells", "message", "argument", "expected"),
    [
        (
            ["Aa", "aa", "AA"],
            "'AA' differs only in case from 'Aa', 'aa'",
            {"categories": "x"},
            ["Aa", "aa", "AA"],
        ),
        (["1,250", "3,500"], "'1,250' could have a decimal comma", {"decimal": ","}, [1.25, 3.5]),
        (["1,250", "3,500"], "'1,250' could have a decimal comma", {"decimal": "."}, [1250, 3500]),
        (["03/04/2024"] * 2, "day or the month", {"dayfirst": True}, DAYS[:1] * 2),
        (["04/03/2024"] * 2, "day or the month", {"dayfirst": False}, DAYS[:1] * 2),
        (["5%", "0.5", "7%"], "'0.5' has another unit", {"categories": ["X"]}, ["5%", "0.5", "7%"]),
    ],
)
def test_ambiguous_column_names_resolving_argument(load, cells, message, argument, expected):
    with pytest.raises(ValueError, match=f"{message}.*`{next(iter(argument))}`"):
        load_column(load, cells)
    assert load_column(load, cells, **argument) == expected


@pytest.mark.parametrize("name", [*TABLES, "car", "votes", "mushroom", "digits"])
def test_headerless_file_loses_no_row(load, name):
    lines = read_clean_text(name).splitlines()
    assert len(load(read_clean_text(name)).data) == len(lines) - 1
    try:
        actual = load("\n".join(lines[1:]))
    except ValueError as error:
        assert "`header`" in str(error)
        actual = load("\n".join(lines[1:]), header=False)
    assert (len(actual.data), actual.feature_names[0]) == (len(lines) - 1, "column 1")


def test_numeric_header_is_ambiguous(load):
    text = "town,2023,2024,2025\nAsh,1,2,0\nElm,3,4,1\nOak,5,6,0\n"
    with pytest.raises(ValueError, match=r"Line 1 .*`header`"):
        load(text)
    assert load(text, header=1).feature_names == ["town", "2023", "2024"]


def test_summary_counts_skipped_rows(load):
    dataset = load('Title\nid,x,y\n1,"two\nlines",a\n2,b,\n3,,b\n\n4,c,?\n')
    assert dataset.frame.fillna("-").to_numpy().tolist() == [[1, "two lines", "a"], [3, "-", "b"]]
    summary = " ".join(repr(dataset).split())
    for words in (
        "divided by commas",
        "'Title'",
        "2 rows (the first on line 5) with no 'y'",
        "x category 1 missing",
    ):
        assert words in summary


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        ("", {}, "empty"),
        ("\n \n", {}, "empty"),
        ("a,b\n", {}, "no rows"),
        ("size,play\n1,a\n", {"target": "plya"}, "no column 'plya'. Did you mean 'play'"),
        ("a,b\n1,x\n2,y,z\n3,x\n", {}, "Line 3 has more cells"),
        ("a,b\n" + "1,x\n" * 300 + "2,y,z\n", {}, "Line 302 has more cells"),
        ('a,b\n1,x\n2,"y\n3,x\n', {}, "quotation mark"),
        ('a,b,c\n1,"5 inch,x\n2,q,y\n3,7 inch",x\n4,q,y\n', {}, "Line 2.*quotation mark"),
        ("a,b\n1,x\0\n2,y\n", {}, "NUL|not text"),
        ("Notes, May\nx,y\n1,a\n2,b\n3,a\n", {}, "Lines 1 and 2 .* `header` .* 1 or 2"),
        ("Notes, May\nsky,play\n" + "sunny,yes\nrainy,no\n" * 3, {}, "Lines 1 and 2 .* `header` .* 1 or 2"),
        ("x,y\n1,5,a\n2,5,b\n3,5,a\n4,5,a\n", {}, "Line 1 has fewer cells"),
        ("one\ntwo\n", {}, "`separator`"),
        (bytes(range(256)) * 4, {}, "not text"),
        ("é,b\n1,x\n", {"encoding": "ascii"}, "`encoding`"),
        ("a,b\n1,x\n", {"encoding": "klingon"}, "`encoding`"),
        ("a,b\n1,x\n", {"header": 0}, "count from 1"),
    ],
)
def test_invalid_file_gets_one_line_error(load, content, arguments, message):
    with pytest.raises(ValueError, match=message) as caught:
        load(content, **arguments)
    assert "\n" not in str(caught.value)


def test_missing_file_gets_suggestions():
    with pytest.raises(FileNotFoundError, match=r"Did you mean 'penguins\.csv'"):
        ml.load_table(bundled("data") / "pengiuns.csv")


def test_oversized_file_is_rejected_before_reading(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(501_000_000)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(101_000_000))
    for name, message in (
        ("huge.csv", "501 MB, and the limit is 500"),
        ("packed.xlsx", "101 MB, and the limit is 100"),
    ):
        with pytest.raises(ValueError, match=message):
            ml.load_table(tmp_path / name)


WORDS = st.sampled_from(["plain", "a, b", "c; d", 'say "hi"', "it's", "NA", "None", "é", "=1+1", None])
NUMBERS = st.one_of(st.none(), st.integers(-(10**6), 10**6).map(lambda n: n / 100))


@given(st.lists(st.tuples(WORDS, NUMBERS), max_size=12), st.sampled_from([",.", ";,", ";.", "\t.", "\t,"]))
def test_pandas_output_round_trips(tmp_path_factory, rows, separators):
    table = pd.DataFrame([("plain", 0.25), *rows], columns=["word", "amount"]).astype(
        {"word": "str", "amount": float}
    )
    table["label"] = ["ab"[index % 2] for index in range(len(table))]
    path = tmp_path_factory.getbasetemp() / "written.csv"
    table.to_csv(path, sep=separators[0], decimal=separators[1], index=False)
    pd.testing.assert_frame_equal(ml.load_table(path).frame, table)


CELLS = [
    ["7", "12", ""],
    ["15,51", "3,4"],
    ["2.5", "0.25"],
    ["Ng, Mei", "Ott, Bo"],
    ["4 Elm St, Leeds, Yorks, UK"],
    ["a;b;c", "b;c;a"],
    ["a|b|c"],
    ['say "hi"', "it's", "two\nlines"],
]


@given(
    st.lists(st.sampled_from(CELLS), min_size=2, max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from(["", "My data\n", "Notes, second try\n\n", "Survey; May, 2024\nby me\n"]),
    st.sampled_from(["", "\nSource: me, myself\n"]),
    st.randoms(use_true_random=False),
)
def test_separator_is_detected(columns, separator, title, remark, rng):
    rows = [[rng.choice(cells) for cells in columns] for _ in range(rng.randint(4, 20))]
    table = pd.DataFrame(rows).add_prefix("column ").to_csv(sep=separator, index=False, lineterminator="\n")
    assert find_separator(title + table + remark) == separator


def test_large_file_keeps_rows_and_line_numbers(load):
    rows = [
        f"person {n} of a table with long names,{n % 7},{'NA' if n % 9 else n},{'ab'[n % 2]}"
        for n in range(300_000)
    ]
    rows[200_000:200_002] = "", " last ,3,4, A "
    dataset = load("\n".join(["Title", "name,x,z,y", *rows]))
    assert (len(dataset.data), dataset.target_names) == (299_999, ["a", "b"])
    assert dataset.frame.iloc[200_000].tolist() == ["last", 3, 4, "a"]
    rows[250_000] = "late,3 kg,4,b"
    with pytest.raises(ValueError, match="Line 250003, column 'x': '3 kg'"):
        load("\n".join(["Title", "name,x,z,y", *rows]))


def test_categories_stay_as_typed_in_large_file(load):
    cells = ["none of these"] + ["007", "7", "7.0"] * 400_000
    assert set(load_column(load, cells, categories="x")) == set(cells)
    assert set(load_column(load, cells[1:99], categories="x")) == {"007", "7", "7.0"}
