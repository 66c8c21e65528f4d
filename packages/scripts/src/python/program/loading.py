"""Imports a script, and finds its function."""

from __future__ import annotations

import importlib.machinery
import importlib.util
import inspect
import os
import sys
from collections.abc import Callable
from types import CodeType, ModuleType

from . import INSTALLED_PATH, STANDARD_PATH
from .answers import describe
from .places import Places, is_standard


class Mistake(Exception):
    """The script cannot be used as it is."""


def never_cache_local_modules(places: Places, on_import: Callable[[str, str, bytes], None]) -> None:
    """A .pyc is trusted by its source's size and second, which a quick edit can leave as they were.

    `on_import` gets the name, the path and the text of each such module.
    """
    get_code = importlib.machinery.SourceFileLoader.get_code

    def get_fresh_code(loader: importlib.machinery.SourceFileLoader, name: str) -> CodeType:
        if not places.is_local(loader.path):
            return get_code(loader, name)
        source = loader.get_data(loader.path)
        on_import(name, os.path.abspath(loader.path), source)
        return loader.source_to_code(source, loader.path)

    importlib.machinery.SourceFileLoader.get_code = get_fresh_code


def import_script(places: Places) -> ModuleType:
    stem = os.path.splitext(places.script_name)[0]
    name = "trajmill_script" if "." in stem or stem in sys.modules or is_standard(stem) else stem
    sys.path[:] = [*STANDARD_PATH, places.folder, *INSTALLED_PATH]
    sys.argv[:] = [places.entry]
    loader = importlib.machinery.SourceFileLoader(name, places.entry)
    module = importlib.util.module_from_spec(importlib.util.spec_from_file_location(name, places.entry, loader=loader))
    sys.modules[name] = module
    try:
        loader.exec_module(module)
    except BaseException as error:
        raise Mistake(describe(error, places)) from error
    return module


def with_media(function: Callable) -> Callable | None:
    """Gives a function of (row, media). A second parameter with a default and another name keeps its default."""
    try:
        signature = inspect.signature(function)
    except ValueError:
        return lambda row, media: function(row)

    def accepts(*args: object, **keywords: object) -> bool:
        try:
            return signature.bind(*args, **keywords) is not None
        except TypeError:
            return False

    if "media" in signature.parameters and accepts(None, media=None):
        return lambda row, media: function(row, media=media)
    if accepts(None):
        return lambda row, media: function(row)
    return function if accepts(None, None) else None


def find_function(module: ModuleType, function_name: str, script_name: str) -> Callable:
    function = getattr(module, function_name, None)
    if not callable(function):
        raise Mistake(f"{script_name}: defines no function named {function_name}.")
    if function_name == "read_file":
        return lambda records_and_path, media: function(*records_and_path)
    adapted = with_media(function)
    if adapted is None:
        line = f":{function.__code__.co_firstlineno}" if hasattr(function, "__code__") else ""
        raise Mistake(f"{script_name}{line}: {function_name} must take (row) or (row, media).")
    return adapted
