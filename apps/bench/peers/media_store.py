"""The work that both Python peers do for each media file. Neither validates, orders or resumes."""

import hashlib
import io
import os
from pathlib import Path

from PIL import Image

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


def create_folders(out: Path) -> None:
    (out / "data").mkdir(parents=True)
    for first_byte in range(256):
        (out / "media" / f"{first_byte:02x}").mkdir(parents=True)


def keep(out: Path, content: bytes) -> dict:
    """Stores the content under its hash, unless it is there already, and describes it."""
    name = hashlib.sha256(content).hexdigest()
    extension, width, height = "mp4", 0, 0
    if not content.startswith(b"ftyp", 4):
        with Image.open(io.BytesIO(content)) as header:
            extension, width, height = header.format.lower(), header.width, header.height
    target = os.path.join(out, "media", name[:2], f"{name}.{extension}")
    if not os.path.exists(target):
        with open(target, "wb", buffering=0) as file:
            file.write(content)
    return {"sha256": name, "bytes": len(content), "width": width, "height": height}


def media_paths(row: dict) -> list[str]:
    video = row.get("video_grid")
    return [video["video_url"]] + video["frame_urls"] if video else row["images"]
