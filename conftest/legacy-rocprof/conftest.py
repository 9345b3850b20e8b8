from pathlib import Path

import pytest

# The files here are synthetic. Replace them with your own, or pass the options.
HERE = Path(__file__).resolve().parent


def pytest_addoption(parser):
    parser.addoption("--v2-output", default=HERE / "v2.txt", help="what rocprofv2 printed, or its CSV file")
    parser.addoption("--golden", default=HERE / "golden.txt", help="the same, from a run known to be good")
    parser.addoption("--threads", default=4, type=int, help="how many threads launch one kernel each")
    parser.addoption("--v1-output", default=HERE / "v1", help="the folder with rocprof's results.csv")


@pytest.fixture(scope="session")
def v1(rocprof, pytestconfig):
    return rocprof.open_run(pytestconfig.getoption("--v1-output"))


@pytest.fixture(scope="session")
def v2(rocprof, pytestconfig):
    return rocprof.open_run(pytestconfig.getoption("--v2-output"))


@pytest.fixture(scope="session")
def golden(rocprof, pytestconfig):
    return rocprof.open_run(pytestconfig.getoption("--golden"))
