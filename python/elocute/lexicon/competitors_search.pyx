# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Dynamic time warping of one phone string against a whole dictionary, stored as a prefix tree."""

import numpy as np

from libc.math cimport INFINITY


cdef class PhoneTree:
    """Immutable. A phone string has one character per phone, whose code is the phone's number."""

    # Nodes are in depth-first order, so a subtree is the range from a node to its `after`.
    cdef int[::1] phone, depth, parent, after
    cdef unsigned char[::1] is_word
    cdef int size, words, height

    def __init__(self, list strings):
        """`strings` are sorted, distinct and not empty."""
        cdef str string, previous = ""
        cdef int shared, place, node, nodes = 0
        for string in strings:
            nodes += len(string) - common_length(string, previous)
            self.height = max(self.height, len(string))
            previous = string
        self.phone, self.depth, self.parent, self.after = np.full((4, nodes), nodes, np.intc)
        self.is_word = np.zeros(nodes, np.uint8)
        self.words = len(strings)
        previous, node = "", -1
        for string in strings:
            shared = common_length(string, previous)
            for place in range(shared, len(previous)):
                self.after[node] = self.size
                node = self.parent[node]
            for place in range(shared, len(string)):
                self.phone[self.size] = ord(string[place])
                self.depth[self.size] = place + 1
                self.parent[self.size] = node
                node = self.size
                self.size += 1
            self.is_word[node] = True
            previous = string

    def string(self, int node):
        """The phone string that ends at a node which `within` returned."""
        cdef list phones = []
        while node >= 0:
            phones.append(chr(self.phone[node]))
            node = self.parent[node]
        return "".join(reversed(phones))

    def within(self, const float[:, ::1] costs, float limit):
        """The strings at most `limit` from a word, as their nodes and their distances.

        `costs` is [every phone, the word's phones]. A subtree is left once no warp can stay in reach.
        """
        cdef int length = costs.shape[1], node = 0, count = 0
        cdef float[:, ::1] columns = first_column(self.height + 1, length)
        nodes, distances = np.empty(self.words, np.intc), np.empty(self.words, np.float32)
        cdef int[::1] found = nodes
        cdef float[::1] found_at = distances
        cdef float* column
        with nogil:
            while node < self.size:
                column = &columns[self.depth[node], 0]
                if warp(column - length - 1, column, &costs[self.phone[node], 0], length) > limit:
                    node = self.after[node]
                    continue
                if self.is_word[node] and column[length] <= limit:
                    found[count], found_at[count] = node, column[length]
                    count += 1
                node += 1
        return nodes[:count], distances[:count]


def distance(const float[:, ::1] costs, str string):
    """The cheapest warp of a phone string onto the word that `costs` is for."""
    cdef int place, length = costs.shape[1]
    cdef float[:, ::1] columns = first_column(len(string) + 1, length)
    for place in range(len(string)):
        warp(&columns[place, 0], &columns[place + 1, 0], &costs[ord(string[place]), 0], length)
    return columns[len(string), length]


cdef first_column(int count, int length):
    columns = np.full((count, length + 1), INFINITY, np.float32)
    columns[0, 0] = 0
    return columns


cdef inline float warp(
    const float* before, float* column, const float* costs, int length
) noexcept nogil:
    """Fill the column of one more phone, and return its least value."""
    cdef float least = INFINITY, last = INFINITY
    cdef int i
    for i in range(length):
        last = costs[i] + min(last, min(before[i], before[i + 1]))
        column[i + 1] = last
        least = min(least, last)
    return least


cdef int common_length(str first, str second):
    cdef int shared = 0, most = min(len(first), len(second))
    while shared < most and first[shared] == second[shared]:
        shared += 1
    return shared
