"""The second parameter of a script's function."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable

from .answers import to_json
from .channel import utf8


class MediaError(Exception):
    pass


class Media:
    def __init__(self, request: Callable[[bytes], tuple[bytes, bytes]]) -> None:
        """`request` asks the owner for a part, and gives the kind and the payload of its reply."""
        self._request = request
        self._pid = os.getpid()
        self._lock = threading.Lock()
        self._open = True

    def read(self, part: object) -> bytes:
        request = utf8(to_json(part, []))
        with self._lock:
            if not self._open or os.getpid() != self._pid:
                raise MediaError("media.read works only in the call, and the process, that was given this media")
            kind, payload = self._request(request)
        if kind == b"e":
            raise MediaError(payload.decode())
        return payload

    def _close(self) -> None:
        with self._lock:
            self._open = False
