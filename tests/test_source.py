"""Code that runs on the Python in use but breaks on another that we support."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
INLINED = (ast.ListComp, ast.SetComp, ast.DictComp)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def own_nodes(scope, stop):
    """The nodes of a scope. Those of a type in `stop` are given but not entered."""
    for node in ast.iter_child_nodes(scope):
        yield node
        if not isinstance(node, stop):
            yield from own_nodes(node, stop)


def names_bound(scope):
    nodes = list(own_nodes(scope, (*INLINED, *FUNCTIONS, ast.GeneratorExp)))
    stored = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    outer = {name for node in nodes if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names}
    return (stored | {node.arg for node in nodes if isinstance(node, ast.arg)}) - outer


def names_from_outside(node):
    if isinstance(node, ast.Name):
        return {node.id}
    names = set().union(*map(names_from_outside, ast.iter_child_nodes(node)))
    if isinstance(node, (*INLINED, ast.GeneratorExp)):
        return names - names_bound(node) | names_from_outside(node.generators[0].iter)
    return names - names_bound(node) if isinstance(node, FUNCTIONS) else names


def clashes(source):
    """Names that a function uses both as a comprehension's variable and as a global or a closure's.

    Python 3.12 inlines comprehensions, and before 3.12.4 it can then take the outer name for the
    comprehension's, which ends in an UnboundLocalError.
    """
    for scope in ast.walk(ast.parse(source)):
        if isinstance(scope, (*FUNCTIONS, ast.GeneratorExp)):
            nodes = own_nodes(scope, (*FUNCTIONS, ast.GeneratorExp))
            variables = {name for node in nodes if isinstance(node, INLINED) for name in names_bound(node)}
            if variables:
                yield from ((scope.lineno, name) for name in sorted(variables & names_from_outside(scope)))


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("def f(a): return [stem for stem in a], {stem(word) for word in a}", ["stem"]),
        ("def f(a): return {k: 1 for _, k in a}, k", ["k"]),
        ("def f(a): return [id for id in a], lambda: id(a)", ["id"]),
        ("def f(): return [x for x in x]", ["x"]),
        ("def f(x): return lambda a: ([x for x in a], [x for _ in a])", ["x"]),
        ("def f(a): return [x for x in a], {x for x in a}", []),
        ("def f(x): return [x for x in x], x", []),
        ("def f(a): return sum(x for x in a), x", []),
    ],
)
def test_a_clash_is_found(source, names):
    assert [name for _, name in clashes(source)] == names


def test_no_comprehension_variable_is_also_an_outer_name():
    folders = ("engine", "export", "benchmarks", "tests", ".ci")
    found = [
        f"{path.relative_to(ROOT)}:{line}: {name}"
        for folder in folders
        for path in sorted((ROOT / folder).rglob("*.py"))
        for line, name in clashes(path.read_text("utf-8"))
    ]
    assert not found, "rename the comprehension's variable:\n" + "\n".join(found)
