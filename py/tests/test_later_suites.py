"""What upstream's shared modules have gained since 1b1610fc."""

import pytest

from rocprof_check import CheckFailed, UsageError
from rocprof_check._loading import load_json, load_rows
from rocprof_check.compat import _shared as shared
from rocprof_check.compat._modules import serve_sdk_modules
from rocprof_check.compat._otf2 import OTF2Reader
from rocprof_check.compat._perfetto import PerfettoReader
from support import GOOD, edit, upstream_options

TRACE = GOOD / "out_results.pftrace"
DIRECT = ("agent", "hip", "kernel", "counter_collection")


def pairs(*kinds):
    return [(f"{GOOD}/out_{kind}.csv", load_rows(GOOD / f"out_{kind}.csv")) for kind in kinds]


def test_csv_files_are_compared_as_they_are_given():
    json_data = load_json(GOOD / "out_results.json")
    csv_data = pairs("kernel_trace", "agent_info", "hip_api_trace", "counter_collection")
    shared.test_csv_data(csv_data, json_data, DIRECT)
    shared.test_csv_data(csv_data[:1], json_data)
    with pytest.raises(UsageError, match=r"out_hip_api_trace\.csv is not named after agent"):
        shared.test_csv_data(csv_data, json_data)
    with pytest.raises(UsageError, match="takes pairs"):
        shared.test_csv_data(csv_data[0][1], json_data)
    csv_data[0][1][2]["Grid_Size_X"] = "7"
    with pytest.raises(CheckFailed, match="cross/records"):
        shared.test_csv_data(csv_data, json_data, DIRECT)


def test_a_csv_file_with_only_its_header_fails(tmp_path):
    path = tmp_path / "out_kernel_trace.csv"
    path.write_text((GOOD / path.name).read_text().splitlines(keepends=True)[0])
    with pytest.raises(CheckFailed, match="kernel"):
        shared.test_csv_data([(path, [])], load_json(GOOD / "out_results.json"))


@pytest.mark.parametrize(
    ("kind", "domain", "fault"),
    [
        ("AMD Instinct", "ACCELERATOR_DEVICE", None),
        ("AMD Instinct", "NUMA", "lacks the domain"),
        ("machine", "ACCELERATOR_DEVICE", "no node with events"),
    ],
)
def test_the_system_tree(tmp_path, kind, domain, fault):
    import otf2

    with otf2.writer.open(str(tmp_path), "out_results", timer_resolution=10**9) as trace:
        defined = trace.definitions
        defined.system_tree_node("idle", class_name="AMD EPYC")
        node = defined.system_tree_node("gpu", class_name=kind)
        defined.system_tree_node_domain(node, getattr(otf2.SystemTreeDomain, domain))
        writer = trace.event_writer("Thread 7", group=defined.location_group("app", system_tree_parent=node))
        category = {defined.attribute("category", type=otf2.Type.STRING): "hip_api"}
        writer.enter(1, defined.region("hipMalloc"), attributes=category)
        writer.leave(2, defined.region("hipMalloc"))
    frame = OTF2Reader(tmp_path / "out_results.otf2").read()[0]
    assert list(frame["system_tree_node_domain"]) == [getattr(otf2.SystemTreeDomain, domain)]
    if fault:
        with pytest.raises(CheckFailed, match=fault):
            shared.test_otf2_system_tree_node(frame)
    else:
        shared.test_otf2_system_tree_node(frame)


def test_the_checks_of_a_trace_take_a_reader():
    shared.test_counter_collection_perfetto_data(PerfettoReader(TRACE), load_json(GOOD / "out_results.json"))
    with pytest.raises(CheckFailed, match="no call is annotated"):
        shared.test_perfetto_arg_annotations(PerfettoReader(TRACE))
    with pytest.raises(CheckFailed, match="hipEventCreate names an event in 0 calls"):
        shared.test_perfetto_event_id_annotations(PerfettoReader(TRACE))


def test_a_trace_can_be_queried():
    reader = PerfettoReader(TRACE)
    kernels = reader.query_tp("""SELECT ts, int_value FROM slice JOIN args USING (arg_set_id)
        WHERE category = 'kernel_dispatch' AND key = 'debug.corr_id'""")
    assert list(kernels.columns) == ["tp_index", "ts", "int_value"]
    rows = load_rows(GOOD / "out_kernel_trace.csv")
    expected = {(int(row["Start_Timestamp"]), int(row["Correlation_Id"])) for row in rows}
    assert set(zip(kernels["ts"], kernels["int_value"])) == expected
    peaks = reader.query_tp("""SELECT name, MAX(value) AS peak FROM counter
        JOIN counter_track ON track_id = counter_track.id WHERE name GLOB '* PMC *' GROUP BY name""")
    assert len(peaks) == 6 and (peaks["peak"] > 0).all()
    with pytest.raises(UsageError, match=r"no such table: flow\. It serves only slice"):
        reader.query_tp("SELECT * FROM flow")


def test_a_name_that_is_not_served_says_what_to_use(request):
    request.addfinalizer(serve_sdk_modules())
    from rocprofiler_sdk.pc_sampling.stochastic.json.gfx12 import validate_stochastic_samples_json
    from rocprofiler_sdk.pytest_utils import gpu_uses_auto_perf_level, hardware_counters
    from rocprofiler_sdk.tests import rocprofv3

    with pytest.raises(UsageError, match=r"does not serve .*gfx12.*pcs/\*"):
        validate_stochastic_samples_json({})
    for function in (gpu_uses_auto_perf_level, hardware_counters.has_kfd_profiler_interface):
        with pytest.raises(UsageError, match="beside the suite"):
            function()
    with pytest.raises(AttributeError, match=r"does not serve .*test_new: put upstream's"):
        rocprofv3.test_new()
    with pytest.raises(ImportError, match=r"does not serve .*test_new: put upstream's"):
        from rocprofiler_sdk.tests.rocprofv3 import test_new  # noqa: F401
    with pytest.raises(CheckFailed, match='"ompt" is not served'):
        rocprofv3.test_perfetto_data(TRACE, GOOD / "out_results.json", ("ompt",))


def test_the_shared_checks_demand_the_layout_of_the_session(pytester, out):
    edit(out / "out_results.json", b'"rocjpeg_api":[]', b'"other":[]')
    pytester.makepyfile("""
        def test_it(pftrace_data, json_data):
            from rocprofiler_sdk.tests.rocprofv3 import test_perfetto_data
            test_perfetto_data(pftrace_data, json_data, ("kernel",))
    """)
    arguments = ["-p", "rocprof_check.compat", pytester.path, *upstream_options(out)]
    pytester.runpytest(*arguments, "--rocprof-layout=6.4").assert_outcomes(passed=1)
    result = pytester.runpytest(*arguments, "--rocprof-layout=7.1")
    result.stdout.fnmatch_lines(["E *it lacks buffer_records.rocjpeg_api*"])
