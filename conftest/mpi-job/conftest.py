import pytest


@pytest.fixture(scope="session")
def ranks(rocprof, pytestconfig):
    """One run for each process of the job."""
    return rocprof.open_runs(*pytestconfig.getoption("--rocprof-dir"))
