"""What users rely on. After an intended change, run this test with UPDATE_SNAPSHOT=1."""

import importlib
import inspect
import os
import pkgutil
import re
from pathlib import Path
from unittest.mock import MagicMock

import rocprof_check
from rocprof_check import plugin
from rocprof_check.compat import _plugin as compat
from rocprof_check.compat._loaders import FIXTURES, OPTIONS
from rocprof_check.compat._modules import _MEMBERS

SNAPSHOT = Path(__file__).with_name("public_api.txt")
PROTOCOLS = ("__bool__", "__contains__", "__enter__", "__getitem__", "__str__")
# Users get the objects of the other classes from us.
CONSTRUCTED = ("Checker", "OTF2Reader", "PerfettoReader", "RocpdReader", "dotdict")
# A member's declaration, in a class's body or in a method. Only the source has it alike in every Python.
DECLARATION = re.compile(r"^(?: {4}| {8}self\.)([a-z]\w*: [^=\n]+?)(?: =.*)?$", re.MULTILINE)


def signature(name, function):
    return name + str(inspect.signature(function)).replace("'", "")


def members(kind):
    is_constructed = kind.__name__ in CONSTRUCTED
    for owner in (each for each in kind.__mro__ if each.__module__.startswith("rocprof_check")):
        if issubclass(owner, BaseException):
            yield from vars(owner).get("__annotations__", ())
        else:
            yield from DECLARATION.findall(inspect.getsource(owner))
        for name, member in vars(owner).items():
            if name.startswith("_") and name not in PROTOCOLS and not (name == "__init__" and is_constructed):
                continue
            if isinstance(member, property):
                yield f"{name}: {member.fget.__annotations__['return']}"
            elif inspect.isfunction(member):
                yield signature(name, member)


def describe(name, value):
    # A generated class is a snapshot already.
    if inspect.isclass(value) and not value.__module__.endswith("._config_types"):
        bases = [base.__name__ for base in value.__bases__ if base is not object and base.__name__[0] != "_"]
        yield f"class {name}({', '.join(bases)})" if bases else f"class {name}"
        yield from (f"  {member}" for member in members(value))
    else:
        yield signature(name, value) if inspect.isroutine(value) else name


def modules():
    found = pkgutil.walk_packages(rocprof_check.__path__, "rocprof_check.")
    for name in ["rocprof_check", *sorted(each.name for each in found if "._" not in each.name)]:
        module = importlib.import_module(name)
        yield f"\n[{name}]"
        for member in module.__all__:
            yield from describe(member, getattr(module, member))
    for name, served in _MEMBERS.items():
        yield f"\n[rocprofiler_sdk.{name}]"
        for member in served:
            yield from describe(member.__name__, member)


def pytest_names(config):
    parser = MagicMock()
    plugin.pytest_addoption(parser)
    compat.pytest_addoption(parser, MagicMock())
    yield "\n[pytest]"
    for call in parser.getgroup().addoption.call_args_list:
        yield f"option {call.args[0]} ({call.kwargs.get('action', 'store')})"
    yield from (f"ini {call.args[0]}" for call in parser.addini.call_args_list)
    yield from (f"marker {line.split(':')[0]}" for line in config.getini("markers") if "rocprof" in line)
    yield from (f"fixture {name}" for name, member in vars(plugin).items() if hasattr(member, "__wrapped__"))
    yield "\n[pytest -p rocprof_check.compat]"
    yield from (f"option {name}" for name in OPTIONS)
    yield from (f"fixture {name} ({fixture.option})" for name, fixture in FIXTURES.items())


def test_the_public_api_is_that_of_the_snapshot(pytestconfig):
    api = "\n".join([*modules(), *pytest_names(pytestconfig), ""]).lstrip()
    if os.environ.get("UPDATE_SNAPSHOT"):
        SNAPSHOT.write_text(api)
    assert api == SNAPSHOT.read_text()
