"""The lines that delimit solutions, hidden tests and mark schemes, and lines that only resemble them."""

import re
import unicodedata
from difflib import get_close_matches

# nbgrader accepts the upper-case form anywhere in a line. Any other case is accepted on a line of its own.
_DELIMITER = r"(BEGIN|END)[ _]+(SOLUTION|HIDDEN[ _]+TEST|MARK[ _]+SCHEME)"
MARKER = re.compile(rf"{_DELIMITER}|(?i:^\W*{_DELIMITER}S?\W*$)")

EDGE_WORDS = ["begin", "begins", "beginning", "start", "starts", "end", "ends", "stop"]
SECRET_WORDS = ["solution", "hidden", "secret", "private", "rubric", "marking", "scheme", "mark", "grading"]
# These also occur in ordinary comments, such as "# end of test", so they count only in a decorated line.
AMBIGUOUS_WORDS = ["test", "answer", "key"]
# After a subject, any other word shows an ordinary phrase, such as "# start hidden layer".
QUALIFIERS = [
    "for",
    "to",
    "part",
    "code",
    "block",
    "section",
    "region",
    "case",
    "check",
    "assert",
    "question",
]
DECORATION = re.compile(r"##+(?! *[A-Z][a-z])|==|--|%%|//|\*\*\*|[<\[{\\]")
JOINED_WORDS = re.compile(r"^(begin|end)(?=solution|hidden|mark)")


def resembles_marker(line: str, is_code: bool) -> bool:
    """Whether `line` appears to delimit something that students must not see.

    That is so if a word such as BEGIN is next to a word such as HIDDEN, at the start or the end of the line. In
    code, only comments and decorated lines are examined.

    >>> [resembles_marker(line, True) for line in ("# Begin hiden tests: edge cases", "# SOLUTION START")]
    [True, True]
    >>> [resembles_marker(line, True) for line in ("end = solution(x)", "# Start with the solution above")]
    [False, False]
    """
    text = _extract_text(line, is_code)
    # Drop the leading punctuation, and a remark after the second word, as in "begin solution: part 2".
    phrase = re.sub(
        r"^(\w+\W+\w.*?)(?:[:(,]| - ).*", r"\1", re.sub(r"^[\W_]+", "", text).lower().replace("_", " ")
    )
    words = re.findall(r"[^\W\d_]+", JOINED_WORDS.sub(r"\1 ", phrase))
    words = [word for word in words if word not in ("of", "the", "here")]
    if len(words) < 2:
        return False
    if words[-1] in EDGE_WORDS and len(words) <= 3:
        words = [words[-1], *words[:-1]]
    edge, *subjects = words
    if text.isupper() or DECORATION.match(text):
        is_edge = edge in EDGE_WORDS or sorted(edge) == sorted("end") or _matches_any([edge], ["begin"])
        return is_edge and _matches_any(subjects[:2], SECRET_WORDS + AMBIGUOUS_WORDS)
    is_marker_phrase = not subjects[1:] or _matches_any(
        subjects[1:2], SECRET_WORDS + AMBIGUOUS_WORDS + QUALIFIERS
    )
    return edge in EDGE_WORDS and _matches_any(subjects[:1], SECRET_WORDS) and is_marker_phrase


def announces_hidden_tests(line: str) -> bool:
    """Whether a line of code is a comment that says only "hidden" or "hidden tests"."""
    return bool(re.fullmatch(r"\W+hidden(\W+tests?)?\W*", _extract_text(line, is_code=True), re.I))


def has_marker_syntax(line: str, is_code: bool) -> bool:
    """Whether `line` is punctuation followed by BEGIN or END in capitals, whatever comes next.

    >>> has_marker_syntax("### BEGIN PART 2", True), has_marker_syntax("END = 3", True)
    (True, False)
    """
    return bool(re.match(r"\W+(BEGIN|END)(?![A-Za-z])", _extract_text(line, is_code)))


def _extract_text(line: str, is_code: bool) -> str:
    """Normalize look-alike characters, and drop invisible ones. Of a line of code, keep only the comment."""
    line = "".join(c for c in unicodedata.normalize("NFKC", line) if unicodedata.category(c) != "Cf").strip()
    if not is_code or re.match(r"==|--|%%|//|<!", line):
        return line
    return line[line.index("#") :] if "#" in line else ""


def _matches_any(words: list[str], subjects: list[str]) -> bool:
    """Tolerate a plural, or a typing error after the first letter."""
    return any(
        word[0] == match[0] for word in words for match in get_close_matches(word, subjects, cutoff=0.8)
    )
