import copy
import json
import pickle
import sqlite3

import pytest

from rocprof_check import UsageError
from rocprof_check.compat._dotdict import dotdict
from rocprof_check.compat._loaders import FIXTURES, OPTIONS, file_for, load_fixture
from rocprof_check.compat._perfetto import PerfettoReader
from support import GOOD

# Slices and their total duration, as Perfetto's trace processor v47 reads them.
TRACE_PROCESSOR = {
    "hipcourse-systrace/output_results.pftrace": {
        "hip_api": (48, 267518501),
        "hsa_api": (681, 38939185),
        "kernel_dispatch": (1, 4513902),
        "memory_copy": (3, 222218),
    },
    "conv1d-pftrace-csv/matrix_casual_conv1d_out_m_1024_n_32_k_128_results.pftrace": {
        "hip_api": (22, 229265226),
        "kernel_dispatch": (4, 38920),
    },
    "csc-lumi/results.pftrace": {
        "hip_api": (791, 8150708643),
        "kernel_dispatch": (64, 7540118525),
        "memory_copy": (12, 63498327),
    },
    "amd-2024-pftrace/trace_file.pb": {"hip_api": (8814, 11293378634), "kernel_dispatch": (2072, 721335015)},
}


def load(name, path, **others):
    return load_fixture(name, {FIXTURES[name].option: str(path), **others})


def test_the_whole_surface_is_there():
    assert (len(FIXTURES), len(set(OPTIONS))) == (52, 50)


@pytest.mark.parametrize("trace", TRACE_PROCESSOR)
def test_the_perfetto_frame_agrees_with_the_trace_processor(corpus, trace):
    frame = load("pftrace_data", corpus / "rocprofv3" / trace)
    found = {category: (len(rows), rows["dur"].sum()) for category, rows in frame.groupby("category")}
    assert found == TRACE_PROCESSOR[trace]
    if trace.startswith("hipcourse"):
        assert frame.loc[frame["category"] == "hsa_api", "depth"].max() == 3


def test_the_perfetto_frame_has_upstreams_shape():
    frame, nodes = PerfettoReader([GOOD / "out_results.pftrace"]).read()
    columns = "tp_index slice_id track_id category depth stack_id parent_stack_id ts dur name"
    assert list(frame.columns) == columns.split()
    counters = frame[frame["category"] == "counter_collection"]
    assert "Agent [1] PMC SQ_WAVES" in set(counters["name"]) and len(counters) == 6
    assert len(nodes) == len(frame) and nodes[0]["name"] == frame["name"][0]


def test_categories_can_be_chosen():
    reader = PerfettoReader(GOOD / "out_results.pftrace", include_category=["hip_api", "hsa_api"])
    assert set(reader.read(exclude_category=["hsa_api"])[0]["category"]) == {"hip_api"}
    with pytest.raises(ValueError, match="no slice is left"):
        reader.read(include_category=["other"])
    assert len(reader.read(default_categories="all")[0]) > 0


@pytest.mark.parametrize(
    ("name", "file"), [("pftrace_data", "results.pftrace"), ("json_data", "results.json")]
)
def test_a_cut_file_is_one_line_with_its_place(tmp_path, name, file):
    (tmp_path / file).write_bytes((GOOD / f"out_{file}").read_bytes()[:3001])
    with pytest.raises(UsageError, match=rf"^\S*{file}.*(byte|char) \d+.*$"):
        load(name, tmp_path / file)


def test_the_otf2_frame(corpus):
    frame = load("otf2_data", corpus / "writer/transpose/out_results.otf2")
    counts = frame["category"].value_counts()
    assert (counts["hip_api"], counts["kernel_dispatch"], counts["memory_allocation"]) == (268, 66, 28)
    assert (frame["end_ts"] >= frame["start_ts"]).all() and frame["location"][0].name.startswith("Thread")


def test_the_database_is_read_only_and_never_created(corpus, tmp_path):
    database = load("rocpd_data", corpus / "writer/transpose/out_results.db")
    assert database.execute("SELECT count(*) FROM kernels").fetchone() == (66,)
    with pytest.raises(sqlite3.OperationalError, match="readonly"):
        database.execute("CREATE TABLE added (x)")
    database.close()
    with pytest.raises(UsageError, match="no such file"):
        load("rocpd_data", tmp_path / "absent.db")
    assert list(tmp_path.iterdir()) == []


def test_dotdict():
    data = dotdict({"a": {"b": [{"c": 1}]}, "grid": [[1, 2]]})
    assert (data.a.b[0].c, data.absent, data.grid) == (1, None, [[1, 2]])
    data.x = 1
    del data.grid
    assert list(data) == ["a", "x"]
    assert copy.deepcopy(data).a.b[0].c == pickle.loads(pickle.dumps(data)).a.b[0].c == 1


def test_json_with_bytes_that_are_not_utf8(tmp_path):
    (tmp_path / "a.json").write_bytes(b'{"rocprofiler-sdk-tool":[{"kname":"\xff"}]}')
    assert load("json_data", tmp_path / "a.json")["rocprofiler-sdk-tool"].kname == "\udcff"
    assert type(load("input_json", tmp_path / "a.json")["rocprofiler-sdk-tool"]) is dict


def test_input_is_loaded_by_its_extension():
    assert "Counter_Name" in load("input_data", GOOD / "out_counter_collection.csv").columns
    assert load("input_data", GOOD / "out_results.json")["rocprofiler-sdk-tool"].metadata.pid == 4100
    assert load_fixture("json_data", {"--input": str(GOOD / "out_results.json")})


def test_files_that_may_be_missing(capsys):
    assert load("hip_stats_data", "absent.csv") == []
    assert load("input_csv", "absent.csv") is None
    assert capsys.readouterr().out == "PC sampling unavailable\n"


def test_samples_keep_empty_cells_and_full_masks(tmp_path):
    (tmp_path / "a.csv").write_text(f'"Exec_Mask","Instruction"\n{2**64 - 1},""\n')
    assert load("input_csv", tmp_path / "a.csv").to_dict("records") == [
        {"Exec_Mask": 2**64 - 1, "Instruction": ""}
    ]


def test_the_text_summary(tmp_path):
    table = (
        "| NAME | DOMAIN | CALLS | DURATION | AVERAGE | PERCENT (INC) | MIN | MAX | STDDEV |\n|---|---|\n"
        "| operator|(a, b) | HIP_API | 2 | 30 | 1.500e+01 | 100.0 | 10 | 20 | 7.071e+00 |\n"
    )
    titles = ["KERNEL_DISPATCH + MEMORY_COPY SUMMARY", "SUMMARY"]
    (tmp_path / "s.txt").write_text("".join(f"\n    ROCPROFV3 {title}:\n\n{table}" for title in titles))
    tables = load("summary_data", tmp_path / "s.txt")
    assert list(tables) == ["KERNEL_DISPATCH + MEMORY_COPY", "SUMMARY"]
    assert list(tables["SUMMARY"].iloc[0])[:5] == ["operator|(a, b)", "HIP_API", 2, 30, 15.0]


def test_collection_periods(tmp_path):
    (tmp_path / "log").write_text("delay:1:2\nduration:2:5\n--\nduration:7:9\n--\n")
    first, second = load("collection_period_data", tmp_path / "log")
    assert (first.delay.stop, second.duration.start, second.delay) == (2, 7, None)


def test_a_pass_with_its_iteration_range(tmp_path):
    (tmp_path / "jobs.json").write_text(json.dumps({"jobs": [{}, {"kernel_iteration_range": "[1, [3-5]]"}]}))
    loaded = load(
        "input_json_pass2", GOOD / "out_results.json", **{"--json-config": str(tmp_path / "jobs.json")}
    )
    assert loaded["iteration_range"] == [1, 3, 4, 5] and "rocprofiler-sdk-tool" in loaded["json_data"]


def test_code_objects_and_plain_options(tmp_path):
    for name in ("gfx942_copy_memory.hsaco", "gfx942_copy.hsaco"):
        (tmp_path / name).touch()
    assert load("code_object_file_path", tmp_path) == {
        "hsa_memory_load": [f"{tmp_path}/gfx942_copy_memory.hsaco"]
    }
    assert [load("all_sampled", text) for text in ("True", "true")] == [True, False]
    assert load_fixture("output_path", {}) is None


def test_which_file_feeds_a_fixture():
    files = [str(path) for path in GOOD.iterdir()]
    assert file_for("hsa_input_data", files) == str(GOOD / "out_hsa_api_trace.csv")
    assert file_for("rocpd_data", files) is file_for("output_path", files) is None
