import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from rocprof_check import UsageError
from rocprof_check.validators import validate_causal, validate_perfetto, validate_rocpd, validate_timemory
from support import GOOD


@pytest.fixture
def wall_clock(tmp_path):
    graph = [
        {"prefix": "|0>>> main", "depth": 0, "entry": {"laps": 1}},
        {"prefix": "|0>>> |_solve", "depth": 1, "entry": {"laps": 2}},
    ]
    path = tmp_path / "wall_clock.json"
    path.write_text(json.dumps({"timemory": {"wall_clock": {"ranks": [{"graph": graph}]}}}))
    return path


def test_a_profile_has_its_call_paths(wall_clock):
    assert validate_timemory(
        wall_clock, metric="wall_clock", labels=["main", "solve"], counts=[1, 2], depths=[0, 1], strict=True
    )


def test_a_failure_is_false_and_says_why_and_where(wall_clock):
    validation = validate_timemory(wall_clock, metric="wall_clock", labels=["main"], counts=[3], depths=[0])
    assert not validation and validation.exit_code == 1
    assert "Mismatched count for main: 1 vs. 3" in repr(validation)
    assert validation.failures[0].locations[0].pointer == "/timemory/wall_clock/ranks/0/graph/0"


def test_a_trace_is_judged():
    trace = GOOD / "out_results.pftrace"
    assert validate_perfetto(trace, counter_names=["COPY BYTES"], key_names=["absent"], key_counts=[0])
    wrong = validate_perfetto(trace, categories=["hip_api"], label_substrings=["hip"], counts=[0], depths=[0])
    assert wrong.stdout[0].startswith("Fail: Mismatched count")


def test_the_later_flags_are_keywords():
    trace = GOOD / "out_results.pftrace"
    pairs = {"counter_names": ["COPY"], "counter_names_presence_only": True}
    assert validate_perfetto(trace, labels=["hipLaunchKernel"], flow_events=["hsa_"], **pairs)
    assert not validate_perfetto(trace, flow_events=["absent"], check_counter_pairing=True, exact_labels=True)


IN_PLACE_OF_THE_SCRIPT = """
import os, sys

command = [sys.executable, "-m", "rocprof_check", "validate-perfetto", "--exact-labels"]
os.execv(sys.executable, command + sys.argv[1:])
"""


@pytest.mark.parametrize(("label", "status"), [("hipLaunchKernel", 0), ("hipLaunch", 1)])
def test_python_starts_it_in_place_of_upstreams_script(label, status):
    flags = ["-i", GOOD / "out_results.pftrace", "-l", label, "-p"]
    ran = subprocess.run([sys.executable, "-c", IN_PLACE_OF_THE_SCRIPT, *flags], capture_output=True)
    assert (ran.returncode, ran.stdout.endswith(b".pftrace validated\n")) == (status, status == 0)


def test_text_in_place_of_a_list_is_refused():
    with pytest.raises(UsageError, match="labels"):
        validate_perfetto(GOOD / "out_results.pftrace", labels="main", counts=[1], depths=[0])


def test_a_prediction_is_compared(tmp_path):
    path = tmp_path / "experiments.coz"
    lines = "experiment\tselected=a.c:1\tspeedup={}\tduration={}\nthroughput-point\tname=step\tdelta=1\n"
    path.write_text(lines.format("0.00", 100) + lines.format("0.20", 90))
    assert validate_causal([path, path], validate=[("a.c", "step", 20, 10, 0.1)])
    assert validate_causal(path, validate=[("a.c", "step", 20, 12, 1)], min_experiments=1).exit_code == 255


def test_a_database_is_queried(tmp_path):
    database, rules = tmp_path / "rocpd.db", tmp_path / "rules.json"
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript("CREATE TABLE calls (name); INSERT INTO calls VALUES ('main')")
    for min_rows, exit_code in [(1, 0), (2, 65)]:
        table = {"name": "calls", "required_columns": ["name"], "min_rows": min_rows}
        rules.write_text(json.dumps({"required_tables": [table]}))
        assert validate_rocpd(database, validation_rules=rules, timeout=60).exit_code == exit_code
