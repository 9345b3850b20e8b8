"""One execution that was traced and had its counters collected, written as JSON, CSV and Perfetto."""

import sys
from pathlib import Path

import pytest


def test_profile(rocprof, json_data, counter_input_data, hsa_input_data, pftrace_data):
    rocprof.assert_valid(json_data, counter_input_data, hsa_input_data, pftrace_data)


def test_every_domain_was_recorded(rocprof, json_data):
    rocprof.assert_valid(json_data, rules="expect/*", require="hsa_api,kernel_dispatch,counter_collection")


def test_kernels_run_on_their_own_streams(rocprof, json_data):
    # For a program that uses only the default stream, expect {"stream": 0}.
    expect = {"own-streams": {"select": "kernel_dispatch", "each": "stream > 0"}}
    rocprof.assert_valid(json_data, rules="expect/*", expect=expect)


def test_perfetto_data(pftrace_data, json_data):
    from rocprofiler_sdk.tests import rocprofv3

    categories = ("hip", "hsa", "marker", "kernel", "memory_copy", "counter_collection")
    rocprofv3.test_perfetto_data(pftrace_data, json_data, categories)


if __name__ == "__main__":
    # Without -c, a path among the options can lead pytest to another folder's settings.
    settings = Path(__file__).with_name("pytest.ini")
    sys.exit(pytest.main(["-c", str(settings), __file__, *sys.argv[1:]]))
