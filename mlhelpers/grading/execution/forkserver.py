"""The fork server from which the workers start, with their libraries already imported."""

import multiprocessing
import os
import re
from pathlib import Path
from typing import Any
lazy from multiprocessing import forkserver

# These are known to be safe to import before forking.
LIBRARIES = re.compile(
    r"(?:from|import) ((?:numpy|pandas|scipy|sklearn|matplotlib|mlhelpers)\b(?:\.[a-z]\w*)*)"
)
PRELOADED_MODULES = "datasets.bundled", "model_selection.curves", "models.neighbours.model", "models.impurity"


def list_preloaded_modules(source: str) -> list[str]:
    """Return the libraries that `source` imports, and the modules behind the most used lazy names of `mlhelpers`."""
    modules = list(dict.fromkeys(LIBRARIES.findall(source)))
    return [*modules, *(f"mlhelpers.{name}" for name in PRELOADED_MODULES if "mlhelpers" in modules)]


def get_context() -> Any:
    forks = "forkserver" in multiprocessing.get_all_start_methods()
    return multiprocessing.get_context("forkserver" if forks else "spawn")


def start_fork_server(assignment: Path) -> None:
    """Import the assignment's libraries once for all the workers. Call this early: it runs beside the caller."""
    # A new Python looks for modules in the current directory first, which may hold a student's `random.py`.
    os.environ |= {"PYTHONSAFEPATH": "1", "MPLBACKEND": "Agg"}
    os.environ |= dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    if get_context().get_start_method() != "forkserver":
        return
    worker_modules = [
        f"mlhelpers.grading.{name}" for name in ("execution.import_blocklist", "autograde", "solutions")
    ]
    test_modules = list_preloaded_modules(assignment.read_text(errors="replace"))
    forkserver.set_forkserver_preload([*worker_modules, "nbformat", *test_modules])
    forkserver.ensure_running()
