"""Export a quiz as HTML pages to print."""

from collections.abc import Iterator
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from mlhelpers import __version__
from mlhelpers.questions import rendering
from mlhelpers.questions.export.quiz import Quiz

INSTRUCTIONS = "You may use a calculator and the formula sheet. Show your working."
KEY_NOTE = "A number in square brackets gives the marks for the step before it. Any other valid method earns the same."
TEMPLATES = Environment(loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined)


def name_versions(quiz: Quiz) -> list[str]:
    """Return each version's file name without its suffix, padded so that the files sort in order."""
    return [f"version-{index + 1:0{len(str(quiz.version_count))}}" for index in range(quiz.version_count)]


def describe_seed(quiz: Quiz) -> str:
    return f"Seed {quiz.seed}, mlhelpers {__version__}. Keep this from the students."


def export_pages(quiz: Quiz) -> Iterator[tuple[str, bytes]]:
    for index, name in enumerate(name_versions(quiz)):
        items = [(str(number), *item) for number, item in enumerate(quiz.get_version(index), 1)]
        yield f"papers/{name}.html", _render_page("paper.html", quiz, f"Version {index + 1}", items)
        yield f"keys/{name}.html", _render_page("key.html", quiz, f"Key to version {index + 1}", items)


def export_pool_key(quiz: Quiz) -> tuple[str, bytes]:
    """Return one key to every variant that an LMS can draw."""
    items = [
        (f"{number}.{variant_number}", pool.type, question)
        for number, pool in enumerate(quiz.pools, 1)
        for variant_number, question in enumerate(pool.variants, 1)
    ]
    return "keys/pool.html", _render_page("key.html", quiz, "Key to every variant", items)


def _render_page(template: str, quiz: Quiz, subtitle: str, items: list[Any]) -> bytes:
    texts = {"instructions": INSTRUCTIONS, "key_note": KEY_NOTE, "seed_note": describe_seed(quiz)}
    return (
        TEMPLATES.get_template(template)
        .render(vars(rendering) | texts, quiz=quiz, subtitle=subtitle, items=items)
        .encode()
    )
