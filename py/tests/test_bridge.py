import multiprocessing
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import rocprof_check
from rocprof_check import BridgeError
from rocprof_check._bridge import bridge
from rocprof_check._node import node_command
from support import FAULTY, GOOD, end_session, is_alive, rule_config

WRITE_PID = 'fs.writeFileSync("pid.new", String(process.pid)); fs.renameSync("pid.new", "pid");'


def stand_in_node(folder, script):
    path = folder / "node"
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return str(path)


@pytest.mark.parametrize(
    ("script", "problem"),
    [(None, "none is on PATH"), ("echo v18.18.2", "is v18.18.2"), ("echo", "is not Node")],
)
def test_an_unusable_node_is_one_sentence(tmp_path, monkeypatch, script, problem):
    bridge.close()
    monkeypatch.delenv("ROCPROF_CHECK_NODE", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    if script:
        stand_in_node(tmp_path, script)
    with pytest.raises(BridgeError, match=f"{problem}; install it from conda-forge.*nodejs.org") as raised:
        rocprof_check.check(GOOD)
    ran = subprocess.run(
        [sys.executable, "-m", "rocprof_check", "check", GOOD], capture_output=True, text=True
    )
    assert (ran.returncode, ran.stderr) == (2, f"rocprof-check: {raised.value}\n")


@pytest.mark.parametrize(("version", "winner"), [("v18.19.0", "own/bin"), ("v12.22.9", "on-path")])
def test_the_node_of_this_python_comes_first_unless_it_is_too_old(tmp_path, monkeypatch, version, winner):
    for folder, says in (("own/bin", version), ("on-path", "v22.1.0")):
        (tmp_path / folder).mkdir(parents=True)
        stand_in_node(tmp_path / folder, f"echo {says}")
    monkeypatch.delenv("ROCPROF_CHECK_NODE", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "on-path"))
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "own"))
    assert node_command("cli.cjs")[0] == str(tmp_path / winner / "node")


def test_a_child_that_dies_gives_its_output_and_is_replaced(tmp_path):
    config = rule_config(tmp_path, 'console.error("last words"); process.kill(process.pid, "SIGKILL");')
    with pytest.raises(BridgeError, match=r"signal 9 .*\n.*last words"):
        rocprof_check.check(GOOD, config=config)
    assert rocprof_check.check(GOOD)


def test_a_child_that_hangs_is_ended_and_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # The first call starts Node and loads the rule, with no hurry.
    body = f'if (process.env.ROCPROF_CHECK_TIMEOUT) {{ {WRITE_PID} console.error("stuck"); for (;;); }}'
    options = {"config": rule_config(tmp_path, body), "rules": "team/*"}
    assert rocprof_check.check(GOOD, **options)
    monkeypatch.setenv("ROCPROF_CHECK_TIMEOUT", "1.5")
    with pytest.raises(BridgeError, match=r"no answer for 1\.5 s.*\nstuck"):
        rocprof_check.check(GOOD, **options)
    assert not is_alive((tmp_path / "pid").read_text())
    monkeypatch.delenv("ROCPROF_CHECK_TIMEOUT")
    assert rocprof_check.check(GOOD)


def test_a_python_check_has_its_own_time_limit(tmp_path, monkeypatch):
    (tmp_path / "checks.py").write_text("import time\ndef test_slow(): time.sleep(99)")
    config = {"python": [{"file": tmp_path / "checks.py", "timeout": 5}]}
    assert rocprof_check.check(GOOD)
    monkeypatch.setenv("ROCPROF_CHECK_TIMEOUT", "4")
    (result,) = rocprof_check.check(GOOD, config=config, rules="python/*").failures
    assert "did not answer within 5 s" in result.findings[0].message


def test_what_a_rule_prints_goes_to_stderr(tmp_path, capsys):
    config = rule_config(tmp_path, 'console.log("x".repeat(1e6), process.env.ROCPROF_CHECK_PYTHON);')
    assert rocprof_check.check(GOOD, config=config)
    printed = capsys.readouterr()
    assert printed.out == "" and "python" in printed.err[-300:]


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGKILL])
def test_no_child_outlives_pytest(pytester, ending):
    config = rule_config(pytester.path, WRITE_PID + ("for (;;);" if ending else "setInterval(() => {}, 99);"))
    end_session(pytester, [f"--rocprof-dir={GOOD}", f"--rocprof-config={config}"], ending)


def test_a_session_that_does_not_use_us_starts_no_node(pytester, monkeypatch):
    bridge.close()
    monkeypatch.setenv("ROCPROF_CHECK_NODE", stand_in_node(pytester.path, "touch started"))
    pytester.makepyfile("def test_other(): pass")
    result = pytester.runpytest("-p", "rocprof_check.compat")
    result.assert_outcomes(passed=1)
    result.stdout.no_fnmatch_line("*= rocprof-check =*")
    assert not (pytester.path / "started").exists()


def is_ok(path):
    return rocprof_check.check(path).ok


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_threads_and_forks_get_their_own_answers():
    paths = [GOOD, FAULTY] * 3
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(is_ok, paths)) == [True, False] * 3
    with multiprocessing.get_context("fork").Pool(2) as processes:
        assert processes.map(is_ok, paths) == [True, False] * 3
    assert is_ok(GOOD)
