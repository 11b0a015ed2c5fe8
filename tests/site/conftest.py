import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.site import visit

expect.set_options(timeout=120_000)


@pytest.fixture(scope="session")
def pyodide():
    if not os.environ.get("PYODIDE"):
        pytest.skip("needs a Pyodide folder: make test-site PYODIDE=DIR")
    return Path(os.environ["PYODIDE"]).expanduser().resolve()


@pytest.fixture(scope="module")
def browser():
    with visit.chromium() as running:
        yield running
