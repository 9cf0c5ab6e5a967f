"""What reports say about a result, in the words that the terminal and the page share."""

from collections.abc import Iterator

from elocute.prosody.comparison import Difference
from elocute.results import Delivery, Insertion, Phone, Word

EXPLANATIONS = {
    "partial": "part of the text was not read",
    "no_speech": "nobody speaks in the recording",
    "off_script": "something other than the text was said",
}
_DIFFERENCES = {
    "longer": "{} times as long",
    "shorter": "{} times as fast",
    "more_pause": "{} s more of a pause after it",
    "less_pause": "{} s less of a pause after it",
    "higher": "{} semitones higher",
    "lower": "{} semitones lower",
    "rises": "rises {} semitones more, or falls less",
    "falls": "falls {} semitones more, or rises less",
}


def phone_name(phone: Phone, ipa: bool) -> str:
    """Without `ipa`, the model's own name."""
    return phone.ipa if ipa else phone.phone


def poor_phones(word: Word, ipa: bool = True) -> Iterator[str]:
    """Phones that were replaced or left out, or else a mispronounced word's weakest."""
    judged = [phone for phone in word.phones if phone.score is not None]
    if word.status == "omitted" or not judged:
        return
    wrong = [phone for phone in judged if phone.heard != phone.phone]
    for phone in wrong:
        heard = phone.heard_ipa if ipa else phone.heard
        fault = f"sounded like /{heard}/" if heard else "was left out"
        yield f"/{phone_name(phone, ipa)}/ {fault}"
    if word.status == "mispronounced" and not wrong:
        yield f"/{phone_name(min(judged, key=lambda phone: phone.score or 0), ipa)}/ was unclear"


def wrong_stress(word: Word) -> str | None:
    """Syllables are counted from 1 here."""
    stress = word.stress
    if stress is None or stress.heard is None or stress.heard == stress.expected:
        return None
    return f"stressed on syllable {stress.heard + 1}, not {stress.expected + 1}"


def how_read(word: Word) -> Iterator[str]:
    """The stress and variant heard, and where the expected sounds came from if not a dictionary."""
    if stress := wrong_stress(word):
        yield stress
    if word.variant:
        yield f"sounded like the {word.variant} variant"
    if word.spoken:
        yield f'stands for "{word.spoken}"'
    if word.guessed:
        yield "pronunciation guessed"


def delivery_notes(delivery: Delivery) -> Iterator[str]:
    """Speed, pauses and tune, a few words each."""
    yield f"{delivery.words_per_minute} words a minute"
    if count := sum(not pause.expected for pause in delivery.pauses):
        yield f"{count} pause{'s' * (count > 1)} away from punctuation"
    if delivery.pitch_range is not None:
        flat = ", which is monotone" if delivery.monotone else ""
        yield f"pitch range {delivery.pitch_range:.0f} semitones{flat}"


def insertion_note(insertion: Insertion) -> str:
    """Such as "Extra speech from 1.40 to 1.80 s"."""
    what = f'Repeated "{insertion.text}"' if insertion.kind == "repetition" else "Extra speech"
    return f"{what} from {insertion.start:.2f} to {insertion.end:.2f} s"


def difference_note(difference: Difference) -> str:
    """How the learner's word differs from the reference's, in words."""
    return _DIFFERENCES[difference.kind].format(f"{difference.amount:g}")
