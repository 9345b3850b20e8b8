"""The fixtures come from rocprof_check.compat. This file only says where the profile is by default."""

from pathlib import Path

# Replace it with the prefix of your own output, or pass the options.
PREFIX = Path(__file__).resolve().parent / "../../fixtures/samples/good/out"

FILES = {
    "--json-input": "results.json",
    "--pftrace-input": "results.pftrace",
    "--hsa-input": "hsa_api_trace.csv",
    "--counter-input": "counter_collection.csv",
}


def pytest_addoption(parser):
    for option, ending in FILES.items():
        parser.addoption(option, default=f"{PREFIX.resolve()}_{ending}", help=f"the run's {ending}")
