from pathlib import Path

import pytest

# A synthetic dump: two XCCs with two samples each. Replace it with your own, or pass --spm-dump.
SAMPLE = Path(__file__).resolve().parent / "dump"


def pytest_addoption(parser):
    parser.addoption("--spm-dump", default=SAMPLE, help="the folder with spm_header.bin and the buffers")


@pytest.fixture(scope="session")
def folder(pytestconfig):
    return pytestconfig.getoption("--spm-dump")
