"""The pytest side of the project. pytest.ini gives one test per rule, those of rules.ts and checks.py too."""

import sys

import pytest

if __name__ == "__main__":
    sys.exit(pytest.main([__file__, *sys.argv[1:]]))
