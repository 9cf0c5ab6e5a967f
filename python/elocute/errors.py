"""The errors that elocute raises for input it cannot use."""


class ElocuteError(Exception):
    """Base of every error below. The object that raised it stays usable."""


class AudioError(ElocuteError):
    """The recording cannot be read, or cannot hold the prompt."""


class TextError(ElocuteError):
    """The prompt, or a pronunciation given for it, cannot be said with this model."""


class ModelError(ElocuteError):
    """A model, dictionary or calibration is missing, damaged or inconsistent."""


class ManifestError(ElocuteError):
    """A list of recordings, or the output of an earlier run over it, cannot be used."""


class OptionError(ElocuteError, ValueError):
    """An option has a value that it cannot take."""


class TimeLimitError(ElocuteError, TimeoutError):
    """A call ran past its `timeout`, or the task that awaited it was cancelled."""
