"""A careful one-off: a process pool, ZIP entries read in place and once, Parquet from pyarrow.

Usage: tuned_script.py SNAPSHOT OUT
"""

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache
from pathlib import Path
from zipfile import ZipFile

import pyarrow as pa
import pyarrow.parquet as pq
from media_store import CORES, create_folders, keep, media_paths

JSONL_SLICE_BYTES = 4 << 20
ZIP_SLICE_ENTRIES = 128

SOURCE, OUT = map(Path, sys.argv[1:3])


def write_shard(name: str, table: pa.Table) -> None:
    pq.write_table(table, OUT / "data" / f"{name}.parquet", compression="zstd")


def convert_row_group(path: Path, group: int) -> None:
    table = pq.ParquetFile(path).read_row_group(group, use_threads=False)
    media = [[keep(OUT, image["bytes"].as_buffer().to_pybytes()) for image in row.values] for row in table["images"]]
    write_shard(f"{path.stem}-{group}", table.drop_columns(["images"]).append_column("media", pa.array(media)))


def convert_lines(path: Path, start: int) -> None:
    """Converts the lines that begin within one slice of the file."""
    rows = []
    with path.open("rb", buffering=1 << 20) as file:
        if start:
            file.seek(start - 1)
            file.readline()
        while file.tell() < start + JSONL_SLICE_BYTES and (line := file.readline()):
            row = json.loads(line)
            row["media"] = [keep(OUT, (SOURCE / image).read_bytes()) for image in row.pop("images")]
            rows.append(row)
    if rows:
        write_shard(f"{path.stem}-{start}", pa.Table.from_pylist(rows))


# Slices arrive in archive order, so one open directory is enough.
open_archive = lru_cache(maxsize=1)(ZipFile)


def keep_entries(path: Path, names: list[str]) -> dict[str, dict]:
    archive = open_archive(path)
    return {name: keep(OUT, archive.read(name)) for name in names}


def convert_archived(pool: ProcessPoolExecutor, archives: list[Path]) -> None:
    seen, jobs, stored = set(), [], {}
    for path in archives:
        with ZipFile(path) as archive:
            names = [name for name in archive.namelist() if name not in seen]
        seen.update(names)
        for start in range(0, len(names), ZIP_SLICE_ENTRIES):
            jobs.append(pool.submit(keep_entries, path, names[start : start + ZIP_SLICE_ENTRIES]))
    for job in jobs:
        stored.update(job.result())
    for path in SOURCE.glob("data/*.jsonl"):
        rows = [json.loads(line) for line in path.read_bytes().splitlines()]
        for row in rows:
            row["media"] = [stored[name] for name in media_paths(row)]
        write_shard(path.stem, pa.Table.from_pylist(rows))


def convert_loose(pool: ProcessPoolExecutor) -> None:
    jobs = []
    for path in SOURCE.glob("data/*.parquet"):
        jobs += [pool.submit(convert_row_group, path, n) for n in range(pq.read_metadata(path).num_row_groups)]
    for path in SOURCE.glob("data/*.jsonl"):
        jobs += [pool.submit(convert_lines, path, at) for at in range(0, path.stat().st_size, JSONL_SLICE_BYTES)]
    for job in jobs:
        job.result()


if __name__ == "__main__":
    create_folders(OUT)
    with ProcessPoolExecutor(CORES) as workers:
        if zips := sorted(SOURCE.glob("media_zips/*/*.zip")):
            convert_archived(workers, zips)
        else:
            convert_loose(workers)
