"""Find the `<details>` elements in which a Markdown cell keeps its answers."""

import re
from typing import NamedTuple

from mlhelpers.utils.formulas import CODE_SPAN

TOKEN = re.compile(
    rf"{CODE_SPAN}|<!--.*?-->|(?P<open><details\b[^>]*>)|(?P<close></details\s*>)", re.I | re.S
)
SUMMARY = re.compile(r"\s*<summary\b[^>]*>(.*?)</summary\s*>", re.I | re.S)
# A summary that only names the control, such as "Show the answer" or "Hint 2".
LABEL_WORDS = (
    "a|an|and|answers?|check|click|details|expand|explanation|for|here|hints?|key|mark|marking|me|model"
)
LABEL_WORDS += "|open|part|question|reveal|scheme|see|show|solutions?|the|to|view|worked|working|your"
LABEL = re.compile(rf"(?:<[^>]*>|[\W_]|(?<=hint )\d|\b(?:{LABEL_WORDS})\b)*+", re.I)


class Details(NamedTuple):
    summary: str
    body: str

    @property
    def has_question(self) -> bool:
        return re.sub(r"<[^>]*>|[*_]", "", self.summary).rstrip().endswith("?") and not self.has_label

    @property
    def has_label(self) -> bool:
        return bool(LABEL.fullmatch(re.sub(r"\(\w\)", "", self.summary)))


def split_details(source: str) -> list[str | Details]:
    """Split `source` into its outermost `<details>` elements and the text around them.

    >>> split_details("1 + 1?<details open><summary>Answer</summary>2</details>And 2 + 2?")
    ['1 + 1?', Details(summary='Answer', body='2'), 'And 2 + 2?']
    """
    parts: list[str | Details] = []
    depth = start = 0
    for token in TOKEN.finditer(source):
        depth += bool(token["open"]) - bool(token["close"])
        text = source[start : token.start()]
        if depth < 0:
            raise ValueError("has a </details> with no <details> before it")
        if token["open"] and depth == 1:
            parts.append(text)
            start = token.end()
        elif token["close"] and depth == 0:
            summary = SUMMARY.match(text)
            parts.append(Details(summary[1], text[summary.end() :]) if summary else Details("", text))
            start = token.end()
    if depth:
        raise ValueError("has a <details> with no </details> after it")
    return [*parts, source[start:]]


def remove_comments(source: str) -> str:
    return TOKEN.sub(lambda token: "" if token[0].startswith("<!--") else token[0], source)


def expand_details(source: str, css_class: str = "") -> str:
    """Open each answer in `source`. A label is dropped, and a question in a summary precedes its answer."""

    def expand(details: Details) -> str:
        question = f"\n\n{details.summary}\n\n" if details.has_question else ""
        lead = "" if details.has_question or details.has_label else f"\n\n{details.summary}\n\n"
        body = expand_details(details.body)
        attribute = f' class="{css_class}"' if css_class else ""
        return f"{question}<details open{attribute}><summary></summary>{lead}{body}</details>"

    return "".join(part if isinstance(part, str) else expand(part) for part in split_details(source))
