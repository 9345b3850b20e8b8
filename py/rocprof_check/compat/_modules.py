"""Serves `import rocprofiler_sdk...`. No package of that name is installed, so none can be overwritten."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

from .._errors import UsageError
from .._loading import collapse_dict_list
from . import _dotdict, _otf2, _perfetto, _rocpd, _shared

_ROOT = "rocprofiler_sdk"

_MEMBERS: dict[str, Sequence[Callable[..., object]]] = {
    "pytest_utils": [collapse_dict_list],
    "pytest_utils.dotdict": [_dotdict.dotdict],
    "pytest_utils.perfetto_reader": [_perfetto.PerfettoReader],
    "pytest_utils.otf2_reader": [_otf2.OTF2Reader, _otf2.Region, _otf2.read_trace],
    "pytest_utils.rocpd_reader": [_rocpd.RocpdReader],
    "tests.rocprofv3": [
        _shared.test_perfetto_data,
        _shared.test_otf2_data,
        _shared.test_rocpd_data,
        _shared.test_csv_data,
        _shared.test_otf2_system_tree_node,
        _shared.test_perfetto_arg_annotations,
        _shared.test_perfetto_event_id_annotations,
        _shared.test_counter_collection_perfetto_data,
    ],
    "pc_sampling.exec_mask_manipulation.csv": [_shared.exec_mask_manipulation_validate_csv],
    "pc_sampling.exec_mask_manipulation.json": [_shared.validate_json_exec_mask_manipulation],
    "pc_sampling.transpose_multiple_agents.csv": [_shared.validate_all_agents_are_sampled],
    "pc_sampling.stochastic.csv.gfx9": [_shared.validate_stochastic_samples_csv],
    "pc_sampling.stochastic.json.gfx9": [_shared.validate_stochastic_samples_json],
}

_USE_RULES = 'call rocprof.assert_valid(..., rules="pcs/*") for the checks that hold on every GPU'
_USE_EXPECTATIONS = "call rocprof.assert_valid, with what is known of the program as expectations"
_KEEP = "it is no check of a profile, so keep upstream's code for it beside the suite"

_UNSERVED = {
    "pc_sampling.stochastic.csv.gfx12": _USE_RULES,
    "pc_sampling.stochastic.json.gfx12": _USE_RULES,
    "pc_sampling.selected_regions.csv": _USE_EXPECTATIONS,
    "pc_sampling.selected_regions.json": _USE_EXPECTATIONS,
    "pc_sampling.attach.csv": _USE_EXPECTATIONS,
    "pc_sampling.attach.json": _USE_EXPECTATIONS,
    "pytest_utils.diagnostics": _KEEP,
    "pytest_utils.hardware_counters": _KEEP,
    "pytest_utils.gpu_uses_auto_perf_level": _KEEP,
    "tests.rocprofv3.test_summary_region_category_filtering": _KEEP,
}
"""What to do instead. These can be imported, so that only the tests that call them fail."""

_UNSERVED_FUNCTIONS = ("gpu_uses_auto_perf_level", "test_summary_region_category_filtering")
_MODULES = [*_MEMBERS, *(name for name in _UNSERVED if not name.endswith(_UNSERVED_FUNCTIONS))]
_UNKNOWN = "put upstream's pytest-packages on the path to use its own, or call rocprof.assert_valid"


def _refusal(name: str, advice: str) -> str:
    return f"rocprof_check.compat does not serve {name}: {advice}"


def _unserved_member(module: str, member: str) -> Callable[..., object]:
    name = f"{module}.{member}"
    advice = _UNSERVED.get(name.partition(".")[2]) or _UNSERVED.get(module.partition(".")[2])
    if not advice or member.startswith(("_", "pytest")) or name.partition(".")[2] in _MODULES:
        raise AttributeError(_refusal(name, advice or _UNKNOWN))

    def refuse(*_arguments: object, **_keywords: object) -> None:
        raise UsageError(_refusal(name, advice))

    return refuse


class _Importer(MetaPathFinder, Loader):
    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        # Nothing is added to a package that is not ours.
        is_ours = getattr(sys.modules.get(_ROOT), "__loader__", None) is self
        if fullname != _ROOT and not (is_ours and fullname.startswith(f"{_ROOT}.")):
            return None
        if not any(f"{_ROOT}.{name}.".startswith(f"{fullname}.") for name in _MODULES):
            raise ModuleNotFoundError(_refusal(fullname, _UNKNOWN))
        return ModuleSpec(fullname, self, is_package=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = functools.partial(_unserved_member, module.__name__)
        for member in _MEMBERS.get(module.__name__.partition(".")[2], ()):
            setattr(module, member.__name__, member)


def serve_sdk_modules(*, shadow: bool = False) -> Callable[[], None]:
    """Makes the modules importable if there is no real package, or with `shadow`. Returns the undoing."""
    importer = _Importer()
    sys.meta_path.insert(0 if shadow else len(sys.meta_path), importer)

    def undo() -> None:
        if importer in sys.meta_path:
            sys.meta_path.remove(importer)
        for name in [name for name in sys.modules if name.partition(".")[0] == _ROOT]:
            if getattr(sys.modules[name], "__loader__", None) is importer:
                del sys.modules[name]

    return undo
