"""How often first-language variants win, with an accent and without, and what they cost."""

import time

import pytest

from accents import SOUNDS, readings, speak, wins
from elocute import Scorer
from elocute.audio import load


@pytest.fixture(scope="module")
def speakers(corpus):
    texts = [row["text"].lower() for row in corpus("learners/dev")[::5]]
    return {
        "espeak-ng, Spanish spelling": [(speak("es-419", text), text) for text in texts],
        "espeak-ng, Spanish sounds": readings("es-419", SOUNDS),
        "espeak-ng, American": [(speak("en-us", text), text) for text in texts],
        "native readers": [(row["audio"], row["text"]) for row in corpus("native/dev")[::2]],
        "Mandarin learners": [(row["audio"], row["text"]) for row in corpus("learners/dev")[::5]],
    }


@pytest.mark.parametrize("variants", ["spelling", "native-spelling", "native-sounds", "all"])
def test_share_of_words_won(data, speakers, figure, variants):
    model = data / "spanish-model"
    scorer = Scorer("nbest", native_language="es", native_model=model, variants=variants)
    shares = {
        name: figure(f"% of words won by {variants}: {name}", 100 * wins(scorer, pairs)["any"])
        for name, pairs in speakers.items()
    }
    assert shares["native readers"] < 1


def test_time_with_a_native_model(data, speakers, figure):
    model = data / "spanish-model"
    seconds = {Scorer("nbest"): 0, Scorer("nbest", native_language="es", native_model=model): 0}
    for audio, text in speakers["Mandarin learners"]:
        samples = load(audio, None, 16000).samples
        for scorer in seconds:
            prompt = scorer.prepare(text)
            start = time.process_time()
            scorer.score(samples, prompt, sample_rate=16000)
            seconds[scorer] += time.process_time() - start
    alone, paired = seconds.values()
    figure("time with all variants over time with none", paired / alone)
