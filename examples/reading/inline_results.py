"""Reads a response that holds its own results, as Thyme's does: <code>…</code><sandbox_output>…</sandbox_output>."""
import re

TOOL, CALL, RESULT = "python", "code", "sandbox_output"
STEP = re.compile(rf"<{CALL}>\s*(?:```\w*\n)?(.*?)(?:```)?\s*</{CALL}>\s*<{RESULT}>(.*?)</{RESULT}>", re.S)

def read(record: dict) -> dict:
    listed = record.get("images") or record.get("image") or []
    images = iter([listed] if isinstance(listed, str) else listed)

    def media(image: str) -> dict:
        return {"type": "image", "path" if "." in image else "bytes": image}

    def shown(text: str) -> list:
        pieces = re.split("(<image>)", text)
        return [media(next(images)) if piece == "<image>" else {"type": "text", "text": piece} for piece in pieces]

    messages = [{"role": "user", "content": shown(record["question"])}]
    *steps, ending = STEP.split(record["response"].replace("<think>", "", 1))
    for thought, code, result in zip(steps[::3], steps[1::3], steps[2::3]):
        call = {"type": "tool_call", "name": TOOL, "arguments": {"code": code.strip()}}
        messages.append({"role": "assistant", "content": [{"type": "reasoning", "text": thought.strip()}, call]})
        messages.append({"role": "tool", "content": shown(result.strip())})
    thought, _, answer = ending.rpartition("</think>")
    parts = [{"type": "reasoning", "text": thought.strip()}] if thought.strip() else []
    messages.append({"role": "assistant", "content": [*parts, {"type": "text", "text": answer.strip()}]})
    return {"id": record.get("id"), "messages": messages}
