"""Summarize a learner's solved exercises, and choose the next one."""

import re
from dataclasses import dataclass
from html import escape
from os import PathLike
from pathlib import Path

from mlhelpers.lab.notebook import Notebook, read_course_notebooks, read_learner_notebooks
from mlhelpers.lab.records import find_kernel_directory, migrate_saved_outputs, read_solved_exercises

DEFAULT_DIRECTORY = Path("my-lessons")
CHECK_CALL = re.compile(r'ml\.exercise\("(\w+)"\)\.check')
MIN_INPUT_COUNT = 20  # 0.1.0 checked an answer on fewer inputs than this


@dataclass(frozen=True)
class Lesson:
    title: str
    solved: list[str]
    unsolved: list[str]


@dataclass(frozen=True, repr=False)
class Progress:
    """What `ml.progress()` returns.

    Attributes
    ----------
    lessons : list
        Each has a `title`, and the names of its `solved` and `unsolved` exercises.
    next : Lesson or None
        The first with an unsolved exercise, counting from the lesson that was last worked on.
    """

    lessons: list[Lesson]
    next: Lesson | None
    warnings: list[str]

    @property
    def summary(self) -> str:
        solved = sum(len(lesson.solved) for lesson in self.lessons)
        total = solved + sum(len(lesson.unsolved) for lesson in self.lessons)
        if self.next is None:
            return f"You have solved all {total} exercises."
        return f"You have solved {solved} of {total} exercises. Next: {self.next.unsolved[0]}, in {self.next.title}."

    def __repr__(self) -> str:
        rows = self._build_rows()
        width = max(len(title) for title, _, _ in rows)
        table = [f"{title:{width}}  {score}  {names}".rstrip() for title, score, names in rows]
        return "\n".join([*table, "", self.summary, *self.warnings])

    def _repr_html_(self) -> str:
        def render_cells(tag: str, cells: tuple[str, ...]) -> str:
            return "".join(f'<{tag} style="text-align: left">{escape(cell)}</{tag}>' for cell in cells)

        rows = [
            render_cells("th", ("Lesson", "Solved", "")),
            *(render_cells("td", row) for row in self._build_rows()),
        ]
        table = "".join(f"<tr>{row}</tr>" for row in rows)
        paragraphs = "".join(f"<p>{escape(sentence)}</p>" for sentence in [self.summary, *self.warnings])
        return f'<div class="tex2jax_ignore">{paragraphs}<table style="margin-left: 0">{table}</table></div>'

    def _build_rows(self) -> list[tuple[str, str, str]]:
        return [
            (
                lesson.title,
                f"{len(lesson.solved)} of {len(lesson.solved + lesson.unsolved)}",
                ", ".join(lesson.solved),
            )
            for lesson in self.lessons
        ]


def progress(directory: str | PathLike[str] | None = None) -> Progress:
    """List the exercises that you have solved, and the next one.

    An exercise counts from the moment that its check says "Right.", even if you clear that output later.

    Parameters
    ----------
    directory : path, optional
        The directory of your lessons. By default, `my-lessons` if it exists, or else that of the running notebook.

    Examples
    --------
    >>> from mlhelpers.bundle import bundled
    >>> progress(bundled("notebooks")).lessons[0]
    Lesson(title='00 Start here', solved=[], unsolved=['field_guide', 'count_errors', 'best_cut'])
    """
    directory = Path(directory).expanduser() if directory else _find_default_directory()
    notebooks, unreadable_paths = read_learner_notebooks(directory)
    if not notebooks and not unreadable_paths:
        raise FileNotFoundError(
            f"There are no lessons in {directory.resolve()}. Name the directory that holds yours, "
            "or start with `mlhelpers lab`."
        )
    migrate_saved_outputs(directory, notebooks)
    input_counts = read_solved_exercises(directory, notebooks)

    lessons = []
    for notebook in read_course_notebooks():
        if names := _find_exercise_names(notebook):
            title = re.sub("# |· |`", "", notebook.sources[0].splitlines()[0])
            solved = [name for name in names if name in input_counts]
            lessons.append(Lesson(title, solved, [name for name in names if name not in solved]))

    warnings = [f"{path.name} cannot be read as a notebook." for path in unreadable_paths]
    solved = [*lesson.solved for lesson in lessons]
    if weakly_checked := [name for name in solved if input_counts[name] < MIN_INPUT_COUNT]:
        warnings.append(
            f"An older check passed these on only a few inputs, so run them again: {', '.join(weakly_checked)}."
        )
    return Progress(lessons, _find_next_lesson(lessons, find_latest_notebook(notebooks)), warnings)


def list_worked_lessons() -> list[int]:
    """Return the numbers of the learner's lessons that have a solved exercise, or an exercise that was run."""
    directory = _find_default_directory()
    notebooks, _ = read_learner_notebooks(directory)
    attempted = {*read_solved_exercises(directory, notebooks)}
    attempted |= {
        *CHECK_CALL.findall(source) for notebook in notebooks for source in notebook.executed_sources
    }
    lessons = [notebook for notebook in read_course_notebooks() if notebook.name[:2].isdigit()]
    return [int(lesson.name[:2]) for lesson in lessons if attempted & {*_find_exercise_names(lesson)}]


def find_latest_notebook(notebooks: list[Notebook]) -> Notebook | None:
    """Return the most recently saved of the lessons and assignments that were executed or edited."""
    course_versions = {notebook.version for notebook in read_course_notebooks()}
    modified = [
        notebook
        for notebook in notebooks
        if (notebook.original_version or _find_exercise_names(notebook))
        and (
            notebook.executed_sources or notebook.version not in {notebook.original_version, *course_versions}
        )
    ]
    return max(modified, key=lambda notebook: notebook.path.stat().st_mtime, default=None)


def _find_default_directory() -> Path:
    return DEFAULT_DIRECTORY if DEFAULT_DIRECTORY.is_dir() else find_kernel_directory() or DEFAULT_DIRECTORY


def _find_exercise_names(notebook: Notebook) -> list[str]:
    return [*CHECK_CALL.findall(source) for source in notebook.sources]


def _find_next_lesson(lessons: list[Lesson], latest: Notebook | None) -> Lesson | None:
    """Search from the `latest` lesson and wrap around, because the short path skips some lessons."""
    names = set(_find_exercise_names(latest)) if latest else set()
    start = next((i for i, lesson in enumerate(lessons) if names & {*lesson.solved, *lesson.unsolved}), 0)
    return next((lesson for lesson in lessons[start:] + lessons[:start] if lesson.unsolved), None)
