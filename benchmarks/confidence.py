"""Whether each kind of row gets the confidence that it is promised: `uv run python -m benchmarks.confidence`."""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product

import click
import pandas as pd

from tests.experiment.row_kinds import generate_drifting, generate_grouped, measure_calibration


@click.command()
@click.option("--tables", default=20)
@click.option("--first-seed", default=7000)
def main(tables: int, first_seed: int) -> None:
    """Fail if a coverage is outside 70 to 90%, or if `chance_right` is more than 7 points off."""
    print("| Task | Kind of row | Quarter 1 | 2 | 3 | 4 | No confidence |\n" + "|---" * 7 + "|")
    has_failed = False
    with ProcessPoolExecutor() as pool:
        for is_regression, generate in product([True, False], [generate_grouped, generate_drifting]):
            measure = partial(measure_calibration, generate, is_regression, 2000)
            runs = pd.concat(pool.map(measure, range(first_seed, first_seed + tables)))
            for kind, rows in (
                runs.groupby(["kind", "quarter"], sort=False).mean().groupby("kind", sort=False)
            ):
                rows = rows.sort_index()
                errors = rows["actual"] - rows["promised"]
                has_failed |= errors.abs().max() > (0.1 if is_regression else 0.07)
                values = (
                    rows["actual"].map("{:.0%}".format)
                    if is_regression
                    else (100 * errors).map("{:+.1f}".format)
                )
                task = "regression" if is_regression else "classification"
                print(f"| {task} | {kind} | {' | '.join(values)} | {rows['empty'].mean():.1%} |", flush=True)
    sys.exit(int(has_failed))


if __name__ == "__main__":
    main()
