"""What mypy says of a user's program. It reports an ignore that is not needed, so each marks an error."""

import importlib.util
import subprocess
import sys

from support import ROOT, need

PROGRAM = """
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rocprof_check import Checker, CheckOptions, Config, Domain, Expectation, RuleId, check, open_run


def correct(domain: str, loaded: dict[str, Any], frozen: Mapping[str, object], ids: list[str]) -> None:
    own = {"select": "kernel_dispatch", "where": "duration > 0"}
    mixed = {"a": own, "b": {**own, "count": 1}}
    check("out", expect=loaded, config=loaded, rules=ids, skip="team/own", require=domain)
    check("out", expect=frozen, config=frozen, rules=["kernel/our-own", "time/*"])
    check("out", expect=json.loads("{}"), config=Path("a.yaml"))
    check("out", expect=mixed, config={"expect": mixed, "rules": {"team/own": "off"}})
    check("out", expect={"a": own, "b": loaded, "c": frozen["c"], "d": own | {"count": 1}, **loaded})
    check("out", expect={name: {"select": name, "count": {"min": 1}} for name in ids})
    check("out", expect={"a": dict(select=domain, each={"name": {"not": "x"}})}, config={})
    check("out", config={"rules": {domain: {"severity": domain, "options": {"any": 1}}}, "require": ids})
    check("out", config={"accept": [{"rule": "a/b", "reason": "c"}], "expect": {"a": {"select": domain}}})
    check("out", config={**loaded, **frozen, "require": domain}, expect={**mixed, **frozen})
    check("out", config={"compare": {"threshold": 5, "counters": {"FETCH_SIZE": 10}, "kernels": {"a*": 1}}})
    check("out", expect={"a": {**own, "count": 1}, "b": {**loaded, domain: 1}, "c": {k: 1 for k in ids}})
    check("out", config={"expect": {"a": {**own, "count": 1}}, "rules": {"a/b": {**loaded, domain: "off"}}})
    options: CheckOptions = {"expect": loaded, "config": "a.yaml"}
    open_run("out").check(**options)
    options["expect"]["a"], len(options["expect"]), {**options["expect"]}, list(options["expect"].items())
    exact: Expectation = {"select": ["hip_api", "run"], "groups": {"a": {"count": [1, {"min": 3}]}}}
    config: Config = {"version": 1, "expect": {"a": exact}, "rules": {"time/*": {"severity": "off"}}}
    Checker(config=config, expect={"a": exact})


def misspelt() -> None:
    check("out", expect={"a": Expectation(select="kernel_dispatchs")})  # type: ignore[typeddict-item]
    check("out", expect={"a": Expectation(select="hip_api", cont=1)})  # type: ignore[typeddict-unknown-key]
    check("out", config=Config(expect={"a": {"select": "hip_api", "cont": 1}}))  # type: ignore
    check("out", config=Config(rules={"time/*": {"severty": "off"}}))  # type: ignore[dict-item]
    a: Expectation = {"select": "kernel_dispatchs"}  # type: ignore[typeddict-item]
    b: Expectation = {"select": "hip_api", "count": {"mn": 1}}  # type: ignore
    c: Config = {"rules": {"time/*": "of"}}  # type: ignore[dict-item]
    d: Config = {"expcet": {}}  # type: ignore[typeddict-unknown-key]
    e: RuleId = "time/orderd"  # type: ignore[assignment]
    f: Domain = "kernel_dispatchs"  # type: ignore[assignment]
"""


def test_mypy_refuses_typos_and_nothing_else(tmp_path):
    need(importlib.util.find_spec("mypy"), "mypy")
    (tmp_path / "program.py").write_text(PROGRAM)
    mypy = [sys.executable, "-m", "mypy", tmp_path / "program.py"]
    ran = subprocess.run(mypy, cwd=ROOT, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout
