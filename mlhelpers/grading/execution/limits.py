"""The resources that one submission may use."""

from dataclasses import dataclass, field
from typing import Any

MB = 1_000_000
MAX_PROCESSES = 64
MAX_COPY_BYTES = 5 * MB  # of an included file
WALL_TIME_FACTOR = 6  # how many times its seconds of processor time a step may take on the clock
PRELOAD_VARIABLE = "MLHELPERS_PRELOAD"  # the modules that are imported before the limits on a cell apply


def _define_limit(default: float, help_text: str) -> Any:
    return field(default=default, metadata={"help": help_text})


@dataclass(frozen=True)
class Limits:
    """Each field is also an option of `release` and `grade`."""

    timeout: float = _define_limit(10, "Seconds of processor time for one cell or one test.")
    total_timeout: float = _define_limit(600, "Seconds on the clock for a whole submission.")
    max_memory: float = _define_limit(2000, "Megabytes for all of a submission's processes.")
    max_output: float = _define_limit(10, "Megabytes that one cell or test may print, or one call return.")
    max_file: float = _define_limit(50, "Megabytes in a submitted notebook, and in the files that it writes.")
