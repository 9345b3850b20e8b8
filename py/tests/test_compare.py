import json

import pytest

import rocprof_check
from support import FAULTY, GOOD

HEADER = "Kind,Agent_Id,Queue_Id,Kernel_Id,Kernel_Name,Correlation_Id,Start_Timestamp,End_Timestamp,"
SIZES = "Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,Grid_Size_X,Grid_Size_Y,Grid_Size_Z"


def write_trace(folder, milliseconds):
    """Twenty synthetic launches of one kernel."""
    rows = [
        f"KERNEL_DISPATCH,1,1,1,gemm,{n},{n * 10**9},{n * 10**9 + milliseconds * 10**6},64,1,1,64,1,1"
        for n in range(1, 21)
    ]
    folder.mkdir(exist_ok=True)
    (folder / "out_kernel_trace.csv").write_text("\n".join([HEADER + SIZES, *rows, ""]))
    return folder


def test_a_summary_and_a_comparison(tmp_path):
    summary = rocprof_check.summarize(write_trace(tmp_path / "a", 10))
    assert summary.kernels[0][:3] == ("gemm", 20, 200_000_000)
    assert json.loads(summary.format("json")) == summary.to_dict()
    slower = write_trace(tmp_path / "b", 11)
    comparison = rocprof_check.compare(summary, [slower])
    assert not comparison
    assert comparison.kernels[0][:3] == ("gemm", "slower", 0.1)
    assert rocprof_check.compare(summary, slower, threshold=15, min_share=1, allow_other_gpu=True)
    assert rocprof_check.Checker(strict=True, config={"compare": {"threshold": 15}}).compare(summary, slower)
    with pytest.raises(rocprof_check.Regression, match=r"NOT OK gemm is 10\.0% slower") as raised:
        rocprof_check.assert_no_slower(tmp_path / "a", slower)
    assert raised.value.comparison.kernels == comparison.kernels


def test_what_cannot_be_compared_is_no_failed_assertion():
    with pytest.raises(rocprof_check.UsageError, match=r"durations of .* are wrong"):
        rocprof_check.assert_no_slower(GOOD, FAULTY)
    with pytest.raises(rocprof_check.UsageError, match='did you mean "threshold"'):
        rocprof_check.compare(GOOD, GOOD, treshold=5)


def test_a_stored_summary_is_kept_like_a_snapshot(pytester):
    pytester.makepyfile('def test_speed(rocprof): rocprof.assert_no_slower("perf.json", "out")')
    write_trace(pytester.path / "out", 10)
    missing = pytester.runpytest()
    missing.assert_outcomes(failed=1)
    missing.stdout.fnmatch_lines(["*perf.json does not exist*--rocprof-update*"])
    stored = pytester.runpytest("--rocprof-update")
    stored.assert_outcomes(passed=1)
    stored.stdout.fnmatch_lines(["wrote perf.json"])
    write_trace(pytester.path / "out", 11)
    pytester.runpytest("--rocprof-report=json:report.json").assert_outcomes(failed=1)
    assert not json.loads((pytester.path / "report.json").read_text())["ok"]
    pytester.runpytest("--rocprof-update").assert_outcomes(passed=1)
    pytester.runpytest().assert_outcomes(passed=1)
