"""Turns what a script returned or raised into frames."""

from __future__ import annotations

import json
import math
import os
import sys
import traceback
from collections.abc import Iterator

from .channel import json_frame, utf8
from .places import Places

LONGEST_REASON = 64


def place_and_type(error: BaseException, places: Places) -> str:
    place = places.script_name
    for frame, line in traceback.walk_tb(error.__traceback__):
        if places.is_own(frame.f_code.co_filename):
            name = os.path.relpath(frame.f_code.co_filename, places.folder).replace(os.sep, "/")
            place = f"{name}:{line}"
    return f"{place}: {type(error).__name__}"


def describe(error: BaseException, places: Places) -> str:
    try:
        message = str(error)
    except Exception:
        message = ""
    return place_and_type(error, places) + (message and ": " + message)


def failure_frames(failure: str, published: str) -> list[tuple[bytes, bytes]]:
    return [json_frame(b"f", {"failure": utf8(failure).decode(), "published": utf8(published).decode()})]


def frames_of_error(error: BaseException, places: Places) -> list[tuple[bytes, bytes]]:
    return failure_frames(describe(error, places), place_and_type(error, places))


def is_numpy(value: object) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, (numpy.generic, numpy.ndarray))


def to_json(value: object, blobs: list[bytes]) -> str:
    def convert(other: object) -> object:
        if isinstance(other, (bytes, bytearray, memoryview)):
            blobs.append(bytes(other))
            return {"$bytes": len(blobs) - 1}
        if is_numpy(other):
            plain = other.tolist()
            # A long double stays one.
            return float(plain) if is_numpy(plain) else plain
        raise TypeError("JSON cannot hold " + kind_of(other))

    return json.dumps(value, default=convert, allow_nan=False, ensure_ascii=False, separators=(",", ":"))


def kind_of(value: object) -> str:
    if value is None or isinstance(value, bool):
        return repr(value)
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    if isinstance(value, str):
        return f"a string of {len(value)} characters" if value else "an empty string"
    return "a list" if isinstance(value, list) else "a value of type " + type(value).__name__


def first_flaw(value: object, path: str, parents: frozenset[int]) -> str | None:
    """Says what json.dumps refused, and where, which its own message does not."""
    value = value.tolist() if is_numpy(value) else value
    if id(value) in parents:
        return "a circular reference at " + path
    if isinstance(value, dict):
        children = ((f"{path}.{key}" if path else str(key), child) for key, child in value.items())
    elif isinstance(value, (list, tuple)):
        children = ((f"{path}[{index}]", child) for index, child in enumerate(value))
    else:
        try:
            to_json(value, [])
            return None
        except (TypeError, ValueError):
            return f"{kind_of(value)} at {path}"
    return next(filter(None, (first_flaw(child, at, parents | {id(value)}) for at, child in children)), None)


def flaw_frames(value: object, path: str, error: Exception, script_name: str) -> list[tuple[bytes, bytes]]:
    flaw = first_flaw(value, path, frozenset())
    problem = f"a row with {flaw}, which JSON cannot hold" if flaw else f"a row that is not JSON: {error}"
    return failure_frames(f"{script_name}: returned {problem}.", f"{script_name}: returned a row that is not JSON.")


def frames_of(result: object, script_name: str) -> list[tuple[bytes, bytes]]:
    if isinstance(result, str) and 0 < len(result) <= LONGEST_REASON:
        return [(b"s", utf8(result))]
    if not isinstance(result, (dict, list, tuple, Iterator)):
        advice = f"Return the row, a list of rows, or a reason of 1 to {LONGEST_REASON} characters to leave it out."
        failure = f"{script_name}: returned {kind_of(result)}. {advice}"
        return failure_frames(failure, failure)
    is_one = isinstance(result, dict)
    blobs: list[bytes] = []
    texts: list[str] = []
    # Each row is written as it comes, since a generator may change it and yield it again.
    for index, row in enumerate([result] if is_one else result):
        try:
            texts.append(to_json(row, blobs))
        except (TypeError, ValueError) as error:
            return flaw_frames(row, "" if is_one else f"[{index}]", error, script_name)
    text = texts[0] if is_one else "[" + ",".join(texts) + "]"
    return [(b"b", blob) for blob in blobs] + [(b"r", utf8(text))]
