import os
import shutil
from pathlib import Path

# pytester forgets the modules that a nested session imports, and NumPy cannot be imported twice.
import pandas  # noqa: F401
import pytest

from support import GOOD, need


@pytest.fixture
def corpus():
    folder = os.environ.get("ROCPROF_CHECK_CORPUS")
    need(folder, "real profiler output in ROCPROF_CHECK_CORPUS")
    return Path(folder)


@pytest.fixture
def out(tmp_path):
    """A copy of the good sample, to be damaged."""
    return Path(shutil.copytree(GOOD, tmp_path / "out"))
