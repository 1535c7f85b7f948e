"""Small datasets that are full of ties, duplicates and missing values."""

from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

POOLS = [
    ["a", "b"],
    ["a", "b", "c", "d", None],
    [0, 1],
    [0, 1, 2, 3, None],
    [0.1, 0.2, 0.3, 0.4, -7.5],
    [5, None],
    list(range(-20, 20)),
]


class Example(NamedTuple):
    rows: list
    labels: list
    queries: list

    @property
    def targets(self):
        """The labels as small integers, which tie as often."""
        return [ord(label) - ord("w") for label in self.labels]


@st.composite
def datasets(draw, pools=POOLS, max_samples=40):
    """Hypothesis picks the shape and a seed, since its own lists are nearly always too short to grow a tree."""
    columns = draw(st.lists(st.sampled_from(pools), min_size=1, max_size=5))
    size, classes = draw(st.integers(1, max_samples)), draw(st.sampled_from(["xy", "xyz", "uvwxyz"]))
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))

    def draw_row(pools):
        return [pool[rng.integers(len(pool))] for pool in pools]

    query_pools = [[*pool, "new" if isinstance(pool[0], str) else 1.5, None] for pool in columns]
    labels = [classes[code] for code in rng.integers(len(classes), size=size)]
    return Example(
        [draw_row(columns) for _ in range(size)], labels, [draw_row(query_pools) for _ in range(6)]
    )


tree_parameters = st.fixed_dictionaries(
    {
        "max_depth": st.sampled_from([None, None, None, 0, 1, 2]),
        "min_samples_split": st.sampled_from([2, 2, 5]),
        "min_samples_leaf": st.sampled_from([1, 1, 2, 4]),
        "binary": st.booleans(),
    }
)
