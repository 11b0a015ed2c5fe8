"""The package's shape: imports point one way, and released names keep their signatures."""

import ast
import doctest
import inspect
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# A part may import only the parts before it.
ORDER = (
    "_numerics hypotheses _model divergence dirichlet risks models phi reading data teaching cli"
)


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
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


def test_the_mathematics_loads_no_plotting():
    code = "import sys, bayesinv; print({'matplotlib', 'ipywidgets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"set()"


@pytest.mark.parametrize("line", (ROOT / "tests" / "released.txt").read_text().splitlines())
def test_a_released_name_takes_its_released_arguments(line):
    name, arguments = re.fullmatch(r"([^(]*)(?:\((.*)\))?", line).groups()
    found = pkgutil.resolve_name(name)
    if arguments is None:
        return
    then = inspect.signature(eval(f"lambda {arguments}: 0")).parameters
    now = inspect.signature(found).parameters
    for place, (key, old) in enumerate(then.items()):
        assert (now[key].kind, now[key].default) == (old.kind, old.default)
        assert old.kind != old.POSITIONAL_OR_KEYWORD or list(now)[place] == key
    assert all(now[key].default is not inspect.Parameter.empty for key in now.keys() - then.keys())


def test_the_examples_in_writing_a_model():
    page = ROOT / "docs" / "writing-a-model.md"
    result = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed
