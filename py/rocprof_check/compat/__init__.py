"""The options, fixtures and modules of rocprofiler-sdk's test suites. Load it with `-p rocprof_check.compat`.

PYTEST_DONT_REWRITE
"""

__all__: list[str] = []

# Named rather than imported, so that the loaders work without pytest.
pytest_plugins = ["rocprof_check.compat._plugin"]
