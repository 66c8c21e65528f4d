"""Serves one script: loads it, and answers its owner's requests in order."""

from __future__ import annotations

import atexit
import copy
import importlib
import inspect
import json
import os
import sys
from collections.abc import AsyncIterator, Callable

from .answers import frames_of, frames_of_error
from .channel import Channel, json_frame, utf8
from .file_watch import FileWatch
from .loading import Mistake, find_function, import_script, never_cache_local_modules
from .media import Media
from .memory import Memory
from .places import Places
from .process import end_with_owner, print_to_stderr

NOT_ASKED = (b"s", b"not-asked")


async def collect(rows: AsyncIterator) -> list:
    # A generator may change a row and yield it again.
    return [copy.deepcopy(row) async for row in rows]


class Caller:
    def __init__(self, function: Callable, places: Places, channel: Channel) -> None:
        self.function = function
        self.places = places
        self.channel = channel
        self.event_loop = None

    def answer(self, request: bytes) -> list[tuple[bytes, bytes]]:
        media = Media(self.channel)
        try:
            result = self.function(json.loads(request.decode()), media)
            if inspect.isasyncgen(result):
                result = collect(result)
            if inspect.iscoroutine(result):
                self.event_loop = self.event_loop or importlib.import_module("asyncio").new_event_loop()
                result = self.event_loop.run_until_complete(result)
            return frames_of(result, self.places.script_name)
        except SystemExit:
            raise
        except BaseException as error:
            return frames_of_error(error, self.places)
        finally:
            media._close()


def report_files_at_exit(channel: Channel, files: FileWatch) -> None:
    """Call it before the script is imported, so that it runs after the script's own handlers, which may write."""
    host_pid = os.getpid()

    def report() -> None:
        if os.getpid() == host_pid:
            channel.send(json_frame(b"u", files.take()), must_arrive=False)

    atexit.register(report)


def main(entry: str, function_name: str, mode: str) -> None:
    """`mode` is "watch" if the script gets only some of the rows, and otherwise "trust"."""
    end_with_owner()
    channel = Channel()
    printed = print_to_stderr()
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    places = Places(entry)
    files = FileWatch(places)
    memory = Memory(places, files)

    def on_import(name: str, path: str, source: bytes) -> None:
        files.note_module(path, source)
        memory.unwatched_modules.append(name)

    never_cache_local_modules(places, on_import)
    report_files_at_exit(channel, files)
    files.start()
    try:
        script = import_script(places)
        caller = Caller(find_function(script, function_name, places.script_name), places, channel)
    except Mistake as mistake:
        channel.send((b"x", utf8(str(mistake))))
        sys.exit(1)
    memory.loaded(script, mode == "watch")
    channel.send((b"l", b""))

    while True:
        kind, request = channel.next_request()
        if kind == b"v":
            channel.send(json_frame(b"u", files.take()), json_frame(b"v", memory.signs()))
        elif mode == "watch" and memory.is_known_to_remember():
            channel.send(NOT_ASKED)
        else:
            frames = caller.answer(request)
            if not printed.closed:
                printed.flush()
            channel.send(*frames)
            memory.check_if_due()
