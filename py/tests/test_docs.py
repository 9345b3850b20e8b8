"""Runs the examples of the Python pages."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from support import GOOD, ROOT, SAMPLES, edit


def blocks(text):
    return re.findall(r"^```(\w+)\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def page(name):
    return (ROOT / "docs" / name).read_text()


def write_files(text, folder):
    """A block that starts with a comment is the file of that name."""
    for _, code in blocks(text):
        if name := re.match(r"# (\S+)\n", code):
            (folder / name[1]).write_text(code)


def shell(script, folder):
    functions = f'python() {{ "{sys.executable}" "$@"; }}; pytest() {{ python -m pytest "$@"; }}; '
    environment = {name: value for name, value in os.environ.items() if name not in ("A", "B")}
    return subprocess.run(
        ["sh", "-ec", functions + script], cwd=folder, env=environment, capture_output=True, text=True
    )


def test_the_api_page(monkeypatch):
    monkeypatch.chdir(SAMPLES)
    examples = [code for language, code in blocks(page("python.md")) if language == "python"]
    assert examples
    exec("\n".join(examples), {})


@pytest.mark.parametrize("script", [code for language, code in blocks(page("pytest.md")) if language == "sh"])
def test_the_pytest_page(tmp_path, script):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    write_files(page("pytest.md"), tmp_path)
    ran = shell(script, tmp_path)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    for file in re.findall(r"--rocprof-report=\w+:(\S+)", script):
        assert "good/out" in (tmp_path / file).read_text()


def test_the_page_on_comparisons(pytester):
    shutil.copytree(GOOD, pytester.path / "out")
    pytester.makepyfile(*(code for language, code in blocks(page("compare.md")) if language == "python"))
    pytester.runpytest("--rocprof-update").assert_outcomes(passed=1)


def test_each_step_of_the_migration_passes_and_the_last_can_fail(tmp_path):
    shutil.copytree(GOOD, tmp_path / "out")
    introduction, *steps = re.split(r"^## \d\. ", page("migration.md"), flags=re.MULTILINE)
    ((_, script),) = blocks(introduction)
    for step in steps:
        for name in re.findall(r"Delete `(\S+)`", step):
            (tmp_path / name).unlink()
        write_files(step, tmp_path)
        ran = shell(script if (tmp_path / "validate.py").exists() else "pytest", tmp_path)
        assert ran.returncode == 0, ran.stdout + ran.stderr
    assert len(steps) == 4
    edit(tmp_path / "out/out_kernel_trace.csv", b"811820001959154", b"811820001959155")
    assert shell("pytest", tmp_path).returncode == 1
