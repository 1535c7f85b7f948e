"""Tables whose truth is known by construction. Each generator gives a table, and fresh rows from the same source."""

import numpy as np
import pandas as pd

import mlhelpers as ml

FRESH_ROW_COUNT = 3000


def generate_features(rng, rows):
    table = pd.DataFrame(rng.normal(size=(rows, 3)).round(2), columns=["a", "b", "c"])
    return table.assign(colour=rng.choice(["red", "green", "blue"], rows))


def add_label(table, signal, noise, above=0):
    """The label follows `a` as strongly as the signal says. The rest is noise."""
    return table.assign(
        label=np.where(signal * table["a"] + noise > above * np.hypot(signal, 1), "yes", "no")
    )


def generate_independent(rng, signal, rows, above=0):
    table = add_label(
        generate_features(rng, rows + FRESH_ROW_COUNT), signal, rng.normal(size=rows + FRESH_ROW_COUNT), above
    )
    return table[:rows], table[rows:]


def generate_plain(rng, signal):
    return generate_independent(rng, signal, 200)


def generate_small(rng, signal):
    return generate_independent(rng, 3 * signal, 40)


def generate_imbalanced(rng, signal):
    return generate_independent(rng, signal, 500, above=1.6)


def generate_duplicated(rng, signal):
    table, fresh = generate_independent(rng, signal, 100)
    return pd.concat([table, table]), fresh


def generate_grouped(rng, signal):
    """Four visits of each patient, under a name that does not give the column away."""
    people, fresh = generate_independent(rng, signal, 80)
    table = people.assign(who=rng.permutation(80) + 500).loc[np.arange(80).repeat(4)].reset_index(drop=True)
    table["c"] = rng.normal(size=len(table)).round(2)
    return table, fresh.assign(who=rng.integers(500, 580, len(fresh)))


def generate_drifting(rng, signal):
    """Two columns and the noise wander slowly, so that neighbouring days are alike and nothing lasts."""
    rows, table = 300, generate_features(rng, 300 + FRESH_ROW_COUNT)
    slow = pd.DataFrame(rng.normal(size=(len(table), 3))).ewm(alpha=0.1).mean().to_numpy() * 4.4
    table = table.assign(
        b=slow[:, 0].round(2), c=slow[:, 1].round(2), day=pd.date_range("2020-01-01", periods=len(table))
    )
    table = add_label(table, signal, slow[:, 2])
    return table[:rows], table[rows:]


def generate_regression(rng, signal):
    table = generate_features(rng, 200 + FRESH_ROW_COUNT)
    table["label"] = (100 + 20 * signal * table["a"] + 20 * rng.exponential(size=len(table))).round(1)
    return table[:200], table[200:]


GENERATORS = [
    generate_plain,
    generate_small,
    generate_grouped,
    generate_duplicated,
    generate_drifting,
    generate_imbalanced,
    generate_regression,
]


def run_comparison(table, **options):
    return ml.compare(table, "label", **options)


def measure_outcome(generate, signal, seed):
    """Return whether a winner was named, and the headline minus the score on fresh rows (relative, in regression)."""
    table, fresh = generate(np.random.default_rng([seed, GENERATORS.index(generate)]), signal)
    result = run_comparison(table)
    predicted = result.predict(fresh.drop(columns="label"), notes=[])["predicted"]
    y_true = result.measure.score(fresh["label"].to_numpy(), predicted.to_numpy())
    gap = result.scores[result.best] - y_true
    return result.winner is not None, -gap / y_true if result.is_regression else gap
