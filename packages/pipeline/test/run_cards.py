"""Runs each piece of code in the JSON object on the standard input, and prints what it loaded."""

import json
import sys
import traceback

import datasets

# Otherwise `datasets` also asks a server that HF_ENDPOINT does not name.
datasets.config.USE_PARQUET_EXPORT = False
datasets.disable_progress_bars()


def outcome_of(code):
    names = {}
    try:
        exec(code, names)
        images = names.get("images", [])
        for image in images:
            image.load()
    except Exception:
        return {"error": traceback.format_exc()}
    return {"rows": len(names["rows"]), "sizes": [image.size for image in images]}


print(json.dumps({name: outcome_of(code) for name, code in json.load(sys.stdin).items()}))
