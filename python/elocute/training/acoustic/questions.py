"""Find the classes of phones that decision trees may ask about, from how the phones sound."""

import numpy as np
from numpy.typing import NDArray

from elocute.models.parameters import Doubles
from elocute.training.acoustic.estimation import moments_of


def log_likelihood(sums: Doubles, floor: Doubles) -> Doubles:
    """Of frames under their own Gaussian, less a constant per frame. Sums are the last axis."""
    variances = np.maximum(moments_of(sums)[1], floor)
    return np.asarray(-0.5 * sums[..., 0] * np.log(variances).sum(axis=-1))


def phone_classes(sums: Doubles, floor: Doubles) -> NDArray[np.bool_]:
    """[classes, phones], from the sums of each state: [phones, states, sums].

    Phones are merged from the bottom up, by their first states, by their last, and by all. Every
    cluster on the way is a class, so a phone's neighbour can be asked about by the side it shows.
    """
    # With equal weights, rare phones do not all end up together.
    shares = sums / np.maximum(sums[..., :1], 1e-30)
    found = [c for view in (shares[:, :1], shares[:, -1:], shares) for c in _clusters(view, floor)]
    return np.unique([*np.eye(len(sums), dtype=bool), *found], axis=0)


def _clusters(sums: Doubles, floor: Doubles) -> list[NDArray[np.bool_]]:
    sums, members = sums.copy(), np.eye(len(sums), dtype=bool)
    alive = sums[:, :, 0].min(axis=1) > 0

    def losses(one: int) -> Doubles:
        apart = log_likelihood(sums, floor).sum(axis=1)
        loss = apart[one] + apart - log_likelihood(sums[one] + sums, floor).sum(axis=1)
        return np.where(alive & alive[one] & (np.arange(len(sums)) != one), loss, np.inf)

    table, found = np.array([losses(one) for one in range(len(sums))]), []
    for _ in range(alive.sum() - 2):
        kept, gone = divmod(int(table.argmin()), len(table))
        sums[kept] += sums[gone]
        members[kept] |= members[gone]
        alive[gone] = False
        table[gone] = table[:, gone] = np.inf
        table[kept] = table[:, kept] = losses(kept)
        found.append(members[kept].copy())
    return found
