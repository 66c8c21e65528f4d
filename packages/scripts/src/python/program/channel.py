"""The frames that a script's process exchanges with its owner. frames.ts has the other end."""

from __future__ import annotations

import json
import os
import struct
import sys
import threading

REQUESTS = 3
REPLIES = 4
HEADER = struct.Struct(">cII")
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
        self.sending = threading.Lock()

    def receive(self) -> tuple[bytes, int, bytes]:
        """Gives a frame's kind, the number of its call, and its payload."""
        header = self.requests.read(HEADER.size)
        if len(header) == HEADER.size:
            kind, size, call = HEADER.unpack(header)
            payload = self.requests.read(size)
            if len(payload) == size:
                return kind, call, payload
        sys.exit()

    def send(self, *frames: tuple[bytes, bytes], call: int = 0, must_arrive: bool = True) -> None:
        try:
            with self.sending:
                for kind, payload in frames:
                    self.replies.write(HEADER.pack(kind, len(payload), call))
                    self.replies.write(payload)
                self.replies.flush()
        except ConnectionError:
            if must_arrive:
                os._exit(1)
            # Python would try again as it ends, and print the error.
            os.dup2(os.open(os.devnull, os.O_WRONLY), REPLIES)
