"""Ties a script's process to its owner: it ends with it, and prints to its stderr."""

from __future__ import annotations

import io
import os
import select
import signal
import sys
import threading
import time

# It carries nothing, and closes when the owner is gone.
LIFELINE = 5
GRACE_SECONDS = 1


def exit_after_owner() -> None:
    os.read(LIFELINE, 1)
    time.sleep(GRACE_SECONDS)
    os._exit(1)


def end_with_owner() -> None:
    if not hasattr(os, "fork"):
        threading.Thread(target=exit_after_owner, daemon=True).start()
        return
    host_pid = os.getpid()
    # A thread would never get its turn while C code, such as a regular expression, holds the interpreter's lock.
    if os.fork() == 0:
        try:
            os.closerange(0, LIFELINE)
            os.read(LIFELINE, 1)
            deadline = time.monotonic() + GRACE_SECONDS
            while os.getppid() == host_pid and time.monotonic() < deadline:
                time.sleep(0.01)
        finally:
            os.killpg(0, signal.SIGKILL)
    os.close(LIFELINE)


class Stderr(io.FileIO):
    """Node may make the descriptor that we share non-blocking, and a slow reader must not make print() fail."""

    def write(self, data: bytes) -> int:
        while True:
            written = super().write(data)
            if written is not None:
                return written
            select.select([], [self], [])


def open_stderr(descriptor: int) -> io.TextIOWrapper:
    raw = Stderr(descriptor, "w", closefd=False)
    return io.TextIOWrapper(io.BufferedWriter(raw), "utf-8", "backslashreplace", line_buffering=True)


def print_to_stderr() -> io.TextIOWrapper:
    """Gives the stream that stands for stdout."""
    sys.stdout = open_stderr(1)
    sys.stderr = open_stderr(2)
    return sys.stdout
