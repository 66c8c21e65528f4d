"""Notes the files that a script looks at and writes. use.ts decides what follows from that."""

from __future__ import annotations

import collections
import functools
import hashlib
import os
import stat
import sys
from collections.abc import Callable
from types import FrameType

from .places import Places

real_stat = os.stat

# These search the folders of sys.path, or read a module's text. Modules are tracked as they are imported.
IMPORT_MACHINERY = ("importlib", "_frozen_importlib", "zipimport", "pkgutil", "pkg_resources", "traceback", "warnings")
# These read files for whoever calls them.
LINE_READERS = ("linecache", "tokenize")
WRITING_FLAGS = os.O_WRONLY | os.O_TRUNC | os.O_APPEND | os.O_EXCL
# The value that an audit event has for a path that starts from the working folder.
NO_DESCRIPTOR = (None, -1)


def stamp_of_file(path: str) -> str:
    """stamp.ts must agree."""
    try:
        status = real_stat(path)
    except (OSError, ValueError):
        return "absent"
    if stat.S_ISREG(status.st_mode):
        return f"{status.st_size}:{status.st_mtime_ns}"
    return "folder" if stat.S_ISDIR(status.st_mode) else "other"


def stamp_of_database(path: str) -> str:
    """reads.ts must agree."""
    log = stamp_of_file(path + "-wal")
    return stamp_of_file(path) + ("" if log == "absent" or log.startswith("0:") else " " + log)


def names_in(folder: str) -> list[str] | None:
    try:
        return os.listdir(folder)
    except (OSError, ValueError):
        return None


def absolute(path: object) -> str | None:
    """None for a descriptor, and for what the call itself will refuse."""
    try:
        return os.path.abspath(os.fsdecode(path))
    except (TypeError, ValueError, OSError):
        return None


def is_importing(frame: FrameType | None) -> bool:
    while frame is not None and frame.f_globals.get("__name__") in LINE_READERS:
        frame = frame.f_back
    return frame is not None and str(frame.f_globals.get("__name__")).startswith(IMPORT_MACHINERY)


class BuiltInLike(functools.partial):
    """Stands in for a function of os. A class that holds it does not bind it, and pickle takes it by its name."""

    def __get__(self, *_: object) -> BuiltInLike:
        return self

    def __reduce__(self) -> str:
        return self.__name__


class FileWatch:
    def __init__(self, places: Places) -> None:
        self.places = places
        # How many files have been opened for reading.
        self.opened = 0
        self.noted: set[tuple[str, str]] = set()
        self.events: collections.deque[dict] = collections.deque()

    def start(self) -> None:
        handlers: dict[str, Callable] = {
            "open": self.on_open,
            "os.listdir": self.on_list,
            "os.scandir": self.on_list,
            "os.mkdir": self.on_make_folder,
            "os.remove": self.on_remove,
            "os.rename": self.on_rename,
            "shutil.rmtree": self.on_tree,
            "tempfile.mkdtemp": self.on_tree,
            "sqlite3.connect": self.on_connect,
        }

        def audit(event: str, args: tuple) -> None:
            if event in handlers and not is_importing(sys._getframe().f_back):
                handlers[event](*args)

        sys.addaudithook(audit)
        # These raise no audit event, and they are how a script asks whether a file exists.
        for name in ("stat", "lstat", "access"):
            self.watch_function(name)

    def watch_function(self, name: str) -> None:
        original = getattr(os, name)

        def watched(path: object, *args: object, **keywords: object) -> object:
            if keywords.get("dir_fd") is None and not is_importing(sys._getframe().f_back):
                self.note("file", path)
            return original(path, *args, **keywords)

        replacement = functools.update_wrapper(BuiltInLike(watched), original)
        replacement.__module__ = "os"
        for supporting in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks, os.supports_effective_ids):
            if original in supporting:
                supporting.add(replacement)
        setattr(os, name, replacement)

    def take(self) -> list[dict]:
        return [self.events.popleft() for _ in range(len(self.events))]

    def note_module(self, path: str, source: bytes) -> None:
        self.events.append({"kind": "module", "path": path, "stamp": hashlib.sha256(source).hexdigest()})

    def note(self, kind: str, given: object, ending: str = "") -> bool:
        """Says whether the path is one that is tracked."""
        path = absolute(given)
        if path is None or not self.places.is_local(path):
            return False
        path += ending
        if (kind, path) in self.noted:
            return True
        # First, since listing the folder below comes back here.
        self.noted.add((kind, path))
        event = {"kind": kind, "path": path}
        if kind == "listing":
            event["names"] = names_in(path)
        elif kind != "written":
            event["stamp"] = stamp_of_database(path) if kind == "database" else stamp_of_file(path)
        self.events.append(event)
        return True

    def on_open(self, path: object, _mode: str | None, flags: int) -> None:
        if flags & WRITING_FLAGS:
            self.note("written", path)
            if flags & os.O_RDWR and flags & os.O_APPEND:
                self.note("file", path)
        elif self.note("database" if flags & os.O_RDWR else "file", path):
            self.opened += 1

    def on_list(self, path: object) -> None:
        self.note("listing", "." if path is None else path)

    def on_make_folder(self, path: object, _mode: int, folder: int | None) -> None:
        if folder in NO_DESCRIPTOR and stamp_of_file(absolute(path) or "") == "absent":
            self.note("written", path)

    def on_remove(self, path: object, folder: int | None) -> None:
        if folder in NO_DESCRIPTOR:
            self.note("written", path)

    def on_rename(self, old: object, new: object, old_folder: int | None, new_folder: int | None) -> None:
        self.on_remove(old, old_folder)
        self.on_remove(new, new_folder)

    def on_tree(self, path: object, *_: object) -> None:
        self.note("written", path, os.sep)

    def on_connect(self, database: object) -> None:
        if isinstance(database, str) and database.startswith("file:"):
            from urllib.parse import unquote, urlsplit

            database = unquote(urlsplit(database).path)
        if database not in ("", ":memory:"):
            self.note("database", database)
