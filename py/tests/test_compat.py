import shutil
import sys

import pytest

from support import FAULTY, GOOD, edit, need, upstream_options

COMPAT = ("-p", "rocprof_check.compat")

OWN_CONFTEST = """
import json, pytest
from rocprofiler_sdk.pytest_utils import collapse_dict_list
from rocprofiler_sdk.pytest_utils.dotdict import dotdict
from rocprofiler_sdk.pytest_utils.perfetto_reader import PerfettoReader

def pytest_addoption(parser):
    parser.addoption("--json-input")
    parser.addoption("--pftrace-input")
    parser.addoption("--output-path", default="theirs")

@pytest.fixture
def json_data(request):
    with open(request.config.getoption("--json-input")) as file:
        return dotdict(collapse_dict_list(json.load(file)))

@pytest.fixture
def pftrace_data(request):
    return PerfettoReader(request.config.getoption("--pftrace-input")).read()[0]
"""

SUITE = """
import sys, pytest

def test_changes_its_fixture(json_data, counter_input_data, hsa_input_data):
    records = json_data["rocprofiler-sdk-tool"].buffer_records
    assert len(records.hsa_api) == len(hsa_input_data) and "Kernel_Name" in counter_input_data.columns
    records.clear()

def test_perfetto_data(pftrace_data, json_data):
    import rocprofiler_sdk.tests.rocprofv3 as rocprofv3
    json_data["rocprofiler-sdk-tool"].buffer_records.kernel_dispatch[0].stream_id = 0
    rocprofv3.test_perfetto_data(pftrace_data, json_data, ("hip", "hsa", "kernel", "counter_collection"))

if __name__ == "__main__":
    sys.exit(pytest.main(["-x", __file__] + sys.argv[1:]))
"""


@pytest.fixture
def suite(pytester):
    pytester.makeini("[pytest]\naddopts = -p rocprof_check.compat")
    return pytester.makepyfile(validate=SUITE)


@pytest.mark.parametrize("keeps_conftest", [True, False])
def test_a_suite_finds_one_changed_time(pytester, suite, out, keeps_conftest):
    if keeps_conftest:
        pytester.makeconftest(OWN_CONFTEST)
    pytester.runpytest(suite, *upstream_options(out)).assert_outcomes(passed=2)
    edit(out / "out_results.json", b"811820001959154", b"811820001959155")
    result = pytester.runpytest(suite, *upstream_options(out))
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["E *FAIL cross/records*", "E *out_results.pftrace*byte*"])


def test_ctest_runs_it_as_a_script(pytester, suite):
    need(shutil.which("ctest"), "ctest")
    pytester.makeconftest(OWN_CONFTEST)
    words = " ".join(f'"{word}"' for word in [sys.executable, suite, *upstream_options(GOOD)])
    (pytester.path / "CTestTestfile.cmake").write_text(
        f"add_test(validate {words})\n"
        'set_tests_properties(validate PROPERTIES FAIL_REGULAR_EXPRESSION "threw an exception|denied")'
    )
    result = pytester.run("ctest", "--verbose")
    assert result.ret == 0
    result.stdout.fnmatch_lines(["*2 passed*"])


def test_a_conftest_that_is_found_late_does_not_collide(pytester):
    folder = pytester.mkdir("suite")
    (folder / "conftest.py").write_text(OWN_CONFTEST)
    (folder / "test_it.py").write_text("def test_it(json_data, output_path): assert output_path == 'theirs'")
    pytester.runpytest(*COMPAT, f"--json-input={GOOD}/out_results.json").assert_outcomes(passed=1)


def test_a_suites_own_objects_are_known_by_their_files(pytester):
    pytester.makeconftest(OWN_CONFTEST)
    path = pytester.makepyfile("""
        def test_it(rocprof, json_data, kernel_input_data):
            rocprof.assert_valid(json_data, kernel_input_data)
    """)
    options = [*upstream_options(FAULTY), f"--kernel-input={FAULTY}/out_kernel_trace.csv"]
    result = pytester.runpytest(path, *COMPAT, *options)
    result.stdout.fnmatch_lines(["E *faulty/out_results.json*", "E *faulty/out_kernel_trace.csv:3"])


def test_it_works_without_autoloading(pytester, suite, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    pytester.runpytest(suite, *upstream_options(GOOD)).assert_outcomes(passed=2)


def test_unless_asked_for_it_claims_no_name_of_upstreams(pytester):
    pytester.makeconftest("def pytest_addoption(parser): parser.addoption('--input')")
    pytester.makepyfile("""
        import importlib.util
        def test_modules(): assert not importlib.util.find_spec("rocprofiler_sdk")
        def test_fixture(json_data): pass
    """)
    pytester.runpytest("--input=x").assert_outcomes(passed=1, errors=1)


def test_a_real_package_is_shadowed_only_on_request(pytester):
    pytester.mkpydir("rocprofiler_sdk")
    pytester.syspathinsert()
    pytester.makepyfile("def test_it(): import rocprofiler_sdk.pytest_utils.dotdict")
    result = pytester.runpytest(*COMPAT)
    result.stdout.fnmatch_lines(["E *No module named 'rocprofiler_sdk.pytest_utils'"])
    pytester.runpytest(*COMPAT, "-o", "rocprof_shadow_sdk=true").assert_outcomes(passed=1)


@pytest.mark.parametrize(
    ("arguments", "kind"),
    [
        ([], "DataFrame"),
        (["--agent-input=a.csv"], "list"),
        (["--agent-input=a.csv", "--pftrace-input=a.pftrace"], "DataFrame"),
        (["-o", "rocprof_fixture_types=counter_input_data=rows"], "list"),
        (["--agent-input=a.csv", "-o", "rocprof_fixture_types=counter_input_data=frame"], "DataFrame"),
    ],
)
def test_the_type_of_a_name_that_has_two(pytester, arguments, kind):
    pytester.makepyfile(f"""
        from pandas import DataFrame
        def test_it(counter_input_data): assert isinstance(counter_input_data, {kind})
    """)
    result = pytester.runpytest(*COMPAT, f"--counter-input={GOOD}/out_counter_collection.csv", *arguments)
    result.assert_outcomes(passed=1)


def test_a_wrong_type_setting_is_refused(pytester):
    result = pytester.runpytest(*COMPAT, "-o", "rocprof_fixture_types=counter_input_data=table")
    result.stderr.fnmatch_lines(['ERROR: rocprof_fixture_types: "counter_input_data=table" is not*'])


def test_a_missing_input_is_one_line_or_a_skip(pytester):
    pytester.makepyfile("def test_it(json_data): pass")
    pytester.runpytest(*COMPAT).stdout.fnmatch_lines(["the fixture json_data needs --json-input"])
    result = pytester.runpytest(*COMPAT, "--json-input=absent.json")
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["absent.json: No such file or directory"])
    skipping = ["--json-input=absent.json", "-o", "rocprof_skip_missing=true"]
    pytester.runpytest(*COMPAT, *skipping).assert_outcomes(skipped=1)
