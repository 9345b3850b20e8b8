"""rocprof v1 and rocprofv2, each with `pmc: SQ_WAVES GRBM_COUNT GRBM_GUI_ACTIVE` as its input."""

import sys
from pathlib import Path

import pytest

COUNTERS = Path(__file__).with_name("counters.yaml")
OWN_KERNELS = {"select": "kernel_dispatch", "where": 'not name ~ "^__amd_"'}


def test_the_output_is_sound_and_its_counters_fit(v1, v2):
    v1.assert_valid(config=COUNTERS)
    v2.assert_valid(config=COUNTERS)


def test_a_dispatch_for_each_thread(v2, pytestconfig):
    threads = pytestconfig.getoption("--threads")
    per_thread = {**OWN_KERNELS, "total": f"count() == distinct(thread) == {threads}"}
    v2.assert_valid(rules="expect/*", expect={"a-dispatch-for-each-thread": per_thread})


def test_the_kernels_of_the_golden_file(v2, golden):
    names = [row["name"] for row in golden.rows("kernel_dispatch") if not row["name"].startswith("__amd_")]
    kernels = {**OWN_KERNELS, "sequence": {"name": names}, "each": "start < end"}
    v2.assert_valid(rules="expect/*", expect={"golden-kernels": kernels})


if __name__ == "__main__":
    # Without -c, a path among the options can lead pytest to another folder's settings.
    settings = Path(__file__).with_name("pytest.ini")
    sys.exit(pytest.main(["-c", str(settings), __file__, *sys.argv[1:]]))
