"""How often the experiment's verdict is true, on simulated tables: `uv run python -m benchmarks.verdicts`."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

import click
import numpy as np

from tests.experiment.simulated import GENERATORS, measure_outcome


@click.command()
@click.option(
    "--tables", default=24, help="How many of each kind have no signal. A quarter as many have one."
)
@click.option("--first-seed", default=9000)
def main(tables: int, first_seed: int) -> None:
    print(
        "| Tables | A winner, with no signal | A winner, with a signal | Headline less fresh rows, points |"
    )
    print("|---" * 4 + "|")
    with ProcessPoolExecutor() as pool:
        for generate in GENERATORS:
            noise, planted = (
                np.array(
                    list(
                        pool.map(
                            partial(measure_outcome, generate, signal), range(first_seed, first_seed + count)
                        )
                    )
                )
                for signal, count in [(0, tables), (2, tables // 4)]
            )
            winners = " | ".join(f"{runs[:, 0].sum():.0f} of {len(runs)}" for runs in (noise, planted))
            gaps, name = 100 * planted[:, 1], generate.__name__.removeprefix("generate_")
            print(
                f"| {name} | {winners} | {gaps.mean():+.1f} ± {gaps.std():.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
