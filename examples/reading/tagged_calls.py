"""Reads turns that end in <search>QUERY</search> or <bbox>[...]</bbox>, with the result in the next user turn."""
import json
import re

TURN = re.compile(r"\s*(?:<think>(.*?)</think>)?\s*(.*?)\s*(?:<(search|bbox)>(.*?)</\3>)?\s*", re.S)
ARGUMENTS = {"search": lambda text: {"query": text.strip()}, "bbox": lambda text: {"box": json.loads(text)}}

def read(record):
    images, messages, tool = iter(record.get("images") or []), [], None
    for turn in record["messages"]:
        if turn["role"] == "assistant":
            thought, text, tool, given = TURN.fullmatch(turn["content"]).groups()
            parts = [{"type": "reasoning", "text": thought.strip()}] if thought else []
            parts += [{"type": "text", "text": text}]
            parts += [{"type": "tool_call", "name": tool, "arguments": ARGUMENTS[tool](given)}] if tool else []
        else:
            pieces = re.split("(<image>)", turn["content"])
            parts = [
                {"type": "image", "path": next(images)} if piece == "<image>" else {"type": "text", "text": piece}
                for piece in pieces
            ]
        messages.append({"role": "tool" if tool and turn["role"] == "user" else turn["role"], "content": parts})
    return {"id": record.get("id"), "messages": messages}
