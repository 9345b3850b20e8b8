import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from support import FAULTY, GOOD, ROOT, rule_config


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the sdist, with neither npm nor Node on PATH."""
    folder = tmp_path_factory.mktemp("distribution")
    build = [sys.executable, "-m", "hatchling", "build", "--directory", folder, "--target"]
    subprocess.run([*build, "sdist"], cwd=ROOT, check=True)
    (folder / "source").mkdir()
    subprocess.run(["tar", "-xf", next(folder.glob("*.tar.gz")), "-C", folder / "source"], check=True)
    (source,) = (folder / "source").iterdir()
    subprocess.run([*build, "wheel"], cwd=source, check=True, env={**os.environ, "PATH": str(folder)})
    return next(folder.glob("*.whl"))


def test_the_wheel_is_pure_and_whole(wheel):
    assert wheel.name.endswith("-py3-none-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    for name in ("py.typed", "_js/package.json", "_js/dist/bridge.cjs", "_js/dist/THIRD-PARTY-LICENSES.txt"):
        assert f"rocprof_check/{name}" in names
    for package in ("jiti", "node-sqlite3-wasm", "pythonia"):
        assert f"rocprof_check/_js/node_modules/{package}/package.json" in names
    assert not [name for name in names if name.endswith((".node", ".so", ".pyc", ".test.ts"))]


def test_installed_outside_the_checkout_it_checks_a_run(wheel, tmp_path):
    site = tmp_path / "site"
    install = ["install", "--quiet", "--no-index", "--no-compile", "--target", site, wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)

    def run(*words):
        environment = {**os.environ, "PYTHONPATH": str(site)}
        return subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, text=True)

    assert run(site / "bin/rocprof-check", "check", FAULTY).returncode == 1
    config = rule_config(tmp_path, "context.report({ message: process.argv[1] });")
    ran = run(sys.executable, "-m", "pytest", f"--rocprof-dir={GOOD}", f"--rocprof-config={config}")
    assert str(Path(site, "rocprof_check/_js/dist/bridge.cjs")) in ran.stdout
    assert "1 failed" in ran.stdout
