"""Serves `import rocprofiler_sdk...`. No package of that name is installed, so none can be overwritten."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

from .._loading import collapse_dict_list
from . import _dotdict, _otf2, _perfetto, _rocpd, _shared

_ROOT = "rocprofiler_sdk"

_MEMBERS: dict[str, Sequence[Callable[..., object]]] = {
    "pytest_utils": [collapse_dict_list],
    "pytest_utils.dotdict": [_dotdict.dotdict],
    "pytest_utils.perfetto_reader": [_perfetto.PerfettoReader],
    "pytest_utils.otf2_reader": [_otf2.OTF2Reader, _otf2.Region, _otf2.read_trace],
    "pytest_utils.rocpd_reader": [_rocpd.RocpdReader],
    "tests.rocprofv3": [_shared.test_perfetto_data, _shared.test_otf2_data, _shared.test_rocpd_data],
    "pc_sampling.exec_mask_manipulation.csv": [_shared.exec_mask_manipulation_validate_csv],
    "pc_sampling.exec_mask_manipulation.json": [_shared.validate_json_exec_mask_manipulation],
    "pc_sampling.transpose_multiple_agents.csv": [_shared.validate_all_agents_are_sampled],
    "pc_sampling.stochastic.csv.gfx9": [_shared.validate_stochastic_samples_csv],
    "pc_sampling.stochastic.json.gfx9": [_shared.validate_stochastic_samples_json],
}


class _Importer(MetaPathFinder, Loader):
    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if not any(f"{_ROOT}.{name}.".startswith(f"{fullname}.") for name in _MEMBERS):
            return None
        # Nothing is added to a package that is not ours.
        if fullname != _ROOT and getattr(sys.modules.get(_ROOT), "__loader__", None) is not self:
            return None
        return ModuleSpec(fullname, self, is_package=True)

    def exec_module(self, module: ModuleType) -> None:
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
