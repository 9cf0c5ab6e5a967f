# cython: boundscheck=False, wraparound=False, cdivision=True
"""Parse and format the n-gram lines of an ARPA file, of which there may be millions."""

from cpython.exc cimport PyErr_Clear
from libc.math cimport M_LN10, NAN, isnan, llround
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcmp, memcpy

import numpy as np


cdef extern from "Python.h":
    double PyOS_string_to_double(const char *text, char **end, void *overflow) noexcept

cdef enum:
    LONGEST = 32

MAX_ORDER = LONGEST
cdef double NEVER = -99  # the format's logarithm of zero
cdef double ROUNDING = 1e-3  # some toolkits write a certain event as slightly above 1


class BadLine(Exception):
    """Its arguments are the place of a byte in the line, and what is wrong."""


cdef inline bint is_gap(char c) noexcept:
    return c == b" " or c == b"\t" or c == b"\r"


cdef str shown(const char *text, Py_ssize_t first, Py_ssize_t last):
    return repr(text[first:min(last, first + 40)].decode("utf-8", "replace"))


cdef inline double plain_decimal(const char *text, const char *end) noexcept:
    """The value of the likes of -1.2345, which nearly all are, or else NaN."""
    cdef int64_t digits = 0, scale = 1
    if text[0] == b"-":
        scale = -1
        text += 1
    if not (3 <= end - text <= 16 and b"0" <= text[0] <= b"9" and text[1] == b"."):
        return NAN
    digits = text[0] - 48
    text += 2
    while text < end and b"0" <= text[0] <= b"9":
        digits, scale = digits * 10 + text[0] - 48, scale * 10
        text += 1
    return <double>digits / scale if text == end else NAN


cdef double number(const char *text, Py_ssize_t first, Py_ssize_t last) except? 1e9:
    cdef char *end = <char *>text + last
    cdef double value = plain_decimal(text + first, end)
    if isnan(value):
        value = PyOS_string_to_double(text + first, &end, NULL)
    if end != text + last or isnan(value) or value > -NEVER:
        PyErr_Clear()
        raise BadLine(first, f"expected a base-10 logarithm, found {shown(text, first, last)}")
    return max(value, NEVER)


def parse(bytes block, Py_ssize_t at, Py_ssize_t n, dict numbers):
    """Read from `at` to the next heading or the block's end, which must be a line's end.

    Unigrams add their words to `numbers`. Returns the arrays of a `Chunk`, and where it stopped.
    """
    cdef const char *text = block
    cdef Py_ssize_t size = len(block), rows = block.count(b"\n", at), row = 0, fields, i, length
    cdef Py_ssize_t first[LONGEST + 3]
    cdef Py_ssize_t last[LONGEST + 3]
    cdef Py_ssize_t first_above[LONGEST + 1]
    cdef Py_ssize_t length_above[LONGEST + 1]
    cdef double value
    arrays = np.empty((rows, n), np.int32), np.empty(rows, np.float32), np.zeros(rows, np.float32)
    cdef int32_t[:, ::1] ids = arrays[0]
    cdef float[::1] probabilities = arrays[1], backoffs = arrays[2]
    while at < size:
        while is_gap(text[at]):
            at += 1
        if text[at] == b"\\":
            break
        fields = 0
        while text[at] != b"\n" and fields < n + 3:
            first[fields] = at
            while text[at] != b"\n" and not is_gap(text[at]):
                at += 1
            last[fields] = at
            fields += 1
            while is_gap(text[at]):
                at += 1
        at += 1
        if fields == 0:
            continue
        if not n + 1 <= fields <= n + 2:
            raise BadLine(first[0], f"expected a probability, a {n}-gram and perhaps a back-off")
        value = number(text, first[0], last[0])
        if value > ROUNDING:
            raise BadLine(first[0], f"the log probability {value} is above 0")
        probabilities[row] = min(value, 0) * M_LN10
        if fields == n + 2:
            backoffs[row] = number(text, first[n + 1], last[n + 1]) * M_LN10
        for i in range(1, n + 1):
            length = last[i] - first[i]
            # Files are mostly sorted, so the line above often spares a look-up.
            if (
                n > 1 and row > 0 and length == length_above[i]
                and memcmp(text + first[i], text + first_above[i], length) == 0
            ):
                ids[row, i - 1] = ids[row - 1, i - 1]
                continue
            first_above[i], length_above[i] = first[i], length
            word = text[first[i]:last[i]]
            found = numbers.get(word)
            if n == 1:
                if found is not None:
                    raise BadLine(first[i], f"{shown(text, first[i], last[i])} is listed twice")
                try:
                    word.decode()
                except UnicodeDecodeError:
                    raise BadLine(first[i], "not UTF-8 text; save it as UTF-8") from None
                found = len(numbers)
                numbers[word] = found
            elif found is None:
                raise BadLine(first[i], f"{shown(text, first[i], last[i])} is not a 1-gram")
            ids[row, i - 1] = found
        row += 1
    return arrays[0][:row], arrays[1][:row], arrays[2][:row], at


cdef char *put_number(char *out, double natural_log) noexcept:
    """A base-10 logarithm to five decimals, in at most 9 characters."""
    cdef int64_t units = llround(min(max(natural_log / M_LN10, NEVER), -NEVER) * 100_000)
    cdef int place, digits = 7 if abs(units) >= 1_000_000 else 6
    if units < 0:
        out[0] = b"-"
        out += 1
        units = -units
    for place in range(digits, -1, -1):
        if place == digits - 5:
            out[place] = b"."
        else:
            out[place] = 48 + units % 10
            units //= 10
    return out + digits + 1


def format_lines(chunk, bytes spellings, const int64_t[::1] starts, bint with_backoffs):
    """The lines of a `Chunk`. Word `w`, with a space after it, starts at `spellings[starts[w]]`."""
    cdef const int32_t[:, ::1] ids = chunk.ids
    cdef const float[::1] probabilities = chunk.log_probabilities, backoffs = chunk.backoffs
    cdef const char *text = spellings
    cdef Py_ssize_t row, i, length
    lengths = np.take(starts[1:], chunk.ids) - np.take(starts, chunk.ids)
    cdef bytearray lines = bytearray(20 * len(ids) + int(lengths.sum()))
    cdef char *first = lines
    cdef char *out = first
    for row in range(ids.shape[0]):
        out = put_number(out, probabilities[row])
        out[0] = b"\t"
        out += 1
        for i in range(ids.shape[1]):
            length = starts[ids[row, i] + 1] - starts[ids[row, i]]
            memcpy(out, text + starts[ids[row, i]], length)
            out += length
        out -= 1
        if with_backoffs:
            out[0] = b"\t"
            out = put_number(out + 1, backoffs[row])
        out[0] = b"\n"
        out += 1
    return first[:out - first]
