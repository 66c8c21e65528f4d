"""Applies a recipe's changes with `datasets.map` on every core, and writes Parquet.

Usage: recipe_datasets.py FOLDER OUT
"""

import os
import sys
from pathlib import Path

from datasets import Dataset, Features, disable_progress_bars
from recipe_rows import COLUMNS, revised_row

if __name__ == "__main__":
    folder, target = map(Path, sys.argv[1:3])
    disable_progress_bars()
    loaded = Dataset.from_json(list(map(str, folder.glob("*.jsonl"))), cache_dir=str(target / "cache"))
    revised = loaded.map(
        revised_row,
        fn_kwargs={"folder": folder, "out": target},
        features=Features.from_arrow_schema(COLUMNS),
        remove_columns=["conversations"],
        num_proc=os.cpu_count(),
    )
    revised.to_parquet(target / "train.parquet")
