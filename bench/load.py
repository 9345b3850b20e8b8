"""The benchmark's peers: they only load a run's JSON and CSV files, and check nothing."""

import sys
from pathlib import Path


def load_with_standard_library(folder: Path) -> list[object]:
    import csv
    import json

    loaded: list[object] = [json.loads(path.read_bytes()) for path in folder.glob("*.json")]
    for path in folder.glob("*.csv"):
        with path.open(newline="") as file:
            loaded.append(list(csv.DictReader(file)))
    return loaded


def load_with_orjson_and_polars(folder: Path) -> list[object]:
    import orjson
    import polars

    loaded: list[object] = [orjson.loads(path.read_bytes()) for path in folder.glob("*.json")]
    return loaded + [polars.read_csv(path, infer_schema_length=10_000) for path in folder.glob("*.csv")]


if __name__ == "__main__":
    load = {"stdlib": load_with_standard_library, "fast": load_with_orjson_and_polars}[sys.argv[1]]
    print(len(load(Path(sys.argv[2]))), "files loaded")
