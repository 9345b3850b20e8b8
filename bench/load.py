"""The benchmark's peers: they only load a run's files, and check nothing."""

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


def load_with_orjson(folder: Path) -> list[object]:
    import orjson

    return [orjson.loads(path.read_bytes()) for path in folder.glob("*.json")]


def load_with_polars(folder: Path) -> list[object]:
    import polars

    return [polars.read_csv(path, infer_schema_length=10_000) for path in folder.glob("*.csv")]


def load_with_sqlite3(folder: Path) -> list[object]:
    import sqlite3

    loaded: list[object] = []
    for path in folder.glob("*.db"):
        database = sqlite3.connect(path)
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        loaded.append([database.execute(f'SELECT * FROM "{name}"').fetchall() for (name,) in tables])
    return loaded


LOADERS = {
    "stdlib": load_with_standard_library,
    "orjson": load_with_orjson,
    "polars": load_with_polars,
    "sqlite3": load_with_sqlite3,
}

if __name__ == "__main__":
    folder, *loaders = sys.argv[1:]
    print(len([file for loader in loaders for file in LOADERS[loader](Path(folder))]), "files loaded")
