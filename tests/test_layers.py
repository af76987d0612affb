"""The project's shape: imports point one way, and templates keep their conventions."""

import ast
import re

import pytest
from conftest import ROOT

# Each may import from its own line and those below.
LAYERS = [
    "__main__ cli compat",
    "api decisions export",
    "results",
    "report rules reach summary table",
    "mining dataset arrange output",
    "methods sizes condense constraints taxonomy",
    "counting",
    "itemsets encode transactions",
    "sources",
    "db",
    "source_spec options layouts measures thresholds bounds errors",
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names.split()}
SOURCES = sorted(path for path in (ROOT / "fimsql").rglob("*.py") if path != ROOT / "fimsql/__init__.py")
TEMPLATES = sorted((ROOT / "sql_templates").rglob("*.sql"))


def imported(path):
    """The parts of fimsql that a file imports when it runs."""
    tree = ast.parse(path.read_text())
    tree.body = [
        node for node in tree.body if not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING")
    ]
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("fimsql"):
            yield from (f"{node.module}.{alias.name}".split(".")[1] for alias in node.names)


def test_imports_point_down():
    upward = [
        (str(path.relative_to(ROOT)), name)
        for path in SOURCES
        for name in imported(path)
        if DEPTH.get(name, 0) < DEPTH[path.relative_to(ROOT / "fimsql").parts[0].removesuffix(".py")]
    ]
    assert not upward


@pytest.fixture(scope="module")
def everything():
    return "\n".join(path.read_text() for path in SOURCES + TEMPLATES)


def test_templates_are_described_and_used(everything):
    for path in TEMPLATES:
        name = path.relative_to(ROOT / "sql_templates").with_suffix("").as_posix()
        assert path.read_text().startswith(("--", "{#")), name
        assert re.search(rf"""["'/]{re.escape(path.stem)}(\.sql)?["':]""", everything), name
