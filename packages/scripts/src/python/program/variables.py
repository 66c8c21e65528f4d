"""Notices that something which a script can reach from its modules is no longer as it was after loading."""

from __future__ import annotations

import array
import collections
import functools
import heapq
import itertools
import random
import sys
import types
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from .places import Places

if TYPE_CHECKING:
    import sqlite3

ATOMS = frozenset({type(None), bool, int, float, complex, str, bytes})
CONTAINERS = (dict, list, set, collections.deque)

# A check runs for every unit, so these bound it to milliseconds. Of a larger container, only the length is compared.
MOST_OBJECTS = 10_000
MOST_ITEMS = 300_000
MOST_ITEMS_IN_ONE = 50_000
MOST_ARRAY_BYTES = 1 << 20


def attributes_of(value: object) -> dict[str, object]:
    found = dict(getattr(value, "__dict__", {}))
    for kind in () if isinstance(value, type) else type(value).__mro__:
        for name, slot in vars(kind).items() if "__slots__" in vars(kind) else ():
            if isinstance(slot, types.MemberDescriptorType) and hasattr(value, name):
                found[name] = getattr(value, name)
    # Python keeps its own notes under such names.
    return {name: member for name, member in found.items() if not (name.startswith("__") and name.endswith("__"))}


def variables_of(function: types.FunctionType) -> dict[str, object]:
    found = attributes_of(function)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        try:
            found[name] = cell.cell_contents
        except ValueError:
            found[name] = None
    return found


def is_in_memory(connection: sqlite3.Connection) -> bool:
    try:
        return not connection.execute("pragma database_list").fetchone()[2]
    except Exception:
        # It is closed, or belongs to another thread.
        return False


def state_reader(value: object) -> Callable[[], object] | None:
    """For the common kinds of object that keep their state out of sight."""
    numpy = sys.modules.get("numpy")
    if isinstance(value, itertools.count):
        return lambda: repr(value)
    if isinstance(value, random.Random) and not isinstance(value, random.SystemRandom):
        return value.getstate
    if type(value).__module__.startswith("numpy.random") and hasattr(value, "bit_generator"):
        return lambda: repr(value.bit_generator.state)
    if type(value).__module__.startswith("numpy.random") and hasattr(value, "get_state"):
        return lambda: repr(value.get_state())
    if isinstance(value, (bytearray, array.array)) and len(value) <= MOST_ARRAY_BYTES:
        return lambda: bytes(value)
    if numpy is not None and isinstance(value, numpy.ndarray) and value.nbytes <= MOST_ARRAY_BYTES:
        return value.tobytes
    if isinstance(value, types.GeneratorType):
        return lambda: value.gi_frame and (value.gi_frame.f_lasti, dict(value.gi_frame.f_locals))
    if type(value).__module__ == "builtins" and hasattr(value, "__length_hint__"):
        return value.__length_hint__
    if type(value).__module__ == "itertools":
        # Nothing shows how far a cycle or a chain has come, so it counts as changed.
        return object
    if type(value).__module__ == "sqlite3" and hasattr(value, "total_changes") and is_in_memory(value):
        return lambda: value.total_changes
    return None


def are_equal(a: object, b: object) -> bool:
    try:
        return a is b or (type(a) is type(b) and bool(a == b))
    except Exception:
        # As numpy's arrays do.
        return False


class Variables:
    def __init__(self, places: Places) -> None:
        self.places = places
        # Each gives the name of what has changed, if anything has.
        self.checks: list[Callable[[], str | None]] = []
        # The objects are kept, so that no id is used again.
        self.visited: dict[int, object] = {}
        self.items_left = MOST_ITEMS
        self.has_read_a_file = False

    def changed(self, has_read_a_file: bool) -> str | None:
        """`has_read_a_file` tells of the time since the last check."""
        self.has_read_a_file = has_read_a_file
        return next(filter(None, (check() for check in self.checks)), None)

    def watch(self, name: str, root: object) -> None:
        # What has few siblings comes first, so that the rows of a large table do not use up the limits.
        order = itertools.count()
        waiting = [(1, next(order), name, root)]
        last = len(self.visited) + MOST_OBJECTS
        while waiting and len(self.visited) < last:
            crowd, _, name, value = heapq.heappop(waiting)
            if id(value) in self.visited:
                continue
            self.visited[id(value)] = value
            try:
                members = [(label, member) for label, member in self.visit(name, value) if type(member) not in ATOMS]
            except Exception:
                # A proxy can raise anything when it is looked at.
                continue
            for label, member in members:
                heapq.heappush(waiting, (crowd * len(members), next(order), label, member))

    def is_own(self, value: object) -> bool:
        """Whether the user's code defines this module, class or function."""
        if isinstance(value, types.FunctionType):
            path = value.__code__.co_filename
        else:
            module = value if isinstance(value, types.ModuleType) else sys.modules.get(value.__module__)
            path = getattr(module, "__dict__", {}).get("__file__")
        return isinstance(path, str) and not path.startswith("<") and self.places.is_local(path)

    def is_data(self, value: object) -> bool:
        """Anything else is a library's object, such as a model or a client, whose insides are its own affair."""
        if type(value) in ATOMS or isinstance(value, (*CONTAINERS, tuple, frozenset, types.SimpleNamespace)):
            return True
        return self.is_own(type(value))

    def visit(self, name: str, value: object) -> Iterable[tuple[str, object]]:
        """Adds the checks for one object, and gives the objects that it holds."""
        if isinstance(value, types.ModuleType):
            if self.is_own(value):
                yield from self.watch_names(name, lambda: attributes_of(value))
            return
        held: list[object] = []
        if isinstance(value, CONTAINERS):
            held += self.watch_container(name, value)
        elif isinstance(value, (tuple, frozenset)):
            held += itertools.islice(value, MOST_ITEMS_IN_ONE)
        elif isinstance(value, (types.MethodType, types.BuiltinMethodType)):
            # The functions of the random module are methods of its shared generator, which randomness.py watches.
            held += [] if value.__self__ is random.random.__self__ else [value.__self__]
        elif isinstance(value, functools.partial):
            held += [value.func, value.args, value.keywords]
        elif isinstance(value, (staticmethod, classmethod)):
            held.append(value.__func__)
        elif read := state_reader(value):
            self.watch_reading(name, read)

        if isinstance(value, types.FunctionType) and self.is_own(value):
            held += [value.__defaults__, value.__kwdefaults__]
            yield from self.watch_names(name, lambda: variables_of(value))
        elif isinstance(value, type) and self.is_own(value):
            held += value.__bases__
            yield from self.watch_names(name, lambda: attributes_of(value))
        elif isinstance(value, types.SimpleNamespace) or self.is_own(type(value)):
            held.append(type(value))
            yield from self.watch_names(name, lambda: attributes_of(value))
        if callable(value):
            held.append(getattr(value, "__dict__", {}).get("__wrapped__"))
        yield from ((name, member) for member in held)

    def watch_reading(self, name: str, read: Callable[[], object]) -> None:
        before = read()
        self.checks.append(lambda: None if are_equal(read(), before) else name)

    def watch_container(self, name: str, container: dict | list | set | collections.deque) -> Iterable[object]:
        if len(container) > min(MOST_ITEMS_IN_ONE, self.items_left):
            self.watch_reading(name, container.__len__)
            return ()
        self.items_left -= len(container)
        kind = next(kind for kind in CONTAINERS if isinstance(container, kind))
        # A shallow copy compares fast, since its items are the same objects.
        before = kind(container)

        def check() -> str | None:
            try:
                return None if kind.__eq__(before, container) else name
            except Exception:
                return name

        self.checks.append(check)
        return before.values() if kind is dict else before

    def watch_names(self, owner: str, read: Callable[[], dict[str, object]]) -> Iterable[tuple[str, object]]:
        before = read()

        def label(name: str) -> str:
            return f"{owner}.{name}" if owner else name

        def check() -> str | None:
            for name, value in read().items():
                if are_equal(value, before.get(name)):
                    continue
                # What is set once, to a library's object or from a file, was only loaded late.
                if before.get(name) is not None or (self.is_data(value) and not self.has_read_a_file):
                    return label(name)
                before[name] = value
                self.watch(label(name), value)
            return None

        self.checks.append(check)
        return [(label(name), value) for name, value in before.items()]
