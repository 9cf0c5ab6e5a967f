# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Beam search for the cheapest graphone sequence under a back-off n-gram."""

import numpy as np

cdef enum:
    WIDTH = 16  # hypotheses kept per letter
    MARGIN = 100  # how far above the best one they may cost, in tenths of a nat
    ROOT = 0
    BOUNDARY = 0  # the graphone before and after every word

cdef struct Hypothesis:
    int cost  # relative to the best hypothesis of the letter before
    int state
    int graphone
    int previous  # place in the beam of the letter before
    bint audible

cdef struct Beam:
    int size
    Hypothesis best[WIDTH]  # cheapest first


cdef inline int limit(const Beam* beam) noexcept nogil:
    """The cost from which a hypothesis is refused."""
    if beam.size == 0:
        return 1 << 30
    if beam.size < WIDTH:
        return beam.best[0].cost + MARGIN
    return min(beam.best[0].cost + MARGIN, beam.best[WIDTH - 1].cost)


cdef inline void offer(Beam* beam, Hypothesis new) noexcept nogil:
    """Insert a hypothesis that is under the limit, keeping only the cheapest of each state."""
    cdef int place = 0
    while place < beam.size and (
        beam.best[place].state != new.state or beam.best[place].audible != new.audible
    ):
        place += 1
    if place == WIDTH:
        place -= 1
    elif place == beam.size:
        beam.size += 1
    elif beam.best[place].cost <= new.cost:
        return
    while place > 0 and beam.best[place - 1].cost > new.cost:
        beam.best[place] = beam.best[place - 1]
        place -= 1
    beam.best[place] = new


cdef class Search:
    """An immutable n-gram trie, in the layout of `g2p.Ngrams`, and the search through it."""

    cdef const unsigned short[::1] graphone
    cdef const unsigned char[::1] cost, backoff, audible
    cdef const int[::1] first_child  # [nodes + 1]
    cdef int[::1] suffix  # the node of the same n-gram less its oldest graphone

    def __init__(self, ngrams, audible):
        self.graphone, children, self.cost, self.backoff = ngrams
        self.audible = audible
        nodes, graphones = len(children), len(audible)
        if (
            any(len(array) != nodes for array in ngrams)
            or children.sum() != nodes - 1
            or children[ROOT] != graphones
            or ngrams.graphone.max() >= graphones
            or not np.array_equal(ngrams.graphone[1 : graphones + 1], np.arange(graphones))
        ):
            raise ValueError("the n-gram arrays do not fit together")
        first_child = np.ones(nodes + 1, np.intc)
        first_child[1:] += np.cumsum(children, dtype=np.intc)
        self.first_child = first_child
        self.suffix = np.zeros(nodes, np.intc)
        self.link_suffixes()

    cdef link_suffixes(self):
        cdef int parent, child, found
        for parent in range(1, self.suffix.shape[0]):
            for child in range(self.first_child[parent], self.first_child[parent + 1]):
                found = self.seek(self.suffix[parent], self.graphone[child])
                if not parent < child > found or self.graphone[found] != self.graphone[child]:
                    raise ValueError("an n-gram has no shorter one to back off to")
                self.suffix[child] = found

    cdef inline int seek(self, int state, int graphone) noexcept nogil:
        """The first child of `state` whose graphone is not below the given one."""
        cdef int low = self.first_child[state], high = self.first_child[state + 1], middle
        while low < high:
            middle = (low + high) >> 1
            if self.graphone[middle] < graphone:
                low = middle + 1
            else:
                high = middle
        return low

    cdef void advance(
        self, const Beam* old, Beam* new, int first, int stop, bint must_sound, int[::1] seen
    ) noexcept nogil:
        """Extend each hypothesis by each graphone in [first, stop), at its longest known n-gram."""
        cdef int previous, state, cost, node, graphone, target
        cdef bint audible
        new.size = 0
        seen[first:stop] = -1
        for previous in range(old.size):
            state = old.best[previous].state
            cost = old.best[previous].cost - old.best[0].cost
            while cost < limit(new):
                for node in range(self.seek(state, first), self.first_child[state + 1]):
                    graphone = self.graphone[node]
                    if graphone >= stop:
                        break
                    if seen[graphone] == previous:
                        continue
                    seen[graphone] = previous
                    audible = old.best[previous].audible or self.audible[graphone]
                    if cost + self.cost[node] >= limit(new) or (must_sound and not audible):
                        continue
                    target = node
                    while target and self.first_child[target] == self.first_child[target + 1]:
                        target = self.suffix[target]
                    offer(
                        new, Hypothesis(cost + self.cost[node], target, graphone, previous, audible)
                    )
                if state == ROOT:
                    break
                cost += self.backoff[state]
                state = self.suffix[state]

    def best(self, list spans):
        """One graphone from each (first, stop) span, not all silent; [] if that cannot be."""
        cdef int letters = len(spans), step, first, stop, place = 0
        cdef int[::1] seen = np.empty(self.audible.shape[0], np.intc)
        cdef unsigned char[::1] memory = np.empty((letters + 2) * sizeof(Beam), np.uint8)
        cdef Beam* beams = <Beam*> &memory[0]
        beams[0].size = 1
        beams[0].best[0] = Hypothesis(0, self.first_child[ROOT] + BOUNDARY, BOUNDARY, 0, False)
        for step, (first, stop) in enumerate([*spans, (BOUNDARY, BOUNDARY + 1)]):
            self.advance(&beams[step], &beams[step + 1], first, stop, step >= letters - 1, seen)
            if beams[step + 1].size == 0:
                return []
        path = []
        for step in range(letters, 0, -1):
            place = beams[step + 1].best[place].previous
            path.append(beams[step].best[place].graphone)
        return path[::-1]
