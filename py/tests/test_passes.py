import shutil

import pytest

import rocprof_check
from rocprof_check import CheckFailed, RocprofWarning, UsageError
from support import GOOD, ROOT, SAMPLES, edit

PASSES = ROOT / "conftest/counter-passes/passes"
TRAFFIC = {"traffic": {"select": "merged_dispatch", "each": "FETCH_SIZE == WRITE_SIZE"}}


@pytest.fixture
def prefixes(tmp_path):
    """The same passes, side by side in one folder."""
    for file in PASSES.rglob("*.csv"):
        shutil.copy(file, tmp_path)
    return tmp_path


def test_assert_valid_takes_a_folder_of_many_runs():
    report = rocprof_check.assert_valid(PASSES, expect=TRAFFIC)
    assert len(report.runs) == 3 and report["expect/traffic"].examined == 3
    with pytest.raises(CheckFailed, match="cross/records") as failure:
        rocprof_check.assert_valid(SAMPLES)
    assert failure.value.report["cross/records"].status == "failed"


def test_runs_are_passes_where_the_call_says_so(prefixes):
    assert not rocprof_check.check(prefixes, expect=TRAFFIC)
    rocprof_check.assert_valid(*prefixes.iterdir(), expect=TRAFFIC, runs_are="passes")


def test_a_frame_has_the_counters_of_all_passes(prefixes, monkeypatch):
    monkeypatch.chdir(prefixes)
    passes = rocprof_check.open_passes(".")
    monkeypatch.chdir(ROOT)
    frame = passes.frame("merged_dispatch")
    assert list(frame["TCC_HIT_sum"] + frame["TCC_MISS_sum"]) == list(frame["TCC_REQ_sum"])
    assert list(frame["grid_size"]) == [1048576, 2097152, 1048576]


def test_passes_that_differ_give_no_table(prefixes):
    edit(prefixes / "102_counter_collection.csv", b"add(", b"mul(")
    with pytest.raises(UsageError, match=r"102_counter_collection.csv, line 5.*cannot be joined"):
        rocprof_check.open_passes(prefixes).rows("merged_dispatch")


def test_a_misspelt_optional_expectation_warns_for_a_folder_but_not_for_one_run_of_a_job():
    expect = {"waves": {"select": "counter_collection", "each": "SQ_WAVS > 0", "optional": True}}
    with pytest.warns(RocprofWarning, match="expect/waves applied to no run"):
        rocprof_check.assert_valid(GOOD, expect=expect)
    rocprof_check.open_run(GOOD).assert_valid(expect=expect, strict=True)
