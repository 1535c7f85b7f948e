"""Simulated training sets, each with fresh rows of several kinds, and the calibration of the predictions for them."""

import numpy as np
import pandas as pd

import mlhelpers as ml


def generate_features(rng, n_rows):
    frame = pd.DataFrame(rng.normal(size=(n_rows, 3)).round(2), columns=["a", "b", "c"])
    return frame.assign(colour=rng.choice(["red", "green", "blue"], n_rows))


def add_target(rng, frame, offsets, is_regression):
    """The numeric target is positive, and its noise grows with its size."""
    signal = frame["a"] + 0.5 * np.abs(frame["b"]) + 0.6 * (frame["colour"] == "red") - 0.6 + offsets
    noise = rng.normal(size=len(frame))
    return frame.assign(
        y=(100 * np.exp(0.4 * signal + 0.2 * noise)).round(1)
        if is_regression
        else np.where(signal + 0.7 * noise > 0, "yes", "no")
    )


def generate_grouped(rng, n_rows, is_regression):
    """Return a training set with 40 districts, and fresh rows by kind."""
    effects = rng.normal(size=1040)

    def draw_rows(count, districts):
        chosen = rng.choice(districts, count)
        frame = generate_features(rng, count).assign(district=[f"d{index}" for index in chosen])
        return add_target(rng, frame, effects[chosen], is_regression)

    known, new = np.arange(40), np.arange(40, 1040)
    return draw_rows(n_rows, known), {
        "known group": draw_rows(1000, known),
        "new group": draw_rows(1000, new),
        "known group, key feature missing": draw_rows(1000, known).assign(a=np.nan),
        "new group, key feature missing": draw_rows(1000, new).assign(a=np.nan),
        "known group, unseen category": draw_rows(1000, known).assign(colour="violet"),
    }


def generate_drifting(rng, n_rows, is_regression):
    """Return 1,000 days of a target that has a trend and a random walk, and fresh rows by kind."""
    drift = rng.normal(0, 0.03, 1500).cumsum() + rng.normal() * np.arange(1500) / 1000
    drift -= drift[:1000].mean()

    def draw_rows(count, first_day, last_day):
        days = rng.integers(first_day, last_day, count)
        frame = generate_features(rng, count).assign(
            day=pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")
        )
        return add_target(rng, frame, drift[days], is_regression)

    return draw_rows(n_rows, 0, 1000), {
        "inside the period": draw_rows(1000, 0, 999),
        "inside, key feature missing": draw_rows(1000, 0, 999).assign(a=np.nan),
        "up to 50 days after": draw_rows(1000, 1000, 1050),
        "50 to 400 days after": draw_rows(1000, 1050, 1400),
        "after, key feature missing": draw_rows(1000, 1000, 1200).assign(a=np.nan),
    }


def measure_calibration(generate, is_regression, n_rows, seed):
    """Return the fractions that were covered or correct, promised, and left empty, by kind and quarter."""
    training, fresh = generate(np.random.default_rng(seed), n_rows, is_regression)
    result, parts = ml.compare(training, "y"), []
    for kind, rows in fresh.items():
        rows = result.predict(rows, notes=[])
        confidence = rows["low" if is_regression else "chance_right"]
        outcomes = pd.DataFrame(
            {
                "kind": kind,
                "quarter": pd.qcut(
                    rows["predicted" if is_regression else "chance_right"].rank(method="first"),
                    4,
                    labels=False,
                )
                + 1,
                "actual": rows["y"].between(rows["low"], rows["high"])
                if is_regression
                else rows["y"] == rows["predicted"],
                "promised": 0.8 if is_regression else confidence,
                "empty": confidence.isna().mean(),
            }
        )
        parts.append(outcomes[confidence.notna()])
    return pd.concat(parts).groupby(["kind", "quarter"], sort=False).mean()
