import os
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "retiphy",
    deadline=None,
    derandomize=True,
    database=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("retiphy")


def folder_named_by(variable):
    folder = os.environ.get(variable)
    if folder and Path(folder).is_dir():
        return Path(folder).resolve()
    missing = pytest.fail if os.environ.get("CI") else pytest.skip
    return missing(f"{variable} does not name a folder")


@pytest.fixture(scope="session")
def data():
    """Published data sets."""
    return folder_named_by("RETIPHY_DATA")


@pytest.fixture(scope="session")
def reference():
    """Other programs' outputs."""
    return folder_named_by("RETIPHY_REFERENCE")


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart():
    """LingPy fills its cache on the first import, which two workers must not do at once."""
    if find_spec("lingpy"):
        import_module("lingpy")
