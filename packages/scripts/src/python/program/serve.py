"""Serves one script: loads it, and answers its owner's requests."""

from __future__ import annotations

import atexit
import functools
import os
import sys
import threading

from .calling import Caller, ConcurrentCaller
from .channel import Channel, json_frame, utf8
from .file_watch import FileWatch
from .loading import Mistake, find_function, import_script, never_cache_local_modules
from .memory import Memory
from .places import Places
from .process import end_with_owner, print_to_stderr

NOT_ASKED = (b"s", b"not-asked")


def report_files_at_exit(channel: Channel, files: FileWatch) -> None:
    """Call it before the script is imported, so that it runs after the script's own handlers, which may write."""
    host_pid = os.getpid()

    def report() -> None:
        if os.getpid() == host_pid:
            channel.send(json_frame(b"u", files.take()), must_arrive=False)

    atexit.register(report)


def main(entry: str, function_name: str, mode: str, concurrency: str) -> None:
    """`mode` is "watch" if the script gets only some of the rows, or else "trust". A `concurrency` of 0 is none."""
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
        function = find_function(script, function_name, places.script_name)
    except Mistake as mistake:
        channel.send((b"x", utf8(str(mistake))))
        sys.exit(1)
    memory.loaded(script, mode == "watch")
    channel.send((b"l", b""))

    threads = int(concurrency)
    caller = ConcurrentCaller(function, places, channel, threads) if threads else Caller(function, places, channel)
    # Files that one thread has taken must be reported before another thread's answer.
    reporting = threading.Lock()

    def respond(call: int, request: bytes) -> None:
        frames = caller.answer(call, request)
        if not printed.closed:
            printed.flush()
        with reporting:
            if threads and files.events:
                channel.send(json_frame(b"u", files.take()))
            channel.send(*frames, call=call)
        memory.check_if_due()

    while True:
        kind, call, request = caller.next_request()
        if kind == b"v":
            with reporting:
                channel.send(json_frame(b"u", files.take()), json_frame(b"v", memory.signs()), call=call)
        elif mode == "watch" and memory.is_known_to_remember():
            channel.send(NOT_ASKED, call=call)
        else:
            caller.start(functools.partial(respond, call, request))
