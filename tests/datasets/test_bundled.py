import csv

import pytest

import mlhelpers as ml
from mlhelpers.bundle import bundled


@pytest.mark.parametrize(
    ("file", "load", "rows"),
    [
        ("car", ml.load_car, 1728),
        ("mushroom", ml.load_mushroom, 8124),
        ("digits", ml.load_digits, 5620),
        ("votes", ml.load_votes, 435),
        ("bikes", ml.load_bikes, 731),
        ("voices", ml.load_voices, 195),
        ("penguins", ml.load_penguins, 344),
        ("weather", ml.load_weather, 14),
        ("weather-numeric", lambda: ml.load_weather(numeric=True), 14),
    ],
)
def test_every_row_is_loaded_in_file_order(file, load, rows):
    with (bundled("data") / f"{file}.csv").open() as text:
        records = list(csv.DictReader(text))
    dataset = load()
    assert len(dataset.data) == len(records) == rows
    assert dataset.target.astype(str).tolist() == [record[dataset.target.name] for record in records]
    assert dataset.data.isna().to_numpy().sum() == sum(list(record.values()).count("") for record in records)
