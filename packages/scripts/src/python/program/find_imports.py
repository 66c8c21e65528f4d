"""Writes to descriptor 3 the local files that a script imports, or the first mistake in them."""

from __future__ import annotations

import ast
import json
import os
import warnings
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, FileFinder, SourceFileLoader

from .places import is_standard

REPORT = 3


def literal_import(call: ast.Call) -> str | None:
    function = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
    if function in ("import_module", "__import__") and call.args and isinstance(call.args[0], ast.Constant):
        return str(call.args[0].value)
    return None


class Scanner:
    def __init__(self, entry: str) -> None:
        self.entry = entry
        self.found = [entry]

    def follow(self, folder: str, names: list[str]) -> str | None:
        """Notes each file along a dotted name. Gives the folder of the package that it ends on, if any."""
        for name in names:
            finder = FileFinder(folder, (ExtensionFileLoader, EXTENSION_SUFFIXES), (SourceFileLoader, [".py"]))
            spec = finder.find_spec(name)
            if spec is None:
                return None
            if spec.origin and spec.origin not in self.found:
                self.found.append(spec.origin)
            if not spec.submodule_search_locations:
                return None
            folder = spec.submodule_search_locations[0]
        return folder

    def follow_import(self, importer: str, module: str | None, level: int) -> str | None:
        names = module.split(".") if module else []
        if level == 0:
            return self.follow(os.path.dirname(self.entry), names) if names and not is_standard(names[0]) else None
        for _ in range(level):
            importer = os.path.dirname(importer)
        return self.follow(importer, names)

    def follow_from(self, importer: str, node: ast.ImportFrom) -> None:
        package = self.follow_import(importer, node.module, node.level)
        names = [alias.name for alias in node.names] if package else []
        # A package's __all__ may name any of its modules.
        if names == ["*"]:
            names = [name.split(".")[0] for name in os.listdir(package)]
        for name in names:
            self.follow(package, [name])

    def scan(self, path: str) -> None:
        with open(path, "rb") as file:
            source = file.read()
        # Parsing alone accepts a "return" outside a function.
        compile(source, path, "exec", dont_inherit=True)
        for node in ast.walk(ast.parse(source, path)):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    self.follow_import(path, alias.name, 0)
            elif isinstance(node, ast.ImportFrom):
                self.follow_from(path, node)
            elif isinstance(node, ast.Call) and (name := literal_import(node)):
                self.follow_import(path, name.lstrip("."), len(name) - len(name.lstrip(".")))

    def report(self) -> dict:
        for path in self.found:
            try:
                if path == self.entry or path.endswith(".py"):
                    self.scan(path)
            except (SyntaxError, ValueError, OSError, RecursionError) as error:
                message = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
                return {"mistake": {"path": path, "line": getattr(error, "lineno", None) or 1, "message": message}}
        return {"paths": self.found}


def main(entry: str) -> None:
    warnings.simplefilter("ignore")
    with open(REPORT, "w") as output:
        json.dump(Scanner(entry).report(), output)
