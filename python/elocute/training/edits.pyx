# cython: boundscheck=False, wraparound=False
"""Edit distance between two sequences of numbers, in memory linear in their length."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, int64_t

import numpy as np

from elocute.cancellation import checkpoint

# A cost holds the edits in its high half and the substitutions, which break ties, in its low half.
cdef int64_t GAP = <int64_t>1 << 32
cdef int64_t SUBSTITUTION = GAP + 1
cdef Py_ssize_t CELLS_PER_CHECKPOINT = 10_000_000


def fewest_edits(const int32_t[::1] first, const int32_t[::1] second):
    """The number of edits, and the fewest of them that can be substitutions."""
    cdef Py_ssize_t columns = second.shape[0], rows = CELLS_PER_CHECKPOINT // (columns + 1) + 1
    cdef Py_ssize_t top, i, j
    cdef int64_t[::1] row = np.arange(columns + 1, dtype=np.int64) * GAP
    cdef int64_t diagonal, left, above
    for top in range(0, len(first), rows):
        PyErr_CheckSignals()
        checkpoint()
        with nogil:
            for i in range(top, min(top + rows, first.shape[0])):
                diagonal = row[0]
                left = diagonal + GAP
                row[0] = left
                for j in range(columns):
                    above = row[j + 1]
                    diagonal += SUBSTITUTION * (first[i] != second[j])
                    left = min(min(diagonal, above + GAP), left + GAP)
                    row[j + 1] = left
                    diagonal = above
    return divmod(row[columns], GAP)
