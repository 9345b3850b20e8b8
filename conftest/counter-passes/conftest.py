import pytest


@pytest.fixture(scope="session")
def dispatches(rocprof, pytestconfig):
    """One row for each dispatch, with the counters of all passes."""
    return rocprof.open_passes(pytestconfig.getoption("--rocprof-dir")[-1]).rows("merged_dispatch")
