"""Stands in for rocprof-sys: times the calls of a Python script, and writes them in rocprof-sys's formats."""

from __future__ import annotations

import json
import os
import runpy
import sys
import time
import zlib
from pathlib import Path
from types import FrameType

RANK = int(os.environ.get("PMI_RANK") or os.environ.get("OMPI_COMM_WORLD_RANK") or 0)

# A time in nanoseconds, and the function that is entered then or None for a return.
Events = list[tuple[int, "str | None"]]


def setting(name: str) -> str:
    """As in rocprof-sys, the environment beats the config file."""
    lines = Path(os.environ["ROCPROFSYS_CONFIG_FILE"]).read_text().splitlines()
    in_file = {key.strip(): value.strip() for key, _, value in (line.partition("=") for line in lines)}
    return {**in_file, **os.environ}.get(f"ROCPROFSYS_{name}", "")


def record(script: str, args: list[str]) -> Events:
    events: Events = []

    def hear(frame: FrameType, event: str, _: object) -> None:
        code = frame.f_code
        if event in ("call", "return") and code.co_filename == script and code.co_name != "<module>":
            events.append((time.monotonic_ns(), code.co_name if event == "call" else None))

    sys.argv = [script, *args]
    sys.setprofile(hear)
    runpy.run_path(script, run_name="__main__")
    sys.setprofile(None)
    return events


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def perfetto(events: Events) -> bytes:
    """The numbers are those of Perfetto's TracePacket, TrackDescriptor and TrackEvent."""
    pid = os.getpid()
    packets = [field(13, 1) + field(60, field(1, pid) + field(4, field(1, pid) + field(2, pid)))]
    for when, name in events:
        event = field(9, 1) + field(23, name.encode()) if name else field(9, 2)
        packets.append(field(8, when) + field(11, event + field(22, b"host") + field(11, pid)))
    return b"".join(field(1, field(10, 1) + packet) for packet in packets)


def timemory(events: Events) -> bytes:
    laps: dict[tuple[str, ...], list[int]] = {}
    stack: list[tuple[tuple[str, ...], int]] = []
    for when, name in events:
        if name:
            path = (*stack[-1][0], name) if stack else (name,)
            laps.setdefault(path, [])
            stack.append((path, when))
        else:
            path, start = stack.pop()
            laps[path].append(when - start)
    graph = []
    for path, times in laps.items():
        depth, total = len(path) - 1, sum(times)
        indent = "  " * (depth - 1) + "|_" if depth else ""
        entry = {"laps": len(times), "value": total, "accum": total, "repr_data": total / 1e9}
        prefix = f"|{RANK}|0>>> {indent}{path[-1]}"
        graph.append(
            {"hash": zlib.crc32(path[-1].encode()), "prefix": prefix, "depth": depth, "entry": entry}
        )
    ranks = [{"rank": RANK, "graph_size": len(graph), "graph": graph}]
    metric = {"type": "wall_clock", "unit_value": 10**9, "unit_repr": "sec", "ranks": ranks}
    return json.dumps({"timemory": {"wall_clock": metric}}, indent=1).encode()


def profile() -> None:
    """TOOL [OPTIONS] -- SCRIPT [ARGS]"""
    script, *args = sys.argv[sys.argv.index("--") + 1 :]
    events = record(script, args)
    suffix = "" if setting("USE_PID") == "OFF" else f"-{RANK}"
    for switch, name, encode in [
        ("TRACE", f"perfetto-trace{suffix}.proto", perfetto),
        ("PROFILE", f"wall_clock{suffix}.json", timemory),
    ]:
        if setting(switch) == "ON":
            path = Path(setting("OUTPUT_PATH"), setting("OUTPUT_PREFIX") + name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(encode(events))
            sys.stdout.write(f"[stand-in] wrote {path}\n")


def instrument() -> None:
    """With -o FILE it only copies the script there."""
    split = sys.argv.index("--")
    source = Path(sys.argv[split + 1]).read_text()
    functions = [line[4 : line.index("(")] for line in source.splitlines() if line.startswith("def ")]
    print("[stand-in] instrumented:", *functions)
    if "-o" in sys.argv[:split]:
        Path(sys.argv[sys.argv.index("-o") + 1]).write_text(source)
    else:
        profile()
