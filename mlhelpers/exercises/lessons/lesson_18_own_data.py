"""Lesson 18."""

import numpy as np
import pandas as pd

from mlhelpers.exercises.adapters import with_file
from mlhelpers.exercises.checker import register_exercise
from mlhelpers.exercises.inputs import Case, InputSampler


@register_exercise(
    cases=[(0.5, 100), (0.9, 100), (0.9, 2500)],
    generator=lambda draw: (draw.randint(0, 20) / 20, draw.randint(1, 50) * draw.choice([1, 10, 100])),
    mistakes={
        "That is half of the margin. The formula begins with a 2.": lambda accuracy, n_samples: (
            margin(accuracy, n_samples) / 2
        ),
        "The number of examples belongs under the root too.": lambda accuracy, n_samples: (
            margin(accuracy, n_samples) / n_samples**0.5
        ),
    },
    hints=["Work from the inside: multiply, divide, take the root, double.", "A square root is `** 0.5`."],
)
def margin(accuracy: float, n_samples: int) -> float:
    """To halve the margin you need a test set four times as large."""
    return 2 * (accuracy * (1 - accuracy) / n_samples) ** 0.5


def _generate_nearly_unique_case(draw: InputSampler) -> Case:
    names = draw.sample(["name", "town", "ticket", "card", "shop"], draw.randint(1, 3))
    kinds = ["abcdefgh", "abcdefgh", range(8)]
    columns = {name: draw.choices(draw.choice(kinds)[: draw.randint(1, 8)], k=draw.size) for name in names}
    frame = pd.DataFrame(columns)
    return frame, draw.choice([0.25, 0.5, 0.75, 0.875])


@register_exercise(
    cases=[
        (pd.DataFrame({"name": list("abcd"), "town": list("xxyy")}), 0.9),
        (pd.DataFrame({"town": list("xxyy"), "ticket": list("pqrr"), "card": list("klmn")}), 0.5),
    ],
    generator=_generate_nearly_unique_case,
    mistakes={
        "Compare the *proportion* of different values with the limit, not their number.": (
            lambda frame, limit: nearly_unique(frame, limit / len(frame))
        ),
        "A proportion exactly at the limit is not above it.": lambda frame, limit: nearly_unique(
            frame, limit - 1e-9
        ),
    },
    hints=["`frame[name].nunique()` counts a feature's different values.", "Divide by `len(table)`."],
)
def nearly_unique(frame: pd.DataFrame, limit: float) -> list[str]:
    """Run this on categorical features only. In a numeric one, all-different values are normal."""
    return [name for name in frame.columns if frame[name].nunique() / len(frame) > limit]


@register_exercise(
    cases=[
        (["Ann", "Bo"], 2),
        (["Ann", "Ann", "Bo"], 2),
        (["Cy", "Ann", "Cy", "Bo", "Di", "Ann"], 3),
        (list("ZYXZWV"), 2),
    ],
    generator=lambda draw: (
        draw.some(["Ann", "Bo", "Cy", "Di", "Ed", "Flo"], draw.size + 1),
        draw.randint(2, 4),
    ),
    mistakes={
        "One person's rows ended up in different folds.": lambda people, n_folds: [
            n % n_folds for n in range(len(people))
        ],
        "The people were dealt alphabetically. Deal them in the order in which they first appear.": (
            lambda people, n_folds: [sorted(set(people)).index(person) % n_folds for person in people]
        ),
    },
    hints=[
        "Deal out people, not rows. A dictionary can remember each person's fold.",
        "A newcomer's fold is `len(fold_of) % n_folds`.",
    ],
)
def folds_by_person(people: list[str], n_folds: int) -> list[int]:
    """Now no model is tested on someone whom it has met. scikit-learn's `GroupKFold` serves the same purpose."""
    fold_of = {}
    for person in people:
        if person not in fold_of:
            fold_of[person] = len(fold_of) % n_folds
    return [fold_of[person] for person in people]


def _generate_count_missing_case(draw: InputSampler) -> Case:
    options = {"mass": ["3.5", "12"], "site": ["north", "south"], "age": ["0", "7"]}
    names = draw.sample(sorted(options), draw.randint(2, 3))
    rows = [
        [draw.choice([*options[name] * 2, "?", "-999", ""]) for name in names] for _ in range(draw.size + 1)
    ]
    return ("\n".join(map(";".join, [names, *rows])),)


@register_exercise(
    cases=[("mass;site\n3.5;?\n-999;north\n;south",)],
    generator=_generate_count_missing_case,
    count=100,
    adapter=with_file,
    mistakes={
        'The whole line was read as one column. Pass `sep=";"`.': lambda path: (
            pd.read_csv(path, na_values=["?", "-999"]).isna().sum().to_dict()
        ),
        "Only the empty cells were counted. Name the other markers in `na_values`.": lambda path: (
            pd.read_csv(path, sep=";").isna().sum().to_dict()
        ),
    },
    hints=[
        "Run `pd.read_csv?`, and read the entries for `sep` and `na_values`.",
        "`.isna().sum()` counts the missing values of each column.",
    ],
)
def count_missing(path: str) -> dict[str, int]:
    """Left alone, one `?` makes a numeric column text, which you would notice. A -999 is worse: it stays a number,
    and ruins every mean."""
    frame = pd.read_csv(path, sep=";", na_values=["?", "-999"])
    return frame.isna().sum().to_dict()


def _generate_impute_test_set_case(draw: InputSampler) -> Case:
    train, test = (
        [draw.choice([value, value, np.nan]) for value in draw.numbers(size)] for size in (draw.size, 3)
    )
    return pd.Series([*train, draw.randint(0, 9)], dtype=float), pd.Series(test, dtype=float)


@register_exercise(
    cases=[(pd.Series([1.0, 3.0, np.nan]), pd.Series([np.nan, 50.0, 60.0]))],
    generator=_generate_impute_test_set_case,
    buggy_version=lambda train, test: test.fillna(pd.concat([train, test]).median()).tolist(),
    mistakes={
        "That is the test set's own median. Learn it from the training set.": lambda train, test: test.fillna(
            test.median()
        ).tolist(),
        "That is the mean of the training set. Use its median.": lambda train, test: test.fillna(
            train.mean()
        ).tolist(),
    },
    hints=[
        "Change a known value in `test`. Should that change what is filled in?",
        "Imputing has a `fit` step too. Which set may it see?",
    ],
)
def impute_test_set(train: pd.Series, test: pd.Series) -> list[float]:
    """The median is learned, so it must come from the training set alone. The given code let the test set leak into
    it. Putting a `SimpleImputer` in a pipeline makes this mistake impossible."""
    median = train.median()
    return test.fillna(median).tolist()
