"""Drive the libraries that compute MFCC, each set as near as it goes to the default model."""

import numpy as np
from numpy.typing import NDArray

from elocute.bench.race import RATE, Clip, Driver


class NativeFbank(Driver):
    def __init__(self) -> None:
        import kaldi_native_fbank

        self._extractor = kaldi_native_fbank.OnlineMfcc
        self._options = options = kaldi_native_fbank.MfccOptions()
        options.use_energy = options.frame_opts.remove_dc_offset = False
        options.frame_opts.dither, options.frame_opts.window_type = 0, "hamming"
        bank = options.mel_opts
        bank.num_bins, bank.low_freq, bank.high_freq = 25, 130, 6800

    def __call__(self, clip: Clip) -> NDArray[np.float32]:
        extractor = self._extractor(self._options)
        extractor.accept_waveform(RATE, clip.values.astype(np.float32).tolist())  # its quickest way
        extractor.input_finished()
        return np.array([extractor.get_frame(i) for i in range(extractor.num_frames_ready)])


class Librosa(Driver):
    """The filter bank is built once, where `librosa.feature.mfcc(y=...)` builds it on each call."""

    def __init__(self) -> None:
        import librosa

        self._librosa = librosa
        self._bank = librosa.filters.mel(
            sr=RATE, n_fft=512, n_mels=25, fmin=130, fmax=6800, htk=True
        )
        self._window = np.hamming(410).astype(np.float32)

    def __call__(self, clip: Clip) -> NDArray[np.float32]:
        librosa, samples = self._librosa, clip.values.astype(np.float32)
        spectrum = librosa.stft(
            samples, n_fft=512, hop_length=160, win_length=410, window=self._window, center=False
        )
        energies = librosa.power_to_db(self._bank @ np.abs(spectrum) ** 2, top_db=None)
        cepstra: NDArray[np.float32] = librosa.feature.mfcc(S=energies, n_mfcc=13).T
        return cepstra
