"""Execute a cell's code as a notebook does, in the tests' process or the student's."""

import ast
import linecache
from codeop import Compile
from inspect import CO_COROUTINE
from itertools import count
from typing import Any
lazy import asyncio

CELL, TEST = "<cell", "<test"  # prefixes of the file names in a traceback

_file_numbers = count(1)
_compile = Compile()  # unlike the built-in, it remembers `from __future__` imports from cell to cell
_compile.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT


def execute(source: str, file_prefix: str, namespace: dict[str, Any]) -> object:
    """Execute `source` in `namespace`. Return the value of a final expression, unless a `;` follows it.

    >>> execute("x = 2\\nx + 1", CELL, {}), execute("3;", CELL, {})
    (3, None)
    """
    file, lines = f"{file_prefix} {next(_file_numbers)}>", [f"{line}\n" for line in source.split("\n")]
    linecache.cache[file] = len(source), None, lines, file  # for tracebacks and `inspect`
    module = ast.parse(source, file)
    last_statement = module.body[-1] if module.body else None
    if not isinstance(last_statement, ast.Expr):
        return _evaluate(module, file, "exec", namespace)
    _evaluate(ast.Module(module.body[:-1], []), file, "exec", namespace)
    value = _evaluate(ast.Expression(last_statement.value), file, "eval", namespace)
    remainder = lines[(last_statement.end_lineno or 1) - 1].encode()[last_statement.end_col_offset :]
    return None if remainder.lstrip().startswith(b";") else value


def _evaluate(tree: Any, file: str, mode: str, namespace: dict[str, Any]) -> object:
    code = _compile(tree, file, mode)
    if not code.co_flags & CO_COROUTINE:
        return eval(code, namespace)
    return asyncio.run(eval(code, namespace))
