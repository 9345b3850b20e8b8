"""The pytest plugin. Every name that it claims starts with `rocprof`, and it starts no Node until it is used.

PYTEST_DONT_REWRITE
"""

import pytest

__all__: list[str] = []

# Every pytest of the environment loads this module, also one that is too old for the rest.
if hasattr(pytest, "StashKey"):
    from ._hooks import *  # noqa: F403
else:
    from ._old_pytest import *  # noqa: F403
