"""Copies the definitions and the Enter and Leave events out of an OTF2 archive, through the official binding.

It uses the binding's lower layer, as the upper one makes several objects for each event.
"""

from __future__ import annotations

import contextlib
import struct
import sys
from collections.abc import Iterator
from typing import Any, BinaryIO

# An event is its time, its region, and the string of its category or one of these two.
EVENT = struct.Struct("<QII")
LEAVE = 0xFFFFFFFF
NO_CATEGORY = 0xFFFFFFFE


@contextlib.contextmanager
def _lenient_strings() -> Iterator[None]:
    """A marker's message need not be UTF-8, and the binding would stop at it."""
    callbacks: Any = sys.modules["_otf2.GlobalDefReaderCallbacks"]
    strict = callbacks.str_decode
    callbacks.str_decode = lambda raw: (raw or b"").decode(errors="replace")
    try:
        yield
    finally:
        callbacks.str_decode = strict


def _read_definitions(otf2: Any, reader: Any) -> dict[str, Any]:
    kinds = ("strings", "regions", "attributes", "locations", "clocks", "groups", "nodes", "domains")
    found: dict[str, Any] = {kind: [] for kind in kinds}
    # The binding keeps a callback alive only as long as its function lives.
    handlers = {
        "String": lambda _, ref, text: found["strings"].append([ref, text]),
        "Region": lambda _, ref, name, *rest: found["regions"].append([ref, name]),
        "Attribute": lambda _, ref, name, *rest: found["attributes"].append([ref, name]),
        "LocationGroup": lambda _, ref, name, kind, node, *rest: found["groups"].append([ref, node]),
        "SystemTreeNode": lambda _, ref, name, kind, parent: found["nodes"].append([ref, name, kind]),
        "SystemTreeNodeDomain": lambda _, node, domain: found["domains"].append([node, domain.value]),
        "ClockProperties": lambda _, resolution, offset, length, *rest: found["clocks"].append(
            [offset, length]
        ),
        "Location": lambda _, ref, name, kind, events, group: found["locations"].append(
            {"id": ref, "name": name, "declared": events, "group": group}
        ),
    }
    callbacks = otf2.GlobalDefReaderCallbacks_New()
    for kind, handler in handlers.items():
        getattr(otf2, f"GlobalDefReaderCallbacks_Set{kind}Callback")(callbacks, handler)
    definitions = otf2.Reader_GetGlobalDefReader(reader)
    otf2.Reader_RegisterGlobalDefCallbacks(reader, definitions, callbacks, None)
    otf2.GlobalDefReaderCallbacks_Delete(callbacks)
    with _lenient_strings():
        found["read"] = otf2.Reader_ReadAllGlobalDefinitions(reader, definitions)
    found["declared"] = otf2.Reader_GetNumberOfGlobalDefinitions(reader)
    # `rocpd convert` can define one location twice.
    found["locations"] = list({entry["id"]: entry for entry in reversed(found["locations"])}.values())[::-1]
    return found


def _copy_events(otf2: Any, reader: Any, location: dict[str, Any], attribute: int, out: BinaryIO) -> None:
    def enter(_location: int, time: int, _position: int, _data: None, attributes: Any, region: int) -> None:
        try:
            category = otf2.AttributeList_GetStringRef(attributes, attribute) if attributes else NO_CATEGORY
        except otf2.Error:
            category = NO_CATEGORY
        out.write(EVENT.pack(time, region, category))

    def leave(_location: int, time: int, _position: int, _data: None, _attributes: Any, region: int) -> None:
        out.write(EVENT.pack(time, region, LEAVE))

    events = otf2.Reader_GetEvtReader(reader, location["id"])
    # Local definitions can renumber regions and correct times.
    definitions = otf2.Reader_GetDefReader(reader, location["id"])
    if definitions:
        otf2.Reader_ReadAllLocalDefinitions(reader, definitions)
        otf2.Reader_CloseDefReader(reader, definitions)
    callbacks = otf2.EvtReaderCallbacks_New()
    otf2.EvtReaderCallbacks_SetEnterCallback(callbacks, enter)
    otf2.EvtReaderCallbacks_SetLeaveCallback(callbacks, leave)
    otf2.Reader_RegisterEvtCallbacks(reader, events, callbacks, None)
    otf2.EvtReaderCallbacks_Delete(callbacks)
    before = out.tell()
    location["read"] = otf2.Reader_ReadAllLocalEvents(reader, events)
    location["copied"] = (out.tell() - before) // EVENT.size
    otf2.Reader_CloseEvtReader(reader, events)


def dump(anchor: str, target: str) -> dict[str, Any]:
    """Writes the events to `target`, location by location, and returns the definitions."""
    try:
        import _otf2 as otf2  # type: ignore[import-untyped, import-not-found, unused-ignore]
    except (ImportError, OSError):
        return {"outcome": "no-binding"}
    part = ".otf2"
    reader = None
    try:
        reader = otf2.Reader_Open(anchor)
        otf2.Reader_SetSerialCollectiveCallbacks(reader)
        part = ".def"
        found = _read_definitions(otf2, reader)
        names = {ref for ref, text in found["strings"] if text == "category"}
        attribute = next((ref for ref, name in found["attributes"] if name in names), None)
        if attribute is not None:
            for location in found["locations"]:
                otf2.Reader_SelectLocation(reader, location["id"])
            otf2.Reader_OpenDefFiles(reader)
            otf2.Reader_OpenEvtFiles(reader)
            with open(target, "wb") as out:
                for location in found["locations"]:
                    part = f"/{location['id']}.evt"
                    _copy_events(otf2, reader, location, attribute, out)
        return {"outcome": "read", "categorized": attribute is not None, **found}
    except otf2.Error as error:
        return {"outcome": "damaged", "part": part, "reason": f"the OTF2 library says: {error.description}"}
    finally:
        if reader:
            with contextlib.suppress(otf2.Error):
                otf2.Reader_Close(reader)
