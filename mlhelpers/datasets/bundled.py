"""Loaders for the files in `data/`. Each gives every row, in the order of the file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from mlhelpers.bundle import bundled
from mlhelpers.datasets.dataset import Dataset
from mlhelpers.utils.validation import check_choice

CAR_ORDERS = {
    "buying": ["low", "med", "high", "vhigh"],
    "maint": ["low", "med", "high", "vhigh"],
    "doors": ["2", "3", "4", "5more"],
    "persons": ["2", "4", "more"],
    "lug_boot": ["small", "med", "big"],
    "safety": ["low", "med", "high"],
    "class": ["unacc", "acc", "good", "vgood"],
}


def get_data_path(name: str) -> Path:
    """Return the path of a bundled CSV file, for reading it with pandas.

    Examples
    --------
    >>> pd.read_csv(get_data_path("penguins")).shape
    (344, 8)
    """
    paths = {path.stem: path for path in sorted(bundled("data").glob("*.csv"))}
    check_choice("name", name, list(paths))
    return paths[name]


def load_car() -> Dataset:
    """Cars rated from unacceptable to very good. Every column is an ordered categorical.

    Examples
    --------
    >>> load_car().data.shape
    (1728, 6)
    """
    return _read_dataset(
        "car.csv",
        "class",
        "Every combination of six properties of a car, rated by a decision model. "
        "Car Evaluation, M. Bohanec; UCI Machine Learning Repository, CC BY 4.0.",
        dtype={name: pd.CategoricalDtype(order, ordered=True) for name, order in CAR_ORDERS.items()},
    )


def load_mushroom() -> Dataset:
    """Mushrooms described in words, edible or poisonous.

    Examples
    --------
    >>> load_mushroom().data.shape
    (8124, 22)
    """
    return _read_dataset(
        "mushroom.csv",
        "class",
        "Hypothetical specimens of 23 species, after The Audubon Society Field Guide to North American "
        "Mushrooms. Never use them to decide what to eat. Donated by J. Schlimmer; "
        "UCI Machine Learning Repository, CC BY 4.0.",
    )


def load_weather(numeric: bool = False) -> Dataset:
    """Fourteen days on which a game was or was not played.

    Parameters
    ----------
    numeric : bool
        Give temperature (°F) and humidity (%) as numbers rather than words.

    Examples
    --------
    >>> load_weather(numeric=True).data["humidity"].head(3).tolist()
    [85, 90, 86]
    """
    return _read_dataset(
        "weather-numeric.csv" if numeric else "weather.csv",
        "play",
        "The weather on fourteen days, and whether a game was played. The worked example of J. R. Quinlan.",
    )


def load_penguins() -> Dataset:
    """Measurements of three species of penguin. Two birds have none, and eleven have no recorded sex.

    Examples
    --------
    >>> load_penguins().target_names
    ['Adelie', 'Chinstrap', 'Gentoo']
    """
    return _read_dataset(
        "penguins.csv",
        "species",
        "Penguins measured near Palmer Station, Antarctica. Collected by K. Gorman and Palmer Station LTER; "
        "packaged by A. Horst, A. Hill and K. Gorman, CC0.",
    )


def load_digits() -> Dataset:
    """Handwritten digits of 8 × 8 pixels: 3,823 published for training, then 1,797 for testing.

    Examples
    --------
    >>> load_digits().data.shape
    (5620, 64)
    """
    return _read_dataset(
        "digits.csv",
        "digit",
        "Handwritten digits of 8 × 8 pixels; the last 1,797 are by other writers than the rest. "
        "E. Alpaydin and C. Kaynak; UCI Machine Learning Repository, CC BY 4.0.",
    )


def load_votes() -> Dataset:
    """Sixteen votes of each member of the US House of Representatives in 1984, and their party.

    Examples
    --------
    >>> load_votes().target_names
    ['democrat', 'republican']
    """
    return _read_dataset(
        "votes.csv",
        "party",
        "Congressional Voting Records of 1984; a vote is missing if it was neither yes nor no. "
        "Donated by J. Schlimmer; UCI Machine Learning Repository, CC BY 4.0.",
    )


def load_bikes() -> Dataset:
    """Each day of 2011 and 2012 in Washington, D.C., and how many rides its shared bicycles gave: a numeric target.

    Examples
    --------
    >>> load_bikes().target.head(3).tolist()
    [985, 801, 1349]
    """
    return _read_dataset(
        "bikes.csv",
        "rides",
        "Daily rides on the shared bicycles of Washington, D.C., in 2011 and 2012, from Capital Bikeshare's records. "
        "Bike Sharing, H. Fanaee-T and J. Gama; UCI Machine Learning Repository, CC BY 4.0.",
        parse_dates=["date"],
    )


def load_voices() -> Dataset:
    """Measurements of several recordings of each of 32 people, with and without Parkinson's disease.

    The column `person` says whose voice it is. Use it as `groups`, and not as a feature.

    Examples
    --------
    >>> load_voices().data["person"].nunique()
    32
    """
    return _read_dataset(
        "voices.csv",
        "status",
        "Six or seven recordings of each of 32 voices. Never use them for diagnosis. Parkinsons, M. Little, with the "
        "National Center for Voice and Speech; UCI Machine Learning Repository, CC BY 4.0.",
    )


LOADERS: dict[str, Callable[[], Dataset]] = {
    loader.__name__.removeprefix("load_"): loader
    for loader in (
        load_car,
        load_mushroom,
        load_weather,
        load_penguins,
        load_digits,
        load_votes,
        load_bikes,
        load_voices,
    )
}


def _read_dataset(file_name: str, target: str, description: str, **options: Any) -> Dataset:
    frame = pd.read_csv(bundled("data") / file_name, keep_default_na=False, na_values=[""], **options)
    return Dataset(frame.drop(columns=target), frame[target], description)
