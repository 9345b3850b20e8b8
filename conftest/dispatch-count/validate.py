#!/usr/bin/env python3
"""Runs spec.yaml under pytest: each expanded test is one test. Arguments go to pytest."""

import sys
from pathlib import Path

import pytest

if __name__ == "__main__":
    spec = Path(__file__).resolve().with_name("spec.yaml")
    sys.exit(pytest.main([f"--rocprof-spec={spec}", *sys.argv[1:]]))
