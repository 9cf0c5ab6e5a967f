"""Set up each job's race: who runs, on what, and how the outcomes are judged."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

import elocute
from elocute import demo
from elocute.bench import accuracy, cepstra, kaldi, mixtures, own, sphinx
from elocute.bench.clips import clip_of, lasting
from elocute.bench.race import RATE, Clip, Entrant
from elocute.errors import ManifestError
from elocute.files import StrPath
from elocute.models.loading import load_dictionary
from elocute.models.ngrams import read_ngrams, write_arpa
from elocute.recognition.listener import Listener
from elocute.recognition.word_lists import Words, as_word_list
from elocute.training.transcription import comparable

LIST_SIZE = 10_000
HURRIED = "pocketsphinx fast"
TREE_ONLY = "pocketsphinx tree"  # without its second pass
_MIXTURE_FRAMES = 500  # per clip
_SHORTEST_SAMPLES = 1600  # the peers refuse less than a few frames


@dataclass(frozen=True)
class Contest:
    """Where there is a beam, `entrant.start(width=...)` scales it."""

    title: str
    entrants: Sequence[Entrant]
    clips: Sequence[Clip]
    warm_up: Clip
    judge: Callable[[Sequence[Clip], accuracy.Outcomes], dict[str, accuracy.Accuracy]]
    keep: Callable[[Any], Any] = lambda outcome: outcome  # what the judge needs of an outcome
    has_beam: bool = False
    absent: Sequence[str] = ()  # peers that are not installed


def reading(clips: Sequence[Clip]) -> Contest:
    """Every scoring method and the aligner, beside pocketsphinx aligning words and phones."""
    extra = _sounds({word for clip in clips for word in clip.words})
    entrants = [
        Entrant("elocute score", own.Scoring),
        Entrant("elocute posterior", partial(own.Scoring, "posterior")),
        Entrant("elocute nbest", partial(own.Scoring, "nbest")),
        Entrant("elocute align", own.Aligning),
        Entrant("pocketsphinx", partial(sphinx.SphinxAligner, extra)),
    ]
    return Contest("Scoring and alignment", entrants, clips, _demo(), accuracy.of_readings)


def isolated_words(clips: Sequence[Clip], words: Words | None, folder: Path) -> Contest:
    """The clips that say an entry. By default: their own single words, and English's commonest."""
    given = _common_words(clips) if words is None else as_word_list(words)
    sounds = _sounds(" ".join(comparable(entry)) or entry for entry in given)
    clips = [clip for clip in clips if " ".join(clip.words) in sounds]
    if not clips:
        wanted = "a single word" if words is None else "an entry of the list"
        raise ManifestError(f"the task 'words' needs a recording whose text is {wanted}")
    (folder / "list.txt").write_text("\n".join(sounds), "utf-8")
    peer = partial(sphinx.SphinxRecognizer, **sphinx.word_list_settings(sounds, folder))
    entrants = [
        Entrant("elocute", partial(own.Recognising, folder / "list.txt", None)),
        Entrant("pocketsphinx", peer),
        Entrant(HURRIED, partial(peer, **sphinx.HURRIED)),
    ]
    title, judge = f"One word of {len(sounds):,}", partial(accuracy.of_words, sounds)
    return Contest(title, entrants, clips, clips[0], judge, has_beam=True)


def transcription(clips: Sequence[Clip], lm: StrPath | None, folder: Path) -> Contest:
    """By default with the English trigram model."""
    path = None
    settings: dict[str, Any] = {}
    if lm is not None:  # rewritten, since pocketsphinx takes fewer dialects of ARPA
        model, path, dictionary = read_ngrams(lm), folder / "model.arpa", folder / "model.dict"
        write_arpa(model, path)
        unknown = set(elocute.Recognizer(lm=path).unknown_words)
        said = (word for word in model.words if word not in unknown and word[0] not in "<[+")
        sphinx.write_dictionary(_sounds(said), dictionary)
        settings = {"lm": str(path), "dict": str(dictionary)}
    peer = partial(sphinx.SphinxRecognizer, **settings)
    entrants = [
        Entrant("elocute", partial(own.Recognising, None, path)),
        Entrant("pocketsphinx", peer),
        Entrant(TREE_ONLY, partial(peer, **sphinx.NO_FLAT_PASS)),
    ]
    judge = accuracy.of_transcripts
    return Contest("Transcription", entrants, clips, _demo(), judge, has_beam=True)


def mfcc(clips: Sequence[Clip]) -> Contest:
    peers = {
        Entrant("kaldi-native-fbank", cepstra.NativeFbank): _importable("kaldi_native_fbank"),
        Entrant(kaldi.MFCC, kaldi.KaldiCepstra): kaldi.installed(kaldi.MFCC),
        Entrant("librosa", cepstra.Librosa): _importable("librosa"),
    }
    entrants, absent = _present(Entrant("elocute", own.Cepstra), peers)
    clips = list(map(_long_enough, clips))
    return Contest("MFCC", entrants, clips, _demo(), accuracy.of_cepstra, absent=absent)


def all_states(clips: Sequence[Clip], folder: Path, seconds: float = 10) -> Contest:
    """Every state of a continuous model, on a few `seconds`, since the words do not matter."""
    model = folder / "model.mdl"
    if has_kaldi := kaldi.installed(kaldi.LIKELIHOODS):
        kaldi.write_model(model, *mixtures.random_model())
    one_thread = _importable("threadpoolctl")
    peers = {
        Entrant(kaldi.LIKELIHOODS, partial(kaldi.KaldiLikelihoods, model)): has_kaldi,
        Entrant("NumPy", mixtures.NumpyLikelihoods): one_thread,
        Entrant(mixtures.CEILING, mixtures.MatrixProduct): one_thread,
    }
    entrants, absent = _present(Entrant("elocute", mixtures.OwnLikelihoods), peers)
    features = lasting(list(map(_features, clips)), seconds)
    return Contest(
        f"All states of a {mixtures.STATES:,} x {mixtures.GAUSSIANS} x {mixtures.FEATURES} model",
        entrants,
        features,
        max(features, key=lambda clip: clip.seconds),
        accuracy.of_likelihoods,
        keep=lambda scores: scores[-1].copy(),
        absent=absent,
    )


def _demo() -> Clip:
    return clip_of(demo.AUDIO, demo.SAID)


def _importable(module: str) -> bool:
    return find_spec(module) is not None


def _present(ours: Entrant, peers: dict[Entrant, bool]) -> tuple[list[Entrant], list[str]]:
    absent = [peer.name for peer, installed in peers.items() if not installed]
    return [ours, *filter(peers.get, peers)], absent


def _sounds(entries: Iterable[str]) -> sphinx.Pronunciations:
    lexicon = Listener().lexicon
    return {entry: lexicon.pronunciations(entry) for entry in entries}


def _common_words(clips: Sequence[Clip]) -> list[str]:
    model, dictionary = read_ngrams(None), load_dictionary()
    likelihoods = np.concatenate([chunk.log_probabilities for chunk in model.chunks(1)])
    ranked = (model.words[place] for place in np.argsort(-likelihoods, kind="stable"))
    common = (word for word in ranked if word.isalpha() and word in dictionary)
    said = dict.fromkeys(clip.words[0] for clip in clips if len(clip.words) == 1)
    others = (word for word in common if word not in said)
    return list(chain(said, islice(others, max(LIST_SIZE - len(said), 0))))


def _long_enough(clip: Clip) -> Clip:
    samples = np.pad(clip.values, (0, max(_SHORTEST_SAMPLES - len(clip.values), 0)))
    return Clip(samples, len(samples) / RATE)


def _features(clip: Clip) -> Clip:
    values = elocute.mfcc(clip.values, sample_rate=RATE, deltas=True)[:_MIXTURE_FRAMES]
    values = (values - values.mean(axis=0)) / (values.std(axis=0) + np.float32(1e-3))
    return Clip(values, len(values) / 100)
