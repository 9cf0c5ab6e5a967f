"""A short recording to try things on, in which one vowel is wrong: "man" is said for "moon".

It is synthetic. Piper 1.8.0 spoke `SAID` with the voice en_US-ljspeech-medium and
`--length-scale 1.1`, and SoX applied `gain -6 rate 16k pad 0.25 0.25`. That voice was trained from
scratch on the LJ Speech dataset, and the licence on its model card is the dataset's: public domain.
"""

from pathlib import Path

AUDIO = Path(__file__).parent / "data" / "demo.flac"
PROMPT = "We can see the big moon from our kitchen window."
SAID = "We can see the big man from our kitchen window."
