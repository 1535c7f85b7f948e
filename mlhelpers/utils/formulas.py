"""Find the TeX formulas in Markdown, and render them as MathML."""

import re
from collections.abc import Callable

lazy from latex2mathml.converter import convert

CODE_SPAN = r"```.*?```|`[^`]*`"
CODE_OR_FORMULA = re.compile(rf"{CODE_SPAN}|\$\$(.+?)\$\$|\$([^$\s][^$\n]*?)(?<!\s)\$", re.DOTALL)
PLACEHOLDER = "\ue000"  # a character for private use

type FormulaRenderer = Callable[[str, bool], str]  # takes the TeX, and whether it is a block


def replace_formulas(source: str, render_formula: FormulaRenderer) -> str:
    """Replace each formula in the Markdown `source` that is outside code.

    >>> replace_formulas("$x$ and `$y$`", lambda formula, is_block: formula.upper())
    'X and `$y$`'
    """

    def replace_match(match: re.Match[str]) -> str:
        block, inline = match.groups()
        return render_formula(block or inline, bool(block)) if block or inline else match[0]

    return CODE_OR_FORMULA.sub(replace_match, source)


def render_mathml(formula: str, is_block: bool) -> str:
    """Convert TeX to MathML, which browsers render without a script, in the speaker's window too."""
    mathml = convert(formula, display="block" if is_block else "inline")
    # As operators, the two bars of |x| would get unequal spacing.
    return re.sub(r"<mo[^>]*>(&#x0007C;|\|)</mo>", "<mi>&#x7C;</mi>", mathml)


def convert_markdown(source: str, convert_text: Callable[[str], str], render_formula: FormulaRenderer) -> str:
    """Apply `convert_text` to `source` with its formulas set aside, so that their TeX is not read as Markdown.

    >>> convert_markdown("a $b$", str.upper, lambda formula, is_block: f"[{formula}]")
    'A [b]'
    """
    formulas = []

    def store_formula(formula: str, is_block: bool) -> str:
        formulas.append(render_formula(formula, is_block))
        return f"{PLACEHOLDER}{len(formulas) - 1}{PLACEHOLDER}"

    html = convert_text(replace_formulas(source.replace(PLACEHOLDER, ""), store_formula))
    replacements = {f"{PLACEHOLDER}{index}{PLACEHOLDER}": formula for index, formula in enumerate(formulas)}
    return re.sub(rf"{PLACEHOLDER}\d+{PLACEHOLDER}", lambda match: replacements.get(match[0], ""), html)
