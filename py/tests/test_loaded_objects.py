import csv
import json

import pandas as pd
import pytest

import rocprof_check
from rocprof_check import CheckFailed, UsageError
from rocprof_check.compat._loaders import FIXTURES
from support import FAULTY, GOOD

JSON = GOOD / "out_results.json"
KERNELS = GOOD / "out_kernel_trace.csv"


def rows_of(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def failure(*sources):
    with pytest.raises(CheckFailed) as raised:
        rocprof_check.assert_valid(*sources)
    return raised.value


@pytest.mark.parametrize("shape", ["whole", "collapsed", "process"])
def test_json_in_each_shape_is_judged_as_it_is_now(shape):
    whole = json.loads(JSON.read_text())
    process = whole["rocprofiler-sdk-tool"][0]
    data = {"whole": whole, "collapsed": {"rocprofiler-sdk-tool": process}, "process": process}[shape]
    assert rocprof_check.assert_valid(data, KERNELS)["cross/records"].status == "passed"
    process["buffer_records"]["kernel_dispatch"][1]["end_timestamp"] += 1
    assert "/buffer_records/kernel_dispatch/1" in str(failure(data, KERNELS))


@pytest.mark.parametrize("load", [rows_of, pd.read_csv])
def test_every_trace_csv_survives_loading(corpus, load):
    folder = corpus / "writer/long-uptime"
    tables = [load(path) for path in folder.glob("*.csv") if not path.name.endswith("_stats.csv")]
    report = rocprof_check.assert_valid(json.loads((folder / "out_results.json").read_text()), *tables)
    from_files = rocprof_check.assert_valid(
        folder / "out_results.json", [path for path in folder.glob("*.csv") if "_stats" not in path.name]
    )
    assert report["cross/records"].examined == from_files["cross/records"].examined > 0


def test_one_nanosecond_shows_above_the_range_of_a_double(corpus):
    folder = corpus / "writer/long-uptime"
    frame = pd.read_csv(folder / "out_kernel_trace.csv")
    frame.loc[3, "End_Timestamp"] += 1
    assert str(frame.loc[3, "End_Timestamp"]) in str(failure(folder / "out_results.json", frame))


def test_a_dropped_row_shows():
    assert "cross/records" in str(failure(JSON, rows_of(KERNELS)[1:]))


def test_quotes_in_a_cell_stay_in_it():
    rows = rows_of(KERNELS)
    rows[0]["Kernel_Name"] = 'a "quoted", name'
    expect = {"kept": {"select": "kernel_dispatch", "where": {"name": 'a "quoted", name'}, "count": 1}}
    rocprof_check.assert_valid(rows, rules="expect/*", expect=expect)


def test_an_unchanged_object_of_ours_has_the_findings_of_its_file():
    paths = [FAULTY / "out_results.json", FAULTY / "out_kernel_trace.csv", FAULTY / "out_results.pftrace"]
    names = ["json_data", "kernel_input_data", "pftrace_data"]
    loaded = [FIXTURES[name].load(str(path)) for name, path in zip(names, paths)]
    assert failure(*loaded).report.to_dict() == failure(*paths).report.to_dict()


def test_a_changed_object_of_ours_is_not_taken_for_its_file():
    statistics = FIXTURES["kernel_stats_data"].load(str(GOOD / "out_kernel_stats.csv"))
    rocprof_check.assert_valid(KERNELS, statistics)
    statistics[0]["Calls"] = "3"
    assert "<changed>/out_kernel_stats.csv" in str(failure(KERNELS, statistics))


def test_rows_that_were_all_removed_do_not_pass():
    rows = FIXTURES["kernel_input_data"].load(str(KERNELS))
    rows.clear()
    with pytest.raises((CheckFailed, UsageError)):
        rocprof_check.assert_valid(JSON, rows)


def test_an_object_that_is_no_profile_is_refused():
    with pytest.raises(UsageError, match="<argument 2>: not profiler output"):
        rocprof_check.assert_valid(JSON, pd.DataFrame({"a": [1]}))


def test_check_takes_loaded_objects_as_one_run():
    report = rocprof_check.check(json.loads(JSON.read_text()), rows_of(FAULTY / "out_kernel_trace.csv"))
    assert len(report.runs) == 1 and "cross/records" in [result.rule for result in report.failures]
