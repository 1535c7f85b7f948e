"""The three kinds of answer. Each parses a typed response, compares it, and formats its own value."""

import re
import unicodedata
from dataclasses import dataclass, replace
from string import ascii_lowercase
from typing import Self

from mlhelpers.questions.formatting import join_values, round_half_up

MAX_RESPONSE_LENGTH = 200
# Added to each tolerance, so that a response at the end of the range passes in any system's floating point.
TOLERANCE_MARGIN = 0.0002
DECIMAL = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)"
NUMBER_RESPONSE = re.compile(
    r"(?:[a-z]\w* ?[=:≈]|[=≈~]|about )? ?"
    rf"(?P<sign>[-+])? ?(?:(?P<whole>\d+) (?=\d+ ?/))?(?P<numerator>{DECIMAL}(?:e-?\d{{1,2}})?)"
    rf"(?: ?(?:/|÷|out of|of|in) ?(?P<denominator>{DECIMAL}))?"
    r" ?(?P<percent>%|per ?cent)?"
    r"(?: ?(?:bits?|days?|errors?|examples?|leaves|models?|points?|s|seconds?|thresholds?))?\.?"
)
GROUPED_INTEGER = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[.,' ]\d{3})+(?!\d)")

type Answer = Number | Integers | Choice


class UnclearResponseError(ValueError):
    """A response cannot be read, so it is neither right nor wrong. The message asks for it again."""


@dataclass(frozen=True)
class Number:
    """A numeric answer.

    Parameters
    ----------
    value : float
        The exact value.
    decimals : int, default 0
        The rounding that the question asks for.
    tolerance : float, optional
        The largest accepted distance from the rounded value. By default, it is one unit of the last decimal if
        `value` needs rounding. Otherwise it is less than half a unit, and 0 for an integer answer.

    Examples
    --------
    >>> answer = Number(0.75, decimals=2)
    >>> [answer.accepts(response) for response in ["0,75", "75%", "3/4", "0.76"]]
    [True, True, True, False]
    """

    value: float
    decimals: int = 0
    tolerance: float | None = None

    @property
    def rounded_value(self) -> float:
        return round_half_up(self.value, self.decimals)

    @property
    def max_error(self) -> float:
        """The largest accepted distance from `rounded_value`, in practice and in an LMS."""
        if self.tolerance is not None:
            return self.tolerance + TOLERANCE_MARGIN
        unit = 10.0**-self.decimals
        if abs(self.value - self.rounded_value) > 1e-9:
            return unit + TOLERANCE_MARGIN
        return (0.4 * unit if self.decimals else 0) + TOLERANCE_MARGIN

    @property
    def instruction(self) -> str:
        if self.decimals == 0:
            return "Give a whole number."
        return f"Give a number, rounded to {self.decimals} decimal{'s' * (self.decimals > 1)}."

    @property
    def text(self) -> str:
        return self._format(self.rounded_value)

    @property
    def accepted_range(self) -> str:
        """The lowest and highest accepted values that have `decimals` decimals, or "" if there is only one."""
        unit = 10.0**-self.decimals
        radius = self.max_error // unit * unit
        low, high = (self._format(self.rounded_value + offset) for offset in (-radius, radius))
        return f"{low} to {high}" if radius else ""

    def replace_value(self, value: float) -> Self:
        return replace(self, value=value)

    def overlaps(self, other: Self) -> bool:
        return abs(self.rounded_value - other.rounded_value) <= self.max_error + other.max_error

    def accepts(self, response: str) -> bool:
        """Return whether some reading of `response` is within the tolerance. "1,600" has two readings."""
        readings = parse_number(response)
        if any(map(self._contains, readings)):
            return True
        if 0 < self.value <= 1 < readings[0] and self.decimals and self._contains(readings[0] / 100):
            raise UnclearResponseError("If that is a percentage, add the % sign.")
        return False

    def _contains(self, value: float) -> bool:
        return abs(value - self.rounded_value) <= self.max_error

    def _format(self, value: float) -> str:
        return f"{round_half_up(value, self.decimals):.{self.decimals}f}".replace("-", "−")


@dataclass(frozen=True)
class Integers:
    """An answer that is a sequence of integers, such as a shape or an array of indices.

    >>> [Integers([2, 6]).accepts(response) for response in ["(2, 6)", "2x6", "[2 6]", "6, 2"]]
    [True, True, True, False]
    """

    value: list[int]
    instruction = "Give whole numbers, in order, separated by commas."
    accepted_range = ""

    @property
    def text(self) -> str:
        return join_values(self.value, ", ")

    def replace_value(self, value: list[int]) -> Self:
        return replace(self, value=value)

    def overlaps(self, other: Self) -> bool:
        return self.value == other.value

    def accepts(self, response: str) -> bool:
        text = re.sub(r"(?:np\.)?array|shape|and|by|[][(){}=,;x×*]|\.0*(?!\d)", " ", _normalize(response))
        tokens = text.split()
        lacks_separators = (
            len(tokens) == 1 and len(self.value) > 1 and tokens[0] == "".join(map(str, self.value))
        )
        if not tokens or lacks_separators or not all(re.fullmatch(r"-?\d+", token) for token in tokens):
            raise UnclearResponseError("Type whole numbers with commas between them, such as 4, 0, 7.")
        return [int(token) for token in tokens] == self.value


@dataclass(frozen=True)
class Choice:
    """An answer that is one of `options`. A response is its letter or its text.

    >>> [Choice("dog", ["cat", "dog"]).accepts(response) for response in ["b", "(B)", "Dog", "a"]]
    [True, True, True, False]
    """

    value: str
    options: list[str]
    instruction = "Choose one."
    accepted_range = ""

    def __post_init__(self) -> None:
        if self.options.count(self.value) != 1 or not 2 <= len(set(self.options)) == len(self.options) <= 26:
            raise ValueError(f"options must be 2 to 26 different texts that include value={self.value!r}.")

    @property
    def options_by_letter(self) -> dict[str, str]:
        return dict(zip(ascii_lowercase, self.options, strict=False))

    @property
    def text(self) -> str:
        return f"({ascii_lowercase[self.options.index(self.value)]}) {self.value}"

    def replace_value(self, value: str) -> Self:
        return replace(self, value=value)

    def overlaps(self, other: Self) -> bool:
        return self.value == other.value

    def accepts(self, response: str) -> bool:
        def simplify(text: str) -> str:
            return re.sub(r"[\s`().]", "", _normalize(text))

        for letter, option in self.options_by_letter.items():
            if simplify(response) in (letter, simplify(option), letter + simplify(option)):
                return option == self.value
        raise UnclearResponseError(f"Type one letter: {join_values(self.options_by_letter, ' or ')}.")


def parse_number(response: str) -> list[float]:
    """Return each value that `response` may mean. Raise UnclearResponseError if it has none.

    >>> parse_number("0,97 bits"), parse_number("−1½"), parse_number("1,600")
    ([0.97], [-1.5], [1.6, 1600.0])
    """
    text, readings = _normalize(response), []
    if match := NUMBER_RESPONSE.fullmatch(text):
        whole, numerator, denominator = (
            float((match[name] or default).replace(",", "."))
            for name, default in [("whole", "0"), ("numerator", ""), ("denominator", "1")]
        )
        if denominator:
            scale = (-1 if match["sign"] == "-" else 1) / (100 if match["percent"] else 1)
            readings.append((whole + numerator / denominator) * scale)
    ungrouped = GROUPED_INTEGER.sub(lambda digits: re.sub(r"\D", "", digits[0]), text)
    match = NUMBER_RESPONSE.fullmatch(ungrouped) if ungrouped != text else None
    if match and match["numerator"].isdigit() and not any(match.group("sign", "denominator", "percent")):
        readings.append(float(match["numerator"]))
    if not readings:
        raise UnclearResponseError("Type one number, such as 0.25, 25% or 1/4.")
    return readings


def _normalize(response: str) -> str:
    if len(response) > MAX_RESPONSE_LENGTH:
        raise UnclearResponseError("Type only the final answer.")
    # NFKC would turn "1½" into "11⁄2" and "2²" into "22", so a space goes before those characters.
    text = unicodedata.normalize("NFKC", re.sub("([¼-¾⅐-⅞⁰-⁹¹²³])", r" \1", response)).casefold()
    text = text.translate(str.maketrans("\u2212\u2013\u2044\u00b7\u066b\u3001\u3002", "--/..,."))
    return " ".join(text.split())
