"""Give every phone in every context an HMM, borrowing the nearest where the model has none."""

import numpy as np
from numpy.typing import NDArray

from elocute.models.parameters import SILENCE, Topology, distinct_rows
from elocute.models.sphinx.definition import Definition

_BEGINS, _ENDS = [1, 3], [2, 3]  # positions at a word's edges
_TRANSITION_FLOOR = 1e-4


def complete(definition: Definition, transitions: NDArray[np.float32]) -> Topology:
    """`transitions` holds counts or probabilities, as [matrices, states, states + 1]."""
    phones, states = len(definition.phones), definition.senones.shape[1]
    if transitions.shape[1:] != (states, states + 1) or transitions.min() < 0:
        raise ValueError(f"the transition matrices do not fit phones of {states} states")
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = transitions / transitions.sum(axis=2, keepdims=True)

    # Triphones with the same senones become one HMM, which lets a graph share their nodes.
    hmm_of_entry, example = distinct_rows([definition.matrices, *definition.senones.T])
    phone_of_entry = np.r_[np.arange(phones), definition.contexts[:, 1]]
    base_state = np.zeros(definition.senone_count, np.int32)
    base_state[definition.senones] = phone_of_entry[:, None] * states + np.arange(states)
    silence = definition.phones.index(SILENCE)
    return Topology(
        definition.phones,
        tuple(flag or i == silence for i, flag in enumerate(definition.filler)),
        hmm_of_entry[:phones],
        hmm_of_entry[_nearest_entries(definition, silence)],
        definition.senones[example],
        definition.matrices[example],
        np.where(shares > 0, np.maximum(shares, _TRANSITION_FLOOR), 0),
        base_state,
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
