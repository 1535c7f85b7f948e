"""Bring `problems.ipynb` up to date with the question bank: `uv run tools/save_problems.py`. Its first cell is kept."""

import nbformat

from mlhelpers.publishing.problems import BUNDLED_PROBLEMS
from mlhelpers.questions.export.notebooks import create_problem_cells, encode_notebook

if __name__ == "__main__":
    introduction = nbformat.read(BUNDLED_PROBLEMS, as_version=4).cells[0]
    BUNDLED_PROBLEMS.write_bytes(encode_notebook([introduction, *create_problem_cells()]))
