"""Clone phones into triphones, and tie the triphones' states by decision trees."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from elocute.cancellation import checkpoint
from elocute.lexicon import Reading
from elocute.models.parameters import SILENCE, Doubles, Integers, Mixtures, Topology, distinct_rows
from elocute.training.acoustic.estimation import single_gaussians, variance_floor
from elocute.training.acoustic.questions import log_likelihood, phone_classes
from elocute.training.acoustic.transcripts import Transcript

_INTERNAL, _BEGIN, _END, _SINGLE = range(4)  # positions in a word, as in the engine
_POSITION_CLASSES = np.array([*np.eye(4), [0, 1, 0, 1], [0, 0, 1, 1]], bool)
_LEAST_FRAMES = 100  # per tied state


class _Leaf(NamedTuple):
    """The contexts that share one state of one phone."""

    phone: int
    state: int
    allowed: tuple[NDArray[np.bool_], ...]  # which positions, left phones and right phones
    seen: NDArray[np.intp]  # those of the corpus


def contexts_in(transcripts: Iterable[Transcript], phones: Sequence[str]) -> Integers:
    """[contexts, 4]: each position, phone, left and right that these texts can be said with."""
    found: set[tuple[int, str, str, str]] = set()
    for transcript in transcripts:
        checkpoint()
        words = [[], *map(_pronunciations, transcript), []]
        for i, ways in enumerate(transcript, 1):
            own = words[i] if max(map(len, ways)) > 1 else []  # said as several words
            lefts = {SILENCE, *(way[-1] for way in words[i - 1] + own)}
            rights = {SILENCE, *(way[0] for way in words[i + 1] + own)}
            for way in words[i]:
                if len(way) == 1:
                    found.update(product([_SINGLE], way, lefts, rights))
                    continue
                found.update(product([_BEGIN], way[:1], lefts, way[1:2]))
                found.update(zip([_INTERNAL] * len(way), way[1:], way, way[2:], strict=False))
                found.update(product([_END], way[-1:], way[-2:-1], rights))
    number = {phone: i for i, phone in enumerate(phones)}
    return np.array(sorted((at, *(number[p] for p in three)) for at, *three in found), np.int32)


def clone(topology: Topology, contexts: Integers) -> Topology:
    """Give each context an HMM of its own, after those that exist, with the senones that it had."""
    table, where = topology.hmm_of_context.copy(), tuple(contexts.T)
    copied = np.r_[np.arange(len(topology.senones)), table[where]]
    table[where] = len(topology.senones) + np.arange(len(contexts))
    return replace(
        topology,
        hmm_of_context=table,
        senones=topology.senones[copied],
        matrix_of_hmm=topology.matrix_of_hmm[copied],
    )


def tie(
    topology: Topology, contexts: Integers, sums: Doubles, tied_states: int
) -> tuple[Topology, Mixtures]:
    """Triphones with a Gaussian per state, from the [hmms, states, sums] of the cloned topology.

    The context-independent senones come first, and are not among the `tied_states`.
    """
    phones, states = topology.plain_senones.shape
    plain, sums = sums[topology.hmm_of_phone], sums[len(topology.senones) :]
    np.add.at(plain, contexts[:, 1], sums)
    flat = plain.reshape(phones * states, -1)
    speech = np.flatnonzero(~np.array(topology.filler) & (plain[:, :, 0].sum(axis=1) > 0))
    leaves = _grow(speech.tolist(), contexts, sums, plain, tied_states)
    base_state = np.array([*range(len(flat)), *(x.phone * states + x.state for x in leaves)])
    every = np.vstack([flat, *(sums[leaf.seen, leaf.state].sum(axis=0) for leaf in leaves)])
    overall = flat.sum(axis=0)
    mixtures = single_gaussians(every, (flat + overall / overall[0])[base_state])
    return replace(_tables(topology, leaves), base_state=base_state.astype(np.int32)), mixtures


def _pronunciations(ways: Sequence[Reading]) -> list[tuple[str, ...]]:
    return [phones for reading in ways for part in reading for phones in part.pronunciations]


def _grow(
    phones: list[int], contexts: Integers, sums: Doubles, plain: Doubles, limit: int
) -> list[_Leaf]:
    """Start a tree per state of each phone. Always make the split that gains most in any tree."""
    floor = variance_floor(plain.sum(axis=1))
    classes = phone_classes(plain, floor)
    questions = _POSITION_CLASSES, classes, classes
    answers = contexts[:, 0], contexts[:, 2], contexts[:, 3]
    heap: list[tuple[float, int, int, NDArray[np.bool_], _Leaf]] = []
    order = count()

    def add(leaf: _Leaf) -> None:
        checkpoint()
        own = sums[leaf.seen, leaf.state]
        member = np.vstack([q[:, a[leaf.seen]] for q, a in zip(questions, answers, strict=True)])
        gain, best = _best_split(member, own, floor)
        side = 0 if best < len(questions[0]) else 1 + (best - len(questions[0])) // len(classes)
        question = questions[side][best - sum(map(len, questions[:side]))]
        heapq.heappush(heap, (-gain, next(order), side, question, leaf))

    anything = tuple(np.ones(q.shape[1], bool) for q in questions)
    for phone, state in product(phones, range(plain.shape[1])):
        seen = np.flatnonzero((contexts[:, 1] == phone) & (sums[:, state, 0] > 0))
        add(_Leaf(phone, state, anything, seen))
    while len(heap) < limit and heap and heap[0][0] < 0:
        _, _, side, question, leaf = heapq.heappop(heap)
        for half in question, ~question:
            allowed = tuple(a & half if i == side else a for i, a in enumerate(leaf.allowed))
            add(leaf._replace(allowed=allowed, seen=leaf.seen[half[answers[side][leaf.seen]]]))
    return sorted((entry[-1] for entry in heap), key=lambda leaf: leaf[:2])


def _best_split(member: NDArray[np.bool_], sums: Doubles, floor: Doubles) -> tuple[float, int]:
    """The gain and number of the best question, from the answers [questions, contexts]."""
    whole, frames = sums.sum(axis=0), member @ sums[:, 0]
    fair = np.flatnonzero(np.minimum(frames, whole[0] - frames) >= _LEAST_FRAMES)
    if not len(fair):
        return 0, 0
    yes = member[fair] @ sums
    halves = log_likelihood(yes, floor) + log_likelihood(whole - yes, floor)
    return float(halves.max() - log_likelihood(whole, floor)), int(fair[halves.argmax()])


def _tables(topology: Topology, leaves: list[_Leaf]) -> Topology:
    """Ask the trees about every context, heard or not. Triphones that agree share an HMM."""
    plain = Topology.monophones(topology.phones, topology.filler, topology.transitions)
    table, senones, matrices = plain.hmm_of_context.copy(), [plain.senones], [plain.matrix_of_hmm]
    for phone in sorted({leaf.phone for leaf in leaves}):
        chosen = np.empty((plain.states, *table[:, phone].shape), np.int32)
        for senone, leaf in enumerate(leaves, plain.senones.size):
            if leaf.phone == phone:
                chosen[leaf.state][np.ix_(*leaf.allowed)] = senone
        columns = chosen.reshape(plain.states, -1)
        numbers, examples = distinct_rows(list(columns))
        table[:, phone] = sum(map(len, senones)) + numbers.reshape(chosen.shape[1:])
        senones.append(columns.T[examples])
        matrices.append(np.full(len(examples), phone, np.int32))
    return replace(
        plain, hmm_of_context=table, senones=np.vstack(senones), matrix_of_hmm=np.hstack(matrices)
    )
