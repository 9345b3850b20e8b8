from pathlib import Path

import pytest

# Replace it with the folder of your own output, or pass --profile.
SAMPLE = Path(__file__).resolve().parent.parent.parent / "fixtures/samples/counters-only"


def pytest_addoption(parser):
    parser.addoption("--profile", default=SAMPLE, help="the folder that `rocprofv3 --pmc` wrote")


@pytest.fixture(scope="session")
def run(rocprof, pytestconfig):
    return rocprof.open_run(pytestconfig.getoption("--profile"))
