"""Estimating and reading n-gram models, beside arpabo and pocketsphinx."""

import time

import numpy as np
import pytest
from arpabo import ArpaBoLM
from pocketsphinx import NGramModel

import texts
from elocute.training.language import estimate, interpolate, read_ngrams, write_arpa
from elocute.training.language.index import build_index


def cpu_seconds(job):
    started = time.process_time()
    job()
    return time.process_time() - started


@pytest.fixture(scope="module")
def english():
    topics = sorted(path.name for path in texts.FORTUNES.iterdir() if not path.suffix)
    return texts.parts(texts.fortunes(*topics))


def normalised_perplexity(path, sentences):
    """With each context's probabilities divided by their sum, and the mean of those sums."""
    index, logs, sums = build_index(path), [], []
    every = np.arange(len(index.words), dtype=np.int32)
    for sentence in sentences:
        ids = [-1, *index.number(["<s>", *sentence.split(), "</s>"])]
        for *context, word in np.lib.stride_tricks.sliding_window_view(np.int32(ids), 3):
            if word >= 0:
                scores, _ = index.score(np.column_stack([np.tile(context, (len(every), 1)), every]))
                sums.append(np.exp(scores).sum())
                logs.append(scores[word] - np.log(sums[-1]))
    return np.exp(-np.mean(logs)), np.mean(sums)


def test_estimation_beside_arpabo(english, tmp_path, figure):
    text, output = tmp_path / "text", tmp_path / "model.arpa"
    text.write_text("\n".join(english.fit), encoding="utf-8")

    def arpabo(method):
        model = ArpaBoLM(max_order=3, smoothing_method=method)
        with text.open(encoding="utf-8") as file:
            model.read_corpus(file)
        model.compute()
        model.write_file(str(output))

    jobs = {
        "elocute": lambda: write_arpa(estimate(text), output),
        "arpabo, Good-Turing": lambda: arpabo("good_turing"),
        "arpabo, Kneser-Ney": lambda: arpabo("kneser_ney"),
    }
    results = []
    for name, job in jobs.items():
        seconds = figure(f"{name}: seconds to estimate", cpu_seconds(job))
        perplexity, total = normalised_perplexity(output, english.test[::20])
        figure(f"{name}: sum of probabilities", total)
        results.append((seconds, figure(f"{name}: normalised perplexity", perplexity)))
    assert np.argmin(results, axis=0).tolist() == [0, 0]


def test_reading_beside_pocketsphinx(english, tmp_path, figure):
    path, domain = tmp_path / "mixed.arpa", estimate(english.fit)
    mixing = cpu_seconds(lambda: write_arpa(interpolate(domain, weight=0.5).model, path))
    figure("seconds to mix with English and write", mixing)
    ours = figure("elocute: seconds to read that ARPA", cpu_seconds(lambda: read_ngrams(path)))
    theirs = cpu_seconds(lambda: NGramModel.readfile(str(path)))
    assert ours < figure("pocketsphinx: seconds to read that ARPA", theirs)
