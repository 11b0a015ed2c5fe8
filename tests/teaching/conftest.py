import warnings

import pytest


@pytest.fixture(autouse=True)
def _allow_ipywidgets_7():
    """It opens its channels by a class that ipykernel has since deprecated."""
    warnings.filterwarnings("ignore", r"The `ipykernel\.comm\.Comm` class", DeprecationWarning)
