"""Renames the roles of ShareGPT rows with `datasets`, on every core, and writes Parquet. It validates nothing.

Usage: small_rows.py FOLDER OUT
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from datasets import Dataset, disable_progress_bars

SWIFT_ROLE = dict(human="user", function_call="tool_call", observation="tool_response", gpt="assistant")


def as_messages(row: dict) -> dict:
    return {"messages": [dict(role=SWIFT_ROLE[said["from"]], content=said["value"]) for said in row["conversations"]]}


if __name__ == "__main__":
    folder, target = map(Path, sys.argv[1:3])
    disable_progress_bars()
    target.mkdir(parents=True)
    with TemporaryDirectory(dir=target) as cache:
        loaded = Dataset.from_json(list(map(str, folder.glob("*.jsonl"))), cache_dir=cache)
        renamed = loaded.map(as_messages, remove_columns=["conversations"], num_proc=os.cpu_count())
        renamed.to_parquet(target / "train.parquet")
