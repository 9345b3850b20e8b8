import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from support import FAULTY, GOOD, ROOT, edit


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


def test_building_from_a_clone_without_npm_says_what_to_do(tmp_path):
    shutil.copytree(ROOT / "py", tmp_path / "py")
    for name in ("pyproject.toml", "package.json", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel"]
    ran = subprocess.run(build, cwd=tmp_path, env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    (sentence,) = ran.stderr.splitlines()
    assert (
        ran.returncode == 1 and "npm was not found" in sentence and "apt-get install nodejs npm" in sentence
    )


def test_the_wheel_is_pure_and_whole(wheel):
    assert wheel.name.endswith("-py3-none-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    for name in ("py.typed", "_js/package.json", "_js/dist/bridge.cjs", "_js/dist/THIRD-PARTY-LICENSES.txt"):
        assert f"rocprof_check/{name}" in names
    for package in ("jiti", "node-sqlite3-wasm", "pythonia"):
        assert f"rocprof_check/_js/node_modules/{package}/package.json" in names
    assert not [name for name in names if name.endswith((".node", ".so", ".pyc", ".test.ts"))]


def test_twine_accepts_the_wheel_and_the_sdist(wheel):
    (sdist,) = wheel.parent.glob("*.tar.gz")
    subprocess.run([sys.executable, "-m", "twine", "check", "--strict", wheel, sdist], check=True)


def test_installed_outside_the_checkout_it_checks_a_run(wheel, tmp_path):
    site = tmp_path / "site"
    install = ["install", "--quiet", "--no-index", "--no-compile", "--target", site, wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)

    def run(*words):
        environment = {**os.environ, "PYTHONPATH": str(site)}
        return subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, text=True)

    assert run(site / "bin/rocprof-check", "check", FAULTY).returncode == 1
    # Its TypeScript rules import rocprof-check and zod, and there is no node_modules.
    shutil.copytree(ROOT / "conftest/mixed-project", tmp_path, dirs_exist_ok=True)
    edit(tmp_path / "pytest.ini", b"../../fixtures/samples/good", bytes(GOOD))
    edit(tmp_path / "rocprof-check.yaml", b"50000000", b"50000")
    edit(tmp_path / "rules.ts", b"took ${duration} ns", b"seen by ${process.argv[1]}")
    printed = run(sys.executable, "-m", "pytest", "-v", "--rocprof-rules=team/*,python/*").stdout
    assert f"seen by {site}/rocprof_check/_js/dist/bridge" in printed
    assert "python/every-kernel-was-counted PASSED" in printed and "1 failed, 2 passed" in printed
