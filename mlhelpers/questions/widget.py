"""The practice widget. Its state and verdicts are here, and `widget.js` only displays them."""

from pathlib import Path
from typing import Any

from anywidget import AnyWidget
from traitlets import Dict

from mlhelpers.questions.answers import UnclearResponseError
from mlhelpers.questions.catalogue import format_lessons, select_types
from mlhelpers.questions.rendering import (
    MISTAKE_INTRODUCTION,
    format_answer,
    format_options,
    format_question,
    format_steps,
    render_html,
    render_image,
    render_inline_html,
)
from mlhelpers.questions.scheduling import PracticeQueue


class PracticeView(AnyWidget):
    _esm = Path(__file__).with_name("widget.js").read_text()
    _css = Path(__file__).with_name("widget.css").read_text()
    state: Any = Dict().tag(sync=True)


class Practice:
    """What `ml.practice()` returns.

    Attributes
    ----------
    question : Question
        The one that is displayed.
    feedback : str
        The Markdown that is displayed below it.
    """

    def __init__(self, lessons: list[int], seed: int) -> None:
        self._lessons, self._queue = lessons, PracticeQueue(select_types(lessons), seed)
        self._right_count = self._answered_count = self._number = 0
        self.widget = PracticeView()
        self.widget.on_msg(self._handle_message)
        self.show_next()

    @property
    def score(self) -> str:
        return f"{self._right_count} right out of {self._answered_count}"

    def show_next(self) -> None:
        self._type, self.question = self._queue.pop_question()
        self._number += 1
        self._update_view("open", "")

    def submit(self, response: str) -> None:
        """Judge `response`, and show the solution. One that cannot be read is asked for again, at no cost."""
        if self._status != "open":
            return
        try:
            is_right = self.question.answer.accepts(response)
            misconception = "" if is_right else self.question.find_misconception(response)
        except UnclearResponseError as error:
            self._update_view("open", str(error))
            return
        if is_right:
            self._finish_question("right", "**Right.**")
        else:
            lead = "" if format_options(self.question) else MISTAKE_INTRODUCTION
            self._finish_question(
                "missed", f"**Not this time.** {lead + misconception if misconception else ''}"
            )

    def show_solution(self) -> None:
        if self._status == "open":
            self._finish_question("missed", "**Here is how.**")

    def _finish_question(self, status: str, verdict: str) -> None:
        self._answered_count += 1
        self._right_count += status == "right"
        paragraphs = [
            verdict,
            format_steps(self.question, with_marks=False),
            f"Answer: {format_answer(self.question)}",
        ]
        if status == "missed":
            self._queue.schedule_repeat(self._type)
            paragraphs.append(
                f"This is from lesson {self._type.lesson:02}. Another like it will come up soon."
            )
        self._update_view(status, "\n\n".join(paragraphs))

    def _update_view(self, status: str, feedback: str) -> None:
        self._status, self.feedback = status, feedback
        self.widget.state = {
            "number": self._number,
            "status": status,
            "score": self.score if self._answered_count else "",
            "question": render_html(format_question(self.question, render_image(self.question.figure))),
            "options": list(map(render_inline_html, format_options(self.question))),
            "feedback": render_html(feedback),
        }

    def _handle_message(self, _widget: Any, message: dict[str, Any], _buffers: Any) -> None:
        if message["number"] != self._number:  # a second click, sent before the next question arrived
            return
        match message["action"]:
            case "submit":
                self.submit(message["response"])
            case "solution":
                self.show_solution()
            case "next":
                self.show_next()

    def __repr__(self) -> str:
        noun = "lessons" if len(self._lessons) > 1 else "lesson"
        return f"Practice on {noun} {format_lessons(self._lessons)}. To get the questions, run this cell in Jupyter."

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """Return the live widget, and a notice for readers who have no kernel."""
        data, _metadata = self.widget._repr_mimebundle_() or ({}, {})
        return data | {
            "text/plain": repr(self),
            "text/html": f'<p class="mlhelpers-practice-notice">{self!r}</p>',
        }
