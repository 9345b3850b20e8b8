import json
import signal

import pytest

from rocprof_check import RocprofWarning, UsageError
from rocprof_check.harness import open_spec
from support import end_session


def command(name, script, **settings):
    return {"kind": "command", "name": name, "command": ["sh", "-c", script], **settings}


@pytest.fixture
def spec(pytester):
    log = pytester.path / "log"
    tests = [
        command("first", f"echo first >> {log}"),
        command("second", f"echo second >> {log}", dependsOn=["first"], labels=["quick"]),
        command("broken", "echo the last line; exit 3"),
        command("idle", "echo no GPU", skip="no GPU"),
    ]
    return pytester.makefile(".json", spec=json.dumps({"version": 1, "tests": tests}))


def test_a_spec_runs_from_a_script(tmp_path):
    definition = {"version": 1, "tests": [command("a", "echo hi", **{"pass": "ho"})]}
    with open_spec(definition, output_dir=tmp_path) as opened:
        assert [test.name for test in opened.tests] == ["a"]
        outcome = opened.run("a")
        with pytest.raises(UsageError, match='no test "b"'):
            opened.run("b")
    assert outcome.status == "failed" and outcome.text.startswith("FAIL a")
    assert "hi" in (tmp_path / outcome.log).read_text()


def test_an_escape_that_cmake_lacks_is_a_warning():
    definition = {"version": 1, "tests": [command("a", "echo lost 12", fail=r"lost \d+")]}
    with open_spec(definition) as opened, pytest.warns(RocprofWarning, match="a: .*set dialect: re2"):
        assert opened.run("a").status == "passed"


@pytest.mark.parametrize("workers", [[], ["-n2"]])
def test_each_test_of_a_spec_is_a_pytest_test(pytester, spec, workers):
    result = pytester.runpytest("--rocprof-spec=spec.json", "--rocprof-spec-output=kept", *workers)
    result.assert_outcomes(passed=2, failed=1, skipped=1)
    result.stdout.fnmatch_lines(["FAIL broken*", "*the last line", "FAILED spec.json::broken*"])
    assert (pytester.path / "log").read_text() == "first\nsecond\n"


def test_a_test_chosen_by_label_has_its_dependency_run(pytester, spec):
    pytester.runpytest("--rocprof-spec=spec.json", "-k", "quick").assert_outcomes(passed=1, deselected=3)
    assert (pytester.path / "log").read_text() == "first\nsecond\n"


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ("{kind: comand}", "*spec.yaml, line 2*"),
        ("{kind: modes, name: a, target: absent}", "*no test can run*"),
    ],
)
def test_a_bad_spec_is_one_failing_test(pytester, test, message):
    pytester.makefile(".yaml", spec=f"version: 1\ntests: [{test}]")
    result = pytester.runpytest("--rocprof-spec=spec.yaml")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines([message])


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_command_outlives_pytest(pytester, ending):
    pid = pytester.path / "pid"
    tests = [command("slow", f"echo $$ > {pid}.new; mv {pid}.new {pid}; exec sleep 100")]
    pytester.makefile(".json", spec=json.dumps({"version": 1, "tests": tests}))
    end_session(pytester, ["--rocprof-spec=spec.json", "--rocprof-spec-output=kept"], ending)
