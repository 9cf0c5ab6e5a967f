"""`python -m elocute.training.prosody PART DATA OUTPUT` rebuilds the shipped prosody weights."""

import argparse
from importlib.resources import files
from pathlib import Path

from elocute.extras import needing
from elocute.prosody.stress import FILE

with needing("train"):
    from elocute.training.prosody import emphasis, imitation, stress, stress_rules

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("part", choices=["stress", "prominence", "imitation"])
parser.add_argument("data", type=Path, help="holds learners/, native/ and an4/")
parser.add_argument("output", type=Path, help="folder for the weight file")
arguments = parser.parse_args()
data, output = arguments.data, arguments.output

if arguments.part == "stress":
    with needing("train"):
        lexicon = Path(str(files("gruut_lang_en") / "lexicon.db"))
    known = stress_rules.examples(lexicon)
    print(f"{stress_rules.held_out_accuracy(known):.3f}  right among unseen words")
    rules = stress_rules.learn(known)
    native = stress.read(data / "native/fit.jsonl", 2)
    learners = stress.read(data / "learners/fit.jsonl")
    stress.save(stress.fit(rules, native + learners), output / FILE)
    learners += stress.read(data / "learners/dev.jsonl")
    for name, value in stress.cross_validate(rules, native, learners).items():
        print(f"{value:.5g}  {name}")
else:
    (emphasis if arguments.part == "prominence" else imitation).rebuild(data, output)
