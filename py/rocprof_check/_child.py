"""One Node process, and the two pipes that carry JSON-RPC to it and back."""

from __future__ import annotations

import contextlib
import os
import selectors
import signal
import subprocess
import tempfile
import time

from ._errors import BridgeError
from ._node import node_command, node_environment

__tracebackhide__ = True

_GRACE_SECONDS = 2
_BUSY_GRACE_SECONDS = 0.5
_POLL_SECONDS = 0.002
_CHUNK_BYTES = 1 << 16
_OUTPUT_KEPT_BYTES = 1 << 16


class Child:
    def __init__(self) -> None:
        command = node_command("bridge.cjs")
        # A file, so that the child never blocks on what it prints.
        self._output = tempfile.TemporaryFile()  # noqa: SIM115
        self._output_taken = 0
        their_requests, self._requests = os.pipe()
        self._replies, their_replies = os.pipe()
        os.set_blocking(self._requests, False)
        try:
            self.process = subprocess.Popen(
                [*command, str(their_requests), str(their_replies), str(os.getpid())],
                stdin=subprocess.DEVNULL,
                stdout=self._output,
                stderr=self._output,
                pass_fds=(their_requests, their_replies),
                env=node_environment(),
                start_new_session=True,
            )
        finally:
            os.close(their_requests)
            os.close(their_replies)

    def exchange(self, request: bytes, timeout: float | None) -> bytes:
        """The reply to a request. `timeout` limits each silence: while reading, Node sends empty lines."""
        unsent = memoryview(request)
        reply = bytearray()
        try:
            while unsent:
                self._wait_for(self._requests, selectors.EVENT_WRITE, timeout)
                unsent = unsent[os.write(self._requests, unsent) :]
            while not reply.endswith(b"\n"):
                self._wait_for(self._replies, selectors.EVENT_READ, timeout)
                chunk = os.read(self._replies, _CHUNK_BYTES)
                if not chunk:
                    raise BrokenPipeError
                reply += chunk if reply else chunk.lstrip(b"\n")
        except BrokenPipeError:
            raise self.death() from None
        return bytes(reply)

    def take_output(self) -> str:
        """The end of what the child has printed since the last call."""
        size = os.fstat(self._output.fileno()).st_size
        start = max(self._output_taken, size - _OUTPUT_KEPT_BYTES)
        self._output_taken = size
        return os.pread(self._output.fileno(), size - start, start).decode(errors="replace")

    def death(self) -> BridgeError:
        self._await_exit(_GRACE_SECONDS)
        status = self.process.returncode
        if status is None:
            return self._failure("closed its pipe")
        if status < 0:
            return self._failure(f"was ended by signal {-status} ({signal.strsignal(-status)})")
        return self._failure(f"exited with status {status}")

    def stop(self, *, busy: bool) -> None:
        """An idle child leaves when its pipe closes. Nothing in its process group is left either way."""
        os.close(self._requests)
        try:
            if busy:
                self._signal(signal.SIGTERM)
            self._await_exit(_BUSY_GRACE_SECONDS if busy else _GRACE_SECONDS)
        finally:
            self._signal(signal.SIGKILL)
            self.process.wait()
            os.close(self._replies)
            self._output.close()

    def disown(self) -> None:
        """After a fork, the child belongs to the parent."""
        os.close(self._requests)
        os.close(self._replies)
        self._output.close()
        self.process.returncode = 0

    def _wait_for(self, descriptor: int, event: int, timeout: float | None) -> None:
        with selectors.DefaultSelector() as selector:
            selector.register(descriptor, event)
            if not selector.select(timeout):
                raise self._failure(f"gave no answer for {timeout:g} s (see ROCPROF_CHECK_TIMEOUT)")

    def _await_exit(self, seconds: float) -> None:
        # Popen.wait looks ever less often, and would add up to 50 ms to each session.
        deadline = time.monotonic() + seconds
        while self.process.poll() is None and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)

    def _signal(self, number: int) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, number)

    def _failure(self, what: str) -> BridgeError:
        output = self.take_output().strip()
        return BridgeError(f"the Node child {what}" + (f"; it printed:\n{output}" if output else ""))
