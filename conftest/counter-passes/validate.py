"""Counters in several passes: `rocprofv3 -i input.txt --output-format csv`, or `rocprof-compute profile`."""

import sys
from pathlib import Path

import pytest


def test_no_kernel_writes_more_than_it_reads(dispatches):
    assert dispatches
    assert [row["name"] for row in dispatches if row["WRITE_SIZE"] > row["FETCH_SIZE"]] == []


if __name__ == "__main__":
    # Without -c, a path among the options can lead pytest to another folder's settings.
    settings = Path(__file__).with_name("pytest.ini")
    sys.exit(pytest.main(["-c", str(settings), __file__, *sys.argv[1:]]))
