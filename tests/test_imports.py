"""Imports go one way. A late import counts; one for the type checker alone does not."""

import ast
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MODULES = {
    ".".join(path.relative_to(ROOT / folder).with_suffix("").parts).removesuffix(".__init__"): path
    for folder in ("engine", "export")
    for path in sorted((ROOT / folder).rglob("*.py"))
}


def imported(node):
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        assert not node.level, "imports are absolute"
        names = (f"{node.module}.{alias.name}" for alias in node.names)
        yield from (name if name in MODULES else node.module for name in names)
    is_for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in node.orelse if is_for_types else ast.iter_child_nodes(node):
        yield from imported(child)


@pytest.fixture(scope="module")
def imports():
    return {
        name: set(imported(ast.parse(path.read_bytes()))) & MODULES.keys() for name, path in MODULES.items()
    }


def test_late_imports_count_and_those_for_types_do_not():
    source = "import a\nif TYPE_CHECKING:\n  import b\ndef f():\n  from tabverify import table"
    assert list(imported(ast.parse(source))) == ["a", "tabverify.table"]


@pytest.mark.parametrize("depth", [2, None], ids=["packages", "modules"])
def test_there_is_no_cycle(imports, depth):
    graph = defaultdict(dict)
    for name, targets in imports.items():
        for target in sorted(targets):
            ours, theirs = (".".join(one.split(".")[:depth]) for one in (name, target))
            if ours != theirs:
                graph[ours][theirs] = f"{name} imports {target}"
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        cycle = error.args[1]
        pytest.fail("; ".join(graph[ours][theirs] for theirs, ours in pairwise(cycle)), False)


def test_the_engine_never_imports_the_export(imports):
    engine = (targets for name, targets in imports.items() if not name.startswith("tabverify_export"))
    assert not [target for targets in engine for target in targets if target.startswith("tabverify_export")]
