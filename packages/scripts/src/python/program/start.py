"""Runs the module that the first argument names. Standard input has the text of every module, as JSON.

An older Python must be able to parse this file, so that it can say which version it is.
"""

import sys

if sys.version_info < (3, 8):  # noqa: UP036
    sys.exit("it is Python {}.{}".format(*sys.version_info))
if sys.path[0] == "":
    del sys.path[0]

import os

PACKAGE = "trajmill_host"
STANDARD_FOLDER = os.path.dirname(os.__file__)
STANDARD_NAMES = ("lib-dynload", "DLLs", "python{}{}.zip".format(*sys.version_info))
STANDARD_PATH = [path for path in sys.path if path == STANDARD_FOLDER or os.path.basename(path) in STANDARD_NAMES]
INSTALLED_PATH = [path for path in sys.path if path not in STANDARD_PATH]
# Only the standard library is importable for now, so that a user's json.py cannot stand in for ours.
sys.path[:] = STANDARD_PATH

import importlib.machinery  # noqa: E402
import json  # noqa: E402
import types  # noqa: E402


class TextImporter:
    """Imports our modules from their text, since a bundle has no files beside it."""

    def __init__(self, sources: dict) -> None:
        self.sources = {f"{PACKAGE}.{name}": source for name, source in sources.items()}

    def find_spec(self, name: str, *_: object) -> "importlib.machinery.ModuleSpec | None":
        return importlib.machinery.ModuleSpec(name, self) if name in self.sources else None

    def create_module(self, _: object) -> None:
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        exec(compile(self.sources[module.__name__], f"<{module.__name__}>", "exec"), vars(module))


def start() -> None:
    package = sys.modules[PACKAGE] = types.ModuleType(PACKAGE)
    package.__path__ = []
    package.STANDARD_FOLDER = STANDARD_FOLDER
    package.STANDARD_PATH = STANDARD_PATH
    package.INSTALLED_PATH = INSTALLED_PATH
    importer = TextImporter(json.load(sys.stdin))
    sys.meta_path.insert(0, importer)
    program = importlib.import_module(f"{PACKAGE}.{sys.argv[1]}")
    sys.meta_path.remove(importer)
    program.main(*sys.argv[2:])


start()
