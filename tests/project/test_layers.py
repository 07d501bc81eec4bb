"""Imports point down the layers, with no circle, and a roll pays for no heavy library."""

import ast
import subprocess
import sys
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import armylist
from support.code import imports, nodes

PACKAGE = Path(armylist.__file__).parent
LAYERS = [
    "runtime",
    "authoring",
    "engines",
    "analysis",
    "formats",
    "solve",
    "report",
    "workbench",
    "cli",
]
# The parts of the runtime that know a fill problem, and nothing of campaigns or requests.
FOR_ENGINES = {"problem", "plan", "search", "attempt", "lineup", "fill", "generator"}

FILES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted(PACKAGE.rglob("*.py"))
}
IMPORTS = {module: sorted(set(imports(path, PACKAGE.parent))) for module, path in FILES.items()}


def within(name, *parts):
    return name.split(".")[: len(parts) + 1] == ["armylist", *parts]


def imported_by(*parts):
    """A (module, imported name) pair for each import in a folder."""
    assert PACKAGE.joinpath(*parts).is_dir()
    return [
        (module, name) for module in FILES if within(module, *parts) for name in IMPORTS[module]
    ]


def module_of(name):
    return name if name in FILES else name.rpartition(".")[0]


def loaded_by(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    return set(done.stdout.splitlines()[-1].split())


def test_every_module_is_in_a_layer():
    outside = [module for module in FILES if not any(within(module, layer) for layer in LAYERS)]
    assert outside == ["armylist", "armylist.__main__"]


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_down(layer):
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    wrong = [
        f"{module} imports {name}"
        for module, name in imported_by(layer)
        if within(name) and not any(within(name, other) for other in allowed)
    ]
    assert not wrong, "\n".join(wrong)


def test_the_runtime_imports_only_the_standard_library():
    tops = {name.split(".")[0] for _, name in imported_by("runtime")}
    assert tops - sys.stdlib_module_names == {"armylist"}


@pytest.mark.parametrize(
    ("lower", "upper"), [("load", "edit"), ("load", "drafts"), ("edit", "drafts")]
)
def test_imports_point_down_within_authoring(lower, upper):
    pairs = imported_by("authoring", lower)
    assert [(module, name) for module, name in pairs if within(name, "authoring", upper)] == []


@pytest.mark.parametrize("folder", ["authoring.edit.text", "formats.sheets.cells"])
def test_an_inner_folder_imports_nothing_from_the_one_that_holds_it(folder):
    inner = folder.split(".")
    names = {name for _, name in imported_by(*inner) if within(name, *inner[:-1])}
    assert [name for name in names if not within(name, *inner)] == []


def test_the_engines_know_only_the_fill_problem():
    def allowed(name):
        if within(name, "runtime", "format"):
            return name.rpartition(".")[2].isupper()
        return any(within(name, "runtime", module) for module in FOR_ENGINES)

    wrong = [
        f"{module} imports {name}"
        for module, name in imported_by("engines")
        if within(name, "runtime") and not allowed(name)
    ]
    assert not wrong, "\n".join(wrong)


def test_imports_make_no_circle():
    graph = {module: map(module_of, filter(within, names)) for module, names in IMPORTS.items()}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        pytest.fail("\n  imports ".join(reversed(error.args[1])), pytrace=False)


def test_no_two_classes_share_a_name():
    places = defaultdict(list)
    for module, path in FILES.items():
        for node in nodes(path):
            if isinstance(node, ast.ClassDef):
                places[node.name].append(module)
    shared = [f"{name}: {', '.join(found)}" for name, found in places.items() if len(found) > 1]
    assert not shared, "\n".join(shared)


def test_importing_the_package_loads_no_third_party_library():
    assert not loaded_by("import armylist") & {"pydantic", "typer", "rich", "numpy", "tree_sitter"}


def test_the_roll_command_loads_no_numeric_library():
    code = "from armylist.cli import main; main(['roll', 'demo', '--mission', 'convoy_raid'])"
    loaded = loaded_by(code)
    assert "armylist.runtime.fill" in loaded
    assert not loaded & {"numpy", "numba", "scipy"}
