"""The way that the dataset cards suggest: extract the ZIPs, load with `datasets`, map on every core, write Parquet.

Usage: hugging_face.py SNAPSHOT OUT
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from datasets import Dataset, disable_progress_bars
from media_store import CORES, create_folders, keep, media_paths


def store_embedded(row: dict, out: Path) -> dict:
    return {"media": [keep(out, image["bytes"]) for image in row["images"]]}


def store_files(row: dict, out: Path, root: Path) -> dict:
    return {"media": [keep(out, (root / path).read_bytes()) for path in media_paths(row)]}


def convert(source: Path, out: Path, scratch: Path) -> None:
    def write(name: str, rows: Dataset, store, **arguments) -> None:
        replaced = list({"images", "video_grid"}.intersection(rows.column_names))
        mapped = rows.map(store, fn_kwargs={"out": out, **arguments}, remove_columns=replaced, num_proc=CORES)
        mapped.to_parquet(out / "data" / f"{name}.parquet")

    cache = str(scratch / "cache")
    archives = sorted(source.glob("media_zips/*/*.zip"))
    for path in archives:
        with ZipFile(path) as archive:
            archive.extractall(scratch)
    if shards := sorted(map(str, source.glob("data/*.parquet"))):
        write("train", Dataset.from_parquet(shards, cache_dir=cache), store_embedded)
    # Files of different modalities have different keys, so each is loaded alone.
    for path in sorted(source.glob("data/*.jsonl")):
        rows = Dataset.from_json(str(path), cache_dir=cache)
        write(path.stem, rows, store_files, root=scratch if archives else source)


if __name__ == "__main__":
    snapshot, target = map(Path, sys.argv[1:3])
    disable_progress_bars()
    create_folders(target)
    with TemporaryDirectory(dir=target) as folder:
        convert(snapshot, target, Path(folder))
