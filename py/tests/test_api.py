import json
import subprocess
import sys

import pytest

import rocprof_check
from rocprof_check import CheckFailed, RocprofWarning, UsageError
from support import FAULTY, GOOD, SAMPLES, edit, rule_config

BEYOND_DOUBLE = 2**53 + 1


def command(*args):
    words = [sys.executable, "-m", "rocprof_check", *map(str, args)]
    return subprocess.run(words, capture_output=True, text=True)


def kernel_csv(folder, *spans):
    header = (GOOD / "out_kernel_trace.csv").read_text().splitlines()[0]
    rows = [
        f"KERNEL_DISPATCH,Agent 1,1,1,7,{n},1,k,{n},{start},{end},0,0,8,0,16,64,1,1,64,1,1"
        for n, (start, end) in enumerate(spans, 1)
    ]
    path = folder / "k_kernel_trace.csv"
    path.write_text("\n".join([header, *rows, ""]))
    return path


def test_a_good_run_is_ok():
    report = rocprof_check.check(GOOD)
    assert report and report.failures == []
    assert report.runs[0]["time/ordered"].examined > 0


def test_a_faulty_run_has_the_findings_and_words_of_the_command():
    report = rocprof_check.check(FAULTY)
    printed = command("check", FAULTY, "--format", "json")
    assert not report and printed.returncode == 1
    assert report.to_dict() == json.loads(printed.stdout)
    result = report.runs[0]["cross/records"]
    assert str(result) in command("check", FAULTY).stdout
    places = {(place.file, place.line) for finding in result.findings for place in finding.locations}
    assert (str(FAULTY / "out_kernel_trace.csv"), 3) in places


def test_assert_valid_raises_the_report():
    with pytest.raises(CheckFailed, match="FAIL cross/records") as raised:
        rocprof_check.assert_valid(FAULTY)
    assert "cross/records" in [result.rule for result in raised.value.report.failures]


def test_a_warning_is_a_python_warning_unless_strict():
    options = {"rules": "cross/*", "config": {"version": 1, "rules": {"cross/*": "warning"}}}
    with pytest.warns(RocprofWarning, match="WARN cross/") as caught:
        rocprof_check.assert_valid(FAULTY, **options)
    assert caught[0].filename == __file__
    with pytest.raises(CheckFailed):
        rocprof_check.assert_valid(FAULTY, strict=True, **options)


def test_rules_skip_and_require_reach_the_engine():
    results = rocprof_check.check(FAULTY, rules=["time/*"], skip="time/ordered").runs[0].results
    assert results and all(r.rule.startswith("time/") and r.rule != "time/ordered" for r in results)
    assert rocprof_check.check(GOOD, require=["kernel_dispatch"])
    assert not rocprof_check.check(GOOD, require=["rccl_api"])


@pytest.mark.parametrize(("start", "holds"), [(BEYOND_DOUBLE, True), (BEYOND_DOUBLE - 1, False)])
def test_integers_of_an_expectation_stay_exact(tmp_path, start, holds):
    path = kernel_csv(tmp_path, (BEYOND_DOUBLE, BEYOND_DOUBLE + 2))
    expect = {"start": {"select": "kernel_dispatch", "each": {"start": start}}}
    result = rocprof_check.open_run(path).check(rules="expect/*", expect=expect)["expect/start"]
    assert result.status == ("passed" if holds else "failed")


def test_integers_of_a_table_stay_exact(tmp_path):
    run = rocprof_check.open_run(kernel_csv(tmp_path, (BEYOND_DOUBLE, 2**64 - 1)))
    (row,) = run.rows("kernel_dispatch")
    assert (row["start"], row["end"], row["name"]) == (BEYOND_DOUBLE, 2**64 - 1, "k")
    frame = run.frame("kernel_dispatch")
    assert (str(frame["start"].dtype), str(frame["end"].dtype)) == ("int64", "uint64")
    assert (int(frame["start"][0]), int(frame["end"][0])) == (BEYOND_DOUBLE, 2**64 - 1)


def test_a_frame_has_the_worked_out_columns_and_the_counters():
    run = rocprof_check.open_run(GOOD)
    kernels = run.frame("kernel_dispatch").set_index("dispatch_id")
    waves = run.frame("counter_value").query("counter == 'SQ_WAVES'")
    assert list(kernels["SQ_WAVES"][waves["dispatch_id"]]) == list(waves["value"])
    assert kernels["grid"].str.fullmatch(r"\d+x\d+x\d+").all()
    assert kernels["iteration"].min() == 1


def test_a_gap_in_a_column_rounds_nothing(corpus):
    frame = rocprof_check.open_run(corpus / "writer/long-uptime").frame("memory_allocation")
    assert str(frame["agent"].dtype) == "Int64" and frame["agent"].isna().any()
    assert len(frame) == 28 and frame["start"].min() > 2**53


def test_a_table_longer_than_one_batch(tmp_path):
    path = kernel_csv(tmp_path, *((n, n + 1) for n in range(1, 66_000)))
    assert list(rocprof_check.open_run(path).frame("kernel_dispatch")["start"]) == list(range(1, 66_000))


def test_a_domain_without_records_has_its_columns():
    run = rocprof_check.open_run(GOOD)
    assert run.rows("rccl_api") == []
    assert "start" in run.frame("rccl_api").columns


def test_a_damaged_file_gives_no_empty_table(out):
    (out / "out_results.json").write_bytes((GOOD / "out_results.json").read_bytes()[:5000])
    with pytest.raises(UsageError, match=r"out_results\.json, byte"):
        rocprof_check.open_run(out / "out_results.json").rows("kernel_dispatch")


def test_open_runs_and_inspect():
    assert [run.name[-5:] for run in rocprof_check.open_runs(SAMPLES / "mpi")] == ["rank0", "rank1"]
    (summary,) = rocprof_check.inspect(GOOD / "out_kernel_trace.csv")
    assert (summary.format, summary.records, summary.not_checked) == ("csv", {"kernel_dispatch": 6}, [])


def test_paths_follow_the_working_directory(monkeypatch):
    monkeypatch.chdir(SAMPLES)
    run = rocprof_check.open_run("good")
    monkeypatch.chdir(FAULTY)
    assert run.check() and not rocprof_check.check(".")


def test_a_file_is_read_once_until_it_changes(out, tmp_path):
    body = """globalThis.seen ??= new WeakSet();
    const fresh = context.profile.files.filter((file) => !seen.has(file) && seen.add(file));
    context.report({ message: String(fresh.length) });"""
    options = {"config": rule_config(tmp_path, body), "rules": "team/*"}

    def files_read(*paths):
        return int(rocprof_check.check(*paths, **options).runs[0]["team/probe"].findings[0].message)

    assert files_read(out / "out_results.json") == 1
    assert files_read(out) == len(list(out.iterdir())) - 1
    assert files_read(out) == 0
    edit(out / "out_kernel_trace.csv", b"scale", b"scalf")
    assert files_read(out) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rocprof_check.check("nowhere"), "nowhere: no such file"),
        (lambda: rocprof_check.check(), "no path"),
        (lambda: rocprof_check.check(GOOD, rules="tme/*"), 'no rule matches "tme/'),
        (lambda: rocprof_check.check(GOOD, rules=5), "the option rules must be text"),
        (lambda: rocprof_check.check(GOOD, rule="time"), 'no option "rule"'),
        (lambda: rocprof_check.check(GOOD).format("htm"), 'no report format "htm"'),
        (lambda: rocprof_check.assert_valid(None), "argument 1 is of type NoneType"),
        (lambda: rocprof_check.assert_valid(GOOD, __file__), "not profiler output"),
        (lambda: rocprof_check.open_run(SAMPLES / "mpi"), "holds 2 runs"),
        (lambda: rocprof_check.open_run(GOOD).rows("kernels"), 'no domain "kernels"'),
    ],
)
def test_a_wrong_call_says_why(call, message):
    with pytest.raises(UsageError, match=message):
        call()


def test_it_needs_neither_pytest_nor_pandas():
    script = f"""
import sys
sys.modules.update(pytest=None, pandas=None, numpy=None)
import rocprof_check
from rocprof_check.compat._loaders import load_fixture
rocprof_check.assert_valid(load_fixture("json_data", {{"--json-input": "{GOOD}/out_results.json"}}))
run = rocprof_check.open_run("{GOOD}")
print(len(run.rows("kernel_dispatch")))
run.frame("kernel_dispatch")
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.stdout == "6\n"
    assert ran.stderr.rstrip().endswith("run `pip install pandas`")
