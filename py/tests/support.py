import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "fixtures" / "samples"
GOOD = SAMPLES / "good"
FAULTY = SAMPLES / "faulty"


def need(is_present, what):
    """Skips while something optional is missing. In CI it fails instead."""
    if not is_present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def rule_config(folder, body, rule="team/probe"):
    """A config file whose one custom rule runs this JavaScript, with `context` and `fs` in scope."""
    (folder / "rule.mjs").write_text(
        'import * as fs from "node:fs";\n'
        f'export default {{ id: "{rule}", description: "A probe.", check(context) {{\n'
        f"context.examine(1);\n{body}\n}} }};\n"
    )
    (folder / "config.json").write_text(json.dumps({"version": 1, "plugins": ["rule.mjs"]}))
    return folder / "config.json"


def edit(path, old, new):
    content = path.read_bytes()
    assert old in content
    path.write_bytes(content.replace(old, new))


def upstream_options(folder, prefix="out"):
    endings = {
        "--json-input": "results.json",
        "--pftrace-input": "results.pftrace",
        "--hsa-input": "hsa_api_trace.csv",
        "--agent-input": "agent_info.csv",
        "--counter-input": "counter_collection.csv",
    }
    return [word for option, ending in endings.items() for word in (option, f"{folder / prefix}_{ending}")]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def is_alive(pid):
    """A process that has ended but that nobody has reaped counts as gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def end_session(pytester, arguments, ending):
    """Signals pytest once something has written the file `pid`, and waits for that process to go too."""
    session = subprocess.Popen(
        [sys.executable, "-m", "pytest", *arguments],
        # A shell's background job would inherit an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        wait_until((pytester.path / "pid").exists)
        if ending:
            session.send_signal(ending)
        status = session.wait(60)
    finally:
        session.kill()
    assert status == {None: 0, signal.SIGINT: 2, signal.SIGKILL: -9}[ending]
    wait_until(lambda: not is_alive(int((pytester.path / "pid").read_text())))
