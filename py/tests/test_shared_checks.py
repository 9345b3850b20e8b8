import shutil

import pytest

from rocprof_check import CheckFailed, RocprofWarning, UsageError
from rocprof_check.compat import _shared as shared
from rocprof_check.compat._loaders import FIXTURES
from support import GOOD, edit

COMPARISONS = {
    "pftrace_data": shared.test_perfetto_data,
    "otf2_data": shared.test_otf2_data,
    "rocpd_data": shared.test_rocpd_data,
}


def load(name, folder):
    return FIXTURES[name].load(str(folder / f"out_{FIXTURES[name].kind}"))


@pytest.mark.parametrize("name", COMPARISONS)
def test_each_format_is_compared_record_by_record(corpus, tmp_path, name):
    folder = corpus / "writer/transpose"
    trace, json_data = load(name, folder), load("json_data", folder)
    COMPARISONS[name](trace, json_data)
    end = json_data["rocprofiler-sdk-tool"].buffer_records.memory_copy[2].end_timestamp
    changed = shutil.copyfile(folder / "out_results.json", tmp_path / "out_results.json")
    edit(changed, b"%d" % end, b"%d" % (end + 1))
    with pytest.raises(CheckFailed, match="FAIL cross/records"):
        COMPARISONS[name](trace, load("json_data", tmp_path))
    COMPARISONS[name](trace, load("json_data", tmp_path), ("hip", "hsa", "marker", "kernel"))
    if name == "rocpd_data":
        trace.close()


def test_a_domain_that_one_file_lacks_fails():
    json_data = dict(load("json_data", GOOD))
    json_data["rocprofiler-sdk-tool"].buffer_records.memory_copy.clear()
    with pytest.raises(CheckFailed, match=r"memory.cop"):
        shared.test_perfetto_data(load("pftrace_data", GOOD), json_data, ("memory_copy",))


def test_separate_executions_are_compared_by_count_with_a_warning():
    json_data = dict(load("json_data", GOOD))
    process = json_data["rocprofiler-sdk-tool"]
    process.metadata.pid += 50
    for record in [record for records in process.buffer_records.values() for record in records]:
        record.start_timestamp += 10**12
        record.end_timestamp += 10**12
    with pytest.warns(RocprofWarning, match="cross/same-run"):
        shared.test_perfetto_data(load("pftrace_data", GOOD), json_data, ("kernel",))
    process.buffer_records.kernel_dispatch.pop()
    with pytest.raises(CheckFailed, match="kernel_dispatch: 5 in JSON, 6 in Perfetto"):
        shared.test_perfetto_data(load("pftrace_data", GOOD), json_data, ("kernel",))


def test_wrong_arguments():
    trace, json_data = load("pftrace_data", GOOD), load("json_data", GOOD)
    with pytest.raises(AssertionError, match='no category "kernels"'):
        shared.test_perfetto_data(trace, json_data, ("kernels",))
    with pytest.raises(UsageError, match="none of the arguments is OTF2"):
        shared.test_otf2_data(trace, json_data)
