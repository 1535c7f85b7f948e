"""Generated inputs for an exercise: small, full of ties, and the same on every run."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import numpy as np
import pandas as pd

from mlhelpers.utils.arrays import Floats

Case = tuple[Any, ...]  # the arguments of one call


class InputSampler(Random):
    """Random choices for one input. `size` says roughly how many rows it should have."""

    size = 1

    def some[Item](self, options: Sequence[Item], count: int) -> list[Item]:
        """`count` items. They come from only a few of the options, so that they often repeat."""
        few = self.sample(options, min(len(options), self.randint(2, max(2, count))))
        return self.choices(few, k=count)

    def labels(self, count: int) -> list[str]:
        """Letters, or words that look alike. Each word is a new object, as in a table, so `is` will not do."""
        options = self.choice(["ABC", "ABCDE", ["cat", "cow", "wildcat", "cattle"]])
        return ["".join(label) for label in self.some(options, count)]

    def mask(self, *shape: int) -> Any:
        return np.array(self.choices([True, False], k=int(np.prod(shape)))).reshape(shape)

    def numbers(self, *shape: int) -> Floats:
        """An array of numbers of either sign, mostly small and whole. Their sums are exact."""
        whole = np.array(self.some(range(-4, 8), int(np.prod(shape)))).reshape(shape)
        return whole * self.choices([1, 0.5, 0.125, 10_000], weights=[10, 4, 1, 1])[0]

    def measurements(self, *shape: int) -> Floats:
        """An array of numbers from 0 to 10 with two decimals, for exercises in which ties must be rare."""
        return np.array(self.choices(range(1000), k=int(np.prod(shape)))).reshape(shape) / 100

    def binary_labels(self, count: int) -> Any:
        """An array of "A" and "B" that holds both."""
        return np.array(self.sample(["A", "B", *self.choices("AB", k=count - 2)], count))


def has_ties(values: Any) -> bool:
    """Return whether two values along the last axis are so close that rounding could decide their order."""
    return bool((np.diff(np.sort(values)) < 1e-6).any())


def generate_query_and_points(draw: InputSampler) -> Case:
    rows = draw.numbers(draw.size + 1, draw.randint(2, 4))
    return draw.choice([rows[0], rows[0], rows[0].astype(int)]), rows[1:]


Generator = Callable[
    [InputSampler], Case | None
]  # None rejects a case that the exercise's text does not allow


def generated(generator: Generator, count: int = 300, largest: int = 8, seed: int = 0) -> list[Case]:
    """Up to `count` different inputs, with sizes from 1 to `largest`.

    Examples
    --------
    >>> cases = generated(lambda draw: (draw.labels(draw.size),))
    >>> len(cases), {len(votes) for (votes,) in cases}
    (300, {1, 2, 3, 4, 5, 6, 7, 8})
    """
    draw, cases = InputSampler(seed), dict[str, Case]()
    for index in range(20 * count):
        draw.size = 1 + index % largest
        if (case := generator(draw)) is not None:
            cases.setdefault(repr(_flatten(case)), case)
        if len(cases) == count:
            break
    return list(cases.values())


def count_items(case: Case) -> int:
    """Return the number of scalars in `case`."""
    return len(_flatten(case))


def _flatten(value: Any) -> list[Any]:
    if isinstance(value, np.ndarray | pd.Series | pd.DataFrame):
        return np.asarray(value).ravel().tolist()
    if isinstance(value, dict):
        return _flatten(list(value.items()))
    if isinstance(value, list | tuple):
        return [item for part in value for item in _flatten(part)]
    return [value]
