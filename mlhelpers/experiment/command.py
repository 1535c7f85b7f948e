"""The whole job of `mlhelpers experiment`: load, compare, predict, and write the files."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from mlhelpers.datasets.bundled import LOADERS
from mlhelpers.datasets.dataset import Dataset, find_empty_rows
from mlhelpers.experiment.comparison import compare
from mlhelpers.experiment.findings import Findings
from mlhelpers.experiment.prediction import predict_rows
from mlhelpers.experiment.report.rendering import convert_arguments_to_flags, render_files, render_text
from mlhelpers.experiment.single_split import evaluate_single_split
from mlhelpers.io.loading import load_table
from mlhelpers.utils.files import Reporter, write_outputs
from mlhelpers.utils.text import DecodingError, encode_csv, escape_formula

PREDICTIONS_NAME, UNLABELLED_NAME = "predictions.csv", "unlabelled-predictions.csv"
SPLIT_DATASETS = {"car": 1000, "mushroom": 1000}  # the training sizes of lessons 14 and 15
SIGNED_NUMBER = re.compile(r"\s*[-+][\d\s.,:%$€£¥]*(?:[eE][-+]?\d+)?")


def run_experiment(
    source: str,
    output_directory: Path | None,
    new_path: Path | None,
    train_size: float | None,
    in_order: bool,
    compare_options: dict[str, Any],
    load_options: dict[str, Any],
    report: Reporter,
    report_progress: Callable[[str], None],
) -> None:
    """`source` is the name of a bundled dataset, or a path."""
    output_directory = output_directory or Path(f"{Path(source).stem}-results")
    if output_directory.is_file():
        raise FileExistsError(0, "", str(output_directory))
    for path in output_directory / PREDICTIONS_NAME, output_directory / UNLABELLED_NAME:
        if path.resolve() in (Path(source).resolve(), new_path and new_path.resolve()):
            raise ValueError(f"{path} is your input, and would be written over. Choose another --out.")
    is_bundled = source.lower() in LOADERS and not Path(source).is_file()
    dataset = (
        _load_bundled(source.lower(), load_options) if is_bundled else load_table(source, **load_options)
    )
    shared_options = {name: load_options[name] for name in ("encoding", "dayfirst")}
    new = None if new_path is None else _load_new_rows(new_path, dataset, shared_options)

    if train_size is None:
        train_size = SPLIT_DATASETS.get(source.lower() if is_bundled else "", 0.75 if in_order else None)
    task, drop, keep = (compare_options[name] for name in ("task", "drop", "keep"))
    split = (
        None
        if train_size is None
        else evaluate_single_split(dataset, task, drop, keep, train_size, not in_order)
    )
    findings = compare(dataset, **compare_options, report_progress=report_progress)

    files, warnings = {}, list[str]()
    if new is not None:
        messages = list(new.notes)
        files[PREDICTIONS_NAME] = _render_predictions(findings, new.data, new.raw_rows, messages)
        warnings += [f"{PREDICTIONS_NAME}: {message}" for message in messages]
    if dataset.unlabelled is not None:
        files[UNLABELLED_NAME] = _render_predictions(
            findings, dataset.unlabelled, dataset.raw_rows, messages := []
        )
        warnings += [f"{UNLABELLED_NAME}: {message}" for message in messages]
    report_progress("Ranking the features")
    sections = [repr(dataset), convert_arguments_to_flags(render_text(findings, split))]
    report("\n\n".join([*sections, *(f"Note on {warning}" for warning in warnings)]) + "\n")
    files = render_files(findings, split, warnings) | files
    stale_names = [PREDICTIONS_NAME, UNLABELLED_NAME]
    write_outputs(output_directory, files.items(), report, producer="experiment", stale_names=stale_names)
    report(f"Wrote {', '.join(str(output_directory / name) for name in files)}")


def _load_bundled(name: str, load_options: dict[str, Any]) -> Dataset:
    if any(
        value not in (None, ())
        for option, value in load_options.items()
        if option not in ("encoding", "dayfirst")
    ):
        raise ValueError(f"--target and the options for reading a file do not apply to {name}.")
    return LOADERS[name]()


def _load_new_rows(path: Path, dataset: Dataset, options: dict[str, Any]) -> Dataset:
    try:
        try:
            return load_table(path, like=dataset, dayfirst=options["dayfirst"])
        except DecodingError:  # one --encoding serves both files, of which one may be UTF-8
            return load_table(path, like=dataset, **options)
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None


def _render_predictions(
    findings: Findings, rows: pd.DataFrame, raw_rows: pd.DataFrame | None, warnings: list[str]
) -> bytes:
    """Return a CSV file of `raw_rows` and their predictions. An empty row stays, so that the two files line up."""
    assert raw_rows is not None
    raw_rows = raw_rows.reset_index(drop=True)
    positions = raw_rows.index[~find_empty_rows(raw_rows)]
    results = (
        predict_rows(findings, rows, warnings, positions)
        .astype(object)
        .set_axis(positions)
        .reindex(raw_rows.index)
    )
    table = pd.concat(
        [raw_rows.rename(columns={name: f"{name} (in the file)" for name in results}), results], axis=1
    )
    table = table.map(_format_cell).rename(columns=_format_cell)
    return encode_csv(table.to_csv(index=False))


def _format_cell(value: Any) -> str:
    text = "" if pd.isna(value) else f"{value + 0.0:.15g}" if isinstance(value, float) else str(value)
    return text if SIGNED_NUMBER.fullmatch(text) else escape_formula(text)
