"""Imports run one way."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ORDER = {
    "polywer_metric": """
        options signature faults inputs cores progress files text annotation sound matching alignment results
        engine rendering report distributed batches scorer metric tables training comparison calibration
        command hub __init__ __main__""",
    "fastsubs_module": """
        errors progress threads compiled atomic rows tables room vocabulary sources arpa kenlm training index
        search results verification loading model predictability measurement commands fastsubs demo
        __init__""",
}


def imports(path):
    """The dotted name of everything that a file imports, even inside a function."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def modules(folder):
    paths = (ROOT / folder).rglob("*.py")
    return {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in paths}


@pytest.mark.parametrize("package", ORDER)
def test_a_stage_imports_only_earlier_stages(package):
    stage = ORDER[package].split().index
    for module, path in modules(package).items():
        for name in imports(path):
            top, *rest = name.split(".")
            if top in (*ORDER, "space", "tests"):
                assert top == package, f"{module} imports {name}"
                assert stage(rest[0]) <= stage(module.split(".")[1]), f"{module} imports {name}"


@pytest.mark.parametrize("folder", [*ORDER, "space"])
def test_no_two_files_import_each_other(folder):
    files = modules(folder)
    graph = {
        module: {
            found for name in imports(path) for found in (name, name.rpartition(".")[0]) if found in files
        }
        for module, path in files.items()
    }
    assert set(TopologicalSorter(graph).static_order()) == set(files)
