"""Time the models beside scikit-learn's: `uv run benchmarks/speed.py [PATTERN] [--no-memory]`."""

import re
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from time import perf_counter, sleep
from typing import Any

import click
from cases import CASES


def time_median(work: Callable[[], Any], seconds: float) -> tuple[float, Any]:
    """Return the median time of as many runs as fit in `seconds`, and the last result."""
    sleep(0.15)  # the last runner's idle threads spin for a while, and would slow this one
    times: list[float] = []
    while sum(times) < seconds:
        start = perf_counter()
        result = work()
        times.append(perf_counter() - start)
    return median(times), result


def measure_peak_megabytes(name: str) -> int:
    """Return the peak memory of our side of a case, with its libraries and the dataset. It needs Linux."""
    case = CASES[name][1]()
    Path("/proc/self/clear_refs").write_text("5")
    case.run()
    return int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) // 1024


@click.command()
@click.argument("pattern", default="")
@click.option("--memory/--no-memory", default=sys.platform == "linux")
def main(pattern: str, memory: bool) -> None:
    """Run the cases whose names match PATTERN. It fails on a wrong answer, never on a slow one."""
    print("| Work | Ours, ms | Peer, ms | Ratio | Goal | Our peak MB | Answers |\n" + "|---" * 7 + "|")
    all_correct = True
    for name, (goal, make) in CASES.items():
        if not re.search(pattern, name):
            continue
        case = make()
        case.run()
        # The second round of trials is the one that counts: by then each peer is warm.
        trials = [
            [time_median(peer, 0.1)[0] for peer in case.peers] for _ in range(2 * (len(case.peers) > 1))
        ]
        fastest = trials[-1].index(min(trials[-1])) if trials else 0
        rounds, deadline = [], perf_counter() + 60
        while len(rounds) < 3 and perf_counter() < deadline:
            rounds.append((time_median(case.run, 0.3), time_median(case.peers[fastest], 0.3)))
        our_seconds, peer_seconds = (
            median(seconds for seconds, _ in side) for side in zip(*rounds, strict=True)
        )
        verdict, is_correct = case.check(*(result for _, result in rounds[-1]))
        all_correct &= is_correct
        small = name.startswith(("small", "one row"))
        met = peer_seconds / our_seconds >= goal or (small and our_seconds < 0.002)
        peaks = ""
        if memory and not small:
            with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
                peaks = str(fresh.submit(measure_peak_megabytes, name).result())
        fields = [
            name,
            f"{1000 * our_seconds:,.1f}",
            f"{1000 * peer_seconds:,.1f}",
            f"{peer_seconds / our_seconds:.1f}",
        ]
        fields += [f"{goal}" + " missed" * (not met), peaks, verdict + " WRONG" * (not is_correct)]
        print(f"| {' | '.join(fields)} |", flush=True)
    sys.exit(not all_correct)


if __name__ == "__main__":
    main()
