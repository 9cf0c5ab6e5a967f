"""The checksum of Sphinx's parameter files. Each step needs the last, so NumPy cannot do it."""

from libc.stdint cimport uint32_t


def checksum(const uint32_t[::1] words):
    cdef uint32_t total = 0
    cdef Py_ssize_t i
    for i in range(words.shape[0]):
        total = (total << 20 | total >> 12) + words[i]
    return total
