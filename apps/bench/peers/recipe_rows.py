"""What the recipes in ../recipes do to one row, as a user would write it. It validates nothing."""

from __future__ import annotations

import hashlib
import io
import json
import re
from pathlib import Path

import pyarrow as pa
from PIL import Image

ROLES = dict(human="user", function_call="tool_call", observation="tool_response", gpt="assistant")
NEW_NAMES = {"search": "look_up", "crop": "zoom"}
NEW_ARGUMENTS = {"query": "phrase", "crop": "bbox_2d"}
PLACES = ("crop", "coordinate")
NUMBER = re.compile(r"\d+(?:\.\d+)?")
HELD_OUT = 0.05

MESSAGE = pa.struct({"role": pa.string(), "content": pa.string(), "loss": pa.bool_()})
COLUMNS = pa.schema(
    {
        "id": pa.string(),
        "split": pa.string(),
        "messages": pa.list_(MESSAGE),
        "tools": pa.string(),
        "images": pa.list_(pa.string()),
        "key": pa.binary(),
    }
)


def store_image(file: Path, out: Path) -> tuple[str, tuple[int, int]]:
    content = file.read_bytes()
    name = hashlib.sha256(content).hexdigest() + file.suffix
    if not (out / name).exists():
        (out / name).write_bytes(content)
    return name, Image.open(io.BytesIO(content)).size


def with_new_keys(members: dict) -> dict:
    return {NEW_ARGUMENTS.get(key, key): value for key, value in members.items()}


def revised_call(text: str, size: tuple[int, int] | None) -> dict:
    call = json.loads(text)
    arguments = call["arguments"]
    for key in PLACES:
        if size and key in arguments:
            numbers = map(float, NUMBER.findall(str(arguments[key])))
            arguments[key] = [round(number * size[at % 2] / 1000) for at, number in enumerate(numbers)]
    if call["name"] in NEW_NAMES:
        return {"name": NEW_NAMES[call["name"]], "arguments": with_new_keys(arguments)}
    return call


def revised_tools(text: str, called: set[str]) -> str:
    kept = []
    for entry in json.loads(text):
        schema = entry.get("function", entry)
        if schema["name"] in NEW_NAMES:
            schema["name"] = NEW_NAMES[schema["name"]]
            schema["parameters"]["properties"] = with_new_keys(schema["parameters"]["properties"])
        if schema["name"] in called or schema["name"] == "zoom":
            kept.append(entry)
    return json.dumps(kept, ensure_ascii=False)


def revised_row(row: dict, folder: Path, out: Path) -> dict:
    stored = [store_image(folder / path, out) for path in row.get("images") or []]
    names = [name for name, _ in stored]
    if "conversations" in row:
        said = [(ROLES[turn["from"]], turn["value"]) for turn in row["conversations"]]
    else:
        said = [(turn["role"], turn["content"]) for turn in row["messages"] if turn["role"] != "system"]

    messages = [{"role": "system", "content": "Search before you answer.", "loss": None}]
    called = set()
    for role, content in said:
        if role == "tool_call":
            call = revised_call(content, stored[0][1] if stored else None)
            called.add(call["name"])
            content = json.dumps(call, ensure_ascii=False)
        elif role == "tool_response" and content.startswith("Error"):
            messages[-1]["loss"] = False
        messages.append({"role": role, "content": content, "loss": None})
    reasoning, closing, answer = messages[-1]["content"].rpartition("</think>")
    messages[-1]["content"] = f"{reasoning}{closing}<answer>{answer.strip()}</answer>"

    tools = revised_tools(row["tools"], called)
    question = names[0] if names else said[0][1]
    is_held_out = hashlib.sha256(question.encode()).digest()[0] < 256 * HELD_OUT
    whole = "\n".join([tools, *names, *(message["content"] for message in messages)])
    return {
        "id": row["id"],
        "split": "test" if is_held_out else "train",
        "messages": messages,
        "tools": tools,
        "images": names,
        "key": hashlib.sha256(whole.encode()).digest(),
    }
