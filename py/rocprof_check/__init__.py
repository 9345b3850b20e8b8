"""Says whether the output of an AMD ROCm profiler can be trusted and, if not, which record is wrong and why.

The checks run in a Node child, which is started on first use. PYTEST_DONT_REWRITE
"""

from ._checker import Checker, CheckOptions, Passes, Run
from ._config_types import Config, Domain, Expectation, RuleId
from ._errors import BridgeError, RocprofCheckError, RocprofWarning, UsageError
from ._report import AspectVerdict, CheckFailed, FileSummary, Finding, Location, Report, RuleResult, RunReport
from ._summary import Comparison, Regression, Summary

_default = Checker()
assert_no_slower = _default.assert_no_slower
assert_valid = _default.assert_valid
check = _default.check
compare = _default.compare
inspect = _default.inspect
open_passes = _default.open_passes
open_run = _default.open_run
open_runs = _default.open_runs
summarize = _default.summarize

__all__ = [
    "AspectVerdict",
    "BridgeError",
    "CheckFailed",
    "CheckOptions",
    "Checker",
    "Comparison",
    "Config",
    "Domain",
    "Expectation",
    "FileSummary",
    "Finding",
    "Location",
    "Passes",
    "Regression",
    "Report",
    "RocprofCheckError",
    "RocprofWarning",
    "RuleId",
    "RuleResult",
    "Run",
    "RunReport",
    "Summary",
    "UsageError",
    "assert_no_slower",
    "assert_valid",
    "check",
    "compare",
    "inspect",
    "open_passes",
    "open_run",
    "open_runs",
    "summarize",
]
