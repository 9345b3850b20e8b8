from pathlib import Path

import pytest

from rocprof_check.counters import load_catalogue

HERE = Path(__file__).resolve().parent


def pytest_addoption(parser):
    parser.addoption("--counter-defs", default=HERE / "counter_defs.yaml", help="the catalogue")
    parser.addoption("--extra-counters", default=HERE / "extra_counters.yaml", help="your own counters")
    parser.addoption("--counter-input", default=HERE / "input.txt", help="what `rocprofv3 --input` is given")


@pytest.fixture(scope="session")
def catalogue_files(pytestconfig):
    return [pytestconfig.getoption("--counter-defs"), pytestconfig.getoption("--extra-counters")]


@pytest.fixture(scope="session")
def catalogue(catalogue_files):
    return load_catalogue(*catalogue_files)


@pytest.fixture(scope="session")
def input_file(pytestconfig):
    return pytestconfig.getoption("--counter-input")
