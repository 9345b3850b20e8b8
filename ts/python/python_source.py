"""Imports a file of checks so that a failed assert can tell its source and the values it compared."""

from __future__ import annotations

import ast
import linecache
import reprlib
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

_modules: dict[str, ModuleType] = {}
# The operands of the latest comparison of each assert, by file, line and side.
_operands: dict[tuple[str, int, int], object] = {}

_short = reprlib.Repr()
_short.maxstring = _short.maxother = 80


class _NoteOperands(ast.NodeTransformer):
    def __init__(self, file: str) -> None:
        self.file = file

    def visit_Assert(self, node: ast.Assert) -> ast.Assert:
        test = node.test
        if isinstance(test, ast.Compare) and len(test.comparators) == 1:
            test.left = self._noted(test.left, node.lineno, 0)
            test.comparators = [self._noted(test.comparators[0], node.lineno, 1)]
        return node

    def _noted(self, operand: ast.expr, line: int, side: int) -> ast.expr:
        if isinstance(operand, ast.Constant):
            return operand
        key = ast.Tuple([ast.Constant(part) for part in (self.file, line, side)], ast.Load())
        return ast.copy_location(ast.Call(ast.Name("__note__", ast.Load()), [key, operand], []), operand)


def _note(key: tuple[str, int, int], value: object) -> object:
    _operands[key] = value
    return value


def import_file(file: str, fresh: bool = False) -> ModuleType:
    """As under pytest, the modules beside it can be imported. Its name is no key: many are validate.py."""
    _operands.clear()
    if fresh or file not in _modules:
        path = Path(file)
        linecache.checkcache(file)
        tree = ast.fix_missing_locations(_NoteOperands(file).visit(ast.parse(path.read_bytes(), file)))
        module = ModuleType(f"_checks_{len(_modules)}_{path.stem}")
        vars(module).update(__file__=file, __note__=_note)
        sys.modules[module.__name__] = module
        if str(path.parent) not in sys.path:
            sys.path.insert(0, str(path.parent))
        exec(compile(tree, file, "exec", dont_inherit=True), vars(module))
        _modules[file] = module
    return _modules[file]


def _failed_assert(file: str, line: int) -> str | None:
    """`assert len(rows) == 3, where len(rows) is 5`."""
    for node in ast.walk(ast.parse("".join(linecache.getlines(file)))):
        if isinstance(node, ast.Assert) and node.lineno <= line <= (node.end_lineno or 0):
            test = node.test
            sides = [test.left, *test.comparators] if isinstance(test, ast.Compare) else []
            shown = [
                (ast.unparse(operand), _short.repr(_plain(_operands[key])))
                for side, operand in enumerate(sides)
                if (key := (file, node.lineno, side)) in _operands
            ]
            values = " and ".join(f"{source} is {value}" for source, value in shown if source != value)
            return f"assert {ast.unparse(test)}" + (f", where {values}" if values else "")
    return None


def _plain(value: Any) -> object:
    """A number of numpy prints differently from one release to the next."""
    return value.item() if type(value).__module__ == "numpy" and getattr(value, "ndim", 1) == 0 else value


def _is_beside(module: Path, checks: Path) -> bool:
    """Installed packages can lie in the project's folder too."""
    if not module.is_relative_to(checks.parent) or module.parent == Path(__file__).parent:
        return False
    return not {"site-packages", "node_modules", "rocprof_check"} & {*module.relative_to(checks.parent).parts}


def describe_error(error: BaseException, file: str, default_line: int = 1) -> dict[str, Any]:
    """Its message, and the innermost line of the team's own code."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return {"message": f"SyntaxError: {error.msg}", "file": error.filename, "line": error.lineno}
    frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [(name, line) for name, line in frames if name == file or _is_beside(Path(name), Path(file))]
    # A finding is one line.
    text = " | ".join(filter(None, map(str.strip, str(error).splitlines())))
    if isinstance(error, AssertionError):
        source = _failed_assert(*frames[-1])
        message = f"{text} ({source})" if text and source else text or source or "AssertionError"
    else:
        kind = type(error).__name__
        message = text if kind == "Failed" else f"{kind}: {text}".removesuffix(": ")
    name, line = own[-1] if own else (file, default_line)
    return {"message": message, "file": name, "line": line}
