"""Give every phone in every context an HMM, borrowing the nearest where the model has none."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from elocute import _engine
from elocute.models.sphinx.definition import Definition

_BEGINS, _ENDS = [1, 3], [2, 3]  # positions at a word's edges
_TRANSITION_FLOOR = 1e-4


def build_hmms(definition: Definition, transitions: NDArray[np.float32]) -> _engine.HmmSet:
    """`transitions` holds counts or probabilities, as [matrices, states, states + 1]."""
    states = definition.senones.shape[1]
    if transitions.shape[1:] != (states, states + 1) or transitions.min() < 0:
        raise ValueError(f"the transition matrices do not fit phones of {states} states")
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = transitions / transitions.sum(axis=2, keepdims=True)
        logs = np.log(np.where(shares > 0, np.maximum(shares, _TRANSITION_FLOOR), 0))

    # Triphones with the same senones become one HMM, which lets a graph share their nodes.
    hmm_of_entry = definition.matrices.astype(np.int64)
    for column in definition.senones.T:
        keys = hmm_of_entry * definition.senone_count + column
        hmm_of_entry = np.unique(keys, return_inverse=True)[1]
    example = np.empty(hmm_of_entry.max() + 1, np.intp)
    example[hmm_of_entry] = np.arange(len(hmm_of_entry))
    silence = definition.phones.index("SIL")
    return _engine.HmmSet(
        silence=silence,
        filler=[flag or i == silence for i, flag in enumerate(definition.filler)],
        hmm_of_context=hmm_of_entry.astype(np.int32)[_nearest_entries(definition, silence)],
        senones=definition.senones[example],
        matrix_of_hmm=definition.matrices[example],
        transitions=logs,
    )


def without_contexts(definition: Definition) -> Definition:
    """The context-independent phones alone."""
    phones = len(definition.phones)
    return replace(
        definition,
        contexts=definition.contexts[:0],
        senones=definition.senones[:phones],
        matrices=definition.matrices[:phones],
    )


def _nearest_entries(definition: Definition, silence: int) -> NDArray[np.int32]:
    """[position, phone, left, right] -> entry.

    A missing triphone is looked for at another position in the word, then with silence beyond the
    word's edge, and last without context.
    """
    phones = len(definition.phones)
    table = np.full((4, phones, phones, phones), -1, np.int32)
    table[tuple(definition.contexts.T)] = phones + np.arange(len(definition.contexts))
    for position in table.copy():
        table = np.where(table < 0, position, table)
    isolated = table.copy()
    isolated[_BEGINS] = isolated[_BEGINS][:, :, silence, None, :]
    isolated[_ENDS] = isolated[_ENDS][:, :, :, silence, None]
    table = np.where(table < 0, isolated, table)
    return np.where(table < 0, np.arange(phones, dtype=np.int32)[:, None, None], table)
