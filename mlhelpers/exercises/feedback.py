"""The feedback of an exercise, as text and as HTML."""

import re
from dataclasses import dataclass
from html import escape
from typing import Literal

Status = Literal["not attempted", "not fixed", "right", "not yet", "hint", "solution"]

COLOURS = {"not attempted": "#999999", "not fixed": "#999999", "right": "#009e73", "not yet": "#e69f00"}


@dataclass(frozen=True, repr=False)
class Feedback:
    """A status and a message, with an optional listing of code or values, and an optional closing line."""

    status: Status
    message: str
    listing: str = ""
    closing: str = ""
    folded: tuple[
        Feedback, ...
    ] = ()  # the hints and the solution, which take the place of `closing` in a page

    def __repr__(self) -> str:
        parts = [f"{self.status.capitalize()}. {self.message}", self.listing, self.closing]
        return "\n".join(part for part in parts if part)

    def _repr_html_(self) -> str:
        # Only the edge has a colour, so the note follows the notebook's theme.
        edge = f"border-left: 5px solid {COLOURS.get(self.status, '#56b4e9')}; padding: 0.3em 0.9em"
        title = f"<b>{self.status.capitalize()}.</b>"
        return f'<div class="tex2jax_ignore" style="{edge}">{title} {self._render_body()}</div>'

    def _render_body(self) -> str:
        parts = [_render_prose(self.message)]
        if self.listing:
            parts.append(f'<pre style="margin: 0.6em 0">{escape(self.listing)}</pre>')
        for number, feedback in enumerate(self.folded, 1):
            title = f"Hint {number}" if feedback.status == "hint" else "A solution"
            parts.append(
                f'<details><summary style="cursor: pointer">{title}</summary>'
                f'<div style="margin: 0.3em 1.2em">{feedback._render_body()}</div></details>'
            )
        if self.closing and not self.folded:
            parts.append(f"<div>{_render_prose(self.closing)}</div>")
        return "".join(parts)


def _render_prose(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))
