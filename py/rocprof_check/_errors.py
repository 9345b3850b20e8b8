from __future__ import annotations


class RocprofCheckError(Exception):
    """Nothing could be checked."""

    __module__ = "rocprof_check"


class UsageError(RocprofCheckError):
    """A wrong argument, a bad config, or no profiler output at a path. The command would exit with 2."""

    __module__ = "rocprof_check"


class BridgeError(RocprofCheckError):
    """Node is missing, or the Node child died or hung. It says nothing about the profile."""

    __module__ = "rocprof_check"


class RocprofWarning(UserWarning):
    """Something that healthy profilers do too, but that the user should know."""

    __module__ = "rocprof_check"
