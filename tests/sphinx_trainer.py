"""Debian's sphinxtrain and pocketsphinx as a peer, with the settings that they ship."""

import os
import re
import subprocess
import wave
from pathlib import Path

from elocute.bench.clips import int16_samples

HOME = Path("/usr/lib/sphinxtrain")
STAGES = (
    "000.comp_feat/slave_feat.pl",
    "00.verify/verify_all.pl",
    "20.ci_hmm/slave_convg.pl",
    "30.cd_hmm_untied/slave_convg.pl",
    "40.buildtrees/slave.treebuilder.pl",
    "45.prunetree/slave.state-tying.pl",
    "50.cd_hmm_tied/slave_convg.pl",
)


def as_wav(rows, folder):
    """The rows with their audio decoded into 16 kHz WAV files, which both trainers read."""
    folder.mkdir(parents=True, exist_ok=True)
    for row in rows:
        with wave.open(str(path := folder / f"{row['id']}.wav"), "wb") as file:
            file.setparams((1, 2, 16000, 0, "NONE", ""))
            file.writeframes(int16_samples(row["audio"]).tobytes())
        yield {**row, "audio": path}


class SphinxTrainer:
    """One task in `folder`. The rows' audio must be `as_wav` in its subfolder `wav`."""

    def __init__(self, folder, fit, dev, dictionary, language_model):
        self._folder = folder
        # Debian keeps the scripts apart from the programs, where its own launcher misses them.
        self._home = next(Path("/usr/lib").glob("*/sphinxtrain/scripts")).parent
        settings = (self._home / "etc/sphinx_train.cfg").read_text().replace(".lm.DMP", ".lm")
        places = {"DB_NAME": "task", "BASE_DIR": folder}
        places |= {"SPHINXTRAIN_DIR": self._home, "SPHINXTRAIN_BIN_DIR": HOME}
        for name, value in places.items():
            settings = settings.replace(f"___{name}___", str(value))
        entries = dictionary.read_text()
        phones = {phone for line in entries.splitlines() for phone in line.split()[1:]}
        files = {
            "sphinx_train.cfg": settings,
            "feat.params": (self._home / "etc/feat.params").read_text(),
            "task.dic": entries,
            "task.phone": "".join(f"{phone}\n" for phone in sorted({*phones, "SIL"})),
            "task.filler": "<s> SIL\n</s> SIL\n<sil> SIL\n",
            "task.lm": language_model.read_text(),
        }
        for name, rows in ("train", fit), ("test", dev):
            files[f"task_{name}.fileids"] = "".join(f"{row['id']}\n" for row in rows)
            files[f"task_{name}.transcription"] = "".join(
                f"<s> {row['text']} </s> ({row['id']})\n" for row in rows
            )
        (folder / "etc").mkdir()
        for name, text in files.items():
            (folder / "etc" / name).write_text(text)

    def train(self):
        """From the audio to tied triphones."""
        for stage in STAGES:
            self._run(stage)

    def recognize(self):
        """The text that pocketsphinx hears in each of the dev rows, by id."""
        self._run("decode/slave.pl")
        matches = (self._folder / "result/task.match").read_text()
        return {row: text for text, row in re.findall(r"^(.*?) ?\((\S+).*\)$", matches, re.M)}

    def _run(self, stage):
        command = ["perl", self._home / "scripts" / stage]
        # The scripts look for their settings on Perl's module path.
        environment = os.environ | {"PERL5LIB": str(self._folder)}
        with (self._folder / "stages.log").open("a") as log:
            subprocess.run(
                command, cwd=self._folder, env=environment, check=True, stdout=log, stderr=log
            )
