"""Puts the built JavaScript into the wheel, and into the sdist so that installing it needs no npm."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

IN_WHEEL = "rocprof_check/_js"
IN_SDIST = "js"
# These load files that lie beside their code, so the bundle leaves them out.
UNBUNDLED = ("jiti", "node-sqlite3-wasm", "pythonia")


def run_tool(name: str, *args: str, cwd: Path) -> None:
    # This Python's environment need not be activated, and npm looks for Node on PATH.
    path = os.pathsep.join([*os.get_exec_path(), os.path.join(sys.prefix, "bin")])
    program = shutil.which(name, path=path)
    if not program:
        sys.exit(
            f"rocprof-check: {name} was not found, and installing from a clone needs npm and Node 18.19 "
            "or later. Run `apt-get install nodejs npm` or `conda install -c conda-forge nodejs` and try "
            "again, or install a wheel that was built elsewhere with `pip wheel .`."
        )
    subprocess.run([program, *args], cwd=cwd, env={**os.environ, "PATH": path}, check=True)


def bundle(root: Path, copy: Path) -> None:
    """Builds in a copy: the checkout's dist/ may be in use, and is where Python's own packages go."""
    unneeded = shutil.ignore_patterns(".*", "build", "dist", "node_modules", "*venv*")
    shutil.copytree(root, copy, symlinks=True, ignore=unneeded)
    if (root / "node_modules" / "esbuild").is_dir():
        (copy / "node_modules").symlink_to(root / "node_modules")
    else:
        run_tool("npm", "ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund", cwd=copy)
    run_tool("node", "scripts/build.mjs", "--no-types", cwd=copy)


def with_dependencies(modules: Path, package: Path, seen: set[Path]) -> Iterator[Path]:
    if package in seen:
        return
    seen.add(package)
    yield package
    for name in json.loads((package / "package.json").read_bytes()).get("dependencies", {}):
        nested = package / "node_modules" / name
        yield from with_dependencies(modules, nested if nested.is_dir() else modules / name, seen)


def shipped_files(built: Path) -> Iterator[Path]:
    modules = built / "node_modules"
    seen: set[Path] = set()
    packages = [package for name in UNBUNDLED for package in with_dependencies(modules, modules / name, seen)]
    yield built / "package.json"
    for folder in (built / "dist", built / "schemas", *packages):
        yield from (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")


class BundleHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="rocprof-check-build-")
        if version == "editable":
            return
        built = Path(self.root, IN_SDIST)
        if not built.is_dir():
            built = Path(self.scratch.name, "checkout")
            bundle(Path(self.root), built)
        target = IN_SDIST if self.target_name == "sdist" else IN_WHEEL
        for path in shipped_files(built):
            build_data["force_include"][str(path)] = f"{target}/{path.relative_to(built).as_posix()}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
