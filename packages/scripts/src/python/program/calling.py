"""The two ways to call a script: a row at a time, or many side by side."""

from __future__ import annotations

import collections
import copy
import importlib
import inspect
import json
import os
import queue
import sys
import threading
from collections.abc import AsyncIterator, Callable, Coroutine

from .answers import frames_of, frames_of_error
from .channel import Channel
from .media import Media
from .places import Places

MEDIA_REPLIES = (b"b", b"e")


async def collect(rows: AsyncIterator) -> list:
    # A generator may change a row and yield it again.
    return [copy.deepcopy(row) async for row in rows]


class Caller:
    """Calls the function on this thread, so that each row ends before the next begins."""

    def __init__(self, function: Callable, places: Places, channel: Channel) -> None:
        self.function = function
        self.places = places
        self.channel = channel
        self.event_loop = None
        # Those that arrived while the script waited for media.
        self.early_requests: collections.deque[tuple[bytes, int, bytes]] = collections.deque()

    def next_request(self) -> tuple[bytes, int, bytes]:
        return self.early_requests.popleft() if self.early_requests else self.channel.receive()

    def start(self, job: Callable[[], None]) -> None:
        job()

    def read_media(self, call: int, part: bytes) -> tuple[bytes, bytes]:
        self.channel.send((b"m", part), call=call)
        while True:
            kind, number, payload = self.channel.receive()
            if kind in MEDIA_REPLIES:
                return kind, payload
            self.early_requests.append((kind, number, payload))

    def wait_for(self, coroutine: Coroutine) -> object:
        self.event_loop = self.event_loop or importlib.import_module("asyncio").new_event_loop()
        return self.event_loop.run_until_complete(coroutine)

    def answer(self, call: int, request: bytes) -> list[tuple[bytes, bytes]]:
        media = Media(lambda part: self.read_media(call, part))
        try:
            result = self.function(json.loads(request.decode()), media)
            if inspect.isasyncgen(result):
                result = collect(result)
            if inspect.iscoroutine(result):
                result = self.wait_for(result)
            return frames_of(result, self.places.script_name)
        except SystemExit:
            raise
        except BaseException as error:
            return frames_of_error(error, self.places)
        finally:
            media._close()


def start_thread(work: Callable[[], None]) -> None:
    def ending_the_process() -> None:
        try:
            work()
        except SystemExit as leaving:
            # On a thread it would end only that, and its row would wait for ever.
            if not isinstance(leaving.code, (int, type(None))):
                print(leaving.code, file=sys.stderr)
            os._exit(leaving.code if isinstance(leaving.code, int) else int(leaving.code is not None))

    threading.Thread(target=ending_the_process, daemon=True).start()


class ConcurrentCaller(Caller):
    """Gives each call a thread. Coroutines share one event loop, so that they can share a client."""

    def __init__(self, function: Callable, places: Places, channel: Channel, threads: int) -> None:
        super().__init__(function, places, channel)
        self.unstarted_threads = threads
        self.jobs: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self.media_replies: dict[int, queue.SimpleQueue] = {}
        self.starting_loop = threading.Lock()

    def next_request(self) -> tuple[bytes, int, bytes]:
        while True:
            kind, call, payload = self.channel.receive()
            if kind not in MEDIA_REPLIES:
                return kind, call, payload
            self.media_replies.pop(call).put((kind, payload))

    def start(self, job: Callable[[], None]) -> None:
        self.jobs.put(job)
        if self.unstarted_threads > 0:
            self.unstarted_threads -= 1
            start_thread(self.do_jobs)

    def do_jobs(self) -> None:
        while True:
            self.jobs.get()()

    def read_media(self, call: int, part: bytes) -> tuple[bytes, bytes]:
        reply = self.media_replies[call] = queue.SimpleQueue()
        self.channel.send((b"m", part), call=call)
        return reply.get()

    def wait_for(self, coroutine: Coroutine) -> object:
        asyncio = importlib.import_module("asyncio")
        with self.starting_loop:
            if self.event_loop is None:
                self.event_loop = asyncio.new_event_loop()
                start_thread(self.event_loop.run_forever)
        return asyncio.run_coroutine_threadsafe(coroutine, self.event_loop).result()
