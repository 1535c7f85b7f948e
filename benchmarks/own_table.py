"""Time `load_table` and the `experiment` command beside pandas and scikit-learn: `uv run benchmarks/own_table.py`."""

import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from speed import time_median
from tables import generate_categorical, generate_numeric, generate_regression

import mlhelpers as ml


def generate_frames(n_rows: int) -> dict[str, pd.DataFrame]:
    data, text = generate_numeric(n_rows, 19, queries=1), generate_categorical(n_rows, 19)
    numeric = pd.DataFrame(data.X.round(3)).add_prefix("x").assign(label=np.array(["no", "yes"])[data.y])
    categorical = text.X.reset_index(drop=True).add_prefix("word").assign(label=text.y.to_numpy())
    mixed = pd.concat([categorical.iloc[:, :7], numeric.iloc[:, 9:]], axis=1)
    mixed.iloc[::50, 8] = np.nan
    mixed.insert(0, "name", [f"person {row}" for row in range(n_rows)])
    mixed.insert(1, "day", pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(n_rows) % 1500, "D"))
    return {"numeric": numeric, "categorical": categorical, "mixed, with names and dates": mixed}


def time_command(*arguments: object) -> float:
    command = [sys.executable, *map(str, arguments)]
    return time_median(partial(subprocess.run, command, check=True, capture_output=True), 8)[0]


def main(directory: Path) -> None:
    path, peer = directory / "table.csv", Path(__file__).with_name("sklearn_experiment.py")
    print("| Features | `load_table`, s | `pandas.read_csv`, s |\n|---|---|---|")
    for name, frame in generate_frames(1_000_000).items():
        frame.to_csv(path, index=False)
        seconds, peer_seconds = (
            time_median(partial(load, path), 5)[0] for load in (ml.load_table, pd.read_csv)
        )
        print(f"| {name} | {seconds:.2f} | {peer_seconds:.2f} |", flush=True)

    print("\n| Table | Rows | `experiment`, s | scikit-learn, s | Ratio |\n" + "|---" * 5 + "|")
    for n_rows in 1000, 10_000:
        frames, regression = generate_frames(n_rows), generate_regression(n_rows, 19)
        del frames["mixed, with names and dates"]
        frames["regression"] = pd.DataFrame(regression.X).add_prefix("x").assign(label=regression.y).round(3)
        for name, frame in frames.items():
            frame.to_csv(path, index=False)
            seconds, peer_seconds = (
                time_command("-m", "mlhelpers", "experiment", path, "--out", directory),
                time_command(peer, path),
            )
            print(
                f"| {name} | {n_rows:,} | {seconds:.1f} | {peer_seconds:.1f} | {peer_seconds / seconds:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(temporary))
