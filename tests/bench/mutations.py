"""Makes every one-line mistake of a few mechanical kinds in a function."""

import ast
import copy
import inspect

OPERATORS = {
    ast.Lt: [ast.LtE],
    ast.Gt: [ast.GtE],
    ast.GtE: [ast.Gt],
    ast.NotEq: [ast.Eq, ast.Gt],
    ast.Eq: [ast.NotEq],
    ast.Add: [ast.Sub],
    ast.Mult: [ast.Add],
    ast.FloorDiv: [ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
}
NAMES = {
    "rows": ["segments"],
    "segments": ["rows"],
    "width": ["segments", "1"],
    "atomic_add": ["store"],
    "atomic_max": ["store", "atomic_add"],
    "cdiv": ["(lambda a, b: a // b)"],
    "min": ["max"],
}


def _parsed(text):
    return ast.parse(text, mode="eval").body


def _changed(node, **fields):
    twin = copy.deepcopy(node)
    vars(twin).update(fields)
    return twin


def _mistakes(node):
    """What may stand in its place."""
    match node:
        case ast.Compare(ops=[op]):
            yield from (_changed(node, ops=[other()]) for other in OPERATORS.get(type(op), []))
        case ast.BinOp(op=op):
            yield from (_changed(node, op=other()) for other in OPERATORS.get(type(op), []))
            if isinstance(op, ast.BitAnd | ast.BitOr | ast.Add):
                yield from (node.left, node.right)
        case ast.Constant(value=int(value)):
            others = [value + 1, value - 1] + [value * 2, value // 2] * (value >= 4)
            yield from map(ast.Constant, others)
        case ast.Name(id=name, ctx=ast.Load()):
            yield from map(_parsed, NAMES.get(name, []))
        case ast.Call(func=ast.Name(id="load"), args=[array, *rest]):
            yield _changed(node, args=[array, rest[0]])
            narrow = "int16" if ast.unparse(array) == "ids" else "float16"
            yield _parsed(f"{ast.unparse(node)}.astype(np.{narrow}).astype({ast.unparse(array)}.dtype)")
        case ast.Call(func=ast.Name(id="atomic_add" | "atomic_max"), args=arguments):
            yield _changed(node, args=arguments[:3])
        case ast.AugAssign(target=target, value=value):
            yield ast.Pass()
            yield ast.parse(f"{ast.unparse(target)}[:] = {ast.unparse(value)}").body[0]
        case ast.Expr():
            yield ast.Pass()


class _Replacing(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def mutants_of(function):
    """Yields the line as it now reads, and the source of the whole function."""
    tree = ast.parse(inspect.getsource(function))
    lines = ast.unparse(tree).splitlines()
    seen = {ast.unparse(tree)}
    for place, node in enumerate(ast.walk(tree)):
        for mistake in _mistakes(node):
            twin = copy.deepcopy(tree)
            source = ast.unparse(_Replacing(list(ast.walk(twin))[place], mistake).visit(twin))
            if source not in seen:
                seen.add(source)
                changed = next(new for old, new in zip(lines, source.splitlines(), strict=True) if new != old)
                yield changed.strip(), source
