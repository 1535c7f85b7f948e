"""Find what a cell's statements do to its global names, without running them."""

import ast
import builtins
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from symtable import SymbolTable, symtable

lazy from IPython.core.inputtransformer2 import TransformerManager

PARSE_ERRORS = SyntaxError, ValueError, RuntimeError, MemoryError
IMPORTS = ast.Import, ast.ImportFrom
DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef
NESTED_SCOPES = *DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp

# Parsing TeX in a plain string, such as "\sigma", prints a warning that is about the notebook and not about grading.
_ignore_warnings = partial(warnings.catch_warnings, action="ignore")


def translate_magics(source: str) -> str:
    """Return `source` as plain Python, in which each IPython magic is a call to `get_ipython`."""
    with suppress(*PARSE_ERRORS), _ignore_warnings():
        ast.parse(source)
        return source
    with suppress(*PARSE_ERRORS), _ignore_warnings():
        return TransformerManager().transform_cell(source)
    return source


def parse_statements(source: str) -> list[ast.stmt]:
    """Return the top-level statements of `source`, or none if it has a syntax error."""
    with suppress(*PARSE_ERRORS), _ignore_warnings():
        return ast.parse(translate_magics(source)).body
    return []


def split_statements(source: str) -> list[str]:
    r"""Return the source of each statement. Statements on one line stay together, as does a cell with a syntax error.

    >>> split_statements("x = 1; y = 2\n@cache\ndef f(): ...")
    ['x = 1; y = 2', '@cache\ndef f(): ...']
    """
    lines, ends = translate_magics(source).split("\n"), [0]
    for statement in parse_statements(source):
        if statement.lineno <= ends[-1]:
            ends.pop()
        ends.append(statement.end_lineno or statement.lineno)
    return ["\n".join(lines[start:end]) for start, end in pairwise(ends)] or [source]


def find_bound_names(statement: ast.stmt) -> set[str]:
    """Return the global names that `statement` assigns, defines, imports or deletes."""
    names = set()
    for node in _walk_top_level(statement):
        if isinstance(node, DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add((node.asname or node.name).split(".")[0])
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
    return names


def find_mutated_names(statement: ast.stmt) -> set[str]:
    """Return the global names whose objects `statement` changes in place.

    >>> [find_mutated_names(line) for line in parse_statements("table['x'] = y; model.fit(table); print(model)")]
    [{'table'}, {'model'}, set()]
    """
    names = set()
    for node in _walk_top_level(statement):
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            target = node.value
        elif (
            isinstance(node, ast.Expr)
            and isinstance(node.value, ast.Call)
            and isinstance(node.value.func, ast.Attribute)
        ):
            target = node.value.func
        else:
            continue
        while isinstance(target, ast.Attribute | ast.Subscript):
            target = target.value
        names |= {target.id} if isinstance(target, ast.Name) else set()
    return names


def find_read_names(statement: ast.stmt) -> set[str]:
    """Return the global names that `statement` looks up, in nested scopes too."""

    def collect_names(scope: SymbolTable) -> set[str]:
        names = {name.get_name() for name in scope.get_symbols() if name.is_global() and name.is_referenced()}
        return names.union(*map(collect_names, scope.get_children()))

    with suppress(SyntaxError, RecursionError), _ignore_warnings():
        return collect_names(symtable(ast.unparse(statement), "cell", "exec"))
    return set()


def find_tampering(statement: ast.stmt, modules: set[str]) -> ast.AST | None:
    """Return the part of `statement` that replaces or inspects a name on behalf of the student's code, if any.

    In another process, that would silently do nothing.

    >>> statements = parse_statements("try: patch('np.sum')\\nfinally: pass\\nmin = None; x = min(1, 2)")
    >>> [(node := find_tampering(statement, {"np"})) and ast.unparse(node) for statement in statements]
    ["patch('np.sum')", 'min = None', None]
    """
    for node in ast.walk(statement):
        match node:
            case ast.Call(args=[ast.Constant("sys.stdout"), *_]) | ast.Attribute(attr="stdout"):
                continue  # what the student's code prints is printed in the tests' process too
            case ast.Call(func, args) if (
                "patch" in ast.unparse(func).split(".")
                or (ast.unparse(func) in ("dir", "vars", "globals") and not args)
                or (ast.unparse(func) in ("setattr", "delattr") and args and ast.unparse(args[0]) in modules)
            ):
                return node
            case ast.Attribute(ctx=ast.Store() | ast.Del()) if ast.unparse(node).split(".")[0] in modules:
                return node
            case ast.Name("__builtins__" | "__main__") | ast.Constant("__main__"):
                return node
    replaces = isinstance(statement, ast.FunctionDef) or (
        isinstance(statement, ast.Assign) and re.match(r"None$|lambda|.*Mock\(", ast.unparse(statement.value))
    )
    return statement if replaces and find_bound_names(statement) & {*modules, *vars(builtins)} else None


def _walk_top_level(statement: ast.stmt) -> Iterator[ast.AST]:
    stack: list[ast.AST] = [statement]
    while stack:
        yield (node := stack.pop())
        if not isinstance(node, NESTED_SCOPES):
            stack += ast.iter_child_nodes(node)
