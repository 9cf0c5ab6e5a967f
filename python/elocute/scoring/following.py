"""What the methods share in following a reader who strays from the text."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from elocute.recognition.graphs import Segment, Take, WordGraph

SHORTEST_INSERTION = 20  # frames of speech; anything less is a breath or the tail of a word


def add_skips(graph: WordGraph, words: int, penalty: float, each_further_word: float) -> None:
    """Add a lane beside the words, which start at state 0, for skipping ahead.

    It lands on a word, not on the pause before it, which is the same as a pause before the lane.
    """
    lane = graph.new_states(words)
    for word in range(1, words):
        graph.add(word - 1, lane + word, penalty=penalty)
        graph.add_landing(lane + word, word)
        if word > 1:
            graph.add(lane + word - 1, lane + word, penalty=each_further_word)


def add_jump(
    graph: WordGraph, words: int, other_speech: Sequence[str], penalty: float, landings: int
) -> None:
    """Let the reader go from anywhere to any word, by way of these phones of other speech.

    The beam drops them while the reader is being followed, so a jump takes time only once they are
    lost. At most so many `landings` are spread over the text, which bounds the work even then.
    """
    lost, found = graph.new_states(), graph.new_states()
    graph.add(lost, found, other_speech)
    graph.add_pause(found, 0)
    for word in range(words + 1):
        graph.add(word, lost, penalty=penalty)
    for word in range(0, words, 1 + words // landings):
        graph.add_landing(found, word)


def in_order(takes: list[Take]) -> tuple[list[Take], list[Take]]:
    """The longest run through the prompt, and the rest. Of two tries, the later one counts."""
    words = [take.word for take in takes]
    if words == sorted(set(words)):
        return takes, []
    ends: list[int] = []  # ends[n] is the last take of the best run of n + 1 words
    previous = []
    for i, take in enumerate(takes):
        length = bisect_left(ends, take.word, key=words.__getitem__)
        previous.append(ends[length - 1] if length else -1)
        ends[length : length + 1] = [i]
    kept, i = set(), ends[-1]
    while i >= 0:
        kept.add(i)
        i = previous[i]
    return [takes[i] for i in sorted(kept)], [t for i, t in enumerate(takes) if i not in kept]


def joined(segments: Iterable[Segment]) -> list[Segment]:
    """Each stretch of segments that touch, as its first with the end of its last."""
    stretches: list[Segment] = []
    for segment in segments:
        if stretches and stretches[-1].end == segment.start:
            segment = stretches.pop()._replace(end=segment.end)
        stretches.append(segment)
    return stretches
