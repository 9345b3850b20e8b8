import json
import shutil
from collections import Counter
from xml.etree import ElementTree

import pytest

import rocprof_check
from support import FAULTY, GOOD, SAMPLES, rule_config


def outcomes(recorder):
    reports = recorder.getreports("pytest_runtest_logreport")
    return {report.nodeid: report for report in reports if report.when == "call" or report.failed}


def test_each_run_and_rule_is_a_test_with_the_verdict_and_words_of_the_report(pytester):
    shutil.copytree(FAULTY, pytester.path / "out")
    tests = outcomes(pytester.inline_run("--rocprof-dir=out"))
    (run,) = rocprof_check.check("out").runs
    expected = {"passed": "passed", "warned": "passed", "failed": "failed", "not-applicable": "skipped"}
    assert {name: test.outcome for name, test in tests.items()} == {
        f"out/out::{result.rule}": expected[result.status] for result in run.results
    }
    assert tests["out/out::cross/records"].longreprtext == str(run["cross/records"])


def test_selection_summary_and_junit(pytester):
    chosen = ["-k", "cross/records", "-m", "rocprof", "--junitxml=junit.xml"]
    result = pytester.runpytest("--rocprof-dir", GOOD, "--rocprof-dir", FAULTY, *chosen)
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(
        [
            "*= rocprof-check =*",
            "NOT OK *faulty/out: *",
            "Usable * are wrong*",
            "NOT OK 2 runs: 1 OK, 1 not OK; *",
        ]
    )
    (failure,) = ElementTree.parse("junit.xml").findall(".//testcase[@name='cross/records']/failure")
    assert "out_kernel_trace.csv" in failure.text


@pytest.mark.parametrize("workers", [[], ["-n1"]])
def test_an_id_from_the_summary_runs_that_test_alone(pytester, workers):
    shutil.copytree(FAULTY, pytester.path / "out")
    pytester.makepyfile(test_own="def test_a(): pass\ndef test_b(): pass")
    chosen = ["out/out::cross/records", "test_own.py::test_a"]
    assert sorted(outcomes(pytester.inline_run("--rocprof-dir=out", *workers, *chosen))) == chosen
    if not workers:
        assert list(outcomes(pytester.inline_run("--rocprof-dir=out", chosen[0]))) == chosen[:1]
        result = pytester.runpytest("--rocprof-dir=out", "out/out::cross/record")
        assert result.ret == pytest.ExitCode.USAGE_ERROR
        result.stderr.fnmatch_lines(["ERROR: not found: out/out::cross/record"])


@pytest.mark.parametrize("more", [[], ["-n", "2"]])
def test_the_projects_settings_hold_for_a_folder_outside_it(pytester, more):
    pytester.makefile(".yaml", config="require: memory_allocation")
    pytester.makepyfile(**{"own/test_own": "def test_own(): pass", "test_left_out": "raise SystemExit"})
    pytester.makeini("[pytest]\nrocprof_config = config.yaml\ntestpaths = own")
    result = pytester.runpytest_subprocess("--rocprof-dir", GOOD, "--rocprof-rules", "expect/*", *more)
    result.assert_outcomes(passed=1, failed=1)
    assert result.ret == pytest.ExitCode.TESTS_FAILED


def test_a_path_that_hides_the_compat_plugin_is_refused(pytester):
    option, path = "--json-input", GOOD / "out_results.json"
    pytester.makepyfile("def test_own(): pass")
    pytester.makeini("[pytest]\naddopts = -p rocprof_check.compat")
    result = pytester.runpytest(option, path)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines([f"*missed the settings in *tox.ini; *as in {option}={path}*"])
    assert pytester.runpytest(f"{option}={path}", "--collect-only").ret == 0
    assert pytester.runpytest(option, path, "-c", "tox.ini", "--collect-only").ret == 0
    # A suite below has settings of its own, which pytest finds.
    pytester.makefile(".ini", **{"below/pytest": "[pytest]\naddopts = -p rocprof_check.compat"})
    below = pytester.makepyfile(**{"below/test_below": "def test_below(): pass"})
    assert pytester.runpytest(below, option, below.parent, "--collect-only").ret == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--rocprof-dir=nowhere"], "nowhere: no such file or directory"),
        (["--rocprof-dir=."], "*no profiler output was found there"),
        ([f"--rocprof-dir={GOOD}", "--rocprof-rules=tme/*"], "no rule matches*"),
        ([f"--rocprof-dir={GOOD}", "--rocprof-config=absent.yaml"], "*absent.yaml*"),
    ],
)
def test_what_would_exit_with_2_is_one_failing_test(pytester, arguments, message):
    result = pytester.runpytest(*arguments)
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines([message])


def test_no_choice_of_rules_passes_a_damaged_file(pytester, out):
    (out / "out_results.json").write_text('{"rocprofiler-sdk-tool":[{"metadata":')
    result = pytester.runpytest(f"--rocprof-dir={out}", "--rocprof-rules=time/*")
    assert result.ret == 1
    result.stdout.fnmatch_lines(["FAIL structure/readable*"])


def test_a_warning_is_a_pytest_warning_unless_strict(pytester):
    rule_config(pytester.path, 'context.report({ message: "odd", severity: "warning" });')
    pytester.makeini(f"[pytest]\nrocprof_config = config.json\naddopts = --rocprof-dir={GOOD} -k team/probe")
    result = pytester.runpytest()
    result.assert_outcomes(passed=1, warnings=1)
    result.stdout.fnmatch_lines(["*RocprofWarning: WARN team/probe*"])
    pytester.runpytest("--rocprof-strict").assert_outcomes(failed=1)
    pytester.runpytest("-Werror::rocprof_check.RocprofWarning").assert_outcomes(failed=1)


def test_when_the_child_dies_that_test_errors_and_the_next_has_a_new_one(pytester):
    die_once = (
        'if (!fs.existsSync("died")) { fs.writeFileSync("died", ""); console.error("oh"); process.exit(7); }'
    )
    config = rule_config(pytester.path, die_once)
    chosen = "--rocprof-rules=time/ordered,team/probe"
    result = pytester.runpytest(f"--rocprof-dir={GOOD}", f"--rocprof-config={config}", chosen)
    result.assert_outcomes(errors=1, passed=1)
    result.stdout.fnmatch_lines(["the Node child exited with status 7*", "oh"])


def test_the_fixture_shows_our_report_and_no_frame_of_ours(pytester):
    pytester.makepyfile(f"""
        def test_other(): pass
        def test_profile(rocprof): rocprof.assert_valid("{FAULTY}")
        def test_nothing(rocprof): rocprof.assert_valid(5)
    """)
    result = pytester.runpytest("-m", "rocprof")
    result.assert_outcomes(failed=2, deselected=1)
    result.stdout.fnmatch_lines(["E *FAIL cross/records*", "E *out_kernel_trace.csv:3"])
    result.stdout.no_re_match_line(r".*(rocprof_check/|contextlib)")


def test_the_fixture_has_the_options_of_the_command_line(pytester):
    pytester.makepyfile(f"""
        def test_profile(rocprof):
            assert rocprof.check("{FAULTY}")
            assert not rocprof.check("{FAULTY}", rules="cross/*")
    """)
    pytester.runpytest("--rocprof-rules=time/ordered").assert_outcomes(passed=1)


def test_a_job_expectation_is_a_test(pytester):
    pytester.makefile(".yaml", job="version: 1\nexpect:\n  ranks: {select: run, count: 3}")
    arguments = ["--rocprof-config=job.yaml", "--rocprof-report=json:report.json"]
    tests = outcomes(pytester.inline_run(f"--rocprof-dir={SAMPLES / 'mpi'}", *arguments))
    assert [name for name, test in tests.items() if test.failed] == ["job::expect/ranks"]
    report = json.loads((pytester.path / "report.json").read_text())
    assert report == rocprof_check.check(SAMPLES / "mpi", config="job.yaml").to_dict()


@pytest.mark.parametrize("setting", ["report.html", "htm:report.html"])
def test_a_wrong_report_option_stops_before_any_test(pytester, setting):
    result = pytester.runpytest(f"--rocprof-dir={GOOD}", f"--rocprof-report={setting}")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["ERROR: --rocprof-report: *"])


def test_a_report_that_cannot_be_written_fails_the_session(pytester):
    result = pytester.runpytest(f"--rocprof-dir={GOOD}", "--rocprof-report=text:.")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stdout.fnmatch_lines(["could not write the text report*"])


def test_a_report_never_replaces_an_input(pytester, out):
    result = pytester.runpytest(f"--rocprof-dir={out}", f"--rocprof-report=json:{out}/out_results.json")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert (out / "out_results.json").read_bytes() == (GOOD / "out_results.json").read_bytes()


def test_the_html_report_has_the_overview(pytester):
    shutil.copytree(FAULTY, pytester.path / "out")
    pytester.runpytest("--rocprof-dir=out", "--rocprof-report=html:report.html")
    written = (pytester.path / "report.html").read_text()
    assert written == rocprof_check.check("out", overview=True).format("html")
    assert written != rocprof_check.check("out").format("html")


def test_nothing_is_written_beside_the_input(pytester, monkeypatch, out):
    before = sorted(out.rglob("*"))
    result = pytester.runpytest("--rocprof-dir", out, f"--rootdir={out}")
    assert result.ret == 0 and sorted(out.rglob("*")) == before


def test_xdist_keeps_a_run_on_one_worker_and_merges_the_reports(pytester):
    for number in range(5):
        shutil.copytree(FAULTY if number == 3 else GOOD, pytester.path / f"out/pass_{number}")
    config = rule_config(
        pytester.path, 'fs.appendFileSync("log", `${process.pid} ${context.profile.name}\\n`);'
    )
    reports = ["--rocprof-report=json:reports/all.json", "--rocprof-report=text:all.txt"]
    result = pytester.runpytest_subprocess("-n2", "--rocprof-dir=out", f"--rocprof-config={config}", *reports)
    result.stdout.fnmatch_lines(["NOT OK out/pass_3/out: *", "NOT OK 5 runs: 4 OK, 1 not OK; *"])
    checks = [line.split() for line in (pytester.path / "log").read_text().splitlines()]
    assert sorted(Counter(run for _, run in checks).values()) == [1] * 5
    assert len({pid for pid, _ in checks}) == 2
    alone = rocprof_check.check("out", config=config)
    assert json.loads((pytester.path / "reports/all.json").read_text()) == alone.to_dict()
    assert (pytester.path / "all.txt").read_text() == str(alone)


def test_a_pytest_that_is_too_old_still_runs_other_projects(pytester):
    # As in pytest 6, which distributions still ship.
    pytester.makepyfile(ageing="import pytest; del pytest.StashKey")
    pytester.makepyfile("def test_other(): pass\ndef test_profile(rocprof): pass")
    result = pytester.runpytest_subprocess("-p", "ageing", "-p", "no:xdist")
    result.assert_outcomes(passed=1, errors=1)
    result.stdout.fnmatch_lines(["rocprof-check needs pytest 7 or later*"])
    result = pytester.runpytest_subprocess("-p", "ageing", "-p", "no:xdist", f"--rocprof-dir={GOOD}")
    result.stderr.fnmatch_lines(["ERROR: rocprof-check needs pytest 7 or later*"])


def test_a_run_that_may_be_lost_fails_a_strict_job(pytester):
    shutil.copytree(GOOD, pytester.path / "out")
    (pytester.path / "out" / "rank1").symlink_to("gone")
    result = pytester.runpytest("--rocprof-dir=out", "--rocprof-strict", "-k", "readable")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*a link that leads nowhere*"])
    assert list(rocprof_check.check("out").ignored) == ["out/rank1"]


def test_a_file_that_was_left_out_is_named(pytester):
    pytester.maketxtfile(notes="nothing")
    result = pytester.runpytest(f"--rocprof-dir={GOOD}", "--rocprof-dir=notes.txt", "-k", "time/ordered")
    result.stdout.fnmatch_lines(["ignored notes.txt: not profiler output of any known kind"])
