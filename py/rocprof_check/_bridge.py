"""Calls into the one Node child of this process, which is started when needed and replaced when it fails."""

from __future__ import annotations

import atexit
import itertools
import math
import os
import sys
import threading
from typing import Any

from . import _wire
from ._child import Child
from ._errors import BridgeError, UsageError
from ._node import node_environment

__tracebackhide__ = True

_DEFAULT_TIMEOUT = 300
_USAGE_ERROR = -32602


def _timeout() -> float | None:
    setting = os.environ.get("ROCPROF_CHECK_TIMEOUT") or _DEFAULT_TIMEOUT
    try:
        seconds = float(setting)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise UsageError(f'ROCPROF_CHECK_TIMEOUT must be a number of seconds, not "{setting}"')
    return seconds or None


class Bridge:
    def __init__(self) -> None:
        self._child: Child | None = None
        self._lock = threading.RLock()
        self._ids = itertools.count(1)

    @property
    def is_running(self) -> bool:
        return self._child is not None and self._child.process.poll() is None

    def call(self, method: str, /, *, timed: bool = True, cwd: object = None, **params: object) -> Any:
        """Leaves out the parameters that are None. `timed=False` is for work that has its own time limit."""
        request = {
            "jsonrpc": "2.0",
            "id": next(self._ids),
            "method": method,
            "params": {name: value for name, value in params.items() if value is not None},
            "cwd": cwd or os.getcwd(),
            "env": node_environment(),
        }
        reply = _wire.decode(self._exchange(_wire.encode(request), _timeout() if timed else None))
        if "result" in reply:
            return reply["result"]
        if reply["error"]["code"] == _USAGE_ERROR:
            raise UsageError(reply["error"]["message"])
        raise BridgeError(f"internal error: {reply['error']['message']}")

    def close(self, *, busy: bool = False) -> None:
        child, self._child = self._child, None
        if child:
            child.stop(busy=busy)

    def forget(self) -> None:
        """A forked process starts a child of its own."""
        if self._child:
            self._child.disown()
        self._child = None
        self._lock = threading.RLock()

    def _exchange(self, request: bytes, timeout: float | None) -> bytes:
        with self._lock:
            child = self._child = self._child or Child()
            try:
                reply = child.exchange(request, timeout)
            except BaseException:
                # Also after Ctrl-C: the late reply would be taken for that of the next request.
                self.close(busy=True)
                raise
            sys.stderr.write(child.take_output())
            return reply


bridge = Bridge()
atexit.register(bridge.close)
os.register_at_fork(after_in_child=bridge.forget)
