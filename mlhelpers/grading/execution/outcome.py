"""The outcome of one test, or of one statement of a student's code."""

import traceback
from dataclasses import dataclass
from numbers import Real
from typing import Self

from mlhelpers.grading.assignment.rules import Rule
from mlhelpers.grading.execution.rpc import InputRequested
from mlhelpers.grading.execution.serialization import AlwaysEqualError

UNANSWERED = "No answer yet: the code still raises NotImplementedError."
SAFE_MESSAGES: dict[type, str] = {
    NotImplementedError: UNANSWERED,
    InputRequested: "The code called input(), and nobody is there to type.",
    AlwaysEqualError: "The code gave back an object that claims to equal everything.",
}


@dataclass(frozen=True)
class Outcome:
    points: float = 0
    failure: str = ""  # may hold anything that the student's code or a test said
    has_safe_message: bool = False  # `failure` is a fixed sentence, which the student may read
    is_final: bool = False  # no second opinion is needed
    is_hidden: bool = False  # it failed on a hidden line
    is_stalled: bool = False  # it ran out of time on the clock, which may be the machine's fault
    lacks_module: bool = False  # it needs a module that could not be imported
    rule: Rule | None = None  # of the hidden check that failed
    pending_reason: str = ""  # why a person has to decide

    @classmethod
    def from_value(cls, value: object, points: float) -> Self:
        """Award `points`. As in nbgrader, a test whose last expression is a smaller number awards that number."""
        if isinstance(value, Real) and not isinstance(value, bool) and 0 <= float(value) < points:
            return cls(float(value), "The test gave partial credit.", has_safe_message=True)
        return cls(points)

    @classmethod
    def from_error(cls, error: BaseException, *context: str) -> Self:
        if message := SAFE_MESSAGES.get(type(error)):
            return cls(0, message, has_safe_message=True, is_final=True)
        description = "".join(traceback.format_exception_only(error)).strip()[:2000]
        return cls(0, "\n".join([*context, description]))
