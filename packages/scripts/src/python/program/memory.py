"""Finds out whether a script remembers anything from one row to the next."""

from __future__ import annotations

import sys
import time
from types import ModuleType

from .file_watch import FileWatch
from .places import Places
from .randomness import Randomness
from .variables import Variables

# Between rows, checks take at most about one part in this many of the time.
CHECK_SHARE = 25


class Memory:
    """Make it before the script is imported, and call `loaded` after."""

    def __init__(self, places: Places, files: FileWatch) -> None:
        self.files = files
        self.randomness = Randomness()
        self.variables = Variables(places)
        self.unwatched_modules: list[str] = []
        self.is_watching = False
        self.declared: bool | None = None
        self.changed: str | None = None
        self.files_opened = 0
        self.next_check = 0.0

    def loaded(self, script: ModuleType, should_watch: bool) -> None:
        declared = vars(script).get("remembers_rows")
        self.declared = declared if isinstance(declared, bool) else None
        self.is_watching = should_watch and self.declared is None
        if self.is_watching:
            self.randomness.loaded()
            self.variables.watch("", script)
            self.watch_new_modules()
            self.files_opened = self.files.opened

    def watch_new_modules(self) -> None:
        while self.unwatched_modules:
            name = self.unwatched_modules.pop()
            self.variables.watch(name, sys.modules.get(name))

    def check(self) -> None:
        if not self.is_watching or self.changed is not None:
            return
        start = time.monotonic()
        opened = self.files.opened
        self.changed = self.variables.changed(opened > self.files_opened) or self.randomness.advanced_seeded()
        self.files_opened = opened
        self.next_check = start + CHECK_SHARE * (time.monotonic() - start)
        self.watch_new_modules()

    def check_if_due(self) -> None:
        if time.monotonic() >= self.next_check:
            self.check()

    def is_known_to_remember(self) -> bool:
        return self.changed is not None if self.declared is None else self.declared

    def signs(self) -> dict:
        """As runner.ts describes them."""
        self.check()
        return {
            "declared": self.declared,
            "changed": self.changed,
            "hasDrawn": self.is_watching and self.randomness.has_drawn(),
        }
