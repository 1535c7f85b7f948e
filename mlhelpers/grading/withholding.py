"""Measure which included files only the hidden tests need, by running the solutions."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from mlhelpers.grading.assignment.includes import exclude_files
from mlhelpers.grading.execution.runs import Run, SameProcessRun
from mlhelpers.utils.files import compute_digest

MAX_SEPARATE_FILES = 16  # more files of one type in one directory are tested as a unit


def find_withheld_files(visible: SameProcessRun, isolated: Run) -> tuple[set[str], set[str]]:
    """Return the files to withhold from students, and those of them that the answers themselves must read.

    `visible` and `isolated` are finished runs of the solutions with all the files: one of the visible tests, and one
    of all the tests from another process. A file is withheld if the hidden tests use it and nothing else does.
    """
    names = {name for name, source in visible.files.items() if source.is_file()} - visible.opened_files
    if not names:
        return set(), set()
    complete = replace(visible, with_hidden=visible.tests.keys(), stopped={}).run()
    hidden_files = _find_used_files(complete, names)
    if not hidden_files:
        return set(), set()
    # A link to a key, or a copy of it under another name, is as secret as the key.
    digests = {
        name: compute_digest(visible.files[name]) for name in names if visible.files[name].stat().st_size
    }
    hidden_digests = {digests[name] for name in hidden_files & digests.keys()}
    hidden_files |= {name for name, digest in digests.items() if digest in hidden_digests}
    withheld = hidden_files - _find_used_files(visible, hidden_files)
    return withheld, _find_used_files(isolated, withheld)


def _find_used_files(run: Run, names: set[str]) -> set[str]:
    """Return those of `names` that `run` opened, or without which it ends differently.

    Both are needed: a test that loops over a directory passes if it is empty, and Python does not see a C library
    or a subprocess open a file.
    """

    def is_unchanged_without(excluded: Collection[str]) -> bool:
        rerun = replace(run, files=exclude_files(run.files, excluded), stopped={}, trace_files=False).run()
        return _summarize_run(rerun) == _summarize_run(run)

    return names & run.opened_files | _bisect_required(
        _group_files(names - run.opened_files), is_unchanged_without
    )


def _bisect_required(
    units: Sequence[list[str]], is_unchanged_without: Callable[[set[str]], bool]
) -> set[str]:
    names = {*unit for unit in units}
    if not names or is_unchanged_without(names):
        return set()
    if len(units) == 1:
        return names
    middle = len(units) // 2
    return {*_bisect_required(half, is_unchanged_without) for half in (units[:middle], units[middle:])}


def _group_files(names: set[str]) -> list[list[str]]:
    """Split `names` into units for `_bisect_required`, so that a thousand images do not take a thousand runs."""
    groups = defaultdict(list)
    for path in map(PurePosixPath, sorted(names)):
        groups[path.parent, path.suffix].append(str(path))
    return [
        *([group] if len(group) > MAX_SEPARATE_FILES else [[name] for name in group])
        for group in groups.values()
    ]


def _summarize_run(run: Run) -> object:
    """Messages are left out, since they may hold a memory address or a temporary path."""
    return {name: (one.points, bool(one.failure)) for name, one in run.tests.items()}, set(run.crashes)
