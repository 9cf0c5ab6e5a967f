"""Search a text whose lines are sorted by their first word, without making an object per line.

The text is UTF-8, which sorts as its characters do.
"""

from libc.string cimport memchr


cdef inline int letter(const char* at) noexcept:
    """The byte there, or 0 past the end of a word."""
    return 0 if at[0] in b" \n" else <unsigned char>at[0]


cdef int compare(const char* word, const char* other) noexcept:
    while letter(word) and letter(word) == letter(other):
        word, other = word + 1, other + 1
    return letter(word) - letter(other)


cdef inline const char* next_line(const char* at, const char* end) noexcept:
    at = <const char*>memchr(at, ord("\n"), end - at)
    return at + 1 if at else end


def in_order(bytes text not None):
    """Whether the lines are sorted, and none is empty."""
    cdef const char* at = text
    cdef const char* before = at
    cdef const char* end = at + len(text)
    while at < end:
        if not letter(at) or compare(before, at) > 0:
            return False
        before, at = at, next_line(at, end)
    return True


def lines_of(bytes text not None, bytes word not None):
    """The lines whose first word is the first of `word`, as one piece of the text."""
    cdef const char* low = text
    cdef const char* end = low + len(text)
    cdef const char* high = end
    cdef const char* middle
    while low < high:  # both stay at the starts of lines
        middle = low + (high - low) // 2
        while middle > low and middle[-1] != ord("\n"):
            middle -= 1
        if compare(middle, word) < 0:
            low = next_line(middle, end)
        else:
            high = middle
    while high < end and compare(high, word) == 0:
        high = next_line(high, end)
    return low[: high - low]
