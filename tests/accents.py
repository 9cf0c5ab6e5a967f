"""Synthetic readings by espeak-ng, with and without a Spanish accent, and who wins in them."""

import subprocess
from collections import Counter

TEXTS = (
    "We have a nice house near the lake.",
    "She made five huge cakes for the game.",
    "My juice is on the white table.",
    "They like to drive home at night.",
)
# The same, as the nearest Spanish phones to the right English ones, in espeak's notation.
SOUNDS = (
    "[[gu'i x'ab a n'ais x'aus n'i* da l'eik]]",
    "[[tS'i m'eid f'aib xj'ujj k'eiks f'o* da g'eim]]",
    "[[m'ai jj'us 'is 'on da gu'ait t'eibal]]",
    "[[d'ei l'aik t'u d*'aib x'oum 'at n'ait]]",
)


def speak(voice, text):
    """A WAV file's bytes. The voice "es-419" reads English spelling by Spanish rules."""
    command = ["espeak-ng", "-v", voice, "-s", "150", "--stdout", text]
    return subprocess.run(command, capture_output=True, check=True).stdout


def readings(voice, said=TEXTS):
    return [(speak(voice, spoken), text) for spoken, text in zip(said, TEXTS, strict=True)]


def wins(scorer, pairs):
    """The share of words won by each variant, and under "any" by one of them."""
    winners = [word.variant for audio, text in pairs for word in scorer.score(audio, text).words]
    counts = Counter(filter(None, winners))
    counts["any"] = counts.total()
    return Counter({name: count / len(winners) for name, count in counts.items()})
