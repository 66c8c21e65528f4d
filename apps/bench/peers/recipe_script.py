"""Applies a recipe's changes on every core, drops equal rows, and writes Parquet.

Usage: recipe_script.py FOLDER OUT
"""

from __future__ import annotations

import json
import sys
from multiprocessing import Pool
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from recipe_rows import COLUMNS, revised_row

SHARE_BYTES = 4 << 20


def convert_share(share: tuple[Path, int]) -> pa.Table:
    """Takes the lines that begin in the share."""
    file, start = share
    folder, out = map(Path, sys.argv[1:3])
    rows = []
    with file.open("rb") as lines:
        position = start
        if start > 0:
            lines.seek(start - 1)
            position += len(lines.readline()) - 1
        while position < start + SHARE_BYTES and (line := lines.readline()):
            position += len(line)
            rows.append(revised_row(json.loads(line), folder, out))
    return pa.Table.from_pylist(rows, COLUMNS)


if __name__ == "__main__":
    source, target = map(Path, sys.argv[1:3])
    target.mkdir(parents=True)
    files = sorted(source.rglob("*.jsonl"))
    shares = [(file, start) for file in files for start in range(0, file.stat().st_size, SHARE_BYTES)]
    keys: set[bytes] = set()
    with Pool() as pool, pq.ParquetWriter(target / "train.parquet", COLUMNS, compression="zstd") as shard:
        for table in pool.imap(convert_share, shares):
            is_new = []
            for key in table["key"].to_pylist():
                is_new.append(key not in keys)
                keys.add(key)
            shard.write_table(table.filter(pa.array(is_new, pa.bool_())))
