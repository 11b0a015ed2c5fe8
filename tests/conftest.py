import functools

import pytest
from hypothesis import settings

from tools import chapters

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def run_chapter():
    """Give a chapter after Run All, by its file name without the ending."""
    return functools.cache(lambda name: chapters.run(chapters.ROOT / "notebooks" / f"{name}.ipynb"))


@pytest.fixture
def solve_chapter(run_chapter):
    """Give a chapter's names, with those that its solutions define."""

    def solve(name):
        names = dict(run_chapter(name).names)
        for cell in run_chapter(name).notebook.cells:
            if "solution" in cell.metadata.get("tags", []):
                exec(cell.source.split("```python")[1].split("```")[0], names)
        return names

    return solve


@pytest.fixture(params=[path.stem for path in chapters.CHAPTERS])
def chapter_name(request):
    return request.param
