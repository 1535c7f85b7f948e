"""All the variants of a piece of code that differ from it by one small edit."""

import ast
from copy import deepcopy

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.FloorDiv, ast.Mult],
    ast.FloorDiv: [ast.Div, ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt, ast.NotEq],
    ast.LtE: [ast.Lt, ast.GtE, ast.Eq],
    ast.Gt: [ast.GtE, ast.Lt, ast.NotEq],
    ast.GtE: [ast.Gt, ast.LtE, ast.Eq],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
}
NAMES = {
    "max": ["min", "sum"],
    "min": ["max"],
    "sum": ["any", "max", "mean", "len"],
    "mean": ["sum", "max", "median"],
    "median": ["mean", "max"],
    "std": ["var"],
    "get_n_leaves": ["get_depth"],
    "recall_score": ["precision_score"],
    "any": ["all"],
    "all": ["any"],
    "maximum": ["minimum"],
    "minimum": ["maximum"],
    "argmax": ["argmin"],
    "argmin": ["argmax"],
    "argsort": ["sort"],
    "sorted": ["list", "reversed"],
    "abs": ["square"],
    "log2": ["log"],
    "entropy": ["gini"],
    "gini": ["entropy"],
    "information_gain": ["gain_ratio"],
    "vote": ["max"],
}


def generate_mutants(source):
    """Return the code of each mutant, keyed by the number and the new text of the edited line."""
    tree, variants = ast.parse(source), {}
    before = ast.unparse(tree).splitlines()
    for index, node in enumerate(ast.walk(tree)):
        for replacement in _generate_replacements(node):
            variant = deepcopy(tree)
            code = ast.unparse(_NodeReplacer(list(ast.walk(variant))[index], replacement).visit(variant))
            for number, (old, new) in enumerate(zip(before, code.splitlines(), strict=True), 1):
                if old != new:
                    variants[f"{number}: {new.strip()}"] = code
    return variants


class _NodeReplacer(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def _copy_node(node, **changes):
    changed = deepcopy(node)
    vars(changed).update(changes)
    return changed


def _generate_replacements(node):
    match node:
        case ast.BinOp():
            yield from (_copy_node(node, op=other()) for other in OPERATORS.get(type(node.op), []))
            yield from (node.left, node.right)
        case ast.BoolOp():
            yield from (_copy_node(node, op=other()) for other in OPERATORS[type(node.op)])
            yield from node.values
        case ast.AugAssign():
            yield from (_copy_node(node, op=other()) for other in OPERATORS[type(node.op)])
            yield ast.copy_location(ast.Assign([node.target], node.value), node)
        case ast.Compare(ops=[operator]):
            yield from (_copy_node(node, ops=[other()]) for other in OPERATORS.get(type(operator), []))
        case ast.UnaryOp():
            yield node.operand
        case ast.Constant(value=bool()):
            yield ast.Constant(not node.value)
        case ast.Constant(value=int() | float()):
            yield from (ast.Constant(node.value + step) for step in (1, -1))
        case ast.Tuple(elts=[first, second], ctx=ast.Load()):
            yield _copy_node(node, elts=[second, first])
        case ast.If():
            yield from (_copy_node(node, test=ast.Constant(always)) for always in (True, False))
        case ast.For():
            for part in "[::-1]", "[1:]", "[:-1]":  # the first gives a tie to the other end
                yield _copy_node(
                    node, iter=ast.parse(f"list({ast.unparse(node.iter)}){part}", mode="eval").body
                )
        case ast.Break():
            yield ast.Continue()
        case ast.Subscript(ctx=ast.Load()):
            yield node.value
        case ast.Call():
            yield from _mutate_call(node)


def _mutate_call(call):
    field = "id" if isinstance(call.func, ast.Name) else "attr"
    name = getattr(call.func, field, "")
    for other in NAMES.get(name, []):
        yield _copy_node(call, func=_copy_node(call.func, **{field: other}))
    for keyword in call.keywords:  # such as kind="stable", which is a rule for ties
        yield _copy_node(call, keywords=[other for other in call.keywords if other is not keyword])
    if len(call.args) == 1 and not isinstance(call.args[0], ast.Starred):
        yield call.args[0]
    if len(call.args) == 2 and name not in ("min", "max", "minimum", "maximum"):
        yield _copy_node(call, args=call.args[::-1])
