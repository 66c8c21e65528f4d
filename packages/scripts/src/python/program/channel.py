"""The frames that a script's process exchanges with its owner. frames.ts has the other end."""

from __future__ import annotations

import collections
import json
import os
import struct
import sys

REQUESTS = 3
REPLIES = 4
HEADER = struct.Struct(">cI")
BUFFER_BYTES = 1 << 16


def utf8(text: str) -> bytes:
    # Within a JSON string, the replacement is a lone surrogate's own escape.
    return text.encode("utf-8", "backslashreplace")


def json_frame(kind: bytes, value: object) -> tuple[bytes, bytes]:
    return kind, json.dumps(value).encode()


class Channel:
    def __init__(self) -> None:
        os.set_inheritable(REQUESTS, False)
        os.set_inheritable(REPLIES, False)
        self.requests = open(REQUESTS, "rb", BUFFER_BYTES)
        self.replies = open(REPLIES, "wb", BUFFER_BYTES)
        # Those that arrived while the script waited for media.
        self.early_requests: collections.deque[tuple[bytes, bytes]] = collections.deque()

    def receive(self) -> tuple[bytes, bytes]:
        header = self.requests.read(HEADER.size)
        if len(header) == HEADER.size:
            kind, size = HEADER.unpack(header)
            payload = self.requests.read(size)
            if len(payload) == size:
                return kind, payload
        sys.exit()

    def next_request(self) -> tuple[bytes, bytes]:
        return self.early_requests.popleft() if self.early_requests else self.receive()

    def next_media(self) -> tuple[bytes, bytes]:
        while True:
            kind, payload = self.receive()
            if kind in (b"b", b"e"):
                return kind, payload
            self.early_requests.append((kind, payload))

    def send(self, *frames: tuple[bytes, bytes], must_arrive: bool = True) -> None:
        try:
            for kind, payload in frames:
                self.replies.write(HEADER.pack(kind, len(payload)))
                self.replies.write(payload)
            self.replies.flush()
        except ConnectionError:
            if must_arrive:
                os._exit(1)
            # Python would try again as it ends, and print the error.
            os.dup2(os.open(os.devnull, os.O_WRONLY), REPLIES)
