"""The suites in conftest/, run as their users run them."""

import shutil
import subprocess
import sys

import pytest

from support import FAULTY, GOOD, ROOT, need, upstream_options

SUITES = ROOT / "conftest"


def validate(suite, *arguments):
    words = [sys.executable, "validate.py", "-p", "no:cacheprovider", *arguments]
    return subprocess.run(words, cwd=SUITES / suite, capture_output=True, text=True)


@pytest.mark.parametrize("suite", sorted(path.parent.name for path in SUITES.glob("*/validate.py")))
def test_each_suite_passes_with_no_arguments(suite):
    if suite == "rocprof-sys-mpi":
        need(shutil.which("mpiexec"), "mpiexec")
    ran = validate(suite)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert " passed" in ran.stdout


@pytest.mark.parametrize(
    ("suite", "arguments", "rule"),
    [
        (
            "tracing-plus-counters",
            ["--json-input", FAULTY.parent / "counters-only/pmc_results.json"],
            "cross/",
        ),
        ("counters-only", ["--profile", FAULTY], "cross/records"),
        ("legacy-rocprof", ["--threads", "5"], "expect/a-dispatch-for-each-thread"),
        ("counter-passes", ["--rocprof-dir", GOOD], "expect/bandwidth"),
        ("mpi-job", ["--rocprof-dir", GOOD], "expect/every-rank-wrote"),
    ],
)
def test_each_suite_can_fail(suite, arguments, rule):
    ran = validate(suite, *arguments)
    assert ran.returncode == 1 and f"FAIL {rule}" in ran.stdout, ran.stdout


def test_tracing_plus_counters_on_the_real_writers_output(corpus):
    ran = validate("tracing-plus-counters", *upstream_options(corpus / "writer/transpose"))
    assert ran.returncode == 0, ran.stdout
