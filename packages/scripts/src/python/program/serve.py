"""Serves one script: loads it, and answers its owner's requests in order."""

from __future__ import annotations

import hashlib
import importlib
import inspect
import json
import sys
from collections.abc import Callable

from .answers import describe, frames_of
from .channel import Channel, utf8
from .loading import Mistake, find_function, import_script, never_cache_local_modules
from .media import Media
from .places import Places
from .process import end_with_owner, print_to_stderr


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
            if inspect.iscoroutine(result):
                self.event_loop = self.event_loop or importlib.import_module("asyncio").new_event_loop()
                result = self.event_loop.run_until_complete(result)
            return frames_of(result, self.places.script_name)
        except SystemExit:
            raise
        except BaseException as error:
            return [(b"f", utf8(describe(error, self.places)))]
        finally:
            media._close()


def main(entry: str, function_name: str) -> None:
    end_with_owner()
    channel = Channel()
    printed = print_to_stderr()
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    places = Places(entry)
    imported: list[tuple[bytes, bytes]] = []
    never_cache_local_modules(
        places, lambda path, source: imported.append((b"i", utf8(hashlib.sha256(source).hexdigest() + path)))
    )
    try:
        caller = Caller(find_function(import_script(places), function_name, places.script_name), places, channel)
    except Mistake as mistake:
        channel.send((b"x", utf8(str(mistake))))
        sys.exit(1)
    channel.send((b"l", b""))
    while True:
        frames = caller.answer(channel.next_request()[1])
        if not printed.closed:
            printed.flush()
        channel.send(*[imported.pop() for _ in range(len(imported))], *frames)
