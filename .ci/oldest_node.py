"""On the oldest Node, the installed wheel says what the checkout says on ours. .ci/run installs it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
OLDEST = ROOT / "build/oldest-node/bin"
CORPUS = os.environ["ROCPROF_CHECK_CORPUS"]
# The environment is not activated, so its Node is found only as that of its Python.
ENVIRONMENT = {"PATH": os.defpath, "ROCPROF_CHECK_PYTHON": sys.executable}


def run(*words, env=None):
    ran = subprocess.run(words, cwd=ROOT, env=env, capture_output=True, text=True)
    return ran.returncode, ran.stdout, ran.stderr


def test_the_node_of_the_environment_is_used_through_the_bridge(tmp_path):
    rule = '{ id: "team/node", description: "", check: (context) => context.skip(process.version) }'
    (tmp_path / "rule.ts").write_text(f"export default {rule};")
    program = f"""import rocprof_check
run = rocprof_check.open_run("fixtures/samples/good")
assert run.rows("kernel_dispatch")
print(run.check(config={{"plugins": "{tmp_path}/rule.ts"}})["team/node"].summary)"""
    assert run(OLDEST / "python", "-c", program, env=ENVIRONMENT) == (0, "v18.19.0\n", "")


@pytest.mark.parametrize(
    "command",
    [
        f"check {CORPUS} --format json",
        *(f"check fixtures/samples --format {name}" for name in ("text", "markdown", "github")),
        "check fixtures/samples/good --config conftest/mixed-project/rocprof-check.yaml",
        "inspect fixtures/samples",
        "counters lint conftest/counter-catalogue/counter_defs.yaml",
        "check --help",
        "rules",
    ],
)
def test_the_output_is_the_same(command):
    ours = run("node", "dist/cli.cjs", *command.split(), env={**ENVIRONMENT, "PATH": os.environ["PATH"]})
    assert ours[0] in (0, 1) and ours[1]
    assert run(OLDEST / "rocprof-check", *command.split(), env=ENVIRONMENT) == ours


@pytest.mark.parametrize(
    "command",
    [
        "run conftest/dispatch-count/spec.yaml",
        "run conftest/rocprof-sys-mpi/spec.yaml",
        "check fixtures/samples/good --format html",
        "baseline fixtures/samples/good --output {scratch}/baseline.yaml",
    ],
)
def test_what_differs_from_run_to_run_succeeds(command, tmp_path):
    words = command.format(scratch=tmp_path).split()
    status, _, errors = run(OLDEST / "rocprof-check", *words, env=ENVIRONMENT)
    assert status == 0, errors
