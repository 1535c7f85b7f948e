"""Run an answer as its lesson or lab would."""

import re
from collections import Counter
from functools import cache
from math import log2

import mlhelpers as ml
from tests.lessons import LABS, LESSONS, list_code_cells


@cache
def get_lesson_cells(name):
    """Return the source of each code cell of the one notebook that sets this exercise."""
    (cells,) = [
        cells for cells in _read_notebooks() if any(f'exercise("{name}").check' in cell for cell in cells)
    ]
    return cells


@cache
def _read_notebooks():
    return [[cell.source for cell in list_code_cells(path)] for path in LESSONS + LABS]


def list_lab_stages(source):
    return re.findall(r'exercise\("(\w+)"\)\.check\(\)', source)


def define_function(name, code):
    """Return the function that `code` defines, with only its notebook's imports and, in a lab, the earlier stages."""
    source, namespace = "\n".join(get_lesson_cells(name)), {}
    exec("\n".join(re.findall(r"^(?:from|import) .*", source, re.MULTILINE)), namespace)
    if stages := list_lab_stages(source):
        namespace |= {"Counter": Counter, "log2": log2}  # a lab leaves these imports to the learner
        namespace |= {stage: ml.exercise(stage).reference_solution for stage in stages[: stages.index(name)]}
    exec(code, namespace)
    return namespace[name]


def check(name, code):
    return ml.exercise(name).check(define_function(name, code))
