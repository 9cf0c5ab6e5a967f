"""`python -m elocute.training.scoring DATA OUTPUT CACHE` rebuilds the shipped scoring weights."""

import argparse
from pathlib import Path

from elocute.extras import needing

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "data", type=Path, help="holds learners/, native/ and an4/, each with fit.jsonl"
)
parser.add_argument("output", type=Path, help="folder for the three weight files")
parser.add_argument("cache", type=Path, help="scratch folder; a second run reuses its stages")
arguments = parser.parse_args()
with needing("train"):
    from elocute.training.scoring.recipe import Recipe
Recipe(arguments.data, arguments.cache, report=lambda line: print(line, flush=True)).run(
    arguments.output
)
