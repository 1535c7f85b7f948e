"""How long a learner waits for a verdict: `uv run benchmarks/checks.py`."""

from dataclasses import replace
from statistics import median
from time import perf_counter

from mlhelpers.exercises import EXERCISES
from mlhelpers.exercises.calls import Function
from mlhelpers.exercises.checker import Exercise


def time_check(exercise: Exercise, answer: Function) -> float:
    start = perf_counter()
    exercise.check(answer)
    return perf_counter() - start


if __name__ == "__main__":
    times: dict[str, dict[str, float]] = {
        "The first, right": {},
        "Later, right": {},
        "Later, a known mistake": {},
    }
    for name, registered in EXERCISES.items():
        registered.adapt(registered.reference_solution)(
            *registered.cases[0]
        )  # by then the lesson has imported what it needs
        exercise = replace(registered)
        answers = (
            exercise.reference_solution,
            exercise.reference_solution,
            list(exercise.mistakes.values())[-1],
        )
        for row, answer in zip(times.values(), answers, strict=True):
            row[name] = time_check(exercise, answer)
    print("| Check | Median, s | The three slowest, s |\n|---|---|---|")
    for kind, row in times.items():
        slowest = [f"`{name}` {row[name]:.1f}" for name in sorted(row, key=row.__getitem__, reverse=True)[:3]]
        print(f"| {kind} | {median(row.values()):.2f} | {', '.join(slowest)} |")
