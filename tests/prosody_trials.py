"""Measurements of prosody on the corpora: tests take a few recordings, and benchmarks take all."""

from collections import defaultdict

import numpy as np
import parselmouth

import elocute
from elocute.audio import load
from elocute.prosody import imitation, timbre
from elocute.prosody.function_words import ENGLISH
from elocute.training.prosody.resynthesis import Voice

RATE = 16000
UNIFORM = "faster", "slower", "higher", "lower"
SCRAMBLED = "phones scrambled", "words scrambled"
RETUNED = "flattened", "inverted"


def samples_of(row):
    return load(row["audio"], None, RATE).samples


def pitch_agreement(recordings):
    """The share of gross errors where both hear voice, and of each one's voiced frames found."""
    ours, praats = [], []
    for samples in recordings:
        praat = parselmouth.Sound(samples.astype(float), RATE).to_pitch(0.01)
        track = elocute.pitch(samples, sample_rate=RATE)
        ours.append(track.hz[np.searchsorted(track.times, praat.xs() - 0.005)])
        praats.append(praat.selected_array["frequency"])
    ours, praats = np.concatenate(ours), np.concatenate(praats)
    both = (ours > 0) & (praats > 0)
    gross = np.mean(np.abs(ours[both] / praats[both] - 1) > 0.2)
    return gross, both.sum() / np.count_nonzero(praats), both.sum() / np.count_nonzero(ours)


def changes_of(samples, words, random):
    """Resyntheses by name. A scrambled duration is from half to twice its own."""
    voice = Voice(samples)

    def scrambled(parts):
        return voice.changed([(part.start, part.end, 2 ** random.uniform(-1, 1)) for part in parts])

    return {
        "unchanged": samples,
        "faster": voice.in_tempo(1.25),
        "slower": voice.in_tempo(0.8),
        "higher": voice.in_tempo(1, 4),
        "lower": voice.in_tempo(1, -3),
        "phones scrambled": scrambled(phone for word in words for phone in word.phones),
        "words scrambled": scrambled(words),
        "flattened": voice.changed(tune=lambda _, tune: 0 * tune),
        "inverted": voice.changed(tune=lambda _, tune: -tune),
    }


def imitation_scores(rows, against=("itself", "the other reader")):
    """By reference, then by change: [sentences, three scores].

    The two readers of a sentence take turns as the learner.
    """
    readings = defaultdict(list)
    for row in rows:
        readings[row["text"]].append(row)
    scores = defaultdict(lambda: defaultdict(list))
    random, aligner = np.random.default_rng(0), elocute.Aligner()
    for i, (text, pair) in enumerate(readings.items()):
        own, other = samples_of(pair[i % 2]), samples_of(pair[1 - i % 2])
        changes = changes_of(own, aligner.align(own, text, sample_rate=RATE).words, random)
        for kind in against:
            reference = elocute.Reference(
                own if kind == "itself" else other, text, sample_rate=RATE
            )
            for change, learner in changes.items():
                found = reference.compare(learner, sample_rate=RATE)
                scores[kind][change].append((found.rhythm, found.intonation, found.timbre))
    return {
        kind: {change: np.array(values, float) for change, values in by_change.items()}
        for kind, by_change in scores.items()
    }


def check_imitation(scores, figure):
    """Each change moves the score that it should, and leaves the other."""
    for kind, by_change in scores.items():
        unchanged = by_change["unchanged"]
        for column, name in enumerate(("rhythm", "intonation", "timbre")):
            figure(f"against {kind}: mean {name}", unchanged[:, column].mean())
        for column, name, lowered in (0, "rhythm", SCRAMBLED), (1, "intonation", RETUNED):
            falls = {c: unchanged[:, column] - by_change[c][:, column] for c in by_change}
            for change in lowered:
                assert (
                    figure(f"against {kind}: {name} lost if {change}", falls[change].mean()) >= 25
                )
            for group in UNIFORM, SCRAMBLED if column else RETUNED:
                moves = np.abs([falls[change] for change in group])
                label = f"against {kind}: {name} if {', '.join(group)}"
                figure(f"{label}: share that moves over 5", np.mean(moves > 5))
                assert figure(f"{label}: worst mean move", moves.mean(axis=1).max()) <= 5
    assert figure("lowest score against itself", scores["itself"]["unchanged"].min()) >= 95


def timbre_error_rate(rows, per_reader):
    """The equal error rate of the timbre score, over all pairs of each reader's passages."""
    by_reader = defaultdict(list)
    for row in rows:
        by_reader[row["speaker"]].append(row)
    chosen = [
        (reader, samples_of(own[i * len(own) // per_reader]), own[i * len(own) // per_reader])
        for reader, own in by_reader.items()
        for i in range(per_reader)
    ]
    return len(by_reader), _equal_error_rate(*_voice_trials(chosen))


def _voice_trials(chosen):
    """As `compare` scores timbre, without aligning each pair."""
    background, curves = imitation.shipped()
    features = [timbre.voice_features(samples) for _, samples, _ in chosen]
    ratios, same = [], []
    for i, own in enumerate(features):
        voice = timbre.VoiceModel(background, own)
        ratios += [voice.likelihood_ratio(other) for other in features[:i]]
        same += [reader == chosen[i][0] for reader, _, _ in chosen[:i]]
    return np.interp(ratios, *curves["timbre"]).round(), np.array(same)


def _equal_error_rate(scores, same):
    return min(max(np.mean(scores[same] < t), np.mean(scores[~same] >= t)) for t in range(101))


def emphasis_found(rows, strengths, function_words=False):
    """Per strength (dB, factor, semitones), the share of emphasised words that rank first alone."""
    scorer, random = elocute.Scorer(), np.random.default_rng(0)
    found = []
    for row in rows:
        samples = samples_of(row)
        words = elocute.Aligner().align(samples, row["text"], sample_rate=RATE).words
        choices = [i for i, w in enumerate(words) if (w.text.lower() in ENGLISH) == function_words]
        if not choices:
            continue
        chosen, voice = random.choice(choices), Voice(samples)
        found.append([])
        for strength in strengths:
            emphasised = voice.emphasised(words[chosen], *strength)
            result = scorer.score(emphasised, row["text"], sample_rate=RATE)
            others = [word.prominence or 0 for word in result.words]
            found[-1].append(others.pop(chosen) > max(others, default=0))
    return np.mean(found, axis=0)
