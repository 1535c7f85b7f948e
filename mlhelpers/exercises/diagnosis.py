"""Diagnose an incorrect function. A cause is named only if it explains every input that failed."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from mlhelpers.exercises.adapters import EMPTY_AXES, HAS_LABELS, NAMED_LINES
from mlhelpers.exercises.calls import CallResult, Function, call_on_cases
from mlhelpers.exercises.values import are_equal


class Failure(NamedTuple):
    call: CallResult
    expected: Any


def find_known_mistake(calls: Sequence[CallResult], mistakes: Mapping[str, Function]) -> str | None:
    """The reply to the mistake that behaves as the learner's function did, on every input."""
    if all(call.error for call in calls):
        return None  # a misspelt name does that too
    for reply, mistake in mistakes.items():
        # A few inputs rule out most mistakes, and save the time of trying them all.
        if behaves_like(mistake, calls[::20]) and behaves_like(mistake, calls):
            return reply
    return None


def behaves_like(mistake: Function, calls: Sequence[CallResult]) -> bool:
    imitations = call_on_cases(mistake, [call.case for call in calls])
    return all(map(CallResult.behaves_like, calls, imitations, strict=False))


def find_common_cause(failures: Sequence[Failure]) -> str | None:
    """Return the explanation of a mistake that could happen in any exercise, or None."""
    calls = [failure.call for failure in failures]
    if all(isinstance(call.error, RecursionError) for call in calls):
        return "Your function keeps calling itself. It needs a case that stops, and a smaller job each time."
    if all(call.shadowed_name and "not callable" in str(call.error) for call in calls):
        name = calls[0].shadowed_name
        return (
            f"Your variable `{name}` hides Python's own `{name}` function. Give the variable another name. "
            f"If you set it outside this function, also run `del {name}` once."
        )
    if all("ellipsis" in str(call.error) or "Ellipsis" in repr(call.result) for call in calls):
        return "The three dots `...` are still in your code, where a value should be. Replace them."
    if all(re.search("truth value|ufunc 'bitwise_", str(call.error)) for call in calls):
        if re.search(r"\b(and|or)\b|[&|]", calls[0].line):
            return (
                "`and` and `or` need a single True or False, and so cannot use an array. Combine masks with "
                "`&` and `|`, and put each comparison in round brackets: `(a == 1) & (b == 2)`."
            )
        if re.search(r"\[[^]]*\bnot (?!in\b)", calls[0].line):
            return (
                "`not` needs a single True or False. To swap True and False in a whole mask, write `~mask`."
            )
        return (
            "Python needed a single True or False here, and got an array. Say what you want to know about "
            "it: `len(a) == 0` asks whether it is empty, and `a.any()` whether any item is True."
        )
    if any(call.error for call in calls):
        return None
    if all(call.result is None and call.printed for call in calls):
        return "Your function printed something but returned no answer. Hand it back with `return`."
    if all(are_equal([expected], call.result) for call, expected in failures):
        return "The value is right, but it is inside a list or an array. Return the value itself."
    if all(are_equal(expected, [call.result]) for call, expected in failures):
        return "Return a list or an array, even when it has only one item."
    if all(are_equal(expected, call.result, tolerance=0.006) for call, expected in failures):
        return "That is very close. If you rounded something, leave it unrounded."
    return None


def find_plot_cause(failures: Sequence[Failure]) -> str | None:
    """Return what is missing from every plot that failed, or None."""
    drawings = [failure.call.result for failure in failures]
    if all(drawing == EMPTY_AXES for drawing in drawings):
        return (
            "Nothing was drawn on the `ax` that your function was given. Call its methods, such as `ax.plot`, "
            "and do not make new axes or use `plt` inside the function."
        )
    if not all(isinstance(drawing, dict) for drawing in drawings):
        return None
    if all(drawing.get(NAMED_LINES) == {} for drawing in drawings):
        return "No line is named in a legend. Give each line a `label`, and call `ax.legend()`."
    if not any(drawing[HAS_LABELS] for drawing in drawings):
        return "An axis has no label. Call both `ax.set_xlabel` and `ax.set_ylabel`."
    return None
