"""Tells the user's files from those of Python and of installed packages."""

from __future__ import annotations

import importlib.machinery
import os
import sys

from . import STANDARD_FOLDER, STANDARD_PATH


def is_standard(module_name: str) -> bool:
    if module_name in sys.builtin_module_names:
        return True
    return importlib.machinery.PathFinder.find_spec(module_name, STANDARD_PATH) is not None


def has_package_folder(path: str) -> bool:
    return "site-packages" in path or "dist-packages" in path


class Places:
    def __init__(self, entry: str) -> None:
        self.entry = entry
        self.folder, self.script_name = os.path.split(entry)

    def is_own(self, path: str) -> bool:
        """Whether the file lies in the script's folder, and is not installed there."""
        if not path.startswith(os.path.join(self.folder, "")) or path.startswith(STANDARD_FOLDER + os.sep):
            return False
        return not has_package_folder(path[len(self.folder) :])

    def is_local(self, path: str) -> bool:
        """Whether the file is the user's, wherever it lies."""
        return self.is_own(path) or not (has_package_folder(path) or path.startswith(STANDARD_FOLDER + os.sep))
