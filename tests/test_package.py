"""The package's shape: imports point one way, and it leans on no library's private names."""

import ast
import doctest
import graphlib
import subprocess
import sys
from pathlib import Path

from matplotlib.figure import Figure

from bayesinv.teaching._panel import Panel

ROOT = Path(__file__).parent.parent
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "bayesinv").rglob("*.py")
}
# A part may import only the parts before it.
ORDER = (
    "_numerics hypotheses _model divergence dirichlet risks models phi reading data teaching cli"
)


def nodes(path):
    return ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def imports(path):
    for node in nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way():
    rank = ORDER.split().index
    for path in (ROOT / "bayesinv").rglob("*.py"):
        part = path.relative_to(ROOT).with_suffix("").parts[1]
        for name in imports(path):
            if name.startswith("bayesinv.") and not part.startswith("__"):
                assert rank(name.split(".")[1]) <= rank(part), f"{path} imports {name}"


def test_no_imports_go_in_a_circle():
    def module(name):
        return name if name in MODULES else name.rpartition(".")[0]

    graph = {name: set(map(module, imports(path))) for name, path in MODULES.items()}
    assert set(graphlib.TopologicalSorter(graph).static_order()) >= set(MODULES)


def test_no_two_modules_share_a_name():
    names = [name.rpartition(".")[2].lstrip("_") for name in MODULES]
    assert {name for name in names if names.count(name) > 1} == set()


def test_each_private_attribute_is_the_packages_own():
    used, defined = set(), {"_asdict", "_fields", "_replace"}  # a named tuple's are public
    for node in (node for path in MODULES.values() for node in nodes(path)):
        if isinstance(node, ast.Attribute):
            of_self = getattr(node.value, "id", "") == "self"
            (defined if of_self and isinstance(node.ctx, ast.Store) else used).add(node.attr)
        elif isinstance(node, ast.FunctionDef):
            defined.add(node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            defined.add(node.id)
    private = {name for name in used if name.startswith("_") and not name.endswith("__")}
    assert private - defined == set()


def test_matplotlib_still_has_the_private_names_that_keep_frames_quick():
    ax = Figure().subplots()
    gone = [
        f"{type(thing).__name__}.{name}"
        for thing, names in Panel(ax).unwatched().items()
        for name in names
        if not hasattr(thing, name)
    ]
    assert not gone, f"matplotlib has lost {gone}: mend bayesinv/teaching/_panel.py"


def test_the_mathematics_loads_no_plotting():
    code = "import sys, bayesinv; print({'matplotlib', 'ipywidgets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"set()"


def test_the_examples_in_writing_a_model():
    page = ROOT / "docs" / "writing-a-model.md"
    result = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed
