"""Write tiny Sphinx model folders, in every form that the readers accept."""

from dataclasses import dataclass
from itertools import product

import numpy as np

PHONES = ("A", "B", "C", "SIL")
STATES = 3
POSITIONS = "ibes"
# (phone, left, right, position). Each has senones of its own, after those of the plain phones.
TRIPHONES = (("A", "SIL", "B", "b"), ("B", "A", "C", "i"), ("C", "B", "SIL", "e"))
PHONE_OF_ENTRY = [*range(len(PHONES)), *(PHONES.index(triphone[0]) for triphone in TRIPHONES)]
SENONES = len(PHONE_OF_ENTRY) * STATES
CODEBOOK_OF_SENONE = {
    "continuous": np.arange(SENONES),
    "tied": np.repeat(PHONE_OF_ENTRY, STATES),
    "semi": np.zeros(SENONES, int),
}
DICTIONARY = "a A\nab A B\nabc A B C\nbc B C\nca C A\nca(2) C B\n"
_BYTES = np.arange(16) * 3  # the 16 quantised weights that even a 4-bit file can hold


@dataclass
class Mixtures:
    """Means and variances hold a [codebooks, gaussians, width] array per stream."""

    means: list[np.ndarray]
    variances: list[np.ndarray]
    codes: np.ndarray  # [senones, streams, gaussians], from 0 to 15
    codebook_of_senone: np.ndarray

    @property
    def weights(self):
        counts = 1.0001 ** (-1024.0 * _BYTES[self.codes])
        return counts / counts.sum(axis=2, keepdims=True)

    def log_likelihoods(self, features):
        """[dimension, frames] -> [senones, frames], by the plain formula."""
        total, first = 0, 0
        for stream, (means, variances) in enumerate(zip(self.means, self.variances, strict=True)):
            x = features[first : first + means.shape[2]].astype(float)
            first += len(x)
            mean, variance = means[..., None], variances[..., None]
            densities = -0.5 * (np.log(2 * np.pi * variance) + (x - mean) ** 2 / variance).sum(2)
            terms = densities[self.codebook_of_senone] + np.log(self.weights[:, stream, :, None])
            total += np.logaddexp.reduce(terms, axis=1)
        return total


def random_mixtures(kind="continuous", widths=(39,), gaussians=4):
    rng = np.random.default_rng(0)
    codebooks = CODEBOOK_OF_SENONE[kind]
    shapes = [(codebooks.max() + 1, gaussians, width) for width in widths]
    return Mixtures(
        [rng.normal(size=shape) for shape in shapes],
        [rng.uniform(0.5, 2, shape) for shape in shapes],
        rng.integers(16, size=(SENONES, len(widths), gaussians)),
        codebooks,
    )


def flat(streams):
    """Means or variances as [codebooks, streams * gaussians * width], the order of the files."""
    return np.concatenate([stream.reshape(len(stream), -1) for stream in streams], axis=1)


def write_model(
    folder, mixtures=None, *, settings="-cmn batch", binary=False, order="<", bits=None
):
    """`order` is the byte order. With `bits`, the weights go into a quantised `sendump`."""
    mixtures = mixtures or random_mixtures()
    folder.mkdir(exist_ok=True)
    (folder / "feat.params").write_text(settings.replace(" -", "\n-") + "\n")
    (folder / "words.dic").write_text(DICTIONARY)
    (folder / "mdef").write_bytes(binary_definition(order) if binary else text_definition())
    for name, streams in ("means", mixtures.means), ("variances", mixtures.variances):
        codebooks, gaussians, _ = streams[0].shape
        sizes = [codebooks, len(streams), gaussians, *(stream.shape[2] for stream in streams)]
        write_floats(folder / name, flat(streams), order, sizes)
    if bits:
        (folder / "sendump").write_bytes(_sendump(mixtures.codes, bits, order))
    else:
        write_floats(folder / "mixture_weights", 70 * mixtures.weights, order)  # as counts
    counts = 3 * np.eye(STATES, STATES + 1) + np.eye(STATES, STATES + 1, 1)
    write_floats(folder / "transition_matrices", np.tile(counts, (len(PHONES), 1, 1)), order)
    return folder


def write_floats(path, values, order="<", sizes=None):
    """A file of means, variances, weights, transitions or a transform, with its checksum."""
    body = _integers(order, *(sizes or values.shape), values.size)
    body += values.astype(order + "f4").tobytes()
    checksum = 0
    for word in np.frombuffer(body, order + "u4").tolist():
        checksum = ((checksum << 20 | checksum >> 12) + word) % 2**32
    header = b"s3\nversion 1.0\nchksum0 yes\nendhdr\n" + _integers(order, 0x11223344)
    path.write_bytes(header + body + _integers(order, checksum))


def text_definition():
    lines = [
        "0.3",
        f"{len(PHONES)} n_base",
        f"{len(TRIPHONES)} n_tri",
        f"{len(PHONE_OF_ENTRY) * (STATES + 1)} n_state_map",
        f"{SENONES} n_tied_state",
        f"{len(PHONES) * STATES} n_tied_ci_state",
        f"{len(PHONES)} n_tied_tmat",
        "# base left right position kind matrix senones",
    ]
    entries = [*product(PHONES, "-", "-", "-"), *TRIPHONES]
    for i, (entry, matrix) in enumerate(zip(entries, PHONE_OF_ENTRY, strict=True)):
        kind = "filler" if entry[0] == "SIL" else "n/a"
        senones = range(i * STATES, (i + 1) * STATES)
        lines.append(" ".join(map(str, [*entry, kind, matrix, *senones, "N"])))
    return ("\n".join(lines) + "\n").encode()


def binary_definition(order):
    """Without the search tree, which only repeats the entries."""
    phones, entries = len(PHONES), len(PHONE_OF_ENTRY)
    names = "".join(f"{phone}\0" for phone in PHONES).encode()
    attributes = [[phone == "SIL", 0, 0, 0] for phone in PHONES] + [
        [POSITIONS.index(position), *map(PHONES.index, context)] for *context, position in TRIPHONES
    ]
    sizes = [phones, entries, STATES, phones * STATES, SENONES, phones, entries, 3, 0]
    return b"".join(
        [
            _integers(order, 0x46444D42, 1, 4) + b"tiny",
            _integers(order, *sizes, PHONES.index("SIL")),
            names + bytes(-len(names) % 4),
            *(_integers(order, i, PHONE_OF_ENTRY[i]) + bytes(a) for i, a in enumerate(attributes)),
            _integers(order, SENONES) + np.arange(SENONES, dtype=order + "u2").tobytes(),
        ]
    )


def _sendump(codes, bits, order):
    senones, streams, gaussians = codes.shape
    header = ["tiny", "weights", f"feature_count {streams}"]
    rows = codes.transpose(1, 2, 0).astype(np.uint8)
    if bits == 8:
        header.append("cluster_count 0")
        body = _integers(order, gaussians, senones) + _BYTES[rows].astype(np.uint8).tobytes()
    else:
        header += [f"mixture_count {gaussians}", f"model_count {senones}"]
        header += ["cluster_count 15", "cluster_bits 4"]
        rows = np.pad(rows, [(0, 0), (0, 0), (0, senones % 2)])
        body = bytes(_BYTES.tolist()) + (rows[..., ::2] | rows[..., 1::2] << 4).tobytes()
    strings = (_integers(order, len(text) + 1) + text.encode() + b"\0" for text in header)
    return b"".join(strings) + _integers(order, 0) + body


def _integers(order, *values):
    return np.array(values, order + "u4").tobytes()
