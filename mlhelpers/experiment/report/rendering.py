"""Render the findings of an experiment as text, as HTML and as files."""

import json
import re
from base64 import b64encode
from collections.abc import Callable, Sequence
from io import BytesIO

lazy from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from mlhelpers.experiment.findings import Findings
from mlhelpers.experiment.metrics import BalancedAccuracy
from mlhelpers.experiment.report import wording
from mlhelpers.experiment.single_split import SingleSplit
from mlhelpers.model_selection.metrics import accuracy
from mlhelpers.models.tree.formatting import format_condition, format_prediction, format_samples
lazy from mlhelpers import plot

READER_ARGUMENTS = "target|encoding|header|categories|missing|separator|decimal|dayfirst|sheet"
ARGUMENT = re.compile(f"`({READER_ARGUMENTS}|keep|drop|group|time|shuffled|all_rows|task)`")
PAIRED_FLAGS = {"header": "--header LINE or --no-header", "dayfirst": "--dayfirst or --monthfirst"}


def convert_arguments_to_flags(message: str) -> str:
    """Messages name the `arguments` of `load_table` and `compare`. Replace them with the command's flags.

    >>> convert_arguments_to_flags("Set `all_rows`, or rename the `cell`.")
    'Set --all-rows, or rename the `cell`.'
    """
    return ARGUMENT.sub(lambda match: PAIRED_FLAGS.get(match[1], f"--{match[1].replace('_', '-')}"), message)


def render_text(findings: Findings, split: SingleSplit | None = None) -> str:
    lines, metric = [], findings.measure
    if split:
        lines.append(split.description)
        for line, matrix in split.results:
            lines += [f"\n{line}"] if matrix is None else [f"\n{line}", matrix.to_string()]
        lines.append("")
    lines += [wording.describe_verdict(findings), wording.describe_best_model(findings), ""]
    lines += [wording.describe_method(findings), f"{metric.name.capitalize()}:"]
    lines += [
        f"  {name:18} {metric.format_score(score):>7}{extra}" for name, score, extra in _list_scores(findings)
    ]
    if isinstance(metric, BalancedAccuracy):
        lines += [
            f"\nThe {findings.best}, class by class:",
            *(f"  {line}" for line in wording.describe_classes(findings)),
        ]
    if findings.winner:
        lines.append(
            f"\nThe most useful features: {', '.join(map(repr, findings.importances.index[:5].tolist()))}."
        )
    return "\n".join([*lines, *(f"\nNote: {note}" for note in wording.list_notes(findings))])


def _list_scores(findings: Findings) -> list[tuple[str, float, str]]:
    """Return each name and score. Beside a balanced accuracy, the third element gives the plain accuracy."""
    validator, rows = findings.headline.validator, []
    predictions = {
        "median baseline" if findings.is_regression else "majority baseline": validator.baseline_predictions
    }
    predictions |= {name: result.y_pred for name, result in findings.headline.predictions.items()}
    for name, y_pred in predictions.items():
        is_balanced = isinstance(findings.measure, BalancedAccuracy)
        extra = f" ({accuracy(validator.y_true, y_pred):.1%} of all rows)" if is_balanced else ""
        rows.append((name, validator.score(y_pred), extra))
    return rows


def render_html(
    findings: Findings,
    split: SingleSplit | None = None,
    curve: tuple[bytes, str] | None = None,
    warnings: Sequence[str] = (),
    format_note: Callable[[str], str] = str,
) -> str:
    """Return the report as an HTML fragment, which a notebook can display."""
    png, alt = curve or _render_curve(findings)
    return _load_template("report.html").render(
        findings=findings,
        split=split,
        wording=wording,
        scores=_list_scores(findings),
        notes=[*map(format_note, wording.list_notes(findings))],
        warnings=warnings,
        curve={"alt": alt, "data": b64encode(png).decode()},
        **{function.__name__: function for function in (format_condition, format_prediction, format_samples)},
    )


def render_files(findings: Findings, split: SingleSplit | None, warnings: Sequence[str]) -> dict[str, bytes]:
    """Return the content of each file of the report, by its name."""
    curve = _render_curve(findings)
    report = render_html(findings, split, curve, warnings, convert_arguments_to_flags)
    return {
        "report.html": _load_template("page.html").render(findings=findings, report=report).encode(),
        "summary.json": f"{json.dumps(findings.summary, indent=2, ensure_ascii=False)}\n".encode(),
        "tree.png": plot.tree(split.tree if split else findings.small_tree).render("png"),
        "learning-curve.png": curve[0],
    }


def _render_curve(findings: Findings) -> tuple[bytes, str]:
    """Return the learning curve as PNG, and its alt text."""
    curves = {findings.best: findings.headline.learning_curve}
    figure = plot.learning_curve(curves, findings.baseline, log=True, measure=findings.measure.name)
    figure.savefig(png := BytesIO(), format="png", dpi=144)
    return png.getvalue(), figure.alt


def _load_template(name: str) -> Template:
    loader = PackageLoader("mlhelpers.experiment.report", ".")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined).get_template(name)
