"""Check an assignment against its own solutions, and write the students' copy."""

from functools import partial
from pathlib import Path

import nbformat

from mlhelpers.grading.assignment.attachments import remove_unused_attachments
from mlhelpers.grading.assignment.cells import read_notebook
from mlhelpers.grading.assignment.includes import exclude_files
from mlhelpers.grading.assignment.markers import MARKER
from mlhelpers.grading.assignment.notebook import Assignment
from mlhelpers.grading.autograde import autograde_notebook
from mlhelpers.grading.execution.sandbox import Sandbox
from mlhelpers.grading.execution.workers import run_in_worker
from mlhelpers.grading.solutions import check_solutions, list_forgery_warnings, require_same_process
from mlhelpers.utils.files import Reporter, find_secret_names, format_file_list, read_chunks, write_outputs


def release_assignment(
    assignment: Assignment, sandbox: Sandbox, output_directory: Path, same_process: bool, report: Reporter
) -> None:
    """Write the students' copy of `assignment`, and the included files that they need, into `output_directory`."""
    path = output_directory / assignment.path.name
    if path.exists() and path.samefile(assignment.path):
        raise ValueError(f"{path} holds the solutions, and would be overwritten. Choose another --out.")
    if include := next(filter(output_directory.resolve().is_relative_to, assignment.includes), None):
        raise ValueError(f"--out is inside --include {include}, so it would be copied into itself.")
    _check_markers(assignment)
    requirements = check_solutions(assignment, sandbox)
    require_same_process(requirements, same_process)
    other_secrets = find_secret_names(output_directory, path.name)
    if name := min(other_secrets.keys() & requirements.visible_files, default=""):
        raise ValueError(
            f"Students need {name}, but {other_secrets[name]} withholds it. Choose another --out."
        )
    withheld = sorted(assignment.files.keys() & {*requirements.withheld_files, *other_secrets})
    public_files = exclude_files(assignment.files, withheld)
    _check_included_files(assignment, set(withheld), output_directory)
    copy = create_student_copy(assignment).encode()
    grade_blank = partial(autograde_notebook, assignment, sandbox, requirements, copy)
    blank_result = run_in_worker(grade_blank, assignment.files, sandbox.limits.total_timeout)

    input_names = {
        name for name, source in public_files.items() if source == (output_directory / name).resolve()
    }
    sources = exclude_files(public_files, input_names)
    copies = {name: read_chunks(source) for name, source in sources.items() if source.is_file()}
    write_outputs(
        output_directory,
        [*copies.items(), (path.name, copy)],
        report,
        producer=path.name,
        is_public=True,
        secret_names=requirements.withheld_files,
        input_names=input_names,
    )
    for name in sources.keys() - copies.keys():  # the empty directories
        (output_directory / name).mkdir(parents=True, exist_ok=True)

    report(f"The solutions pass all {len(assignment.tests)} tests. It is worth {assignment.points:g} points.")
    if free_tasks := [name for name, points in blank_result.points.items() if points]:
        report(f"Warning: a blank notebook earns points for {', '.join(free_tasks)}.")
    for warning in list_forgery_warnings(requirements):
        report(warning)
    for description, names in {
        "Copied for students": public_files,
        "Of those, no cell was seen to open these, so check that none is a key": sorted(
            copies.keys() - requirements.visible_files
        ),
        "Withheld, since only hidden tests use them": withheld,
        "The answers read these for a hidden test, so a submission can while it is graded": requirements.hidden_inputs,
    }.items():
        if names:
            report(f"{description}: {format_file_list(names)}.")
    report(f"Wrote {path}, with no solutions, hidden tests, rubrics or outputs.")


def _check_markers(assignment: Assignment) -> None:
    for cell_number, cell in enumerate(assignment.cells, 1):
        if marker := cell.find_unrecognized_marker():
            raise ValueError(
                f"{assignment.path.name}, cell {cell_number}, line {marker[0]}: {marker[1]!r} looks like a marker "
                "but is not one, so students would get the lines that it encloses. Write BEGIN or END, a plain "
                "space, and SOLUTION, HIDDEN TESTS or MARK SCHEME. If it marks nothing secret, reword it."
            )


def _check_included_files(assignment: Assignment, withheld: set[str], output_directory: Path) -> None:
    for name, source in assignment.files.items():
        if name in withheld and source.is_relative_to(output_directory.resolve()):
            raise ValueError(
                f"Only hidden tests use {source}, and students would get it. Move it out of --out."
            )
        is_public_code = name not in withheld and source.suffix in (".ipynb", ".py") and source.is_file()
        if is_public_code and any(map(MARKER.search, source.read_text(errors="replace").splitlines())):
            raise ValueError(f"--include would give students {name}, which holds solutions or hidden tests.")


def create_student_copy(assignment: Assignment) -> str:
    notebook, is_after_answer = read_notebook(assignment.content), False
    notebook.metadata = {
        key: notebook.metadata[key] for key in ("kernelspec", "language_info") if key in notebook.metadata
    }
    for node, cell in zip(notebook.cells, assignment.cells, strict=True):
        node.source, is_after_answer = cell.public_source, is_after_answer or cell.is_answer
        node.metadata = {
            key: node.metadata[key] for key in ("nbgrader", "slideshow", "tags") if key in node.metadata
        }
        if cell.name:
            node.metadata |= {"deletable": False, "editable": cell.is_answer}
        if "attachments" in node:
            node.attachments = remove_unused_attachments(node.source, node.attachments)
        if cell.kind == "code":
            node.outputs, node.execution_count = [], None
            if is_after_answer:  # so that Run All goes on past a task that is not done yet
                node.metadata["tags"] = sorted({*node.metadata.get("tags", []), "raises-exception"})
    return nbformat.writes(notebook) + "\n"
