"""Counters and no trace: `rocprofv3 --pmc SQ_WAVES GRBM_COUNT GPU_UTIL --output-format csv json`."""

import sys
from pathlib import Path

import pytest

COUNTERS = {"SQ_WAVES", "GRBM_COUNT", "GPU_UTIL"}


def test_profile(run):
    run.assert_valid(require="counter_collection")


def test_every_kernel_kept_the_gpu_busy(run):
    expect = {
        "waves": {"select": "counter_collection", "each": "SQ_WAVES > 0"},
        "utilisation": {"select": "counter_collection", "each": "0 < GPU_UTIL <= 100"},
    }
    run.assert_valid(rules="expect/*", expect=expect)


def test_the_counters_are_those_asked_for(run):
    assert {row["counter"] for row in run.rows("counter_value")} == COUNTERS


if __name__ == "__main__":
    # Without -c, a path among the options can lead pytest to another folder's settings.
    settings = Path(__file__).with_name("pytest.ini")
    sys.exit(pytest.main(["-c", str(settings), __file__, *sys.argv[1:]]))
