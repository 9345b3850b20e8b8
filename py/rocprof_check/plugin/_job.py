"""`--rocprof-dir`: one test per run and rule, then one for each check of the runs together."""

from __future__ import annotations

import functools
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pytest

from .._bridge import bridge
from .._errors import RocprofCheckError, RocprofWarning
from .._report import RuleResult, RunReport
from .._sources import path_input
from ._nodes import Item, Unusable, place
from ._options import start_folder
from ._session import SessionChecker

# A child that dies is replaced, but one that hangs on a run must not do so for each of its tests.
_ATTEMPTS = 2


class Job:
    def __init__(self, config: pytest.Config, checker: SessionChecker, paths: Sequence[str]) -> None:
        description = {"inputs": [path_input(path) for path in paths], "options": checker._options({})}
        self._call = functools.partial(bridge.call, cwd=start_folder(config), job=description)
        self.ledger = checker._ledger
        self.outline = self._call("openJob")
        self.ledger.ignored = self.outline["ignored"]
        self.ledger.relations = self.outline["relations"]

    def fails(self, result: RuleResult) -> bool:
        return result.status in ("failed", "crashed") or (
            self.outline["strict"] and result.status == "warned"
        )

    def check_run(self, index: int) -> list[RuleResult]:
        report = RunReport(self._call("checkJobRun", index=index, name=self.outline["runs"][index]))
        self.ledger.add([report])
        return report.results

    def finish(self) -> list[RuleResult]:
        results = [RuleResult(result) for result in self._call("finishJob")]
        self.ledger.add([], results)
        if any(map(self.fails, results)):
            self.ledger.add_failure()
        return results


class Rules(pytest.Collector):
    """The tests that one request answers. Its results are held from the first test until after the last."""

    def __init__(
        self, *, job: Job, ids: Sequence[str], check: Callable[[], list[RuleResult]], **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.job = job
        self._ids = ids
        self._check = check
        self._errors: list[str] = []
        self.results: dict[str, RuleResult] = {}

    def collect(self) -> Iterator[pytest.Item]:
        return (RuleItem.from_parent(self, name=rule, rules=self) for rule in self._ids)

    def obtain_results(self) -> None:
        if not self.results and len(self._errors) < _ATTEMPTS:
            try:
                self.results = {result.rule: result for result in self._check()}
            except RocprofCheckError as error:
                self._errors.append(str(error))
                self.job.ledger.add_failure()
        if not self.results:
            pytest.fail(self._errors[-1], pytrace=False)

    def teardown(self) -> None:
        # A rule that was not chosen is in the report only if it failed, as that on damaged files can.
        results, self.results = self.results, {}
        unchosen = [str(result) for rule, result in results.items() if rule not in self._ids]
        if unchosen:
            pytest.fail("\n\n".join(unchosen), pytrace=False)


class RuleItem(Item):
    def __init__(self, *, rules: Rules, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._rules = rules

    def setup(self) -> None:
        self._rules.obtain_results()

    def runtest(self) -> None:
        result = self._rules.results[self.name]
        if self._rules.job.fails(result):
            pytest.fail(str(result), pytrace=False)
        if result.status == "not-applicable":
            self.skip(result.summary or "not applicable")
        if result.status == "warned":
            warnings.warn_explicit(str(result), RocprofWarning, self._rules.name, 0)


def collect_job(session: pytest.Session, checker: SessionChecker) -> Iterator[pytest.Collector]:
    config = session.config
    paths = config.getoption("rocprof_dir")
    if not paths:
        return
    try:
        job = Job(config, checker, paths)
    except RocprofCheckError as error:
        checker._ledger.add_failure()
        yield Unusable.from_parent(session, test="can-be-checked", error=error, **place(config, paths[0]))
        return
    uses: Counter[str] = Counter()

    def rules(name: str, ids: Sequence[str], check: Callable[[], list[RuleResult]]) -> Rules:
        # A prefix can have the name of a folder beside it, and ids must differ.
        uses[name] += 1
        where = place(config, name if uses[name] == 1 else f"{name}#{uses[name]}")
        return Rules.from_parent(session, job=job, ids=ids, check=check, **where)

    for index, name in enumerate(job.outline["runs"]):
        yield rules(name, job.outline["runRuleIds"], functools.partial(job.check_run, index))
    yield rules("job", job.outline["jobRuleIds"], job.finish)
