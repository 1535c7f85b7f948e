"""The `mlhelpers` command. Its imports are lazy, so that `--help` is fast and each command loads only its own code."""

import errno
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from typing import Any

import click

import mlhelpers as ml
from mlhelpers.grading.execution.limits import Limits
from mlhelpers.utils.text import escape_control_characters
lazy from mlhelpers.experiment import command as experiment
lazy from mlhelpers.experiment.report.rendering import convert_arguments_to_flags
lazy from mlhelpers.grading.assignment.notebook import Assignment
lazy from mlhelpers.grading.command import GradeCommand
lazy from mlhelpers.grading.execution.forkserver import start_fork_server
lazy from mlhelpers.grading.execution.sandbox import Sandbox
lazy from mlhelpers.grading.lms.gradebook import Gradebook
lazy from mlhelpers.grading.release import release_assignment
lazy from mlhelpers.lab.copies import copy_lessons, copy_newer_versions, find_outdated_lessons
lazy from mlhelpers.lab.server import open_lab, reset_presentation_mode
lazy from mlhelpers.publishing.problems import export_problems
lazy from mlhelpers.publishing.slides import export_slides
lazy from mlhelpers.questions.export.command import export_quiz
lazy from mlhelpers.utils.parallel import CPU_COUNT

PATH = click.Path(path_type=Path)
EXISTING_PATH = click.Path(exists=True, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _create_output_option(**options: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    options.setdefault("help", "The output directory.")
    return click.option(
        "--out", "output_directory", metavar="DIRECTORY", type=PATH, show_default=True, **options
    )


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(ml.__version__, message="mlhelpers %(version)s")
def main() -> None:
    """A course on k-nearest neighbours and decision trees. Start with: mlhelpers lab"""
    import_module("mlhelpers.grading.execution.import_blocklist")
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(
            errors="backslashreplace"
        )  # the terminal's encoding may lack a user's characters


@main.command("lab", context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[DIRECTORY] [JUPYTERLAB OPTIONS]")
def run_lab(arguments: tuple[str, ...]) -> None:
    """Open your own copy of the lessons in JupyterLab.

    The copy is kept in DIRECTORY (by default, my-lessons), and opens at the lesson that you last worked on. Missing
    lessons are added, and your work is never overwritten. Options such as --port=8890 or --no-browser are passed to
    JupyterLab.
    """
    has_directory = bool(arguments) and not arguments[0].startswith("-")
    directory = Path(arguments[0] if has_directory else "my-lessons").expanduser()
    with _convert_errors():
        added = copy_lessons(directory)
        reset_presentation_mode(_print_message)
        lines = [
            f"Your lessons are in {directory.resolve()} ({len(added)} added).",
            ml.progress(directory).summary,
        ]
        lines += [*_describe_updates(directory), "To stop, press Ctrl+C twice."]
    open_lab(directory, arguments[has_directory:], greeting=escape_control_characters("\n".join(lines)))


@main.command("copy")
@click.argument("directory", type=PATH)
def run_copy(directory: Path) -> None:
    """Copy the lessons and assignments into DIRECTORY, as `lab` does, without opening them."""
    with _convert_errors():
        summary = f"Added {len(copy_lessons(directory))} notebooks to {directory.resolve()}."
        _print_message("\n".join([summary, *_describe_updates(directory)]))


@main.command("update")
@click.argument("directory", default="my-lessons", type=click.Path(True, file_okay=False, path_type=Path))
def run_update(directory: Path) -> None:
    """Put the newer version of each corrected lesson beside your own copy, which stays as it is.

    DIRECTORY holds your lessons (by default, my-lessons).
    """
    with _convert_errors():
        lines = [f"Added {path}" for path in copy_newer_versions(directory)]
    _print_message("\n".join(lines) or f"No lesson in {directory.resolve()} has a newer version.")


@main.command("progress")
@click.argument("directory", required=False, type=PATH)
def run_progress(directory: Path | None) -> None:
    """Show the exercises that you have solved, and what comes next.

    DIRECTORY holds your lessons (by default, my-lessons).
    """
    with _convert_errors():
        _print_message(repr(ml.progress(directory)))


@main.command("slides")
@click.argument("notebooks", nargs=-1, type=EXISTING_FILE)
@_create_output_option(default="slides")
@click.option("--stills", is_flag=True, help="Run nothing, and show each explorer as its saved image.")
def run_slides(notebooks: tuple[Path, ...], output_directory: Path, stills: bool) -> None:
    """Export slides: of NOTEBOOKS, or else of every lesson.

    Each notebook is run, to render its explorers at many values of their controls.
    """
    with _convert_errors():
        export_slides(notebooks, output_directory, stills, _print_message)


@main.command("problems")
@click.argument("notebook", required=False, type=EXISTING_FILE)
@_create_output_option(default="problems")
def run_problems(notebook: Path | None, output_directory: Path) -> None:
    """Write the problems for pen and paper as two pages to print: with the answers, and without.

    NOTEBOOK is your own edited copy of problems.ipynb.
    """
    with _convert_errors():
        export_problems(notebook, output_directory, _print_message)


@main.command("quiz")
@_create_output_option(required=True)
@click.option(
    "--lessons", default="0-23", show_default=True, help="Lesson numbers and ranges, such as 4-10,12."
)
@click.option(
    "--count",
    metavar="N",
    type=click.IntRange(1),
    help="Questions in each version.  [default: 10, or all the types if there are fewer]",
)
@click.option(
    "--versions",
    "version_count",
    metavar="N",
    type=click.IntRange(1, 500),
    help="For an LMS, the variants in each question's pool.  [default: 2, or 20 for an LMS]",
)
@click.option(
    "--seed", metavar="N", type=click.IntRange(0), help="Repeats a quiz. Keep it secret.  [default: random]"
)
@click.option("--title", default="Quiz", show_default=True)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["html", "notebook", "moodle", "qti"], case_sensitive=False),
    default="html",
    show_default=True,
    help="Pages to print, notebooks to edit, Moodle XML, or QTI for Canvas.",
)
@click.option(
    "--types",
    "types_path",
    metavar="FILE.py",
    type=EXISTING_FILE,
    help="Question types of your own. Each is in the quiz, and counts towards --count.",
)
def run_quiz(**options: Any) -> None:
    """Write an exam in several versions, each with its key, or a quiz for Moodle or Canvas.

    Every version has the same question types and marks, with its own numbers. Students may see what is in papers/.
    Everything else holds answers.
    """
    with _convert_errors():
        export_quiz(**options, report=_print_message)


@main.command("experiment")
@click.argument("table", metavar="NAME|FILE")
@click.option("--target", metavar="COLUMN", help="The column to predict.  [default: the last]")
@click.option(
    "--task",
    type=click.Choice(["classification", "regression"]),
    help="[default: regression for numbers with fractions or over 10 values]",
)
@_create_output_option(help="The output directory.  [default: NAME-results]")
@click.option(
    "--train-size", type=int, help="Also test one split, with this many training rows.  [car, mushroom: 1000]"
)
@click.option("--in-order", is_flag=True, help="In that split, train on the first rows of the file.")
@click.option("--all-rows", is_flag=True, help="Test with every row, even of a table with more than 20,000.")
@click.option(
    "--group", metavar="COLUMN", help="Test on groups, such as patients, that the models have not met."
)
@click.option("--time", metavar="COLUMN", help="Test on later rows, after training on earlier ones.")
@click.option("--shuffled", is_flag=True, help="Test on shuffled rows, even if they are not independent.")
@click.option("--drop", metavar="COLUMN", multiple=True, help="Leave this column out. May be repeated.")
@click.option(
    "--keep", metavar="COLUMN", multiple=True, help="Use this column, even if it looks like row numbers."
)
@click.option("--predict", metavar="NEW_FILE", type=PATH, help="Predict the rows of this file.")
@click.option(
    "--categories", metavar="COLUMN", multiple=True, help="Keep this column as typed. May be repeated."
)
@click.option("--missing", metavar="MARKER", multiple=True, help="This stands for no value. May be repeated.")
@click.option("--header", type=int, metavar="LINE", help="The line with the columns' names, counting from 1.")
@click.option("--no-header", is_flag=True, help="The columns have no names.")
@click.option("--encoding", help="Such as cp1252 or gbk.  [default: UTF-8]")
@click.option("--separator", help="The character between cells.")
@click.option(
    "--decimal", type=click.Choice([".", ","]), help="The decimal separator of every number in the file."
)
@click.option("--dayfirst/--monthfirst", default=None, help="How to read a date such as 03/04/2024.")
@click.option("--sheet", help="The name of a workbook's sheet.")
def run_experiment(
    table: str,
    output_directory: Path | None,
    train_size: int | None,
    in_order: bool,
    predict: Path | None,
    no_header: bool,
    **options: Any,
) -> None:
    """Find out how well a table's last column can be predicted, and write a report.

    NAME is car, mushroom, weather, penguins, digits, votes, bikes or voices. FILE is a CSV, TSV, .data, .arff or .xlsx
    file. If it can be read in two ways, a message names the option to set.
    """
    names = "task", "group", "time", "shuffled", "drop", "keep", "all_rows"
    compare_options = {name: options.pop(name) for name in names}
    with _convert_errors(convert_arguments_to_flags):
        experiment.run_experiment(
            table,
            output_directory,
            predict,
            train_size,
            in_order,
            compare_options,
            load_options=options | ({"header": False} if no_header else {}),
            report=_print_message,
            report_progress=lambda step: _print_message(f"{step}...", err=True),
        )


def _add_execution_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the arguments and options that `release` and `grade` have in common."""
    options = [
        click.argument("notebook", metavar="ASSIGNMENT.ipynb", type=EXISTING_FILE),
        _create_output_option(required=True),
        click.option(
            "--include",
            multiple=True,
            type=EXISTING_PATH,
            help="A file or directory that the notebook reads. May be repeated.",
        ),
        click.option(
            "--no-sandbox", is_flag=True, help="Unsafe: run notebooks with your rights, without bubblewrap."
        ),
        click.option(
            "--same-process",
            is_flag=True,
            help="Allow tests that only work beside the student's code. Their marks can be forged.",
        ),
    ]
    options += [
        click.option(
            f"--{limit.name.replace('_', '-')}",
            metavar="N",
            type=click.FloatRange(0, 100_000, min_open=True),
            default=limit.default,
            help=f"{limit.metadata['help']}  [default: {limit.default}]",
        )
        for limit in fields(Limits)
    ]
    for option in reversed(options):
        command = option(command)
    return command


@main.command("release")
@_add_execution_options
def run_release(
    notebook: Path,
    output_directory: Path,
    include: tuple[Path, ...],
    no_sandbox: bool,
    same_process: bool,
    **limits: float,
) -> None:
    """Check an assignment's solutions, and write the students' copy."""
    start_fork_server(notebook)  # first, so that the workers' imports run in parallel with this process's
    with _convert_errors():
        assignment = Assignment.from_file(notebook, include)
        sandbox = Sandbox.prepare(Limits(**limits), not no_sandbox, [])
        release_assignment(assignment, sandbox, output_directory, same_process, _print_message)


@main.command("grade")
@_add_execution_options
@click.argument("downloads", metavar="SUBMISSIONS...", nargs=-1, type=EXISTING_PATH)
@click.option(
    "--gradebook", "sheet_path", metavar="FILE", type=PATH, help="A sheet from Canvas or Moodle to fill in."
)
@click.option("--column", help="The column of that sheet, if it has several assignments.")
@click.option("--encoding", help="For a sheet of marks or a gradebook that is not UTF-8, such as cp1252.")
@click.option(
    "--jobs",
    "n_jobs",
    metavar="N",
    type=click.IntRange(1),
    help="Submissions to run at once.  [default: one per core]",
)
def run_grade(
    notebook: Path,
    downloads: tuple[Path, ...],
    output_directory: Path,
    include: tuple[Path, ...],
    no_sandbox: bool,
    same_process: bool,
    sheet_path: Path | None,
    column: str | None,
    encoding: str | None,
    n_jobs: int | None,
    **limits: float,
) -> None:
    """Mark submissions, and write grades and feedback.

    Each of SUBMISSIONS is the zip from Canvas or Moodle, a directory with a file or a directory for each student,
    or one notebook. They are added to the class in --out. Run it again, with or without them, to merge marks.csv
    and the files in graders/: only what has changed is run again.
    """
    start_fork_server(notebook)
    with _convert_errors():
        assignment = Assignment.from_file(notebook, include)
        gradebook = Gradebook(sheet_path, assignment, column, encoding) if sheet_path else None
        sandbox = Sandbox.prepare(Limits(**limits), not no_sandbox, [notebook, *downloads, output_directory])
        GradeCommand(
            assignment=assignment,
            downloads=downloads,
            output_directory=output_directory,
            sandbox=sandbox,
            gradebook=gradebook,
            n_jobs=n_jobs or CPU_COUNT,
            allows_same_process=same_process,
            encoding=encoding,
            report=_print_message,
        ).run()


def _describe_updates(directory: Path) -> list[str]:
    if not (lessons := find_outdated_lessons(directory)):
        return []
    argument = "" if directory == Path("my-lessons") else f' "{directory}"'
    # uv sets this variable, and outside `uv run` a learner has no `mlhelpers` command.
    command = f"{'uv run ' if 'UV_RUN_RECURSION_DEPTH' in os.environ else ''}mlhelpers update{argument}"
    names = [f"  {lesson.name}" for lesson in lessons]
    return ["These have a newer version:", *names, f"To put those beside your own, run: {command}"]


def _print_message(message: str, err: bool = False) -> None:
    click.echo(escape_control_characters(message), err=err)


@contextmanager
def _convert_errors(format_message: Callable[[str], str] = str) -> Iterator[None]:
    """Turn an error that a user can cause into a message with no traceback."""
    try:
        yield
    except (OSError, ValueError) as error:
        if isinstance(error, FileExistsError | NotADirectoryError):
            message = f"{error.filename} is a file or lies under one, but a directory is needed there."
        elif isinstance(error, OSError) and error.errno == errno.ENOSPC:
            message = (
                "No space is left on the disk. No file is half written: free some space, and run this again."
            )
        else:
            message = format_message(str(error))
        raise click.ClickException(escape_control_characters(message)) from error
